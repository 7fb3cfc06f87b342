package gravlink_test

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
)

// attributes is a node table in a naive form: a small number for each node with
// a row, from which all its values follow. 0 is a gap.
type attributes map[gravlink.NamedNode]int

func (a attributes) values(node gravlink.NamedNode) (number float64, category string, vector []float32) {
	if x := a[node]; x > 0 {
		return float64(x), strconv.Itoa(x * 7 % 10), []float32{float32(x), 1}
	}
	return math.NaN(), "", []float32{0, 0}
}

// draw gives rows to some of nodes that are on one side, and returns them as a Table.
func (a attributes) draw(t *rapid.T, nodes []gravlink.NamedNode) gravlink.Table {
	table := gravlink.Table{Side: nodes[0].Side}
	var numbers, vectors []float64
	var categories []string
	for i, node := range nodes {
		if node.Side != table.Side || slices.Contains(table.Names, node.Name) || i > 0 && rapid.Bool().Draw(t, "skip") {
			continue
		}
		a[node] = rapid.IntRange(0, 6).Draw(t, "value")
		number, category, vector := a.values(node)
		table.Names, numbers, categories = append(table.Names, node.Name), append(numbers, number),
			append(categories, category)
		vectors = append(vectors, float64(vector[0]), float64(vector[1]))
	}
	table.Columns = []gravlink.Column{
		gravlink.NumberColumn("n", numbers), gravlink.CategoryColumn("c", categories),
		gravlink.FeatureColumn("f", mat.NewDense(len(numbers), 2, vectors)),
	}
	return table
}

func (a attributes) check(t *rapid.T, g *gravlink.Graph) {
	table, used := (*csr.Network)(g).Flat().Table(), map[string]bool{}
	if table == nil && len(a) == 0 {
		return
	}
	for u, id := range slices.Collect(g.NodeIDs()) {
		node := gravlink.NamedNode{Name: g.Name(id), Side: g.Side(id)}
		number, category, vector := a.values(node)
		got := ""
		if code := table.Columns[1].Codes[u]; code >= 0 {
			got = table.Columns[1].Values[code]
			used[got] = true
		}
		if _, listed := a[node]; listed != table.Listed[u] || cmp.Compare(table.Columns[0].Numbers[u], number) != 0 ||
			got != category || !slices.Equal(table.Columns[2].Vector(int32(u)), vector) {
			t.Fatalf("the row of %v is wrong in %+v", node, table)
		}
	}
	if len(table.Columns) != 3 || !slices.Equal(table.Columns[1].Values, slices.Sorted(maps.Keys(used))) {
		t.Fatalf("the table is %+v", table)
	}
}

func TestApplyEqualsBuildingAfresh(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log, rows := drawLog(t), attributes{}
		g := log.Graph()
		for range 3 {
			before := log
			sometimes := func() bool { return rapid.IntRange(0, 5).Draw(t, "chosen") == 5 }
			var c gravlink.Changes
			log.Nodes, log.Rows = log.AllNodes(), slices.Clone(log.Rows)
			for _, row := range before.Rows {
				if ends := log.Ends(row); ends[0] != ends[1] && sometimes() {
					c.RemoveLinks = append(c.RemoveLinks, row)
					log.Rows = slices.DeleteFunc(log.Rows, func(other gravlink.NamedLink) bool {
						return log.Ends(other) == ends
					})
				}
			}
			for id := range g.NodeIDs() {
				if node := (gravlink.NamedNode{Name: g.Name(id), Side: g.Side(id)}); sometimes() {
					c.RemoveNodes = append(c.RemoveNodes, node)
					delete(rows, node)
					log.Nodes = slices.DeleteFunc(log.Nodes, func(other gravlink.NamedNode) bool {
						return other == node
					})
					log.Rows = slices.DeleteFunc(log.Rows, func(row gravlink.NamedLink) bool {
						return log.Ends(row)[0] == node || log.Ends(row)[1] == node
					})
				}
			}
			more := graphtest.DrawLog(t, log.Layers, 8)
			c.AddNodes, c.AddLinks = more.Nodes, more.Rows
			log.Nodes, log.Rows = append(log.Nodes, more.Nodes...), append(log.Rows, more.Rows...)
			if nodes := graphtest.DrawLog(t, log.Layers, 8).AllNodes(); len(nodes) > 0 &&
				rapid.Bool().Draw(t, "table") {
				c.Rows = []gravlink.Table{rows.draw(t, nodes)}
				log.Nodes = slices.AppendSeq(log.Nodes, maps.Keys(rows))
			}

			changed := graphtest.Must(g.Apply(c))
			log.Check(t, changed)
			rows.check(t, changed)
			before.Check(t, g)
			for id := range g.NodeIDs() {
				node := gravlink.NamedNode{Name: g.Name(id), Side: g.Side(id)}
				if now, _ := changed.IDOn(node.Side, node.Name); now != id && !slices.Contains(c.RemoveNodes, node) {
					t.Fatalf("the ID of %v went from %d to %d", node, id, now)
				}
			}
			g = changed
		}
	})
}

func TestApplyCopiesLongRuns(t *testing.T) {
	g := graphtest.Clustered(20_000, 6, 1)
	changed := graphtest.Must(g.Apply(gravlink.Changes{RemoveNodes: []gravlink.NamedNode{{Name: "19000"}},
		AddLinks: []gravlink.NamedLink{{U: "-5", V: "300"}}}))
	var b gravlink.Builder
	b.AddLink(-5, 300)
	for u, v := range g.Links() {
		if u != 19000 && v != 19000 {
			b.AddLink(u, v)
		}
	}
	afresh := graphtest.Must(b.Graph())
	if !slices.Equal(slices.Collect(changed.NodeIDs()), slices.Collect(afresh.NodeIDs())) ||
		!reflect.DeepEqual((*csr.Network)(changed).Flat().Skeleton(), (*csr.Network)(afresh).Flat().Skeleton()) {
		t.Error("the graph differs from one built afresh")
	}
}

func TestApplyRefusesWhatCannotBeDone(t *testing.T) {
	plain, sided := graphtest.Karate(),
		graphtest.Log{Layers: gravlink.TwoSided, Rows: []gravlink.NamedLink{{U: "1", V: "1"}}}.Graph()
	for name, test := range map[string]struct {
		g       *gravlink.Graph
		changes gravlink.Changes
		want    error
	}{
		"absent link": {plain, gravlink.Changes{RemoveLinks: []gravlink.NamedLink{{U: "1", V: "34"}}},
			gravlink.ErrNotLinked},
		"absent end": {plain, gravlink.Changes{RemoveLinks: []gravlink.NamedLink{{U: "1", V: "x"}}},
			gravlink.ErrUnknownNode},
		"absent node": {plain, gravlink.Changes{RemoveNodes: []gravlink.NamedNode{{Name: "x"}}},
			gravlink.ErrUnknownNode},
		"unkept time": {plain, gravlink.Changes{AddLinks: []gravlink.NamedLink{{U: "1", V: "x",
			Values: gravlink.Values{Time: 3}}}}, gravlink.ErrArgument},
		"either side": {sided, gravlink.Changes{RemoveNodes: []gravlink.NamedNode{{Name: "1"}}},
			gravlink.ErrAmbiguous},
		"neither side": {sided, gravlink.Changes{AddNodes: []gravlink.NamedNode{{Name: "2"}}}, gravlink.ErrAmbiguous},
	} {
		if _, err := test.g.Apply(test.changes); !errors.Is(err, test.want) {
			t.Errorf("%s gives %v, want %v", name, err, test.want)
		}
	}
}

// BenchmarkApply compares 1,000 changes to 10 million links, and the copy that reading them
// all then needs, with building them from memory.
func BenchmarkApply(b *testing.B) {
	const nodes, links = 1_000_000, 10_000_000
	var g *gravlink.Graph
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			g = graphtest.Random(nodes, links, 1)
		}
	})
	for name, change := range map[string]func(c *gravlink.Changes, u string){
		"links": func(c *gravlink.Changes, u string) {
			c.AddLinks = append(c.AddLinks, gravlink.NamedLink{U: u, V: u + "0"})
		},
		"new nodes": func(c *gravlink.Changes, u string) {
			c.AddLinks = append(c.AddLinks, gravlink.NamedLink{U: u, V: "-" + u})
		},
		"names": func(c *gravlink.Changes, u string) {
			c.AddLinks = append(c.AddLinks, gravlink.NamedLink{U: u, V: "n" + u})
		},
		"removals": func(c *gravlink.Changes, u string) {
			c.RemoveNodes = append(c.RemoveNodes, gravlink.NamedNode{Name: u})
		},
	} {
		var c gravlink.Changes
		for i := range 1000 {
			change(&c, strconv.Itoa(1+97*i))
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				(*csr.Network)(graphtest.Must(g.Apply(c))).Flat()
			}
		})
	}
}

// A chain of additions shares its first arrays. The naive version copies them after each.
func TestAdditionsInPlaceEqualThoseWithACopy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log := drawLog(t)
		type version struct{ grown, copied *gravlink.Graph }
		versions := []version{{log.Graph(), log.Graph()}}
		for range 5 {
			from, more := rapid.SampledFrom(versions).Draw(t, "from"), graphtest.DrawLog(t, log.Layers, 9)
			c := gravlink.Changes{AddNodes: more.Nodes, AddLinks: more.Rows,
				AddNonLinks: graphtest.DrawLog(t, log.Layers, 3).Rows}
			grown := graphtest.Must(from.grown.Apply(c))
			copied := (*gravlink.Graph)((*csr.Network)(graphtest.Must(from.copied.Apply(c))).Flat())
			versions = append(versions, version{grown, copied})
			if grown.NumNodes() != copied.NumNodes() || grown.NumLinks() != copied.NumLinks() {
				t.Fatalf("%d nodes and %d links, want %d and %d", grown.NumNodes(), grown.NumLinks(),
					copied.NumNodes(), copied.NumLinks())
			}
			for u := range copied.NodeIDs() {
				if id, err := grown.IDOn(copied.Side(u), copied.Name(u)); id != u || err != nil ||
					grown.Name(u) != copied.Name(u) || grown.Side(u) != copied.Side(u) {
					t.Fatalf("node %d is %q, and its name gives %d, %v", u, grown.Name(u), id, err)
				}
				for v := range copied.NodeIDs() {
					if grown.HasLink(u, v) != copied.HasLink(u, v) ||
						grown.HasNonLink(u, v) != copied.HasNonLink(u, v) {
						t.Fatalf("the pair of %d and %d differs", u, v)
					}
				}
			}
		}
		for _, v := range versions {
			var got, want bytes.Buffer
			if err := errors.Join((*csr.Network)(v.grown).Flat().Write(&got),
				(*csr.Network)(v.copied).Write(&want)); err != nil || !bytes.Equal(got.Bytes(), want.Bytes()) {
				t.Fatalf("the arrays differ: %v", err)
			}
		}
	})
}
