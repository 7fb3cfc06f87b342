package task

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/generate"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

func clusteredSource(layers gravlink.Layers, nodes, perNode int, seed uint64, extra ...string) *evidence.Source {
	b := gravlink.Builder{Layers: layers}
	generate.Clustered(nodes, perNode, 1, func(u, v int64) {
		if b.AddNamedLink(fmt.Sprint("n", u), fmt.Sprint("n", v)); (u+v)%4 == 0 {
			b.AddNamedLink(fmt.Sprint("n", v), fmt.Sprint("n", u))
		}
	})
	for _, name := range extra {
		b.AddNamedNode(name)
	}
	net := (*csr.Network)(graphtest.Must(b.Graph())).Flat()
	return evidence.New(par.Job{}, net, evidence.Settings{Seed: seed, Budget: evidence.BudgetFor(net)})
}

// The odds over all pairs are right only if the chance of being drawn is.
func TestPairsAreDrawnAtTheirKnownChance(t *testing.T) {
	const seeds = 60
	for _, c := range []struct {
		layers  gravlink.Layers
		perNode int
	}{{0, 3}, {0, 1}, {gravlink.Directed, 3}, {gravlink.TwoSided, 3}} {
		s := clusteredSource(c.layers, 120, c.perNode, 0)
		sampling, drawn := NewSampling(s), map[csr.Pair]float64{}
		if c.perNode == 1 {
			sampling.Rates[byLongWalks] = 10
		}
		for way := range sampling.Rates {
			sampling.Rates[way] /= 4
		}
		for seed := range uint64(seeds) {
			for _, e := range sampling.unlinked(clusteredSource(c.layers, 120, c.perNode, seed),
				keyed.New(seed, "unlinked")) {
				drawn[e.Pair]++
			}
		}
		var unlinked []csr.Pair
		for u, v := range graphtest.PossiblePairs((*gravlink.Graph)(s.Network())) {
			if p := graphtest.Must(s.Network().Ends(u, v)); !s.Space().Linked(p.U, p.V) {
				unlinked = append(unlinked, s.Space().Canonical(p.U, p.V))
			}
		}
		table := graphtest.Must(Describe(context.Background(), par.Job{}, s, unlinked))
		var got, want [5]float64 // by chance
		for i, p := range unlinked {
			chance := chance(math.Exp(sampling.logDraws(table.Core[i])))
			class := min(int(-math.Log2(chance)), len(got)-1)
			got[class], want[class] = got[class]+drawn[p], want[class]+seeds*chance
			delete(drawn, p)
		}
		for class := range got {
			if math.Abs(got[class]-want[class]) > 0.05*want[class]+4*math.Sqrt(want[class]) || len(drawn) > 0 {
				t.Fatalf("%+v: drawn %.0f times, want %.0f; %d pairs are linked or impossible", c, got, want,
					len(drawn))
			}
		}
	}
}

func TestNewNodeLeavesTheExamplesAlone(t *testing.T) {
	examples := func(extra ...string) (names []string) {
		s := clusteredSource(0, 400, 3, 1, extra...)
		sampling := NewSampling(s)
		sampling.LinkShare = 0.5
		for _, e := range sampling.linksAndUnlinked(par.Job{}, s) {
			names = append(names, s.Network().Name(e.U)+s.Network().Name(e.V))
		}
		return slices.Sorted(slices.Values(names))
	}
	before, after, kept := examples(), examples("a, which comes first"), 0
	for _, name := range before {
		if _, found := slices.BinarySearch(after, name); found {
			kept++
		}
	}
	if kept < len(before)*98/100 {
		t.Errorf("%d of %d examples stay", kept, len(before))
	}
}

func TestSampleIsTheLowestHashes(t *testing.T) {
	for _, leaves := range []int{1, MostPartners, MostPartners + 1, 5000} {
		net := (*csr.Network)(graphtest.Star(leaves)).Flat()
		s := evidence.New(par.Job{}, net, evidence.Settings{Seed: 5, Budget: evidence.BudgetFor(net)})
		own := keyed.New(5, "examined").With(net.Key(0))
		want := slices.SortedFunc(slices.Values(net.Skeleton().Neighbours(0)), func(a, b int32) int {
			return cmp.Compare(own.With(net.Key(a)), own.With(net.Key(b)))
		})
		if got := SamplePartners(s, evidence.End{}); !slices.Equal(got, want[:min(leaves, MostPartners)]) {
			t.Errorf("of %d leaves, the sample is %v", leaves, got)
		}
	}
}
