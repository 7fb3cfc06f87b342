package graphtest

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
)

// Ranking is the naive ranking of a Scorer: one call for each pair, then a sort.
type Ranking struct {
	Scorer            gravlink.Scorer
	Missing, Spurious []gravlink.Link

	filters []gravlink.Option
	hasList func(u int64) bool
	allows  func(u, v int64) bool
}

// Sorted returns the naive ranking of s, and checks that a batch of all pairs,
// each reversed unless that makes it another, gets the same scores.
func Sorted(t T, s gravlink.Scorer) Ranking {
	t.Helper()
	g, labels := s.Graph(), s.Graph().Labels()
	r := Ranking{
		Scorer:  s,
		hasList: func(u int64) bool { return g.Side(u) != gravlink.SecondSide },
		allows:  func(_, _ int64) bool { return true },
	}
	var batch []gravlink.Pair
	var scores []float64
	for u, v := range PossiblePairs(g) {
		link := gravlink.Link{U: u, V: v, Score: Must(s.Score(u, v))}
		if g.HasLink(u, v) && !slices.Contains(labels, gravlink.Label{U: g.Name(u), V: g.Name(v), Confirmed: true}) {
			r.Spurious = append(r.Spurious, link)
		} else if link.Score != 0 && !g.HasLink(u, v) && !g.HasNonLink(u, v) {
			r.Missing = append(r.Missing, link)
		}
		if !g.Directed() {
			u, v = v, u
		}
		batch, scores = append(batch, gravlink.Pair{U: u, V: v}), append(scores, link.Score)
	}
	if got := Must(gravlink.ScorePairs(context.Background(), s, batch)); !slices.Equal(got, scores) {
		t.Fatalf("ScorePairs gave\n%v, and Score\n%v", got, scores)
	}
	slices.SortStableFunc(r.Missing, func(a, b gravlink.Link) int { return cmp.Compare(b.Score, a.Score) })
	slices.SortStableFunc(r.Spurious, func(a, b gravlink.Link) int { return cmp.Compare(a.Score, b.Score) })
	return r
}

// Settle returns g as it is, or with drawn known non-links and labels that leave its links alone.
func Settle(t *rapid.T, g *gravlink.Graph) *gravlink.Graph {
	oneIn := rapid.SampledFrom([]int64{0, 0, 2, 5}).Draw(t, "settled one in")
	salt := rapid.Int64Range(0, 9).Draw(t, "salt")
	var c gravlink.Changes
	for u, v := range PossiblePairs(g) {
		if oneIn == 0 || (u*u+3*v+salt)%oneIn != 0 {
			continue
		} else if g.HasLink(u, v) {
			c.Labels = append(c.Labels, gravlink.Label{U: g.Name(u), V: g.Name(v), Confirmed: true})
		} else {
			c.AddNonLinks = append(c.AddNonLinks, gravlink.NamedLink{U: g.Name(u), V: g.Name(v)})
		}
	}
	return Must(g.Apply(c))
}

// SortedLPCA is Sorted for LPCA on g, under which a link that cannot break is not spurious.
func SortedLPCA(t T, g *gravlink.Graph) Ranking {
	r := Sorted(t, gravlink.LPCA(gravlink.DetectCommunities(g)))
	r.Spurious = slices.DeleteFunc(r.Spurious, func(l gravlink.Link) bool { return l.Score == 1 })
	return r
}

// PossiblePairs yields every pair that can be a link of g, as lists give it, ascending.
func PossiblePairs(g *gravlink.Graph) iter.Seq2[int64, int64] {
	return func(yield func(u, v int64) bool) {
		for u := range g.NodeIDs() {
			for v := range g.NodeIDs() {
				possible := u < v || g.Directed() && u != v
				if g.TwoSided() {
					possible = g.Side(u) < g.Side(v)
				}
				if possible && !yield(u, v) {
					return
				}
			}
		}
	}
}

// Filtered returns the ranking under up to three more filters of any kind.
func (r Ranking) Filtered(t *rapid.T) Ranking {
	g := r.Scorer.Graph()
	some := func(but gravlink.Side) []int64 {
		ids := slices.DeleteFunc(slices.Collect(g.NodeIDs()), func(id int64) bool { return g.Side(id) == but })
		if len(ids) == 0 {
			return nil
		}
		return rapid.SliceOfN(rapid.SampledFrom(ids), rapid.IntRange(0, len(ids)).Draw(t, "least"), 2*len(ids)).Draw(t,
			"nodes")
	}
	for range rapid.IntRange(0, 3).Draw(t, "filters") {
		hasList, allows := r.hasList, r.allows
		var option gravlink.Option
		switch rapid.SampledFrom([]string{"for", "among", "except", "where"}).Draw(t, "filter") {
		case "for":
			nodes := some(gravlink.SecondSide)
			option, r.hasList = gravlink.For(nodes...), func(u int64) bool {
				return hasList(u) && slices.Contains(nodes, u)
			}
		case "among":
			nodes := some(gravlink.FirstSide)
			option, r.allows = gravlink.Among(nodes...), func(u, v int64) bool {
				return allows(u, v) && slices.Contains(nodes, v)
			}
		case "except":
			var list []gravlink.Pair
			for _, l := range slices.Concat(First(8, r.Missing), First(8, r.Spurious)) {
				if rapid.Bool().Draw(t, "except") {
					list = append(list, gravlink.Pair{U: l.U, V: l.V})
				}
			}
			option, r.allows = gravlink.Except(list...), func(u, v int64) bool {
				return allows(u, v) && !slices.Contains(list, gravlink.Pair{U: u, V: v}) &&
					(g.Directed() || !slices.Contains(list, gravlink.Pair{U: v, V: u}))
			}
		default:
			one := rapid.Int64Range(2, 5).Draw(t, "one in")
			test := func(u, v int64) bool { return (u+v*v)%one == 0 }
			option, r.allows = gravlink.Where(test), func(u, v int64) bool { return allows(u, v) && test(u, v) }
		}
		r.filters = append(slices.Clip(r.filters), option)
	}
	return r
}

// suggestions returns the ways in which the filters let a link be suggested.
func (r Ranking) suggestions(l gravlink.Link) (ways []gravlink.Link) {
	if r.hasList(l.U) && r.allows(l.U, l.V) {
		ways = append(ways, l)
	}
	if !r.Scorer.Graph().Directed() && r.hasList(l.V) && r.allows(l.V, l.U) {
		ways = append(ways, gravlink.Link{U: l.V, V: l.U, Score: l.Score})
	}
	return ways
}

func (r Ranking) first(k int, links []gravlink.Link) (kept []gravlink.Link) {
	for _, l := range links {
		if len(kept) < k && r.suggestions(l) != nil {
			kept = append(kept, l)
		}
	}
	return kept
}

// Check fails unless every ranking call, on its own and merged from shards,
// returns the first k of the naive ranking, bit for bit.
func (r Ranking) Check(t T, k, workers, parts int) {
	t.Helper()
	ctx, s, options := context.Background(), r.Scorer, append(slices.Clip(r.filters), gravlink.Workers(workers))
	wantMissing, wantSpurious := r.first(k, r.Missing), r.first(k, r.Spurious)
	SameLinks(t, "TopMissing", Must(gravlink.TopMissing(ctx, s, k, options...)), wantMissing)
	SameLinks(t, "TopSpurious", Must(gravlink.TopSpurious(ctx, s, k, options...)), wantSpurious)

	wanted := map[int64][]gravlink.Link{}
	for _, l := range r.Missing {
		for _, way := range r.suggestions(l) {
			wanted[way.U] = append(wanted[way.U], way)
		}
	}
	var missing, spurious [][]gravlink.Link
	var nodes []int64
	for part := range parts {
		sharded := append(slices.Clip(options), gravlink.Shard(part, parts))
		missing = append(missing, Must(gravlink.TopMissing(ctx, s, k, sharded...)))
		spurious = append(spurious, Must(gravlink.TopSpurious(ctx, s, k, sharded...)))
		for list, err := range gravlink.TopMissingPerNode(ctx, s, k, sharded...) {
			SameLinks(t, "TopMissingPerNode", Must(list, err).Links, First(k, wanted[list.Node]))
			if nodes = append(nodes, list.Node); len(nodes) <= 2 {
				SameLinks(t, "TopMissingFor", Must(gravlink.TopMissingFor(ctx, s, list.Node, k, options...)),
					list.Links)
			}
		}
	}
	SameLinks(t, "MergeMissing", gravlink.MergeMissing(k, missing...), wantMissing)
	SameLinks(t, "MergeSpurious", gravlink.MergeSpurious(k, spurious...), wantSpurious)
	want := slices.DeleteFunc(slices.Collect(s.Graph().NodeIDs()), func(u int64) bool { return !r.hasList(u) })
	if slices.Sort(nodes); !slices.Equal(nodes, want) {
		t.Fatalf("the shards gave lists for the nodes %v, want %v", nodes, want)
	}
}

// checkInward fails unless the list of each target, with a filter on its sources, is the first k of its pairs.
func (r Ranking) checkInward(t T, k int, oneIn int64) {
	t.Helper()
	g, wanted := r.Scorer.Graph(), map[int64][]gravlink.Link{}
	for _, l := range r.Missing {
		for _, way := range r.suggestions(l) {
			if (way.V+way.U*way.U)%oneIn == 0 {
				wanted[way.V] = append(wanted[way.V], way)
			}
		}
	}
	options := []gravlink.Option{gravlink.Inward()}
	if oneIn > 1 {
		options = append(options, gravlink.Where(func(u, v int64) bool { return (u+v*v)%oneIn == 0 }))
	}
	for list, err := range gravlink.TopMissingPerNode(context.Background(), r.Scorer, k, options...) {
		SameLinks(t, "Inward", Must(list, err).Links, First(k, wanted[list.Node]))
		if delete(wanted, list.Node); g.Side(list.Node) == gravlink.FirstSide {
			t.Fatalf("node %d of the first side has an inward list", list.Node)
		}
	}
	if len(wanted) > 0 {
		t.Fatalf("there are no inward lists for %v", wanted)
	}
}

// CheckDrawn is Check with drawn arguments, without filters and then with some. It checks inward lists too.
func (r Ranking) CheckDrawn(t *rapid.T) {
	t.Helper()
	r.checkInward(t, rapid.IntRange(1, 9).Draw(t, "inward k"), rapid.Int64Range(1, 2).Draw(t, "inward one in"))
	for _, r := range []Ranking{r, r.Filtered(t)} {
		k := rapid.OneOf(rapid.IntRange(1, 5), rapid.IntRange(1, len(r.Missing)+1)).Draw(t, "k")
		r.Check(t, k, rapid.IntRange(1, 4).Draw(t, "workers"), rapid.IntRange(1, 3).Draw(t, "parts"))
	}
}

// First returns the first k links, or all if there are fewer.
func First(k int, links []gravlink.Link) []gravlink.Link { return links[:min(k, len(links))] }

// SameLinks fails at the first difference between two lists.
func SameLinks(t T, what string, got, want []gravlink.Link) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("%s: link %d is %v, want %v", what, i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("%s: %d links, want %d", what, len(got), len(want))
	}
}
