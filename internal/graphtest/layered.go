package graphtest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
)

// Log is a graph in a naive form: its nodes and rows, by name.
type Log struct {
	Layers gravlink.Layers
	Nodes  []gravlink.NamedNode // besides the ends of the rows
	Rows   []gravlink.NamedLink
}

// DrawLayers returns any of the three kinds of graph, with or without weights and times.
func DrawLayers(t *rapid.T) gravlink.Layers {
	return rapid.SampledFrom([]gravlink.Layers{0, gravlink.Directed, gravlink.TwoSided}).Draw(t, "kind") |
		rapid.SampledFrom([]gravlink.Layers{0, gravlink.Weighted, gravlink.Timed,
			gravlink.Weighted | gravlink.Timed}).Draw(t, "values")
}

// DrawLog returns rows among up to most names, which are dense numbers, sparse
// numbers or partly text. Weights and times are small, so that sums are exact.
func DrawLog(t *rapid.T, layers gravlink.Layers, most int) Log {
	n, style := rapid.IntRange(1, most).Draw(t, "names"), rapid.IntRange(0, 2).Draw(t, "style")
	name := rapid.Map(rapid.IntRange(0, n-1), func(i int) string {
		if style == 2 && i%3 == 1 {
			return "n" + strconv.Itoa(i)
		}
		return strconv.Itoa(i + style*(i*i-3))
	})
	log := Log{Layers: layers}
	log.Nodes = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) gravlink.NamedNode {
		return log.node(name.Draw(t, "node"),
			rapid.SampledFrom([]gravlink.Side{gravlink.FirstSide, gravlink.SecondSide}).Draw(t, "side"))
	}), 0, 3).Draw(t, "nodes")
	log.Rows = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) gravlink.NamedLink {
		row := gravlink.NamedLink{U: name.Draw(t, "u"), V: name.Draw(t, "v"), Values: gravlink.Values{Weight: 1}}
		if layers&gravlink.Weighted != 0 {
			row.Weight = float64(rapid.IntRange(1, 9).Draw(t, "weight")) / 4
		}
		if layers&gravlink.Timed != 0 {
			row.Time = float64(rapid.IntRange(-3, 9).Draw(t, "time"))
		}
		return row
	}), rapid.IntRange(0, 2*n).Draw(t, "least"), 4*n).Draw(t, "rows")
	return log
}

func (l Log) node(name string, side gravlink.Side) gravlink.NamedNode {
	if l.Layers&gravlink.TwoSided == 0 {
		side = gravlink.NoSide
	}
	return gravlink.NamedNode{Name: name, Side: side}
}

// Ends returns the nodes of a row, in one order for all rows of a link.
func (l Log) Ends(row gravlink.NamedLink) [2]gravlink.NamedNode {
	if l.Layers&(gravlink.Directed|gravlink.TwoSided) == 0 && row.V < row.U {
		row.U, row.V = row.V, row.U
	}
	return [2]gravlink.NamedNode{l.node(row.U, gravlink.FirstSide), l.node(row.V, gravlink.SecondSide)}
}

// AllNodes returns the nodes and the ends of the rows, with repeats.
func (l Log) AllNodes() []gravlink.NamedNode {
	nodes := slices.Clone(l.Nodes)
	for _, row := range l.Rows {
		ends := l.Ends(row)
		nodes = append(nodes, ends[:]...)
	}
	return nodes
}

// Graph returns the same graph in the library's form.
func (l Log) Graph() *gravlink.Graph {
	b := gravlink.Builder{Layers: l.Layers}
	for _, row := range l.Rows {
		b.AddNamedLinkWith(row.U, row.V, row.Values)
	}
	for _, node := range l.Nodes {
		b.AddNamedNodeOn(node.Side, node.Name)
	}
	return Must(b.Graph())
}

// Facts returns a sorted line for each node, link and event, by name.
func (l Log) Facts() (facts []string) {
	for _, node := range l.AllNodes() {
		facts = append(facts, fmt.Sprint("node ", node))
	}
	slices.Sort(facts)
	facts = slices.Compact(facts)
	weights := map[[2]gravlink.NamedNode]float64{}
	for _, row := range l.Rows {
		ends := l.Ends(row)
		if ends[0] == ends[1] {
			continue
		}
		if weights[ends] += row.Weight; l.Layers&gravlink.Weighted == 0 {
			weights[ends] = 1
		}
		if l.Layers&gravlink.Timed != 0 {
			facts = append(facts, fmt.Sprint("event ", ends, row.Values))
		}
	}
	for ends, weight := range weights {
		facts = append(facts, fmt.Sprint("link ", ends, weight))
	}
	slices.Sort(facts)
	return facts
}

// Check fails unless g holds just what l does, and its arrays agree with each other.
func (l Log) Check(t T, g *gravlink.Graph) {
	t.Helper()
	var facts []string
	for id := range g.NodeIDs() {
		facts = append(facts, fmt.Sprint("node ", gravlink.NamedNode{Name: g.Name(id), Side: g.Side(id)}))
		if found, err := g.IDOn(g.Side(id), g.Name(id)); found != id || err != nil {
			t.Fatalf("the name of node %d gives %d, %v", id, found, err)
		}
	}
	ends := func(u, v int64) [2]gravlink.NamedNode { return l.Ends(gravlink.NamedLink{U: g.Name(u), V: g.Name(v)}) }
	links := 0
	for u, v := range g.Links() {
		weight, _ := g.LinkWeight(u, v)
		facts, links = append(facts, fmt.Sprint("link ", ends(u, v), weight)), links+1
	}
	for e := range g.Events() {
		facts = append(facts, fmt.Sprint("event ", ends(e.U, e.V), gravlink.Values{Weight: e.Weight, Time: e.Time}))
	}
	if slices.Sort(facts); !slices.Equal(facts, l.Facts()) || g.Layers() != l.Layers || g.NumLinks() != links {
		t.Fatalf("with layers %b and %d links, the graph has\n%q, want\n%q", g.Layers(), g.NumLinks(), facts, l.Facts())
	}
	checkArrays(t, (*csr.Network)(g).Flat())
}

func checkArrays(t T, net *csr.Network) {
	t.Helper()
	for u := range int32(net.Skeleton().Nodes()) {
		list := net.Skeleton().Neighbours(u)
		for i, v := range list {
			way, back := net.Way(u, v), net.Way(v, u)
			if i > 0 && list[i-1] >= v || way == 0 || (way&csr.Out != 0) != (back&csr.In != 0) ||
				(net.Weight(u, v) > 0) != (way&csr.Out != 0) ||
				!net.Directed() && net.Weight(u, v) != net.Weight(v, u) {
				t.Fatalf("the lists of %d and %d disagree", u, v)
			}
		}
	}
	inOrder := slices.IsSortedFunc(net.Events(), func(a, b csr.Event) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), csr.ComparePairs(a.Pair(), b.Pair()),
			cmp.Compare(a.Weight, b.Weight))
	})
	if !inOrder || slices.ContainsFunc(net.Events(), func(e csr.Event) bool {
		return net.Canonical(e.U, e.V) != e.Pair()
	}) {
		t.Fatalf("the events are not in canonical order: %v", net.Events())
	}
}
