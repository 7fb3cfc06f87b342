package boost

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink/internal/par"
)

const width = 21

var settings = Settings{Trees: 80, Leaves: 12, Depth: 5, Rate: 0.2, Penalty: 5, MinWeight: 2, FeatureShare: 0.9,
	RowBudget: 6000, Seed: 1}

// checkerboard has log-odds of ±2, by the product of two features' signs.
func checkerboard(n int, seed uint64) (examples Examples, truth []float64) {
	random := rand.New(rand.NewPCG(seed, 0))
	examples = Examples{Width: width, Start: make([]float64, n)}
	for range n {
		var row [width]uint8
		for i := range row {
			row[i] = uint8(random.IntN(8))
		}
		logit := 2.0
		if (row[3] < 3) != (row[20] < 3) {
			logit = -2
		}
		examples.Rows, truth = append(examples.Rows, row[:]...), append(truth, logit)
		examples.Positive = append(examples.Positive, random.Float64() < Sigmoid(logit))
	}
	return examples, truth
}

func train(t *testing.T, workers int) *Forest {
	examples, _ := checkerboard(12000, 1)
	forest, err := Train(context.Background(), par.Job{Workers: workers}, examples, settings)
	if err != nil {
		t.Fatal(err)
	}
	return forest
}

func TestLearnsProbabilities(t *testing.T) {
	fresh, truth := checkerboard(1000, 2)
	train(t, 1).Add(fresh.Rows, fresh.Start)
	miss := 0.0
	for i, logit := range fresh.Start {
		miss += math.Abs(Sigmoid(logit)-Sigmoid(truth[i])) / float64(len(truth))
	}
	if miss > 0.06 {
		t.Errorf("probabilities are off by %.3f on average", miss)
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	if !reflect.DeepEqual(train(t, 1), train(t, 3)) {
		t.Error("the forests differ")
	}
}

func TestAddAndAttributeMatchAPlainDescent(t *testing.T) {
	forest := train(t, 1)
	fresh, _ := checkerboard(600, 3)
	forest.Add(fresh.Rows, fresh.Start)
	for i, got := range fresh.Start {
		row, want, explained := fresh.Rows[i*width:], 0.0, 0.0
		for _, tree := range forest.trees {
			at := uint8(0)
			for n := tree.nodes[at]; n.left != at; n = tree.nodes[at] {
				if at = n.left; row[n.feature] > n.threshold {
					at++
				}
			}
			want, explained = want+float64(tree.value[at]), explained+float64(tree.value[0])
		}
		effects := make([]float64, width)
		forest.Attribute(row, effects)
		for _, effect := range effects {
			explained += effect
		}
		if got != want || math.Abs(explained-want) > 1e-9 {
			t.Fatalf("row %d: Add gives %v and Attribute %v, want %v", i, got, explained, want)
		}
	}
}

func TestHistogramsMatchTheRows(t *testing.T) {
	examples, _ := checkerboard(9000, 4)
	random := rand.New(rand.NewPCG(1, 1))
	var s sample
	s.draw(examples, examples.Start, 9000, random)
	g := newGrower(par.Job{Workers: 2}, width,
		Settings{Leaves: 12, Depth: 12, Rate: 1, Penalty: 1, MinWeight: 1, FeatureShare: 1}, random)
	g.grow(new(tree), &s)
	for _, l := range g.leaves {
		want := make([]histogram, width)
		for _, r := range l.rows {
			for i, feature := range g.features {
				want[i][s.rows[r.index*width+int(feature)]] += r.moments
			}
		}
		if len(l.rows) == 0 || !slices.Equal(l.histograms, want) {
			t.Fatalf("leaf %d, with %d rows, has the wrong histograms", l.node, len(l.rows))
		}
	}
}

func TestBinsCountTheEdgesBelow(t *testing.T) {
	value := rapid.OneOf(rapid.Float32Range(-1e9, 1e9),
		rapid.SampledFrom([]float32{0, float32(math.Copysign(0, -1)), 1, -1}))
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(value, 1, 300).Draw(t, "values")
		bins, edges := NewBins(values, 1, par.Job{}), quantiles(slices.Sorted(slices.Values(values)))
		for _, x := range append(values, value.Draw(t, "other")) {
			var got [1]uint8
			bins.Apply(got[:], []float32{x})
			if want, _ := slices.BinarySearch(edges, x); int(got[0]) != want {
				t.Fatalf("%v falls in bin %d, want %d of %v", x, got[0], want, edges)
			}
		}
	})
}

func TestRoundingNoiseSharesABin(t *testing.T) {
	values := []float32{0, 0, 0, 0.49999997, 0.5, 0.5, 0.50000006, 1, 1.0000001}
	bins, got := NewBins(values, 1, par.Job{}), make([]uint8, len(values))
	for i := range values {
		bins.Apply(got[i:], values[i:])
	}
	if want := []uint8{0, 0, 0, 1, 1, 1, 1, 2, 2}; !slices.Equal(got, want) {
		t.Errorf("bins are %v, want %v", got, want)
	}
}

// Only the last feature says anything, and its index does not fit in a byte.
func TestWideRowsAreLearnedAndSaved(t *testing.T) {
	const n, width = 200, 600
	random, values := rand.New(rand.NewPCG(1, 1)), make([]float32, n*width)
	for i := range values {
		values[i] = random.Float32()
	}
	examples := Examples{Width: width, Rows: make([]uint8, n*width), Start: make([]float64, n)}
	for i := range n {
		examples.Positive = append(examples.Positive, i%2 == 1)
		values[(i+1)*width-1] = float32(i % 2)
	}
	bins := NewBins(values, width, par.Job{})
	for i := range n {
		bins.Apply(examples.Rows[i*width:], values[i*width:])
	}
	stump := Settings{Trees: 1, Leaves: 2, Depth: 1, Rate: 1, Penalty: 1, MinWeight: 1, FeatureShare: 1,
		RowBudget: 10 * n}
	forest, err := Train(t.Context(), par.Job{}, examples, stump)
	if err != nil {
		t.Fatal(err)
	}
	var loaded struct {
		Bins   *Bins
		Forest *Forest
	}
	text, _ := json.Marshal(map[string]any{"Bins": bins, "Forest": forest})
	if err := json.Unmarshal(text, &loaded); err != nil || !slices.Equal(loaded.Bins.edges, bins.edges) {
		t.Fatalf("the bins changed, with error %v", err)
	}
	logits, effects := make([]float64, n), make([]float64, width)
	loaded.Forest.Add(examples.Rows, logits)
	for i, logit := range logits {
		if logit > 0 != examples.Positive[i] {
			t.Fatalf("row %d has the logit %v", i, logit)
		}
	}
	if loaded.Forest.Attribute(examples.Rows, effects); effects[width-1] >= 0 {
		t.Errorf("the last feature has the effect %v", effects[width-1])
	}
	if json.Unmarshal(bytes.Replace(text, []byte("FeaturesHigh"), []byte("Features"), 1), &loaded) == nil {
		t.Error("a wide forest loads without the high bytes of its features")
	}
	if narrow, _ := json.Marshal(&Forest{256, forest.trees}); bytes.Contains(narrow, []byte("FeaturesHigh")) {
		t.Error("a narrow forest is saved with high bytes")
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	examples, _ := checkerboard(100, 1)
	_, err := Train(ctx, par.Job{Progress: func(_, _ int) { cancel() }}, examples, settings)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
