package evidence

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/attribute"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
)

const wideFeatures = 10

// withAttributes gives g a column of each kind, with gaps. Values follow the nodes' keys.
func withAttributes(g *gravlink.Graph) *csr.Network {
	net, n := (*csr.Network)(g).Flat(), g.NumNodes()
	numbers, texts, vectors := [2][]float64{make([]float64, n), make([]float64, n)},
		[2][]string{make([]string, n), make([]string, n)}, mat.NewDense(n, wideFeatures, nil)
	for u := range n {
		h := keyed.Hash(net.Key(int32(u)))
		below := func(n int) int { h = h.With(0); return h.Below(n) }
		for i := range numbers {
			numbers[i][u] = []float64{math.NaN(), 1, 80 * h.Share(), -h.Share()}[below(4)]
		}
		texts[0][u] = []string{"", "red", "red", "green", "blue"}[below(5)]
		for range below(5) {
			texts[1][u] += fmt.Sprint(" w", below(12))
		}
		for j := range wideFeatures * min(below(5), 1) {
			vectors.Set(u, j, float64(below(9)-4)/3)
		}
	}
	with, _, err := g.WithTable(gravlink.Table{Columns: []gravlink.Column{
		gravlink.NumberColumn("x", numbers[0]), gravlink.NumberColumn("y", numbers[1]),
		gravlink.CategoryColumn("colour", texts[0]), gravlink.TextColumn("note", texts[1]),
		gravlink.FeatureColumn("vector", vectors),
	}})
	return (*csr.Network)(graphtest.Must(with, err)).Flat()
}

// everyAttribute reads those columns in every way there is.
func everyAttribute() TablePlan {
	x, y, colour := attribute.Ref{Name: "x"}, attribute.Ref{Name: "y"},
		attribute.Ref{Name: "colour", Kind: csr.Categories}
	note, vector := attribute.Ref{Name: "note", Kind: csr.Text},
		attribute.Ref{Name: "vector", Kind: csr.Features, Width: wideFeatures}
	axes := slices.Repeat([]attribute.Axis{{Spread: 10, Weight: 1}}, wideFeatures)
	plan := TablePlan{Mixes: [][2]int{{0, 0}}, Attributes: []attribute.Spec{
		{Kind: attribute.Category, Columns: []attribute.Ref{colour}},
		{Kind: attribute.Terms, Columns: []attribute.Ref{note}},
		{Kind: attribute.Point, Columns: []attribute.Ref{x}, Axes: axes[:1]},
		{Kind: attribute.Point, Columns: []attribute.Ref{x, y}, Axes: axes[:2]},
		{Kind: attribute.Place, Columns: []attribute.Ref{x, y}},
		{Kind: attribute.Direction, Columns: []attribute.Ref{vector}, Axes: axes},
		{Kind: attribute.Terms, Columns: []attribute.Ref{colour, note, vector, x}, Brief: true},
	}}
	for i := range plan.Attributes {
		a := &plan.Attributes[i]
		a.Near, a.Chance, a.Usual, a.Sides, a.Gaps = 0.5, 0.125, 0.25, [2]bool{true, true}, true
	}
	plan.Attributes[0].Chance = 1e-4
	return plan
}

// reweighed returns a network's links with weights that follow their keys, among the given layers.
func reweighed(net *csr.Network, unit float64, lone ...string) *gravlink.Graph {
	b := gravlink.Builder{Layers: (*gravlink.Graph)(net).Layers() | gravlink.Weighted}
	for _, name := range lone {
		b.AddNamedNode(name)
	}
	for u := range int32(net.Skeleton().Nodes()) {
		b.AddNamedNodeOn((*gravlink.Graph)(net).Side(net.ID(u)), net.Name(u))
	}
	for p := range pairs.Of(net).EachLink {
		h := keyed.Hash(0).Pair(net.Key(p.U), net.Key(p.V))
		weight := []float64{1, 1, 2, 50 * h.Share(), 1e-6, 1e9}[h.With(0).Below(6)]
		if net.Directed() && net.Key(p.U) < net.Key(p.V) {
			weight *= 3
		}
		b.AddNamedLinkWith(net.Name(p.U), net.Name(p.V), gravlink.Values{Weight: unit * weight})
	}
	return graphtest.Must(b.Graph())
}

// drawRich draws a network with weights and attributes, and settings that use them.
func drawRich(t *rapid.T) (*csr.Network, Settings) {
	net, settings := withAttributes(reweighed(drawNetwork(t), 1)), drawSettings(t)
	settings.Table, settings.WeightUnit = everyAttribute(), 1.5
	return net, settings
}

func somePairs(t *rapid.T, net *csr.Network, most int) (some []csr.Pair) {
	list := possiblePairs(net)
	if len(list) == 0 {
		t.Skip("no pair")
	}
	for i := 0; i < len(list); i += 1 + len(list)/most {
		some = append(some, list[i])
	}
	return some
}

func TestAttributesAndWeightsDescribeALinkAsIfAbsent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net, settings := drawRich(t)
		links, s := slices.Collect(pairs.Of(net).EachLink), newSource(net, settings)
		with := describe(s, links...)
		for i := 0; i < len(links); i += 1 + len(links)/10 {
			sameRow(t, s, "with the link", with.Row(i),
				describe(newSource(net.Without(links[i:i+1]), settings), links[i]).Row(0))
		}
	})
}

func TestAttributesAndWeightsIgnorePositionsAndBatches(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net, settings := drawRich(t)
		// A name that is no number reorders the nodes. It has no row, so no word becomes rarer.
		other := graphtest.Must((*gravlink.Graph)(withAttributes(reweighed(net, 1,
			"!"))).Apply(gravlink.Changes{RemoveNodes: []gravlink.NamedNode{{Name: "!", Side: gravlink.FirstSide}}}))
		s, moved, byKey := newSource(net, settings), newSource((*csr.Network)(other).Flat(), settings),
			map[uint64]int32{}
		for u := range int32(other.NumNodes()) {
			byKey[moved.Key(u)] = u
		}
		list := somePairs(t, net, 40)
		rows := describe(s, list...)
		for i, p := range list {
			sameRow(t, s, "moved", describe(moved, csr.Pair{U: byKey[s.Key(p.U)], V: byKey[s.Key(p.V)]}).Row(0),
				rows.Row(i))
		}
	})
}

func TestUnitOfWeightDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		plain, settings := drawNetwork(t), drawSettings(t)
		var rows [2]Rows
		var s *Source
		for i, unit := range []float64{1, 1.0 / 1024} {
			net := (*csr.Network)(reweighed(plain, unit)).Flat()
			settings.WeightUnit = WeightUnit(par.Job{}, net)
			s = newSource(net, settings)
			rows[i] = describe(s, somePairs(t, net, 40)...)
		}
		for i, want := range rows[0].Values {
			if got := rows[1].Values[i]; !(math.Abs(float64(got-want)) <= 1e-3*math.Abs(float64(want))) {
				t.Fatalf("%s is %v, and %v in another unit", s.Columns()[i%s.Width()], want, got)
			}
		}
	})
}

func TestAttributesAndWeightsHaveWords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net, settings := drawRich(t)
		s := newSource(net, settings)
		for _, p := range somePairs(t, net, 5) {
			words := sentences(s, p, describe(s, p).Row(0))
			for _, sentence := range words {
				if sentence == "" || strings.Contains(sentence, "%!") || strings.Contains(sentence, "NaN") ||
					strings.Contains(sentence, "Inf") {
					t.Fatalf("a family says %q", sentence)
				}
			}
			for _, name := range settings.Table.Used() {
				if !slices.ContainsFunc(words, func(sentence string) bool {
					return strings.Contains(sentence, name+": ")
				}) {
					t.Fatalf("none of %q names %s", words, name)
				}
			}
		}
	})
}

func TestOtherLayersTakeNoColumnsFromATable(t *testing.T) {
	const n = 300
	var columns []gravlink.Column
	for _, size := range []int{10, 20, 30, 50, 60} {
		groups := make([]string, n)
		for u := range groups {
			groups[u] = fmt.Sprint(u / size)
		}
		columns = append(columns, gravlink.CategoryColumn(fmt.Sprint("group of ", size), groups))
	}
	var widths []int
	for _, timed := range []gravlink.Layers{0, gravlink.Timed} {
		b := gravlink.Builder{Layers: gravlink.Directed | gravlink.Weighted | timed}
		for u := range int64(n - 2) {
			values := gravlink.Values{Weight: 1, Time: float64(u*u%97) * float64(csr.One(timed != 0))}
			b.AddLinkWith(u, u+1, values)
			b.AddLinkWith(u, u+2, values)
		}
		g, _, err := graphtest.Must(b.Graph()).WithTable(gravlink.Table{Columns: columns})
		net, settings := (*csr.Network)(graphtest.Must(g, err)).Flat(), unlimited
		settings.Time, settings.WeightUnit = net.Timed(), 1
		without := newSource(net, settings).Width()
		settings.Table = PlanTable(par.Job{}, net)
		widths = append(widths, newSource(net, settings).Width()-without)
	}
	if widths[0] < 40 || widths[1] != widths[0] {
		t.Errorf("the table has %d columns without times, and %d with them", widths[0], widths[1])
	}
}

func TestNewcomerIsDescribedAsIfItHadNoLinks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net, settings := drawRich(t)
		s := newSource(net, settings).ColdStart()
		for _, p := range somePairs(t, net, 10) {
			gone := slices.DeleteFunc(slices.Collect(pairs.Of(net).EachLink), func(link csr.Pair) bool {
				return !(s.table.isCold(p.U, p.V) && (link.U == p.U || link.V == p.U) || s.table.isCold(p.V, p.U) &&
					(link.U == p.V || link.V == p.V))
			})
			// A partner that is left without links would be a newcomer too.
			if left := s.DegreesLeft(p); left[0]+left[1] > 0 || s.table.isCold(p.U, p.V) && s.table.isCold(p.V, p.U) {
				sameRow(t, s, "with a cold end", describe(s, p).Row(0),
					describe(newSource(net.Without(gone), settings).ColdStart(), p).Row(0))
			}
		}
	})
}
