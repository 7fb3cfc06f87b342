package gravlink_test

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
)

// states is what is known of pairs, in a naive form: "link", "confirmed", "non-link" or "refuted".
type states map[[2]gravlink.NamedNode]string

func statesOf(t *rapid.T, log graphtest.Log, g *gravlink.Graph) states {
	s, nonLinks := states{}, 0
	ends := func(u, v string) [2]gravlink.NamedNode { return log.Ends(gravlink.NamedLink{U: u, V: v}) }
	for u, v := range g.Links() {
		s[ends(g.Name(u), g.Name(v))] = "link"
	}
	for u, v := range g.NonLinks() {
		if s[ends(g.Name(u), g.Name(v))] += "non-link"; g.HasNonLink(u, v) {
			nonLinks++
		}
	}
	for _, l := range g.Labels() {
		if key := ends(l.U, l.V); l.Confirmed {
			s[key] = map[string]string{"link": "confirmed"}[s[key]]
		} else {
			s[key] = map[string]string{"non-link": "refuted"}[s[key]]
		}
	}
	if nonLinks != g.NumNonLinks() {
		t.Fatalf("%d non-links are listed and %d counted", nonLinks, g.NumNonLinks())
	}
	return s
}

func (s states) add(log graphtest.Log, links, nonLinks []gravlink.NamedLink) {
	for _, row := range links {
		if key := log.Ends(row); key[0] != key[1] && s[key] != "confirmed" {
			s[key] = "link"
		}
	}
	for _, row := range nonLinks {
		if key := log.Ends(row); key[0] != key[1] && s[key] == "" {
			s[key] = "non-link"
		}
	}
}

func TestKnownPairsFollowEveryChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log, want := drawLog(t), states{}
		draw := func() []gravlink.NamedLink { return graphtest.DrawLog(t, log.Layers, 6).Rows }
		b, nonLinks := gravlink.Builder{Layers: log.Layers}, draw()
		for _, row := range nonLinks {
			b.AddNamedNonLink(row.U, row.V)
		}
		for _, row := range log.Rows {
			b.AddNamedLinkWith(row.U, row.V, row.Values)
		}
		want.add(log, log.Rows, nonLinks)
		g := graphtest.Must(b.Graph())
		for range 4 {
			if got := statesOf(t, log, g); !maps.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
			sometimes := func() bool { return rapid.IntRange(0, 5).Draw(t, "chosen") == 5 }
			c := gravlink.Changes{AddLinks: draw(), AddNonLinks: draw()}
			for u, v := range g.Links() {
				if row := (gravlink.NamedLink{U: g.Name(u), V: g.Name(v)}); sometimes() {
					c.RemoveLinks = append(c.RemoveLinks, row)
					delete(want, log.Ends(row))
				}
			}
			for id := range g.NodeIDs() {
				if node := (gravlink.NamedNode{Name: g.Name(id), Side: g.Side(id)}); sometimes() {
					c.RemoveNodes = append(c.RemoveNodes, node)
					maps.DeleteFunc(want, func(key [2]gravlink.NamedNode, _ string) bool {
						return slices.Contains(key[:], node)
					})
				}
			}
			want.add(log, c.AddLinks, c.AddNonLinks)
			unlabelled := graphtest.Must(g.Apply(c))
			for u, v := range graphtest.PossiblePairs(unlabelled) {
				if row := (gravlink.NamedLink{U: unlabelled.Name(u), V: unlabelled.Name(v)}); sometimes() {
					yes := rapid.Bool().Draw(t, "confirmed")
					c.Labels = append(c.Labels, gravlink.Label{U: row.U, V: row.V, Confirmed: yes})
					want[log.Ends(row)] = map[bool]string{true: "confirmed", false: "refuted"}[yes]
				}
			}
			var file bytes.Buffer
			_ = (*csr.Network)(graphtest.Must(g.Apply(c))).Flat().Write(&file) // a Buffer cannot fail
			g = (*gravlink.Graph)(graphtest.Must(csr.Read(&file)))
		}
	})
}

func TestLabelsCanBeTakenBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log := graphtest.DrawLog(t, graphtest.DrawLayers(t), 8)
		g := log.Graph()
		for u, v := range graphtest.PossiblePairs(g) {
			if (u+v)%4 == 0 {
				g = graphtest.Must(g.Apply(gravlink.Changes{AddNonLinks: []gravlink.NamedLink{{U: g.Name(u),
					V: g.Name(v)}}}))
			}
		}
		nonLinks := g.NumNonLinks()
		for range 3 {
			var c gravlink.Changes
			for u, v := range graphtest.PossiblePairs(g) {
				if verdict := rapid.IntRange(0, 3).Draw(t, "verdict"); verdict < 2 {
					c.Labels = append(c.Labels, gravlink.Label{U: g.Name(u), V: g.Name(v), Confirmed: verdict == 1})
				}
			}
			g = graphtest.Must(g.Apply(c))
		}
		before := (*gravlink.Graph)((*csr.Network)(g).Flat().Unlabelled())
		if log.Check(t, before); before.NumNonLinks() != nonLinks || len(before.Labels()) > 0 {
			t.Fatalf("%d non-links and the labels %v are left", before.NumNonLinks(), before.Labels())
		}
	})
}

func TestAConfirmedPairGetsAWeightAndATime(t *testing.T) {
	b := gravlink.Builder{Layers: gravlink.Weighted | gravlink.Timed}
	b.AddLinkWith(1, 2, gravlink.Values{Weight: 2, Time: 5})
	b.AddLinkWith(2, 3, gravlink.Values{Weight: 8, Time: 7})
	labels := []gravlink.Label{{U: "3", V: "1", Confirmed: true}}
	g := graphtest.Must(graphtest.Must(b.Graph()).Apply(gravlink.Changes{Labels: labels}))
	if events := slices.Collect(g.Events()); !slices.Contains(events, gravlink.Event{U: 1, V: 3, Time: 7, Weight: 4}) {
		t.Errorf("the events are %v", events)
	}
}

func TestEarlierVerdictsKeepTheWeightOfALinkThatHasGone(t *testing.T) {
	b := gravlink.Builder{Layers: gravlink.Weighted}
	b.AddLinkWith(1, 2, gravlink.Values{Weight: 2})
	b.AddLinkWith(2, 3, gravlink.Values{Weight: 8})
	labelled := (*csr.Network)(graphtest.Must(b.Graph())).WithVerdicts([]csr.Verdict{{Pair: csr.Pair{U: 1, V: 2}}})
	refuted := labelled.Verdicts()[0]
	contrary := csr.Verdict{Pair: refuted.Pair, Confirmed: true} // as of two names that are now one node
	net := labelled.Unsettled().WithEarlierVerdicts([]csr.Verdict{refuted, contrary})
	if was := net.Unlabelled().Weight(1, 2); was != 8 || !net.IsNonLink(1, 2) {
		t.Errorf("the pair had a weight of %v, and is a non-link: %v", was, net.IsNonLink(1, 2))
	}
}

func TestBadLabelsAreRefused(t *testing.T) {
	for want, second := range map[error]gravlink.Label{
		gravlink.ErrConflict:    {U: "2", V: "1"},
		gravlink.ErrUnknownNode: {U: "1", V: "nobody"},
		gravlink.ErrSameNode:    {U: "1", V: "1"},
	} {
		labels := []gravlink.Label{{U: "1", V: "2", Confirmed: true}, second}
		if _, err := graphtest.Karate().Apply(gravlink.Changes{Labels: labels}); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
