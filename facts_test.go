package gravlink_test

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/multi"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func namedFacts(g *gravlink.Graph) map[gravlink.NamedFact]bool {
	facts := map[gravlink.NamedFact]bool{}
	for f := range g.Facts() {
		facts[gravlink.NamedFact{U: g.Name(f.U), Relation: f.Relation, V: g.Name(f.V)}] = g.HasFact(f) &&
			g.HasLink(f.U, f.V)
	}
	return facts
}

func TestChangedFactsEqualASet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, want := graphtest.Must((&gravlink.Builder{Layers: gravlink.Typed}).Graph()), map[gravlink.NamedFact]bool{}
		for range 4 {
			var c gravlink.Changes
			for _, f := range graphtest.DrawFacts(t, 7) {
				if want[f] {
					c.RemoveFacts = append(c.RemoveFacts, f)
				}
			}
			gone := rapid.SampledFrom([]string{"1", "n2", "absent"}).Draw(t, "gone")
			if _, err := g.ID(gone); err == nil {
				c.RemoveNodes = []gravlink.NamedNode{{Name: gone}}
			}
			maps.DeleteFunc(want, func(f gravlink.NamedFact, _ bool) bool {
				return f.U == gone || f.V == gone || slices.Contains(c.RemoveFacts, f)
			})
			c.AddFacts = graphtest.DrawFacts(t, 7)
			for _, f := range c.AddFacts {
				if f.U != f.V {
					want[f] = true
				}
			}
			g = graphtest.Must(g.Apply(c))
			var file bytes.Buffer
			(*csr.Network)(g).Write(&file)
			afresh, links := graphtest.Typed(slices.Collect(maps.Keys(want))), 0
			for range g.Links() {
				links++
			}
			for _, g := range []*gravlink.Graph{g, (*gravlink.Graph)(graphtest.Must(csr.Read(&file))), afresh} {
				if !maps.Equal(namedFacts(g), want) || g.Layers() != gravlink.Typed|gravlink.Directed ||
					g.NumLinks() != links ||
					!slices.Equal(g.Relations(), afresh.Relations()) {
					t.Fatalf("the facts are %v, want %v", namedFacts(g), want)
				}
			}
		}
	})
}

func TestLabelsOnFacts(t *testing.T) {
	g := graphtest.Typed([]gravlink.NamedFact{{U: "a", Relation: "likes", V: "b"}, {U: "a", Relation: "knows", V: "b"}})
	labels := []gravlink.Label{{U: "b", V: "a", Relation: "knows", Confirmed: true},
		{U: "a", V: "b", Relation: "likes"}}
	g = graphtest.Must(g.Apply(gravlink.Changes{Labels: labels}))
	if want := (map[gravlink.NamedFact]bool{{U: "a", Relation: "knows", V: "b"}: true,
		{U: "b", Relation: "knows", V: "a"}: true}); !maps.Equal(namedFacts(g), want) ||
		!slices.Equal(g.Labels(), labels) {
		t.Errorf("the facts are %v, and the labels %v", namedFacts(g), g.Labels())
	}
	for name, test := range map[string]struct {
		gravlink.Changes
		want error
	}{
		"a link":      {gravlink.Changes{AddLinks: []gravlink.NamedLink{{U: "a", V: "c"}}}, gravlink.ErrArgument},
		"no relation": {gravlink.Changes{Labels: []gravlink.Label{{U: "a", V: "b"}}}, gravlink.ErrUnknownRelation},
		"a false fact": {gravlink.Changes{RemoveFacts: []gravlink.NamedFact{{U: "a", Relation: "likes", V: "b"}}},
			gravlink.ErrNotLinked},
		"both verdicts": {gravlink.Changes{Labels: append(labels, gravlink.Label{U: "b", V: "a", Relation: "knows"})},
			gravlink.ErrConflict},
	} {
		if _, err := g.Apply(test.Changes); !errors.Is(err, test.want) {
			t.Errorf("%s gives %v, want %v", name, err, test.want)
		}
	}
}

func TestTypedLinksOfAMultigraph(t *testing.T) {
	m := multi.NewDirectedGraph()
	for range 2 {
		m.SetLine(m.NewLine(multi.Node(5), multi.Node(9)))
	}
	keep := gravlink.Keep{Relation: func(link any) string { return []string{"knows", "likes"}[link.(graph.Line).ID()] }}
	want := []gravlink.Fact{{U: 5, Relation: "knows", V: 9}, {U: 5, Relation: "likes", V: 9}}
	if got := slices.Collect(graphtest.Must(gravlink.FromGraph(m, keep)).Facts()); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	keep.Time = func(any) float64 { return 1 }
	if _, err := gravlink.FromGraph(m, keep); !errors.Is(err, gravlink.ErrArgument) {
		t.Errorf("with times: %v", err)
	}
}
