package eval_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/eval"
)

func TestANilContextOrScorerIsAnError(t *testing.T) {
	var noContext context.Context
	split := must(eval.NewSplit(lesMiserables(), eval.Missing))
	_, measuring := eval.Measure(noContext, split, fitRA)
	_, comparing := eval.Compare(noContext, lesMiserables(), eval.Missing, []eval.Method{{Name: "ra", Fit: fitRA}})
	_, fitting := eval.Measure(t.Context(), split, func(context.Context, *gravlink.Graph) (gravlink.Scorer, error) {
		return (*formula)(nil), nil
	})
	for i, err := range []error{measuring, comparing, fitting} {
		if !errors.Is(err, gravlink.ErrArgument) {
			t.Errorf("call %d gives %v", i, err)
		}
	}
}

func TestMeasureAgreesWithScoringEveryPair(t *testing.T) {
	for _, task := range bothTasks {
		split := must(eval.NewSplit(lesMiserables(), task))
		ra := baselines.RA(split.Graph())
		positives := must(gravlink.ScorePairs(t.Context(), ra, split.Positives()))
		negatives := must(gravlink.ScorePairs(t.Context(), ra, split.Negatives()))
		top := gravlink.TopMissing
		if task == eval.Spurious {
			top = gravlink.TopSpurious
			for _, scores := range [][]float64{positives, negatives} {
				for i := range scores {
					scores[i] *= -1
				}
			}
		}
		var hits, total float64
		for _, link := range must(top(t.Context(), ra, 40)) {
			if total += link.Score; slices.Contains(split.Positives(), gravlink.Pair{U: link.U, V: link.V}) {
				hits++
			}
		}
		auc := must(eval.AUC(positives, negatives))

		got := must(eval.Measure(t.Context(), split, fitRA, eval.ListLength(40)))
		near(t, "AUC", got.AUC, auc, 0)
		near(t, "average precision", got.AveragePrecision, must(eval.AveragePrecision(positives, negatives)), 1e-12)
		near(t, "precision", got.Precision, hits/40, 0)
		near(t, "recall", got.Recall, hits/25, 0)
		near(t, "score total", got.ScoreTotal, total, 0)
		quick := must(eval.Measure(t.Context(), split, fitRA, eval.OnlyAUC()))
		if quick != (eval.Result{AUC: auc, Time: quick.Time}) {
			t.Errorf("OnlyAUC gives %+v", quick)
		}
		few := must(eval.Measure(t.Context(), split, fitRA, eval.Comparisons(7)))
		near(t, "AUC from 7 comparisons, in fourteenths", math.Remainder(14*few.AUC, 1), 0, 1e-12)
	}
}

func TestShortListsAndTies(t *testing.T) {
	hidden := []gravlink.Pair{{U: 1, V: 2}, {U: 5, V: 6}, {U: 7, V: 8}, {U: 8, V: 9}}
	split := must(eval.NewSplit(graphOf(10, star), eval.Missing, eval.TestLinks(hidden)))

	oneGuess := must(eval.Measure(t.Context(), split, fitFormula(func(u, v int64) float64 {
		if u == 5 && v == 6 {
			return 0.75
		}
		return 0
	})))
	want := eval.Result{AUC: 0.625, AveragePrecision: (1 + 3*4.0/36) / 4, Precision: 0.25, Recall: 0.25, Hits: 1,
		Listed: 1, ScoreTotal: 0.75}
	if want.Time = oneGuess.Time; oneGuess != want {
		t.Errorf("one right guess: got %+v, want %+v", oneGuess, want)
	}

	flat := must(eval.Measure(t.Context(), split, fitFormula(func(_, _ int64) float64 { return 1 })))
	want = eval.Result{AUC: 0.5, AveragePrecision: 4.0 / 36, Precision: 0.25, Recall: 0.25, Hits: 1, Listed: 4,
		ScoreTotal: 4, Tied: 4}
	if want.Time = flat.Time; flat != want {
		t.Errorf("one score for all: got %+v, want %+v", flat, want)
	}
}

func TestEachNodesList(t *testing.T) {
	// Every leaf of the star prefers the smaller leaves, so 1 lists 2 and 3, 2 lists 1 and 3,
	// and the rest list 1 and 2.
	hidden := []gravlink.Pair{{U: 1, V: 3}, {U: 1, V: 4}, {U: 5, V: 1}, {U: 6, V: 7}}
	split := must(eval.NewSplit(graphOf(10, star), eval.Missing, eval.TestLinks(hidden)))
	got := must(eval.Measure(t.Context(), split, fitFormula(func(u, v int64) float64 {
		return 1 / float64(u+v)
	}), eval.PerNode(2)))
	second := 1 / math.Log2(3)
	near(t, "recall", got.NodeRecall, (1.0/3+1+1+1+0+0)/6, 1e-15)
	near(t, "NDCG", got.NodeNDCG, (second/(1+second)+1+1+1+0+0)/6, 1e-15)
}

func TestAveragePrecisionDoesNotFollowTheSampleSize(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	groups := graphOf(600, func(u, v int64) bool {
		return u/20 == v/20 && random.Float64() < 0.4 || random.Float64() < 0.003
	})
	measure := func(options ...eval.Option) float64 {
		return must(eval.Measure(t.Context(), must(eval.NewSplit(groups, eval.Missing, options...)),
			fitRA)).AveragePrecision
	}
	exact := measure(eval.Negatives(math.MaxInt))
	if exact < 0.02 {
		t.Fatalf("an average precision of %v is too low to tell", exact)
	}
	for _, n := range []int{10, 300, 20_000} {
		near(t, "average precision from a sample", measure(eval.Negatives(n)), exact, 0.05*exact)
	}
	near(t, "average precision beside matched negatives", measure(eval.DegreeMatched()), measure(), 0)
}

func TestDegreeMatchingRemovesTheCreditForHubs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	weight := func(u int64) float64 { return math.Pow(float64(u+10), -0.8) }
	onlyDegrees := graphOf(1500, func(u, v int64) bool { return random.Float64() < 20*weight(u)*weight(v) })
	for _, task := range bothTasks {
		auc := func(option eval.Option) float64 {
			return must(eval.Measure(t.Context(), must(eval.NewSplit(onlyDegrees, task, option)), fitPA,
				eval.OnlyAUC())).AUC
		}
		if uniform, matched := auc(eval.Option{}), auc(eval.DegreeMatched()); uniform < 0.7 || matched > 0.55 {
			t.Errorf("%s: PA has an AUC of %v with uniform pairs, and %v with matched ones", task, uniform, matched)
		}
	}
}

func TestMeasureErrors(t *testing.T) {
	g := lesMiserables()
	split, failure := must(eval.NewSplit(g, eval.Missing)), errors.New("failure")
	returning := func(s gravlink.Scorer, err error) eval.Fit {
		return func(context.Context, *gravlink.Graph) (gravlink.Scorer, error) { return s, err }
	}
	for name, c := range map[string]struct {
		split *eval.Split
		fit   eval.Fit
		want  error
	}{
		"no split":                  {nil, fitRA, gravlink.ErrArgument},
		"zero split":                {&eval.Split{}, fitRA, gravlink.ErrArgument},
		"no method":                 {split, nil, gravlink.ErrArgument},
		"no scorer":                 {split, returning(nil, nil), gravlink.ErrArgument},
		"nil index":                 {split, returning((*baselines.Index)(nil), nil), gravlink.ErrArgument},
		"zero index":                {split, returning(&baselines.Index{}, nil), gravlink.ErrArgument},
		"scorer of the whole graph": {split, returning(baselines.RA(g), nil), gravlink.ErrArgument},
		"failed fit":                {split, returning(nil, failure), failure},
		"NaN": {split, fitFormula(func(_, _ int64) float64 {
			return math.NaN()
		}), gravlink.ErrNotFinite},
	} {
		if _, err := eval.Measure(t.Context(), c.split, c.fit); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestCompareGivesEveryMethodTheSameSplits(t *testing.T) {
	g := lesMiserables()
	var seen []*gravlink.Graph
	spy := eval.Method{Name: "spy", Fit: func(ctx context.Context, g *gravlink.Graph) (gravlink.Scorer, error) {
		seen = append(seen, g)
		return fitRA(ctx, g)
	}}
	var progress []float64
	report := eval.Progress(func(done, total int) { progress = append(progress, float64(done)/float64(total)) })
	summary := must(eval.Compare(t.Context(), g, eval.Missing, []eval.Method{spy, spy}, eval.Repeats(2), eval.Seed(3),
		report))[0]

	if len(seen) != 4 || seen[0] != seen[1] || seen[2] != seen[3] || reflect.DeepEqual(seen[0], seen[2]) {
		t.Error("want two different splits, each seen by both methods")
	}
	if !reflect.DeepEqual(seen[0], must(eval.NewSplit(g, eval.Missing, eval.Seed(3))).Graph()) {
		t.Error("the first split is not NewSplit's")
	}
	a, b := summary.Results[0].AUC, summary.Results[1].AUC
	near(t, "mean", summary.AUC.Mean, (a+b)/2, 1e-15)
	near(t, "standard deviation", summary.AUC.SD, math.Abs(a-b)/math.Sqrt2, 1e-15)
	if !slices.IsSorted(progress) || progress[len(progress)-1] != 1 {
		t.Errorf("progress went %v", progress)
	}
}

func TestCompareDependsOnTheSeedAndNotOnWorkers(t *testing.T) {
	for _, task := range bothTasks {
		run := func(seed uint64, workers int) eval.Summary {
			s := must(eval.Compare(t.Context(), lesMiserables(), task, []eval.Method{{Name: "ra", Fit: fitRA}},
				eval.Seed(seed), eval.Workers(workers), eval.Negatives(100), eval.DegreeMatched()))[0]
			s.Time = 0
			for i := range s.Results {
				s.Results[i].Time = 0
			}
			return s
		}
		if first := run(1, 1); !reflect.DeepEqual(first, run(1, 5)) || reflect.DeepEqual(first, run(2, 1)) {
			t.Errorf("%s: want the same figures for the same seed only", task)
		}
	}
}

func TestCompareReturnsNothingPartial(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	quitter := func(ctx context.Context, g *gravlink.Graph) (gravlink.Scorer, error) {
		cancel()
		return fitRA(ctx, g)
	}
	got, err := eval.Compare(ctx, lesMiserables(), eval.Missing,
		[]eval.Method{{Name: "ra", Fit: fitRA}, {Name: "quitter", Fit: quitter}})
	if got != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v, %v", got, err)
	}
	for _, list := range [][]eval.Method{nil, {{Name: "no fit"}}} {
		if _, err := eval.Compare(t.Context(), lesMiserables(), eval.Missing, list); !errors.Is(err,
			gravlink.ErrArgument) {
			t.Errorf("methods %v: got %v", list, err)
		}
	}
}
