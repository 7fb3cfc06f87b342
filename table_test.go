package gravlink_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func shop() *gravlink.Graph {
	return graphtest.Log{Layers: gravlink.TwoSided,
		Rows: []gravlink.NamedLink{{U: "ann", V: "tea"}, {U: "bo", V: "jam"}, {U: "7", V: "7"}}}.Graph()
}

func TestTableNodesJoinAndAreCounted(t *testing.T) {
	for name, test := range map[string]struct {
		g     *gravlink.Graph
		table gravlink.Table
		want  gravlink.TableReport
		side  gravlink.Side // of the node "99"
	}{
		"names": {graphtest.Karate(), gravlink.Table{Names: []string{"99", "1", "x"}},
			gravlink.TableReport{Matched: 1, Joined: 2, Missing: 33}, gravlink.NoSide},
		"IDs": {graphtest.Karate(), gravlink.Table{IDs: []int64{99, 1, 2}},
			gravlink.TableReport{Matched: 2, Joined: 1, Missing: 32}, gravlink.NoSide},
		"side found": {shop(), gravlink.Table{Names: []string{"99", "tea"}},
			gravlink.TableReport{Matched: 1, Joined: 1, Missing: 2}, gravlink.SecondSide},
		"side given": {shop(), gravlink.Table{Names: []string{"7", "99"}, Side: gravlink.FirstSide},
			gravlink.TableReport{Matched: 1, Joined: 1, Missing: 2}, gravlink.FirstSide},
	} {
		g, report, err := test.g.WithTable(test.table)
		if err != nil || report != test.want || g.Side(graphtest.Must(g.ID("99"))) != test.side ||
			g.NumLinks() != test.g.NumLinks() {
			t.Errorf("%s gives %+v, %v; want %+v", name, report, err, test.want)
		}
	}
}

func TestFeaturesInIDOrderNeedNoNames(t *testing.T) {
	features := gravlink.FeatureColumn("f", mat.NewDense(3, 1, []float64{1, 2, 3}))
	g, _, err := shop().WithTable(gravlink.Table{Side: gravlink.SecondSide, Columns: []gravlink.Column{features}})
	if err != nil || !slices.Equal((*csr.Network)(g).Flat().Table().Columns[0].Vectors, []float32{0, 0, 0, 1, 2, 3}) {
		t.Errorf("got %+v, %v", (*csr.Network)(g).Flat().Table(), err)
	}
}

func TestBadTablesAreErrors(t *testing.T) {
	with := func(columns ...gravlink.Column) gravlink.Table {
		return gravlink.Table{Names: []string{"ann"}, Columns: columns}
	}
	text := gravlink.TextColumn("a", []string{"x"})
	for name, test := range map[string]struct {
		table gravlink.Table
		want  error
	}{
		"no match":         {gravlink.Table{Names: []string{"x"}}, gravlink.ErrNoMatch},
		"none on its side": {gravlink.Table{Names: []string{"tea"}, Side: gravlink.FirstSide}, gravlink.ErrNoMatch},
		"on both sides":    {gravlink.Table{Names: []string{"7"}}, gravlink.ErrAmbiguous},
		"new among both":   {gravlink.Table{Names: []string{"ann", "tea", "x"}}, gravlink.ErrAmbiguous},
		"unknown ID":       {gravlink.Table{IDs: []int64{0, 77}}, gravlink.ErrUnknownNode},
		"short column":     {with(gravlink.Column{}), gravlink.ErrArgument},
		"column twice":     {with(text, text), gravlink.ErrArgument},
		"infinite":         {with(gravlink.NumberColumn("a", []float64{math.Inf(1)})), gravlink.ErrArgument},
		"nil features":     {with(gravlink.FeatureColumn("a", nil)), gravlink.ErrArgument},
		"NaN feature": {with(gravlink.FeatureColumn("a", mat.NewDense(1, 1, []float64{math.NaN()}))),
			gravlink.ErrArgument},
	} {
		if _, _, err := shop().WithTable(test.table); !errors.Is(err, test.want) {
			t.Errorf("%s gives %v, want %v", name, err, test.want)
		}
	}
	var repeated *gravlink.RepeatedNodeError
	_, _, err := shop().WithTable(gravlink.Table{Names: []string{"ann", "x", "bo", "x"}})
	if !errors.As(err, &repeated) || *repeated != (gravlink.RepeatedNodeError{Name: "x", Row: 3, FirstRow: 1}) {
		t.Errorf("a repeated node gives %v", err)
	}
}
