package ensemble

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/graphtest"
)

// A town is nodes in groups of groupSize, each of which links mostly to one group.
// Its last few nodes are newcomers: their links are held back.
type town struct {
	layers gravlink.Layers
	shift  int // group g links to group g + shift
	random *rand.Rand
	links  map[[2]string]bool
}

const townNodes, groupSize, townGroups, townNewcomers, townLinks = 400, 20, townNodes / groupSize, 20, 6

func groupOf(u int) int { return u % townGroups }

func (w *town) name(second bool, u int) string {
	if second && w.layers&gravlink.TwoSided != 0 {
		return fmt.Sprint("item ", u)
	}
	return fmt.Sprint("n", u)
}

func newTown(layers gravlink.Layers, shift int) (*town, *gravlink.Graph) {
	w, b := &town{layers, shift, rand.New(rand.NewPCG(1, 2)), map[[2]string]bool{}}, gravlink.Builder{Layers: layers}
	for i := range townNodes * townLinks {
		u, v := w.random.IntN(townNodes), w.random.IntN(townNodes)
		if i%10 > 0 {
			v = v - groupOf(v) + groupOf(u+shift)
		}
		w.links[[2]string{w.name(false, u), w.name(true, v)}] = true
		if max(u, v) < townNodes-townNewcomers {
			b.AddNamedLinkWith(w.name(false, u), w.name(true, v), kind{layers: layers}.values(1+i%3, i))
		}
	}
	return w, graphtest.Must(b.Graph())
}

func (w *town) withTable(g *gravlink.Graph, second bool, columns ...gravlink.Column) *gravlink.Graph {
	table := gravlink.Table{Names: each(func(u int) string { return w.name(second, u) }), Columns: columns}
	if g.TwoSided() {
		table.Side = map[bool]gravlink.Side{false: gravlink.FirstSide, true: gravlink.SecondSide}[second]
	}
	return graphtest.Must(g.Apply(gravlink.Changes{Rows: []gravlink.Table{table}}))
}

func each[T any](value func(u int) T) (list []T) {
	for u := range townNodes {
		list = append(list, value(u))
	}
	return list
}

func (w *town) category(name string) gravlink.Column {
	return gravlink.CategoryColumn(name, each(func(u int) string {
		return map[bool]string{true: fmt.Sprint(name, groupOf(u))}[u%37 > 0]
	}))
}

// trait is a number that all of a group have, with noise.
func (w *town) trait(index int, noise float64) []float64 {
	return each(func(u int) float64 {
		return rand.New(rand.NewPCG(uint64(index), uint64(groupOf(u)))).NormFloat64() + noise*w.random.NormFloat64()
	})
}

func (w *town) noise() []gravlink.Column {
	return []gravlink.Column{
		gravlink.CategoryColumn("id", each(func(u int) string { return fmt.Sprint(u) })),
		gravlink.CategoryColumn("coin", each(func(int) string { return fmt.Sprint(w.random.IntN(2)) })),
		gravlink.NumberColumn("dice", each(func(int) float64 { return w.random.ExpFloat64() })),
		gravlink.NumberColumn("empty", each(func(int) float64 { return math.NaN() })),
		gravlink.TextColumn("babble", each(func(int) string {
			return fmt.Sprint(w.random.IntN(50), w.random.IntN(50), w.random.IntN(9))
		})),
	}
}

// checkNewcomers expects their lists to hold the group that they link to, and the network's list not to bet on them.
func (w *town) checkNewcomers(t *testing.T, m *Model, column string) {
	t.Helper()
	const k = 10
	g := m.Graph()
	var right, promised, found float64
	for u := townNodes - townNewcomers; u < townNodes; u++ {
		id, _ := g.ID(w.name(false, u))
		list := graphtest.Must(gravlink.TopMissingFor(context.Background(), m, id, k))
		for _, l := range list {
			var v int
			ends := [2]string{g.Name(l.U), g.Name(l.V)}
			partner := ends[1]
			if l.V == id {
				partner = ends[0]
			}
			fmt.Sscan(strings.TrimLeft(partner, "nitem "), &v)
			if groupOf(v) == groupOf(u+w.shift) {
				right++
			}
			if promised += l.Score; w.links[ends] || w.layers&gravlink.Directed == 0 &&
				w.links[[2]string{ends[1], ends[0]}] {
				found++
			}
		}
		if e := graphtest.Must(m.Explain(list[0].U, list[0].V)); u == townNodes-1 &&
			!strings.Contains(fmt.Sprint(e.Reasons), column) {
			t.Errorf("no reason names %q: %v", column, e.Reasons)
		}
	}
	if right < 0.75*k*townNewcomers {
		t.Errorf("%.0f of %d suggestions are in the right group", right, k*townNewcomers)
	}
	// Nothing says that they will link at all. The prior allows each 0.1 links, or 0.16 at a missing share of 0.15.
	if each := promised / townNewcomers; each < 0.024 || each > 0.16 || found < 2*townNewcomers {
		t.Errorf("%.1f links were promised and %.0f found", promised, found)
	}
	for _, l := range graphtest.Must(gravlink.TopMissing(context.Background(), m, 100)) {
		if min(g.Degree(l.U), g.Degree(l.V)) == 0 {
			t.Fatalf("the network's list has %v, with a node that may never link", l)
		}
	}
}

func TestNewcomersGetListsFromEveryKindOfColumn(t *testing.T) {
	graphtest.Long(t)
	for name, columns := range map[string]func(w *town) []gravlink.Column{
		"club": func(w *town) []gravlink.Column { return append(w.noise(), w.category("club")) },
		"age": func(w *town) []gravlink.Column {
			return []gravlink.Column{gravlink.NumberColumn("age", each(func(u int) float64 {
				return 1e9 * (float64(groupOf(u)) + w.random.Float64()/2)
			}))}
		},
		"lat and lon": func(w *town) []gravlink.Column {
			return []gravlink.Column{gravlink.NumberColumn("lat", w.trait(0, 0.05)),
				gravlink.NumberColumn("lon", w.trait(1, 0.05))}
		},
		"x": func(w *town) []gravlink.Column {
			return append(w.noise(), gravlink.NumberColumn("x", w.trait(0, 0.05)),
				gravlink.NumberColumn("y", w.trait(1, 0.05)))
		},
		"about": func(w *town) []gravlink.Column {
			word := func(u int) string { return fmt.Sprintf("Topic%dx%d, ", groupOf(u), w.random.IntN(4)) }
			return []gravlink.Column{gravlink.TextColumn("about", each(func(u int) string {
				return "the " + word(u) + word(u) + word(u) + word(w.random.IntN(99))
			}))}
		},
		"embedding": func(w *town) []gravlink.Column {
			const width = 200
			var values []float64
			for j := range width {
				values = append(values, w.trait(j, 1)...)
			}
			return []gravlink.Column{gravlink.FeatureColumn("embedding", mat.NewDense(width, townNodes, values).T())}
		},
		"more": func(w *town) (wide []gravlink.Column) { // each says too little alone
			for j := range 300 {
				wide = append(wide, gravlink.NumberColumn(fmt.Sprint("c", j), w.trait(j, 1.5)))
			}
			return wide
		},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && name != "club" {
				t.Skip()
			}
			w, g := newTown(0, 0)
			w.checkNewcomers(t, graphtest.Must(Fit(context.Background(), w.withTable(g, false, columns(w)...),
				MissingShare(0.15))), name)
		})
	}
}

// Here alike nodes do not link to each other, but to the same others.
func TestTablesWorkWithEveryLayer(t *testing.T) {
	for _, layers := range []gravlink.Layers{gravlink.Directed, gravlink.TwoSided,
		gravlink.Directed | gravlink.Weighted | gravlink.Timed} {
		t.Run(kindOf(layers), func(t *testing.T) {
			if testing.Short() && layers != gravlink.TwoSided {
				t.Skip()
			}
			w, g := newTown(layers, 1)
			if g = w.withTable(g, false, w.category("club")); g.TwoSided() {
				g = w.withTable(g, true, w.category("genre"))
			}
			w.checkNewcomers(t, graphtest.Must(Fit(context.Background(), g, MissingShare(0.15))), "club")
		})
	}
}

func TestNodesThatJoinLaterAreNewcomers(t *testing.T) {
	w, g := newTown(0, 0)
	later := w.withTable(g, false, w.category("club"))
	var leave gravlink.Changes
	for u := townNodes - townNewcomers; u < townNodes; u++ {
		leave.RemoveNodes = append(leave.RemoveNodes, gravlink.NamedNode{Name: w.name(false, u)})
	}
	m := graphtest.Must(Fit(context.Background(), graphtest.Must(later.Apply(leave)), MissingShare(0.15)))
	w.checkNewcomers(t, graphtest.Must(m.On(later)), "club")
}

func TestIDsAndNoiseChangeNothing(t *testing.T) {
	w, g := newTown(0, 0)
	var lists [2][]gravlink.Link
	for i, columns := range [][]gravlink.Column{nil, w.noise()} {
		m := graphtest.Must(Fit(context.Background(), w.withTable(g, false, columns...)))
		if used := m.TableColumns(); len(used) > 0 {
			t.Errorf("the model uses %v", used)
		}
		lists[i] = graphtest.Must(gravlink.TopMissing(context.Background(), m, 50))
	}
	graphtest.SameLinks(t, "with noise", lists[1], lists[0])
}

// No path joins two nodes of a pairing, so only their attributes can propose them.
func TestCandidatesComeFromAttributes(t *testing.T) {
	const pairs, hidden = 1500, 50
	var b gravlink.Builder
	var tags []string
	for i := range int64(pairs) {
		b.AddNode(2 * i)
		b.AddNode(2*i + 1)
		if tags = append(tags, fmt.Sprint("tag", i), fmt.Sprint("tag", i)); i >= hidden {
			b.AddLink(2*i, 2*i+1)
		}
	}
	table := gravlink.Table{Columns: []gravlink.Column{gravlink.TextColumn("tag", tags)}}
	g, _, err := graphtest.Must(b.Graph()).WithTable(table)
	m := graphtest.Must(Fit(context.Background(), graphtest.Must(g, err)))
	list := graphtest.Must(gravlink.TopMissing(context.Background(), m, hidden))
	if wrong := slices.DeleteFunc(list, func(l gravlink.Link) bool { return l.U/2 == l.V/2 }); len(wrong) > 0 {
		t.Errorf("%d of the top %d do not share their tag", len(wrong), hidden)
	}
}
