package main

import "testing"

func TestConfidenceTellsTwoLikeLinksApart(t *testing.T) {
	truths, err := judge(t.Context())
	if err != nil || 1-truths[0] < 2*(1-truths[1]) {
		t.Errorf("want the faint link doubted at least twice as much; got %v, %v", truths, err)
	}
}
