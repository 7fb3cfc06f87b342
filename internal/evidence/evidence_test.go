package evidence

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/generate"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
)

var unlimited = Settings{Seed: 1,
	Budget: Budget{HubSample: 1 << 20, PathSearch: 1 << 20, WalkShare: 1e-9, WalkBelow: 1 << 20}}

// drawSettings makes budgets so tiny that a small graph reaches every limit.
func drawSettings(t *rapid.T) Settings {
	return Settings{Seed: rapid.Uint64().Draw(t, "seed"), Budget: Budget{
		HubSample:  rapid.SampledFrom([]int{1, 2, 3, 5, 8, 100}).Draw(t, "hub sample"),
		PathSearch: rapid.SampledFrom([]int{2, 10, 1000}).Draw(t, "path search"),
		WalkShare:  rapid.SampledFrom([]float64{1e-4, 0.02, 0.2}).Draw(t, "walk share"),
		WalkBelow:  rapid.SampledFrom([]int{1, 4, 1000}).Draw(t, "walk below"),
	}}
}

// drawNetwork draws a plain, directed or two-sided network, sometimes around a giant hub.
func drawNetwork(t *rapid.T) *csr.Network {
	b := gravlink.Builder{Layers: rapid.SampledFrom([]gravlink.Layers{0, gravlink.Directed, gravlink.TwoSided}).Draw(t,
		"kind")}
	node := rapid.Int64Range(0, rapid.Int64Range(1, 40).Draw(t, "last node"))
	for _, link := range rapid.SliceOfN(rapid.SliceOfN(node, 2, 2), 1, 300).Draw(t, "links") {
		b.AddLink(link[0], link[1])
	}
	for v := range rapid.SampledFrom([]int64{0, 0, 66, 130}).Draw(t, "hub degree") {
		b.AddLink(0, v)
	}
	return (*csr.Network)(graphtest.Must(b.Graph())).Flat()
}

func newSource(net *csr.Network, settings Settings) *Source { return New(par.Job{}, net, settings) }

func describe(s *Source, list ...csr.Pair) Rows {
	rows, _, err := s.Describe(context.Background(), par.Job{Workers: 2}, list)
	return graphtest.Must(rows, err)
}

func possiblePairs(net *csr.Network) (list []csr.Pair) {
	for u, v := range graphtest.PossiblePairs((*gravlink.Graph)(net)) {
		list = append(list, graphtest.Must(net.Ends(u, v)))
	}
	return list
}

func sameRow(t graphtest.T, s *Source, what string, got, want []float32) {
	t.Helper()
	for column, name := range s.Columns() {
		if got[column] != want[column] { // NaN fails too
			t.Fatalf("%s: %s is %v, want %v", what, name, got[column], want[column])
		}
	}
}

// The guard against leakage: nothing in a row may tell whether the link is there.
func TestLinkIsDescribedAsIfAbsent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net, settings := drawNetwork(t), drawSettings(t)
		links := slices.Collect(pairs.Of(net).EachLink)
		s := newSource(net, settings)
		with := describe(s, links...)
		for i := 0; i < len(links); i += 1 + len(links)/20 {
			sameRow(t, s, "with the link", with.Row(i),
				describe(newSource(net.Without(links[i:i+1]), settings), links[i]).Row(0))
		}
	})
}

func TestRowDoesNotDependOnItsBatch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := drawNetwork(t)
		s, list := newSource(net, drawSettings(t)), possiblePairs(net)
		list = list[:min(len(list), 600)]
		rows := describe(s, list...)
		for i := 0; i < len(list); i += 1 + len(list)/50 {
			p := list[i]
			if !net.Directed() {
				p.U, p.V = p.V, p.U
			}
			sameRow(t, s, "in a batch", rows.Row(i), describe(s, p).Row(0))
		}
	})
}

// The second time, profiles' totals are known, and only the paths into the shared node are taken.
func TestOneNodesPairsMatchWholeProfiles(t *testing.T) {
	for _, layers := range []gravlink.Layers{0, gravlink.Directed, gravlink.TwoSided} {
		b := gravlink.Builder{Layers: layers}
		generate.Clustered(1500, 12, 1, b.AddLink)
		net, settings := (*csr.Network)(graphtest.Must(b.Graph())).Flat(), unlimited
		settings.HubSample, settings.WalkBelow = 40, 0
		order, taken := net.Skeleton().ByDegree(), false
		for _, u := range []int32{order[0], order[100], order[1000]} {
			var list []csr.Pair
			for _, v := range order[:300] {
				if pairs.Of(net).Possible(u, v) {
					list = append(list, csr.Pair{U: u, V: v})
				}
			}
			s := newSource(net, settings)
			whole, partial := describe(s, list...), describe(s, list...)
			for i := range list {
				sameRow(t, s, "through the paths into one node", partial.Row(i), whole.Row(i))
			}
			for range 2 { // workers
				taken = s.workers.Get().at.profiles[0].inbound != nil || taken
			}
		}
		if !taken {
			t.Errorf("%v: the shortcut was never taken", layers)
		}
	}
}

// A node with a name that is no number puts all others in the order of their digits.
func TestRowDoesNotDependOnPositions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net, settings := drawNetwork(t), drawSettings(t)
		b := gravlink.Builder{Layers: (*gravlink.Graph)(net).Layers()}
		b.AddNamedNode("!")
		for p := range pairs.Of(net).EachLink {
			b.AddNamedLink(net.Name(p.U), net.Name(p.V))
		}
		other := (*csr.Network)(graphtest.Must(b.Graph())).Flat()
		s, moved, byKey := newSource(net, settings), newSource(other, settings), map[uint64]int32{}
		for u := range int32(other.Skeleton().Nodes()) {
			byKey[other.Key(u)] = u
		}
		list := possiblePairs(net)
		for i := 0; i < len(list); i += 1 + len(list)/50 {
			u, hasU := byKey[net.Key(list[i].U)]
			if v, hasV := byKey[net.Key(list[i].V)]; hasU && hasV {
				sameRow(t, s, "moved", describe(moved, csr.Pair{U: u, V: v}).Row(0), describe(s, list[i]).Row(0))
			}
		}
	})
}

// A sum over a hub's sample must be right on average.
func TestSamplesStandForTheWhole(t *testing.T) {
	net := (*csr.Network)(graphtest.Random(300, 20_000, 1)).Flat()
	list, sampled := possiblePairs(net)[:2000], unlimited
	sampled.HubSample, sampled.WalkBelow = 40, 0
	exact := sampled
	exact.HubSample = 1000
	s := newSource(net, exact)
	want, got := describe(s, list...), describe(newSource(net, sampled), list...)
	for column, name := range s.Columns() {
		sums := []string{"paths/count", "first walk", "second walk", "first cosines", "second cosines", "spread",
			"common neighbours/count", "common neighbours/resource", "first support", "second support", "clustering",
			"mean neighbour"}
		if !slices.ContainsFunc(sums, func(part string) bool { return strings.Contains(name, part) }) {
			continue
		}
		var a, b float64
		for i := range list {
			a, b = a+float64(got.Row(i)[column]), b+float64(want.Row(i)[column])
		}
		if !(math.Abs(a/b-1) < 0.12) {
			t.Errorf("%s adds up to %.4g from samples, and to %.4g exactly", name, a, b)
		}
	}
}

func TestEveryFamilyHasWords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := drawNetwork(t)
		list := possiblePairs(net)
		if len(list) == 0 {
			t.Skip("no pair")
		}
		s, p := newSource(net, drawSettings(t)), rapid.SampledFrom(list).Draw(t, "pair")
		for _, sentence := range sentences(s, p, describe(s, p).Row(0)) {
			if sentence == "" || strings.Contains(sentence, "%!") || strings.Contains(sentence, "NaN") ||
				strings.Contains(sentence, "Inf") {
				t.Fatalf("a family says %q", sentence)
			}
		}
		if names := slices.Sorted(slices.Values(s.Columns())); len(slices.Compact(names)) != s.Width() {
			t.Fatalf("two columns share a name: %v", names)
		}
	})
}

func sentences(s *Source, p csr.Pair, row []float32) (list []string) {
	for _, statement := range s.Statements(p, row, s.net.Mention) {
		list = append(list, statement.Text)
	}
	return list
}
