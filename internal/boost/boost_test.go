package boost

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/simd"
)

var settings = Settings{Trees: 80, Leaves: 12, Depth: 5, Rate: 0.2, Penalty: 5, MinWeight: 2, RowBudget: 6000, Seed: 1}

type examples struct {
	rows   [][]uint8
	labels []float32
	truth  []float64
}

// draw returns rows of random levels, labelled with these log-odds.
func draw(n, width int, seed uint64, logit func(row []uint8) float64) (e examples) {
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range n {
		row := make([]uint8, width)
		for j := range row {
			row[j] = uint8(36 * random.IntN(8))
		}
		e.rows, e.truth, e.labels = append(e.rows, row), append(e.truth, logit(row)), append(e.labels, 0)
		if random.Float64() < Sigmoid(e.truth[i]) {
			e.labels[i] = 1
		}
	}
	return e
}

// checkerboard has log-odds of ±2, by the product of two features' signs.
func checkerboard(n int, seed uint64) examples {
	return draw(n, 21, seed, func(row []uint8) float64 {
		return math.Copysign(2, (float64(row[3])-100)*(float64(row[20])-100))
	})
}

func (e examples) dataset(workers int) *Dataset {
	row := func(i int) []uint8 { return e.rows[i] }
	return NewDataset(par.Job{Workers: workers}, len(e.rows[0]), row, e.labels, make([]float32, len(e.rows)), 1)
}

func upTo(n int) (rows []int) {
	for i := range n {
		rows = append(rows, i)
	}
	return rows
}

func train(t *testing.T, d *Dataset, rows int) *Forest {
	forest, err := d.Train(t.Context(), upTo(rows), settings)
	if err != nil || !forest.Valid(d.width) {
		t.Fatal("the forest is invalid, with error", err)
	}
	return forest
}

func logitOf(f *Forest, row []uint8, place int) float64 {
	var sums [simd.Block]float32
	columns := make([]simd.Column, len(row))
	SetRow(columns, place, row)
	f.Add(&sums, columns)
	return float64(sums[place%simd.Block])
}

func TestLearnsProbabilities(t *testing.T) {
	forest, fresh, miss := train(t, checkerboard(12000, 1).dataset(1), 12000), checkerboard(1000, 2), 0.0
	for i, row := range fresh.rows {
		miss += math.Abs(Sigmoid(logitOf(forest, row, i))-Sigmoid(fresh.truth[i])) / float64(len(fresh.rows))
	}
	if miss > 0.06 {
		t.Errorf("probabilities are off by %.3f on average", miss)
	}
}

func TestWorkersAndOtherRowsChangeNothing(t *testing.T) {
	if !reflect.DeepEqual(train(t, checkerboard(3000, 1).dataset(1), 3000),
		train(t, checkerboard(5000, 1).dataset(3), 3000)) {
		t.Error("the forests differ")
	}
}

func TestAttributeAddsUpToAdd(t *testing.T) {
	forest, roots, first := train(t, checkerboard(3000, 1).dataset(1), 3000), 0.0, 0
	for _, size := range forest.Sizes {
		roots, first = roots+float64(forest.Before[first]), first+int(size)
	}
	for i, row := range checkerboard(600, 3).rows {
		effects, explained := make([]float64, len(row)), roots
		forest.Attribute(row, effects)
		for _, effect := range effects {
			explained += effect
		}
		if want := logitOf(forest, row, i); math.Abs(explained-want) > 1e-5 {
			t.Fatalf("row %d: Attribute gives %v, want %v", i, explained, want)
		}
	}
}

func TestLeavesHaveTheRowsAndTotalsOfAPlainDescent(t *testing.T) {
	e := checkerboard(2000, 4)
	g := &grower{Dataset: e.dataset(1), Settings: settings, random: rand.New(rand.NewPCG(1, 1))}
	for i, label := range e.labels {
		g.rows = append(g.rows, simd.Row{Start: uint32(i * len(g.order)), Gradient: 0.5 - label, Hessian: 0.25})
	}
	splits, _ := g.grow()
	want := make([]moments, len(splits)+1)
	if len(splits) < 3 {
		t.Fatalf("%d splits", len(splits))
	}
	for i, row := range e.rows {
		at := 0
		for k, split := range splits {
			if feature, threshold, leaf := partsOf(split); leaf == at && row[feature] > threshold {
				at = k + 1
			}
		}
		want[at] = moments{want[at].gradient + 0.5 - float64(e.labels[i]), want[at].hessian + 0.25}
	}
	for i, total := range want {
		if l := g.leaves[i]; l.total != total || float64(len(l.rows)) != 4*total.hessian ||
			total.hessian < settings.MinWeight || l.depth > settings.Depth {
			t.Errorf("leaf %d has %d rows and %v, want %v", i, len(l.rows), l.total, total)
		}
	}
}

func TestASampleStandsForAllRows(t *testing.T) {
	const n, budget = 20_000, 2000
	e, logits, want, got := checkerboard(n, 5), make([]float32, n), 0.0, 0.0
	for i, logit := range e.truth {
		logits[i] = float32(logit)
		want += float64(e.labels[i])
	}
	var s sample
	s.draw(e.labels, logits, upTo(n), budget, rand.New(rand.NewPCG(1, 1)))
	for k, row := range s.rows {
		got += float64(s.weights[k] * e.labels[row])
	}
	if math.Abs(got/want-1) > 0.08 || math.Abs(float64(len(s.rows)-budget)) > 2 {
		t.Errorf("%d rows stand for %.0f positives of %.0f", len(s.rows), got, want)
	}
}

func TestRoughSigmoidIsNearTheOdds(t *testing.T) {
	for logit := -9.0; logit < 9; logit += 0.003 {
		if p := float64(RoughSigmoid(float32(logit))); math.Abs(math.Log(p/(1-p))-logit) > 0.01 {
			t.Fatalf("%v gives %v", logit, p)
		}
	}
}

// Only the last feature says anything, and its index does not fit in a byte.
func TestWideRowsAreLearned(t *testing.T) {
	const n, width = 2000, 600
	e := draw(n, width, 1, func(row []uint8) float64 { return math.Copysign(9, float64(row[width-1])-100) })
	forest, effects := train(t, e.dataset(1), n), make([]float64, width)
	for i, row := range e.rows {
		if logit := logitOf(forest, row, i); logit*e.truth[i] <= 0 {
			t.Fatalf("row %d has the logit %v", i, logit)
		}
	}
	if forest.Attribute(e.rows[0], effects); effects[width-1]*e.truth[0] < 9 || forest.Valid(width-1) {
		t.Errorf("the last feature has the effect %v", effects[width-1])
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if _, err := checkerboard(100, 1).dataset(1).Train(ctx, upTo(100), settings); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
