package ensemble

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"sync"
	"testing"
	"testing/iotest"

	"gonum.org/v1/gonum/mat"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/graphtest"
)

// A kind of network to save and to change.
type kind struct {
	layers gravlink.Layers
	table  bool
}

func (k kind) String() string {
	if k.table {
		return kindOf(k.layers) + " with a table"
	}
	return kindOf(k.layers)
}

// kinds have each layer alone, and each shape with all the others.
var kinds = []kind{
	{}, {layers: gravlink.Directed}, {layers: gravlink.TwoSided}, {layers: gravlink.Weighted}, {layers: gravlink.Timed},
	{table: true},
	{gravlink.Weighted | gravlink.Timed, true},
	{gravlink.Directed | gravlink.Weighted | gravlink.Timed, true},
	{gravlink.TwoSided | gravlink.Weighted | gravlink.Timed, true},
}

func nodeName(u int) string { return fmt.Sprint("n", u) }

// log returns rows that mostly join near nodes of a circle.
func (k kind) log(n int) graphtest.Log {
	random, log := rand.New(rand.NewPCG(uint64(n), 1)), graphtest.Log{Layers: k.layers}
	for i := range 6 * n {
		u := random.IntN(n)
		v := (u + 1 + random.IntN(1+random.IntN(12))) % n
		if random.IntN(4) == 0 {
			u, v = v, u
		}
		log.Rows = append(log.Rows,
			gravlink.NamedLink{U: nodeName(u), V: nodeName(v), Values: k.values(1+random.IntN(5), i)})
	}
	return log
}

func (k kind) values(weight, time int) gravlink.Values {
	values := gravlink.Values{Weight: 1}
	if k.layers&gravlink.Weighted != 0 {
		values.Weight = float64(weight)
	}
	if k.layers&gravlink.Timed != 0 {
		values.Time = float64(time)
	}
	return values
}

// rows returns a column of each kind for the nodes from lo up to hi.
func (k kind) rows(lo, hi int) gravlink.Table {
	var table gravlink.Table
	var ages, vectors []float64
	var towns, notes []string
	for u := lo; u < hi; u++ {
		table.Names, ages = append(table.Names, nodeName(u)),
			append(ages, []float64{math.NaN(), float64(u), float64(u)}[u%3])
		home := u
		if u%6 == 5 { // some have moved, or the links would determine the columns
			home += 35
		}
		towns, notes = append(towns, fmt.Sprint("town ", home/10)),
			append(notes, fmt.Sprintf("likes w%d and w%d", u/7, u/4))
		vectors = append(vectors, float64(home/8%2), float64(home/8%3), 1)
	}
	if k.layers&gravlink.TwoSided != 0 {
		table.Side = gravlink.FirstSide
	}
	table.Columns = []gravlink.Column{
		gravlink.NumberColumn("age", ages), gravlink.CategoryColumn("town", towns), gravlink.TextColumn("note", notes),
		gravlink.FeatureColumn("vector", mat.NewDense(hi-lo, 3, vectors)),
	}
	return table
}

// withRows gives the first n nodes their attributes, if the kind has any.
func (k kind) withRows(g *gravlink.Graph, n int) *gravlink.Graph {
	if !k.table {
		return g
	}
	return graphtest.Must(g.Apply(gravlink.Changes{Rows: []gravlink.Table{k.rows(0, n)}}))
}

func (k kind) graph(n int) *gravlink.Graph { return k.withRows(k.log(n).Graph(), n) }

const kindNodes = 80

var fitted sync.Map // by kind

// model returns a model that the tests share.
func (k kind) model() *Model {
	once, _ := fitted.LoadOrStore(k, sync.OnceValue(func() *Model {
		return graphtest.Must(Fit(context.Background(), k.graph(kindNodes), Seed(math.MaxUint64-1), MissingShare(0.2),
			FalseShare(0.01)))
	}))
	return once.(func() *Model)()
}

func eachKind(t *testing.T, test func(t *testing.T, k kind)) {
	for i, k := range kinds {
		if !testing.Short() || i == len(kinds)-1 {
			t.Run(k.String(), func(t *testing.T) { test(t, k) })
		}
	}
}

func fileOf(m *Model) []byte {
	var file bytes.Buffer
	if err := m.Save(&file); err != nil {
		panic(err)
	}
	return file.Bytes()
}

// An answer is a line of what a model says, by names.
type answer struct {
	About string
	Value float64
}

// answersOf asks every kind of question.
func answersOf(m *Model) (answers []answer, err error) {
	const k = 5
	ctx, g := context.Background(), m.Graph()
	missing, missingErr := gravlink.TopMissing(ctx, m, k)
	spurious, spuriousErr := gravlink.TopSpurious(ctx, m, k)
	if err := errors.Join(missingErr, spuriousErr); err != nil {
		return nil, err
	}
	add := func(list string, links []gravlink.Link) {
		for _, l := range links {
			answers = append(answers, answer{fmt.Sprint(list, " ", g.Name(l.U), " ", g.Name(l.V)), l.Score})
		}
	}
	add("missing", missing)
	add("spurious", spurious)
	for _, l := range append(graphtest.First(1, missing), graphtest.First(1, spurious)...) {
		list, listErr := gravlink.TopMissingFor(ctx, m, l.U, k)
		e, err := m.Explain(l.U, l.V)
		if err := errors.Join(listErr, err); err != nil {
			return nil, err
		}
		add("for "+g.Name(l.U), list)
		for _, reason := range e.Reasons {
			answers = append(answers, answer{"reason", reason.Effect})
		}
	}
	if g.Timed() {
		next, err := m.Next(ctx)
		if err == nil {
			missing, err = gravlink.TopMissing(ctx, next, k)
		}
		if add("next", missing); err != nil {
			return nil, err
		}
	}
	return append(answers, answer{"AUC", m.AUC()}), nil
}

func checkRoundTrip(t *testing.T, m *Model) {
	t.Helper()
	file := fileOf(m)
	loaded, err := Load(iotest.HalfReader(bytes.NewReader(file)))
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(loaded.learned, m.learned) {
		t.Error("what was learned came back changed; a field that is unexported is not saved")
	}
	if !bytes.Equal(fileOf(loaded), file) {
		t.Error("the loaded model saves other bytes")
	}
	got, want := graphtest.Must(answersOf(loaded)), graphtest.Must(answersOf(m))
	if !reflect.DeepEqual(got, want) || loaded.Notice() != m.Notice() {
		t.Errorf("the loaded model says\n%v\nand the saved one\n%v", got, want)
	}
}

func TestLoadedModelIsTheSavedOne(t *testing.T) {
	eachKind(t, func(t *testing.T, k kind) {
		if k.model().learned.Missing == nil {
			t.Fatal("nothing was learned, so the test would show little")
		}
		checkRoundTrip(t, k.model())
	})
}

func TestModelsThatLearnedNothingAreSavedToo(t *testing.T) {
	eachKind(t, func(t *testing.T, k kind) {
		for _, g := range []*gravlink.Graph{graphtest.Log{Layers: k.layers}.Graph(), k.graph(3)} {
			checkRoundTrip(t, graphtest.Must(Fit(context.Background(), g)))
		}
	})
}

func TestExtremeValuesAreSaved(t *testing.T) {
	k := kind{layers: gravlink.Weighted | gravlink.Timed}
	log, table := k.log(kindNodes), k.rows(0, kindNodes)
	for i := range log.Rows {
		log.Rows[i].Weight, log.Rows[i].Time = []float64{1e-37, 1, 1e37}[i%3], float64(i-100)*1e300
	}
	sizes := make([]float64, kindNodes)
	for u := range sizes {
		sizes[u] = []float64{-1e308, 1e-308, 3e38, 1e308}[u%4]
	}
	table.Columns = []gravlink.Column{gravlink.NumberColumn("size", sizes)}
	g := graphtest.Must(log.Graph().Apply(gravlink.Changes{Rows: []gravlink.Table{table}}))
	checkRoundTrip(t, graphtest.Must(Fit(context.Background(), g)))
}

type fullDisk struct{ room int }

var errFull = errors.New("no room")

func (d *fullDisk) Write(p []byte) (int, error) {
	if d.room -= len(p); d.room < 0 {
		return 0, errFull
	}
	return len(p), nil
}

func TestStreamsThatFail(t *testing.T) {
	m := kind{}.model()
	file := fileOf(m)
	for _, n := range []int{0, 22, 1000, len(file) - 100, len(file) - 1} {
		if err := m.Save(&fullDisk{n}); !errors.Is(err, errFull) {
			t.Errorf("saving into %d bytes: %v", n, err)
		}
		if _, err := Load(io.MultiReader(bytes.NewReader(file[:n]), iotest.ErrReader(errFull))); !errors.Is(err,
			errFull) {
			t.Errorf("a reader that fails after %d bytes: %v", n, err)
		}
	}
	_, loadErr := Load(nil)
	_, onErr := new(Model).On(m.Graph())
	_, applyErr := (*Model)(nil).Apply(gravlink.Changes{})
	for i, err := range []error{m.Save(nil), new(Model).Save(io.Discard), loadErr, onErr, applyErr} {
		if !errors.Is(err, gravlink.ErrArgument) {
			t.Errorf("misuse %d: %v", i, err)
		}
	}
}
