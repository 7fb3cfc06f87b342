package learn

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

const width, groups = 4, 200

// A world gives the true log-odds of example i. It may change its features and stratum.
type world func(i int, row []float32, e *Example) float64

func slope(_ int, row []float32, _ *Example) float64 { return 6*float64(row[0]) - 6 }

// sampleOf keeps every positive of a population, and negatives more often the higher their second
// feature is. It also returns the true log-odds of those that it keeps.
func sampleOf(w world, size int, seed uint64) (d *Dataset, truth []float64) {
	const uniform = 0.1
	random := rand.New(rand.NewPCG(seed, 1))
	d = &Dataset{Rows: Rows{Width: width}, PositiveShare: 1, Groups: groups}
	for i := range size {
		row := []float32{random.Float32(), random.Float32(), random.Float32(), random.Float32()}
		e := Example{Key: [2]uint64{random.Uint64N(groups), random.Uint64N(groups)}}
		logOdds, chance, luck := w(i, row, &e), uniform+0.6*float64(row[1]), random.Float64()
		e.Positive, e.LogChance = random.Float64() < boost.Sigmoid(logOdds), math.Log(chance)
		e.Uniform = !e.Positive && luck < uniform
		d.Positives, d.Negatives = d.Positives+float64(one(e.Positive)), d.Negatives+float64(one(!e.Positive))
		if e.Positive || luck < chance {
			d.Values, d.Examples, truth = append(d.Values, row...), append(d.Examples, e), append(truth, logOdds)
		}
	}
	d.Top = d.Positives / 10
	return d, truth
}

func testConfig() Config {
	return Config{
		Folds: 3, GroupCheck: true, MLP: MLPSettings{Units: 8, Steps: 150, Batch: 64, Rate: 0.03, Ridge: 5},
		Forest: boost.Settings{
			Trees: 30, Leaves: 8, Depth: 5, Rate: 0.2, Penalty: 10, MinWeight: 5, RowBudget: 8000,
		},
	}
}

func fit(t *testing.T, d *Dataset, c Config) *Model {
	m, _, err := Fit(context.Background(), par.Job{}, d, c)
	if err != nil || m.Validate(width) != nil {
		t.Fatal(err, m.Validate(width))
	}
	return m
}

// predict scores the examples of d as new ones.
func predict(m *Model, d *Dataset) []float64 {
	examples := make([]Example, len(d.Examples))
	for i, e := range d.Examples {
		examples[i] = Example{Key: e.Key, Stratum: e.Stratum}
	}
	logOdds, _ := m.LogOdds(context.Background(), par.Job{}, d.Rows, examples)
	return logOdds
}

// miss returns the mean error of a model's log-odds on new examples, and the mean of its size.
func miss(m *Model, w world) (bias, size float64) {
	fresh, truth := sampleOf(w, 5000, 2)
	errors := floats.SubTo(make([]float64, len(truth)), predict(m, fresh), truth)
	return floats.Sum(errors) / float64(len(truth)), floats.Norm(errors, 1) / float64(len(truth))
}

func TestEachLearnerFindsThePopulationsOddsFromABiasedSample(t *testing.T) {
	d, _ := sampleOf(slope, 40_000, 1)
	both, forest, mlp := testConfig(), testConfig(), testConfig()
	forest.MLP.Steps, mlp.Forest.Trees = 0, 0
	for name, c := range map[string]Config{"both": both, "a forest": forest, "an MLP": mlp} {
		m := fit(t, d, c)
		if bias, size := miss(m, slope); math.Abs(bias) > 0.1 || size > 0.2 || m.Check.NearChance() {
			t.Errorf("%s: the log-odds are off by %.2f, with a bias of %.2f; %+v", name, size, bias, m.Check)
		}
		if effects := m.Effects([]float32{1, 0.5, 0.5, 0.5}, Example{}); effects[0] < 2 ||
			floats.Norm(effects[1:], 1) > 0.5 {
			t.Errorf("%s: the effects are %.2f", name, effects)
		}
	}
}

func TestOversampledPositivesAreScaledDown(t *testing.T) {
	d, _ := sampleOf(slope, 20_000, 1)
	d.PositiveShare, d.Positives = 50, d.Positives/50
	if bias, _ := miss(fit(t, d, testConfig()), slope); math.Abs(bias+math.Log(50)) > 0.15 {
		t.Errorf("the log-odds move by %.2f, want %.2f", bias, -math.Log(50))
	}
}

func TestStrataHaveTheirOwnIntercepts(t *testing.T) {
	stratified := func(i int, row []float32, e *Example) float64 {
		e.Stratum = uint8(i % Strata)
		return slope(i, row, e) + [Strata]float64{0, -1.5, 1.5, 1}[e.Stratum]
	}
	d, _ := sampleOf(stratified, 30_000, 1)
	if _, size := miss(fit(t, d, testConfig()), stratified); size > 0.25 {
		t.Errorf("the log-odds are off by %.2f", size)
	}
}

func TestTheInterceptFollowsRecentExamples(t *testing.T) {
	rising := func(i int, row []float32, e *Example) float64 { return slope(i, row, e) - float64(one(i >= 5000)) }
	d, _ := sampleOf(rising, 25_000, 1)
	d.Recent = 2000
	if bias, _ := miss(fit(t, d, testConfig()), slope); math.Abs(bias) > 0.2 {
		t.Errorf("the bias is %.2f", bias)
	}
}

func TestNoiseGetsTheOddsOfChance(t *testing.T) {
	d, _ := sampleOf(func(int, []float32, *Example) float64 { return -3 }, 5000, 1)
	m := fit(t, d, testConfig())
	logOdds := predict(m, d)
	if !m.Check.NearChance() || floats.Max(logOdds)-floats.Min(logOdds) > 0.02 || math.Abs(logOdds[0]+3) > 0.2 {
		t.Errorf("%+v, and the log-odds run from %.2f to %.2f", m.Check, floats.Min(logOdds), floats.Max(logOdds))
	}
}

// The features name the first group, whose rate says nothing of another's.
func TestRecognisingGroupsIsNoSkill(t *testing.T) {
	byGroup := func(_ int, row []float32, e *Example) float64 {
		own := keyed.Hash(1).With(e.Key[0])
		row[0], row[2], row[3] = float32(own.With(1).Share()), float32(own.With(2).Share()),
			float32(own.With(3).Share())
		return 5*own.Share() - 5
	}
	d, _ := sampleOf(byGroup, 20_000, 1)
	c := testConfig()
	c.Forest.Leaves, c.Forest.Depth = 24, 7
	checked := fit(t, d, c)
	c.GroupCheck = false
	if unchecked := fit(t, d, c); !checked.Check.NearChance() || unchecked.Check.NearChance() {
		t.Errorf("%+v on unseen groups, and %+v on the same", checked.Check, unchecked.Check)
	}
}

// Members that trained on a negative score it too low, and the more so the more they overfit.
func TestTheMeanOfAllMembersIsCalibratedOnKnownNegatives(t *testing.T) {
	d, truth := sampleOf(slope, 4000, 1)
	c := testConfig()
	c.MLP.Steps, c.Forest.Trees, c.Forest.Leaves, c.Forest.Penalty, c.Forest.MinWeight = 0, 100, 24, 1, 1
	m := fit(t, d, c)
	promised := func(logOdds []float64) (sum float64) {
		for i, e := range d.Examples {
			sum += float64(one(!e.Positive)) * e.Weight() * math.Exp(logOdds[i])
		}
		return sum
	}
	want, got := promised(truth), promised(predict(m, d))
	m.Averaged = m.OutOfFold
	if plain := promised(predict(m, d)); math.Abs(got/want-1) > 0.15 || plain > 0.8*want {
		t.Errorf("the odds add up to %.0f, or %.0f without the correction, want %.0f", got, plain, want)
	}
}

func TestQualityShowsWhatACalibrationWouldGain(t *testing.T) {
	d, _ := sampleOf(slope, 10_000, 1)
	m := fit(t, d, testConfig())
	shifted, _ := sampleOf(func(i int, row []float32, e *Example) float64 { return slope(i, row, e) + 1.5 }, 10_000, 3)
	own, _ := m.Quality(context.Background(), par.Job{}, d)
	if other, _ := m.Quality(context.Background(), par.Job{}, shifted); own != m.AtFit || own.Headroom > 0.01 ||
		other.Headroom < 0.1 {
		t.Errorf("%+v at the fit, %+v on the same examples, and %+v on others", m.AtFit, own, other)
	}
	if alone, _, _ := Fit(context.Background(), par.Job{Workers: 1}, d, testConfig()); !reflect.DeepEqual(alone, m) {
		t.Error("one worker learns another model")
	}
}

func TestHeldOutExamplesAreNotTrainedOn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		u, v, other := rapid.Uint64().Draw(t, "u"), rapid.Uint64().Draw(t, "v"), rapid.Uint64().Draw(t, "other")
		key, byKey, byGroup := [2]uint64{u, v}, newKeyFolds(other, 4), groupFolds{keyed.Hash(other)}
		if byKey.trainers([2]uint64{v, u}) != 0b1111&^(1<<byKey.heldOutBy(key)) {
			t.Fatal("a key is in its own fold's training, or in none")
		}
		if (byGroup.trainers([2]uint64{u, other})|byGroup.trainers([2]uint64{other, v}))>>byGroup.heldOutBy(key)&1 != 0 {
			t.Fatal("a member trains on a group that it holds out")
		}
	})
}

func TestAnMLPsEffectsAddUp(t *testing.T) {
	d, _ := sampleOf(slope, 3000, 1)
	m := fit(t, d, testConfig())
	b, effects, logits := m.newBlock(width, 2), make([]float64, width), make([]float32, 2)
	b.set(0, d.Row(0), m.Scales, &m.Members[0])
	copy(b.inputs.Row(1), m.Baseline)
	b.attribute(m.Members[0].MLP, effects)
	b.forward(m.Members[0].MLP, logits)
	if want := float64(logits[0] - logits[1]); math.Abs(floats.Sum(effects)-want) > 1e-3 || math.Abs(want) < 0.1 {
		t.Errorf("the effects add up to %v, want %v", floats.Sum(effects), want)
	}
}

func TestAnMLPsGradientMatchesItsDifferences(t *testing.T) {
	const rows, inputs, units, step = 8, 16, 8, 0.01
	random := rand.New(rand.NewPCG(1, 1))
	draw := func(n int) []float32 {
		return csr.Map(make([]int, n), func(int) float32 { return random.Float32() - 0.5 })
	}
	n, gradient := &MLP{draw(inputs * units), draw(units)}, &MLP{draw(inputs * units), draw(units)}
	p, residuals := pass{inputs: Rows{draw(rows * inputs), inputs}}, draw(rows)
	loss := func() (sum float64) {
		logits := make([]float32, rows)
		p.forward(n, logits)
		for i, logit := range logits {
			sum += float64(residuals[i] * logit)
		}
		return sum
	}
	loss()
	p.backward(n, residuals, gradient)
	for _, part := range [][2][]float32{{n.Weights, gradient.Weights}, {n.Out[1:], gradient.Out[1:]}} {
		for i, got := range part[1] {
			part[0][i] += step
			above := loss()
			part[0][i] -= 2 * step
			if want := (above - loss()) / (2 * step); math.Abs(float64(got)-want) > 1e-3 {
				t.Errorf("weight %d has the gradient %v, want %v", i, got, want)
			}
			part[0][i] += step
		}
	}
}

func TestARowScoresAlikeInAnyBatch(t *testing.T) {
	d, _ := sampleOf(slope, 3000, 1)
	m := fit(t, d, testConfig())
	all, _ := m.LogOdds(t.Context(), par.Job{}, d.Rows, d.Examples)
	for i, want := range all {
		if got, _ := m.LogOdds(t.Context(), par.Job{}, Rows{d.Row(i), width}, d.Examples[i:i+1]); got[0] != want {
			t.Fatalf("row %d has %v alone, and %v among all", i, got[0], want)
		}
	}
}

func TestLevelsKeepTheOrderAndTellSmallCountsApart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float32Range(-1e9, 1e9), 1, 300).Draw(t, "values")
		counts := rapid.Bool().Draw(t, "counts")
		if counts {
			values = []float32{0, 0, 0, 1, 1, 2, 3, 4, 5, 6, 7, 8, 1e4}
		}
		slices.Sort(values)
		m := Model{Scales: newScales(par.Job{}, Rows{values, 1})}
		b, last := m.newBlock(1, 1), uint8(0)
		for i, x := range values {
			b.set(0, values[i:i+1], m.Scales, new(Member))
			if level := b.levels[0]; level < last || counts && i > 0 && (level == last) != (x == values[i-1]) {
				t.Fatalf("%v has level %d, after %d", x, level, last)
			}
			last = b.levels[0]
		}
	})
}
