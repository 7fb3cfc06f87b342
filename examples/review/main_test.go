package main

import "testing"

func TestTheSecondListComesNearerItsPromise(t *testing.T) {
	rounds, err := review(t.Context())
	first, second := rounds[0].promised/float64(rounds[0].found), rounds[1].promised/float64(rounds[1].found)
	if err != nil || first > 0.5 || second < 2*first || second > 1.25 {
		t.Errorf("got %+v, %v", rounds, err)
	}
}
