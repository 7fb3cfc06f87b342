package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestSuspects(t *testing.T) {
	t.Parallel()
	var ring strings.Builder
	for u := range 240 {
		for gap := 1; gap <= 3; gap++ {
			fmt.Fprintf(&ring, "n%d,n%d\n", u, (u+gap)%240)
		}
	}
	for _, u := range rand.New(rand.NewPCG(1, 1)).Perm(240)[:30] {
		fmt.Fprintf(&ring, "spam,n%d\n", u)
	}
	rows := dataRows(t, succeed(t, ring.String(), "suspects", "-", "-k", "1").stdout, "node,links,doubtful,score")
	if len(rows) != 1 || strings.Join(rows[0][:3], " ") != "spam 30 30" || parseFloat(t, rows[0][3]) < 0.9 {
		t.Errorf("the suspects are %v", rows)
	}
	sound := onKarate(t, "suspects")
	wantEqual(t, "the list of a sound network", sound.stdout, "node,links,doubtful,score\n")
	wantContains(t, sound.stderr, "no node is likely to be bad")
	invoke(t, "", "suspects", "--method", "ra").wantFailure(t, 2, "only --method auto")
	invoke(t, "", "suspects", "-k", "-1").wantFailure(t, 2, "negative")
}
