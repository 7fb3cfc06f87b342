package evidence

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/par"
)

func TestTheVoteOfNonLinksMatchesItsFormula(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kind := rapid.SampledFrom([]gravlink.Layers{0, gravlink.Directed, gravlink.TwoSided}).Draw(t, "kind")
		net := (*csr.Network)(graphtest.Settle(t, graphtest.DrawLog(t, kind, 10).Graph())).Flat()
		s := New(par.Job{}, net, Settings{Budget: BudgetFor(net)})
		var list []csr.Pair
		for u, v := range graphtest.PossiblePairs((*gravlink.Graph)(net)) {
			if p := graphtest.Must(net.Ends(u, v)); !s.space.Linked(p.U, p.V) {
				list = append(list, s.Ends(p))
			}
		}
		_, got, _ := s.Describe(t.Context(), par.Job{}, list)
		for i, p := range list {
			for end, e := range [2]End{{p.U, false}, {p.V, true}} {
				if want := naiveAgainst(net, e, p.U^p.V^e.Node); math.Abs(float64(got[i][end])-want) > 1e-4 {
					t.Fatalf("end %d of %v has %v, want %v", end, p, got[i][end], want)
				}
			}
		}
	})
}

// naiveAgainst holds below 12 links, where a node with one common neighbour votes.
func naiveAgainst(net *csr.Network, e End, v int32) float64 {
	partners := func(u int32) (list []int32) {
		for x := range int32(net.Skeleton().Nodes()) {
			if p := (End{u, e.Second}).Pair(x); net.Way(p.U, p.V)&csr.Out != 0 {
				list = append(list, x)
			}
		}
		return list
	}
	own, inFavour, against := partners(e.Node), 1e-3, 0.0
	for b := range int32(net.Skeleton().Nodes()) {
		theirs, p := partners(b), End{b, e.Second}.Pair(v)
		common := float64(len(csr.AppendShared(nil, own, theirs)))
		vote := math.Pow(common*common/float64(max(len(own)*len(theirs), 1)), 2)
		if slices.Contains(theirs, v) {
			inFavour += vote
		} else if b != e.Node && net.IsNonLink(p.U, p.V) {
			against += vote
		}
	}
	return math.Log(inFavour / (inFavour + against))
}
