package ensemble_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/generate"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func build(layers gravlink.Layers, links func(link func(u, v int64))) *gravlink.Graph {
	b := gravlink.Builder{Layers: layers}
	links(b.AddLink)
	return graphtest.Must(b.Graph())
}

// lattice links each point of a grid to those at the given offsets, where keep allows.
func lattice(side int64, keep func(x, y, offset int64) bool, offsets ...[2]int64) *gravlink.Graph {
	return build(0, func(link func(u, v int64)) {
		for u := range side * side {
			for i, offset := range offsets {
				if x, y := u%side, u/side; x+offset[0] < side && y+offset[1] < side &&
					(keep == nil || keep(x, y, int64(i))) {
					link(u, u+offset[0]+side*offset[1])
				}
			}
		}
	})
}

func grid(side int64) *gravlink.Graph { return lattice(side, nil, [2]int64{1, 0}, [2]int64{0, 1}) }

func tree(n int64, parent func(u int64) int64) *gravlink.Graph {
	return build(0, func(link func(u, v int64)) {
		for u := int64(1); u < n; u++ {
			link(u, parent(u))
		}
	})
}

func TestListsHoldTheModelsBestPairs(t *testing.T) {
	manyFits(t)
	random := rand.New(rand.NewPCG(1, 1))
	for name, g := range map[string]*gravlink.Graph{
		"grid":      grid(50),
		"triangles": lattice(35, nil, [2]int64{1, 0}, [2]int64{0, 1}, [2]int64{1, 1}),
		"hexagons": lattice(50, func(x, y, offset int64) bool {
			return offset == 0 || (x+y)%2 == 0
		}, [2]int64{1, 0}, [2]int64{0, 1}),
		"star":        graphtest.Star(2000),
		"ternary":     tree(1500, func(u int64) int64 { return (u - 1) / 3 }),
		"broad tree":  tree(1500, func(u int64) int64 { return (u - 1) / 100 }),
		"random tree": tree(1500, random.Int64N),
		"clustered":   graphtest.Clustered(1000, 3, 1),
		"half returned": build(gravlink.Directed, func(link func(u, v int64)) {
			generate.Uniform(2000, 4000, 1, func(u, v int64) {
				if link(u, v); random.IntN(2) == 0 {
					link(v, u)
				}
			})
		}),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			split := graphtest.Must(eval.NewSplit(g, eval.Missing))
			m, hidden := fit(split.Graph()), split.Positives()
			scores := graphtest.Must(gravlink.ScorePairs(ctx, m, hidden))
			k, above, listed := len(hidden), 0, 0
			if g.NumLinks() < g.NumNodes() { // in a tree, few hidden links make so short a list
				k *= 20
			}
			if name == "random tree" { // whose links are the hardest to tell
				k *= 10
			}
			list := topMissing(m, k)
			for i, p := range hidden {
				if scores[i] > list[k-1].Score {
					if above++; slices.Contains(list, gravlink.Link{U: p.U, V: p.V, Score: scores[i]}) {
						listed++
					}
				}
			}
			if above < 25 || float64(listed) < 0.95*float64(above) {
				t.Errorf("%d hidden links score above the last of the top %d, and %d are listed", above, k, listed)
			}
		})
	}
}

func TestOneHoleInAGrid(t *testing.T) {
	manyFits(t)
	const side, u = 40, 20*40 + 20
	g := lattice(side, func(x, y, offset int64) bool {
		return x+side*y != u || offset != 0
	}, [2]int64{1, 0}, [2]int64{0, 1})
	if best := topMissing(fit(g), 1)[0]; best.U != u || best.V != u+1 || best.Score < 0.8 {
		t.Errorf("the best missing link is %v", best)
	}
}

func TestNoReverseLinkWhereNoneIsReturned(t *testing.T) {
	manyFits(t)
	random := rand.New(rand.NewPCG(1, 1))
	g := build(gravlink.Directed, func(link func(u, v int64)) {
		for u := range int64(400) {
			if random.IntN(8) > 0 {
				link(u, (u+1)%400)
			}
		}
	})
	for _, l := range topMissing(fit(g), 100) {
		if g.HasLink(l.V, l.U) {
			t.Fatalf("%v is listed", l)
		}
	}
}

func TestOneIsolatedNodeDoesNotFillTheList(t *testing.T) {
	manyFits(t)
	const alone = 1000
	g := build(0, func(link func(u, v int64)) {
		generate.Clustered(300, 2, 1, link)
		for u := range int64(150) {
			link(u, 300+u) // leaves, whose links teach that a lone node has one
		}
		link(alone, alone)
	})
	expected := 0.0
	for _, l := range graphtest.Must(gravlink.TopMissingFor(ctx, fit(g), alone, alone)) {
		expected += l.Score
	}
	if expected > 3 {
		t.Errorf("the node is expected to lack %.1f links", expected)
	}
}

func TestLooseEndsOfABrokenRingTakeOneLinkEach(t *testing.T) {
	manyFits(t)
	for _, layers := range []gravlink.Layers{0, gravlink.Directed, gravlink.TwoSided} {
		g := build(layers, func(link func(u, v int64)) {
			for u := range int64(1000) {
				if ends := [2]int64{u, (u + 1) % 1000}; u%100 > 0 && layers == gravlink.TwoSided {
					link(ends[u%2], ends[1-u%2])
				} else if u%100 > 0 {
					link(ends[0], ends[1])
				}
			}
		})
		if promised, _ := outcome(fit(g), g, 190); promised < 5 || promised > 20 {
			t.Errorf("layers %v: ten breaks promise %.1f links", layers, promised)
		}
	}
}

func TestListsAreAsLongAsAsked(t *testing.T) {
	manyFits(t)
	m := fit(build(0, func(link func(u, v int64)) { generate.Uniform(320, 250, 1, link) }))
	if got, want := len(topMissing(m, math.MaxInt)), 320*319/2-m.Graph().NumLinks(); got != want {
		t.Errorf("%d of %d pairs are listed", got, want)
	}
	if got, want := len(graphtest.Must(gravlink.TopMissingFor(ctx, m, 0, 1000))), 319-m.Graph().Degree(0); got != want {
		t.Errorf("%d of a node's %d pairs are listed", got, want)
	}
	rare := gravlink.Where(func(u, v int64) bool { return u%20 == 0 && v%30 == 1 })
	if got := len(topMissing(m, 150, rare)); got != 150 {
		t.Errorf("a filter leaves %d of 150 pairs", got)
	}
}

func clique(size int64, link func(u, v int64)) {
	for u := range size {
		for v := range u {
			if u != 1 {
				link(u, v)
			}
		}
	}
}

func TestNearCliqueLacksItsLink(t *testing.T) {
	manyFits(t)
	for name, links := range map[string]func(link func(u, v int64)){
		"of 8":  func(link func(u, v int64)) { clique(8, link) },
		"of 20": func(link func(u, v int64)) { clique(20, link) },
		"with a tail": func(link func(u, v int64)) {
			clique(20, link)
			for u := range int64(5) {
				link(19+u, 20+u)
			}
		},
		"among random links": func(link func(u, v int64)) {
			clique(20, link)
			generate.Uniform(300, 900, 1, link)
		},
	} {
		if best := topMissing(fit(build(0, links)), 1)[0]; best.U != 0 || best.V != 1 || best.Score <= 0.8 {
			t.Errorf("the best missing link of a clique %s is %v", name, best)
		}
	}
}

// A random graph has nothing to learn, so any confidence is leakage.
func TestRandomGraphGivesNoConfidence(t *testing.T) {
	manyFits(t)
	for _, c := range []struct {
		name                   string
		layers                 gravlink.Layers
		nodes, draws, isolated int
	}{
		{"tiny", 0, 60, 150, 0},
		{"small", 0, 300, 2000, 0},
		{"sparse", 0, 1200, 2400, 0},
		{"with isolated nodes", 0, 200, 1000, 100},
		{"half of all pairs", 0, 400, 55_000, 0},
		{"large", 0, 20_000, 70_000, 0},
		{"few leaves", 0, 600, 1700, 0},
		{"directed", gravlink.Directed, 500, 2000, 0},
		{"two-sided", gravlink.TwoSided, 300, 3000, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			b := gravlink.Builder{Layers: c.layers}
			generate.Uniform(c.nodes, c.draws, 1, func(u, v int64) {
				if u != v {
					b.AddLink(u, v)
				} else {
					b.AddNode(u)
				}
			})
			for u := range c.isolated {
				b.AddNode(int64(c.nodes + u))
			}
			g, n := graphtest.Must(b.Graph()), float64(c.nodes)
			m, pairs, links := fit(g), n*(n-1), float64(g.NumLinks())
			if math.Abs(m.AUC()-0.5) > max(0.015, 1/math.Sqrt(n)) || !strings.Contains(m.Notice(), "near chance") {
				t.Errorf("AUC %.3f, notice %q", m.AUC(), m.Notice())
			}
			if c.layers == 0 {
				pairs /= 2
			}
			chance := links / 9 / (pairs - links)
			for _, l := range topMissing(m, 100) {
				if l.Score > 1.3*chance || l.Score < chance/1.3 {
					t.Fatalf("%v is listed, where chance is %.4g", l, chance)
				}
			}
			if worst := graphtest.Must(gravlink.TopSpurious(ctx, m, 1))[0]; 1-worst.Score > 1.3*0.05 {
				t.Errorf("the worst link is %v", worst)
			}
		})
	}
}

// The links of a few hubs go to nodes chosen by a coin, so nothing tells them from the hubs' other pairs.
func TestHubsDoNotGiveTheirLinksAway(t *testing.T) {
	manyFits(t)
	const nodes, hubs = 2000, 4
	random := rand.New(rand.NewPCG(1, 1))
	var pairs [2][]gravlink.Pair
	g := build(0, func(link func(u, v int64)) {
		generate.Clustered(nodes, 3, 1, link)
		for u := range int64(hubs * nodes) {
			p, coin := gravlink.Pair{U: nodes + u/nodes, V: u % nodes}, random.IntN(2)
			if pairs[coin] = append(pairs[coin], p); coin == 1 {
				link(p.U, p.V)
			}
		}
	})
	m := fit(g)
	auc := graphtest.Must(eval.AUC(graphtest.Must(ensemble.LogOdds(m, pairs[1])),
		graphtest.Must(ensemble.LogOdds(m, pairs[0]))))
	if math.Abs(auc-0.5) > 0.035 {
		t.Errorf("a hub's links are told from its other pairs at AUC %.3f", auc)
	}
}

func TestThePriorIsAReasonOfItsOwn(t *testing.T) {
	m := fit(build(0, func(link func(u, v int64)) {
		for u := range int64(400) {
			if u%40 > 0 {
				link(u, (u+1)%400)
			}
		}
	}))
	reasons := graphtest.Must(m.Explain(40, 161)).Reasons
	if !slices.ContainsFunc(reasons, func(r ensemble.Reason) bool { return r.Family == "prior" && r.Effect < -1 }) {
		t.Errorf("the reasons of two loose ends are %v", reasons)
	}
}

// inTeams returns nodes that link mostly within their team, with a table that has rows for more nodes.
func inTeams(t *testing.T, nodes, links, teams, rows int64) *gravlink.Graph {
	random, table := rand.New(rand.NewPCG(1, 1)), gravlink.Table{}
	g := build(0, func(link func(u, v int64)) {
		for range links {
			u, v := random.Int64N(nodes), random.Int64N(nodes)
			if random.Float64() < 0.7 {
				v = v/teams*teams + u%teams
			}
			link(u, v)
		}
	})
	var team []string
	for u := range rows {
		table.IDs, team = append(table.IDs, u), append(team, fmt.Sprint(u%teams))
	}
	table.Columns = []gravlink.Column{gravlink.CategoryColumn("team", team)}
	g, _, err := g.WithTable(table)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// In small teams a few pairs hold all the odds of a node without links, and a uniform sample misses them.
func TestRowsThatNeverLinkStayOffTheList(t *testing.T) {
	manyFits(t)
	g := inTeams(t, 3000, 3000, 750, 4000)
	for seed := range uint64(2) {
		list := topMissing(fit(g, ensemble.Seed(seed)), 300)
		list = slices.DeleteFunc(list, func(l gravlink.Link) bool { return min(g.Degree(l.U), g.Degree(l.V)) > 0 })
		if len(list) > 15 {
			t.Errorf("seed %d: %d of the top 300 have a node without links", seed, len(list))
		}
	}
}

func TestManyNodesWithoutLinksShareWhatIsMissing(t *testing.T) {
	const nodes, teams, rows = 200, 10, 5000
	g := inTeams(t, nodes, 4*nodes, teams, rows)
	m, lacked := fit(g), 0.0
	for u := range int64(teams) {
		for _, l := range graphtest.Must(gravlink.TopMissingFor(ctx, m, nodes+u, rows)) {
			lacked += l.Score * (rows - nodes) / teams
		}
	}
	if missing := float64(g.NumLinks()) / 9; lacked > 1.5*missing || lacked < missing/3 {
		t.Errorf("nodes without links lack %.0f, where %.0f are missing in all", lacked, missing)
	}
}

func TestRowsThatNeverLinkDoNotFlatterTheAUC(t *testing.T) {
	manyFits(t)
	const nodes = 400
	own, diluted := fit(inTeams(t, nodes, 1600, 20, nodes)).AUC(), fit(inTeams(t, nodes, 1600, 20, 25*nodes)).AUC()
	if math.Abs(diluted-own) > 0.04 {
		t.Errorf("AUC %.3f with the rows, and %.3f without", diluted, own)
	}
}

// A leaf's link has one end with other links, while most pairs of such a table have none.
func TestRowsThatNeverLinkGiveASparseRandomGraphNoSkill(t *testing.T) {
	manyFits(t)
	const nodes = 1500
	for _, layers := range []gravlink.Layers{0, gravlink.Directed, gravlink.TwoSided} {
		log, random := graphtest.Log{Layers: layers}, rand.New(rand.NewPCG(1, 1))
		for range nodes * 2 / 3 {
			log.Rows = append(log.Rows, gravlink.NamedLink{U: person(random.IntN(nodes)), V: person(random.IntN(nodes))})
		}
		for u := range 10 * nodes {
			log.Nodes = append(log.Nodes, gravlink.NamedNode{Name: person(u), Side: gravlink.FirstSide},
				gravlink.NamedNode{Name: person(u), Side: gravlink.SecondSide})
		}
		if m := fit(log.Graph()); m.AUC() > 0.56 || m.Notice() == "" {
			t.Errorf("%v: AUC %.3f, with the notice %q", layers, m.AUC(), m.Notice())
		}
	}
}

func TestColdStartIsLearnedAmongAnyNumberOfRows(t *testing.T) {
	const nodes, teams = 200, 10
	m := fit(inTeams(t, nodes, 4*nodes, teams, 200*nodes))
	for _, r := range graphtest.Must(m.Explain(nodes, teams)).Reasons {
		if strings.Contains(r.Text, "newcomer") {
			return
		}
	}
	t.Error("no reason comes from the cold-start model")
}
