package ensemble

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph/topo"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
)

// scoresByName returns the score of every possible pair.
func scoresByName(m gravlink.Scorer) map[[2]string]float64 {
	g, scores := m.Graph(), map[[2]string]float64{}
	var pairs []gravlink.Pair
	for u, v := range graphtest.PossiblePairs(g) {
		pairs = append(pairs, gravlink.Pair{U: u, V: v})
	}
	for i, score := range graphtest.Must(gravlink.ScorePairs(context.Background(), m, pairs)) {
		names := [2]string{g.Name(pairs[i].U), g.Name(pairs[i].V)}
		if !g.Directed() && !g.TwoSided() {
			slices.Sort(names[:])
		}
		scores[names] = score
	}
	return scores
}

// drawChanges also makes them to the log, in the naive way.
func drawChanges(t *rapid.T, log *graphtest.Log) (c gravlink.Changes) {
	log.Nodes = log.AllNodes()
	if len(log.Rows) > 0 {
		for _, link := range rapid.SliceOfN(rapid.SampledFrom(log.Rows), 0, 3).Draw(t, "removed links") {
			if link.U != link.V {
				c.RemoveLinks = append(c.RemoveLinks, link)
				log.Rows = slices.DeleteFunc(slices.Clone(log.Rows), func(row gravlink.NamedLink) bool {
					return log.Ends(row) == log.Ends(link)
				})
			}
		}
		c.RemoveNodes = rapid.SliceOfN(rapid.SampledFrom(log.Nodes), 0, 2).Draw(t, "removed nodes")
	}
	c.RemoveNodes = slices.DeleteFunc(c.RemoveNodes, func(node gravlink.NamedNode) bool {
		return strings.HasPrefix(node.Name, "n")
	}) // they may have a row
	gone := func(node gravlink.NamedNode) bool { return slices.Contains(c.RemoveNodes, node) }
	log.Nodes = slices.DeleteFunc(log.Nodes, gone)
	log.Rows = slices.DeleteFunc(slices.Clone(log.Rows), func(row gravlink.NamedLink) bool {
		return gone(log.Ends(row)[0]) || gone(log.Ends(row)[1])
	})
	more := graphtest.DrawLog(t, log.Layers, 10)
	c.AddNodes, c.AddLinks = more.Nodes, more.Rows
	log.Nodes, log.Rows = append(log.Nodes, more.Nodes...), append(log.Rows, more.Rows...)
	return c
}

func TestChangedModelScoresAsOnAGraphBuiltAfresh(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := kinds[len(kinds)-1]
		if !testing.Short() {
			k = rapid.SampledFrom(kinds).Draw(t, "kind")
		}
		log, rows := graphtest.DrawLog(t, k.layers, 14), 4
		before, m := k.model(), graphtest.Must(k.model().On(k.withRows(log.Graph(), rows)))
		for range rapid.IntRange(1, 2).Draw(t, "batches") {
			c := drawChanges(t, &log)
			if k.table {
				c.Rows, rows = []gravlink.Table{k.rows(rows, rows+2)}, rows+2
			}
			before, m = m, graphtest.Must(m.Apply(c))
		}
		got, want := scoresByName(m), scoresByName(graphtest.Must(before.On(k.withRows(log.Graph(), rows))))
		if len(got) != len(want) {
			t.Fatalf("%d pairs, and %d afresh", len(got), len(want))
		}
		for pair, score := range want {
			if got[pair] != score {
				t.Fatalf("%v scores %v, and %v afresh", pair, got[pair], score)
			}
		}
	})
}

func suggestionsFor(m *Model, name string, k int) (names []string, scores []float64) {
	g := m.Graph()
	u, _ := g.IDOn(gravlink.FirstSide, name)
	for _, l := range graphtest.Must(gravlink.TopMissingFor(context.Background(), m, u, k)) {
		names, scores = append(names, g.Name(l.V)), append(scores, l.Score)
	}
	return names, scores
}

func TestSuggestionsFarFromAChangeStayAndANewNodeGetsSome(t *testing.T) {
	graphtest.Long(t)
	const n, k = 400, 5
	eachKind(t, func(t *testing.T, kind kind) {
		before := graphtest.Must(kind.model().On(kind.graph(n)))
		var c gravlink.Changes
		for _, v := range []int{10, 11, 13} {
			c.AddLinks = append(c.AddLinks,
				gravlink.NamedLink{U: "a newcomer", V: nodeName(v), Values: kind.values(2, 6*n-1)})
		}
		after := graphtest.Must(before.Apply(c))
		kept, all := 0, 0
		for u := 100; u < 300; u += 5 {
			was, _ := suggestionsFor(before, nodeName(u), k)
			is, _ := suggestionsFor(after, nodeName(u), k)
			kept, all = kept+len(slices.DeleteFunc(is, func(v string) bool {
				return !slices.Contains(was, v)
			})), all+len(was)
		}
		if all != 40*k || kept < all*97/100 {
			t.Errorf("%d of %d suggestions far from the change stayed", kept, all)
		}
		names, _ := suggestionsFor(after, "a newcomer", k)
		near := slices.DeleteFunc(slices.Clone(names), func(name string) (far bool) {
			var v int
			fmt.Sscanf(name, "n%d", &v)
			return v > 30 && v < n-10
		})
		if len(names) != k || len(near) < 3 {
			t.Errorf("a newcomer beside n10, n11 and n13 gets %v", names)
		}
	})
}

func TestIslandsDoNotFillTheLists(t *testing.T) {
	// A connected network with leaves and tails, which teach that a pair with no other path is a link.
	log := kind{}.log(200)
	for u := range 100 {
		log.Rows = append(log.Rows,
			gravlink.NamedLink{U: nodeName(u % 20), V: fmt.Sprint("leaf", u), Values: gravlink.Values{Weight: 1}})
		if u%2 == 0 {
			log.Rows = append(log.Rows, gravlink.NamedLink{U: fmt.Sprint("tip", u), V: fmt.Sprint("leaf", u),
				Values: gravlink.Values{Weight: 1}})
		}
	}
	m := graphtest.Must(Fit(context.Background(), log.Graph()))
	for what, c := range map[string]gravlink.Changes{
		"alone":  {AddNodes: []gravlink.NamedNode{{Name: "new"}}},
		"a pair": {AddLinks: []gravlink.NamedLink{{U: "new", V: "newer"}}},
	} {
		names, scores := suggestionsFor(graphtest.Must(m.Apply(c)), "new", 1000)
		total := 0.0
		for _, score := range scores {
			total += score
		}
		if len(names) < 100 || total > 3 || !strings.HasPrefix(names[0], "n") {
			t.Errorf("%s: %d suggestions, first %s, promise %.1f links", what, len(names), names[0], total)
		}
	}
}

func TestSmallComponentsAreFound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 200).Draw(t, "nodes")
		g := graphtest.Random(n, rapid.IntRange(0, n-1).Draw(t, "links"), rapid.Uint64().Draw(t, "seed"))
		small := inSmallComponents((*csr.Network)(g).Flat().Skeleton())
		for _, component := range topo.ConnectedComponents(g) {
			for _, node := range component {
				if small[node.ID()] != (len(component) <= 64) {
					t.Fatalf("node %d is in a component of %d, and small is %v", node.ID(), len(component),
						small[node.ID()])
				}
			}
		}
	})
}

func TestOnlyTheSameKindOfGraphIsTaken(t *testing.T) {
	eachKind(t, func(t *testing.T, k kind) {
		for _, other := range kinds {
			var wrong *KindError
			_, err := k.model().On(other.graph(5))
			if errors.As(err, &wrong) != (other != k) || errors.Is(err, gravlink.ErrInapplicable) != (other != k) ||
				other == k && err != nil {
				t.Errorf("on a graph that is %s: %v", other, err)
			}
		}
	})
	k := kind{table: true}
	table := k.rows(0, 5)
	slices.Reverse(table.Columns)
	table.Columns = append(table.Columns, gravlink.NumberColumn("shoe size", make([]float64, 5)))
	other := graphtest.Must(k.log(5).Graph().Apply(gravlink.Changes{Rows: []gravlink.Table{table}}))
	if _, err := k.model().On(other); err != nil {
		t.Errorf("with one more column, and another order: %v", err)
	}
	table.Columns = []gravlink.Column{gravlink.TextColumn("age", make([]string, 5))}
	other = graphtest.Must(k.log(5).Graph().Apply(gravlink.Changes{Rows: []gravlink.Table{table}}))
	if _, err := k.model().On(other); err == nil ||
		!strings.Contains(err.Error(), `"town" (categories)`) || !strings.Contains(err.Error(), `"age" (text)`) {
		t.Errorf("with other attributes: %v", err)
	}
}

func TestNotesAreKept(t *testing.T) {
	plain := kind{}.model()
	m := graphtest.Must(plain.WithNote("offset", "7").WithNote("by\xff", "a\xffb").Apply(gravlink.Changes{}))
	if checkRoundTrip(t, m); m.Note("offset") != "7" || m.Note("by\xff") != "a\uFFFDb" || plain.Note("offset") != "" {
		t.Errorf("notes %q, and of the original %q", m.learned.Notes, plain.learned.Notes)
	}
}

func assess(m *Model, err error) Assessment {
	return graphtest.Must(graphtest.Must(m, err).Assess(context.Background()))
}

func TestAssessmentRepeatsTheTestOfTheFit(t *testing.T) {
	eachKind(t, func(t *testing.T, k kind) {
		if a := assess(k.model(), nil); a.Now != a.AtFit || a.Headroom != 0 || a.Stale || a.Now.Links == 0 ||
			math.Abs(a.Now.AUC-k.model().AUC()) > 0.1 {
			t.Errorf("%+v, with an AUC of %v", a, k.model().AUC())
		}
	})
	tiny := graphtest.Must(Fit(context.Background(), kind{}.graph(3)))
	if a := assess(tiny, nil); a.Stale || a.Now.AUC != 0.5 || !assess(tiny.On(kind{}.graph(kindNodes))).Stale {
		t.Errorf("a model that learned nothing is stale only once there is something to learn: %+v", a)
	}
	if _, err := tiny.Assess(context.Background(), Seed(1)); !errors.Is(err, gravlink.ErrArgument) {
		t.Errorf("with a seed: %v", err)
	}
}

func TestAssessmentTellsDriftFromSmallChanges(t *testing.T) {
	graphtest.Long(t)
	if testing.Short() {
		t.Skip("assesses many models")
	}
	const n = 300
	for _, k := range []kind{{}, {layers: gravlink.TwoSided}, {layers: gravlink.Timed}} {
		log := k.log(n)
		m := graphtest.Must(Fit(context.Background(), log.Graph()))
		grown := func(links int, partner func(i int) int) (*Model, error) {
			c := gravlink.Changes{AddNodes: []gravlink.NamedNode{{Name: "new", Side: gravlink.FirstSide}}}
			for i := range links {
				c.AddLinks = append(c.AddLinks, gravlink.NamedLink{U: nodeName(7 * i % n),
					V: nodeName((7*i + partner(i)) % n), Values: k.values(1, 6*n+i)})
			}
			return m.Apply(c)
		}
		if a := assess(grown(20, func(i int) int {
			return 1 + i%6
		})); a.Stale || math.Abs(a.Now.AUC-a.AtFit.AUC) > 0.01 {
			t.Errorf("%s, with a few more links of the same sort: %+v", k, a)
		}
		if a := assess(grown(500, func(i int) int { return int(csr.Mix(uint64(i)) % n) })); !a.Stale ||
			a.Headroom < 0.02 || a.Now.AUC > a.AtFit.AUC-0.05 || a.Now.Skill > a.AtFit.Skill-0.1 {
			t.Errorf("%s, once links have come to be made at random: %+v", k, a)
		}
	}
	if a := assess(Fit(context.Background(), graphtest.Random(n, 4*n, 1))); a.Stale || a.Now.AUC > 0.6 {
		t.Errorf("on noise: %+v", a)
	}
}
