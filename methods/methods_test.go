package methods_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/methods"
)

func lookup(name string) methods.Method { return graphtest.Must(methods.Lookup(name)) }

func TestNamesLeadToTheRightFormulas(t *testing.T) {
	for _, m := range methods.All() {
		if slices.Contains([]string{"auto", "lpca", "cosine", "rp3"}, m.Name) { // not in the reference
			continue
		}
		scorer := graphtest.Must(lookup(m.Name).Fit(t.Context(), graphtest.Karate(), methods.Config{}))
		reference := graphtest.KarateReference(m.Name)
		if len(reference) == 0 {
			t.Errorf("%s has no reference values", m.Name)
		}
		for _, want := range reference {
			if got := graphtest.Must(scorer.Score(want.U, want.V)); !graphtest.Close(got, want.Score) &&
				(m.Name != "rwr" || math.Abs(got-want.Score) > 1e-6) {
				t.Fatalf("%s gives %v for %+v", m.Name, got, want)
			}
		}
	}
	lpca := graphtest.Must(lookup("lpca").Fit(t.Context(), graphtest.Karate(), methods.Config{}))
	if got := graphtest.Must(lpca.Score(7, 11)); !graphtest.Close(got, 164.0/169) {
		t.Errorf("lpca gives %v for the paper's example", got)
	}
	if _, err := methods.Lookup("nothing"); !errors.Is(err, methods.ErrUnknown) {
		t.Errorf("an unknown name gives %v", err)
	}
}

// A random graph holds no evidence, so any other AUC means that answers leak.
func TestEveryMethodGuessesOnAnErdosRenyiGraph(t *testing.T) {
	if testing.Short() {
		t.Skip("fits every method several times")
	}
	// 800 positives give a standard error of 0.01.
	const tolerance = 0.035
	g := graphtest.Random(400, 2000, 1)
	list := graphtest.Must(methods.ForEval(methods.Config{}, methods.All()...))
	for _, task := range []eval.Task{eval.Missing, eval.Spurious} {
		options := []eval.Option{eval.Share(0.2), eval.Repeats(2), eval.Negatives(4000), eval.OnlyAUC()}
		for _, s := range graphtest.Must(eval.Compare(t.Context(), g, task, list, options...)) {
			if math.Abs(s.AUC.Mean-0.5) > tolerance {
				t.Errorf("%s, %s: AUC %.3f", s.Method, task, s.AUC.Mean)
			}
		}
	}
}

func TestParametersReachTheirMethods(t *testing.T) {
	g := graphtest.Karate()
	config := methods.Config{Params: map[string]float64{"beta": 0.2, "katz.beta": 0.01, "length": 3, "steps": 4,
		"alpha": -1}}
	want := []*baselines.Index{
		graphtest.Must(baselines.Katz(g, 0.01, 3)), graphtest.Must(baselines.KDLP(g, 0.2, 3)),
		graphtest.Must(baselines.SRW(g, 4)), graphtest.Must(baselines.SI(g, -1)), baselines.RA(g),
	}
	for i, m := range graphtest.Must(methods.ForEval(config, lookup("katz"), lookup("kdlp"), lookup("srw"),
		lookup("si"), lookup("ra"))) {
		got := graphtest.Must(graphtest.Must(m.Fit(t.Context(), g)).Score(1, 34))
		if want := graphtest.Must(want[i].Score(1, 34)); got != want {
			t.Errorf("%s gives %v, want %v", m.Name, got, want)
		}
	}
}

func TestBadSettings(t *testing.T) {
	param := func(key string, value float64) methods.Config {
		return methods.Config{Params: map[string]float64{key: value}}
	}
	for name, c := range map[string]struct {
		method methods.Method
		config methods.Config
	}{
		"unknown parameter":  {lookup("si"), param("gamma", 1)},
		"another method's":   {lookup("ra"), param("alpha", 1)},
		"another's, by name": {lookup("kdlp"), param("katz.beta", 0.1)},
		"out of range":       {lookup("rwr"), param("restart", 2)},
		"not whole":          {lookup("lrw"), param("steps", 2.5)},
		"not a number":       {lookup("katz"), param("length", math.NaN())},
		"share":              {lookup("ra"), methods.Config{MissingShare: 1}},
		"workers":            {lookup("ra"), methods.Config{Workers: -1}},
		"zero Method":        {methods.Method{Name: "ra"}, methods.Config{}},
	} {
		if scorer, err := c.method.Fit(t.Context(), graphtest.Karate(), c.config); scorer != nil ||
			!errors.Is(err, gravlink.ErrArgument) {
			t.Errorf("%s: got %v, %v", name, scorer, err)
		}
	}
}

func TestFitHonoursCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, m := range methods.All() {
		if _, err := m.Fit(ctx, graphtest.Karate(), methods.Config{}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", m.Name, err)
		}
	}
}

func TestAffordable(t *testing.T) {
	for _, c := range []struct {
		g    *gravlink.Graph
		want []string
	}{
		{nil, nil},
		{graphtest.Karate(), nil},
		{graphtest.Random(6000, 20_000, 1), []string{"rwr"}},
		{graphtest.Random(40_000, 200_000, 1), []string{"rwr", "kdlp", "katz"}},
	} {
		quick, slow := methods.Affordable(c.g)
		var names []string
		for _, m := range slow {
			names = append(names, m.Name)
		}
		if !slices.Equal(names, c.want) || len(quick)+len(slow) != len(methods.All()) {
			t.Errorf("left out %v and kept %d, want to leave out %v", names, len(quick), c.want)
		}
	}
}

func TestSettingsReachAuto(t *testing.T) {
	g, reported := graphtest.LesMiserables(), false
	config := methods.Config{Seed: 7, MissingShare: 0.3, FalseShare: 0.2, Progress: func(_, _ int) { reported = true }}
	got := graphtest.Must(lookup("auto").Fit(t.Context(), g, config))
	want := graphtest.Must(ensemble.Fit(t.Context(), g, ensemble.Seed(7), ensemble.MissingShare(0.3),
		ensemble.FalseShare(0.2)))
	for v := int64(1); v < int64(g.NumNodes()); v++ {
		if got, want := graphtest.Must(got.Score(0, v)), graphtest.Must(want.Score(0, v)); got != want {
			t.Fatalf("nodes 0 and %d score %v, want %v", v, got, want)
		}
	}
	if !reported {
		t.Error("no progress was reported")
	}
}

func TestWhichMethodsApply(t *testing.T) {
	g := graphtest.Log{Layers: gravlink.TwoSided, Rows: []gravlink.NamedLink{{U: "a", V: "b"}}}.Graph()
	works := []string{"auto", "lpca", "rwr", "kdlp", "si", "pa", "lp", "katz", "lrw", "srw", "l3", "cosine", "rp3"}
	for name, params := range map[string]map[string]float64{"ra": nil, "cra": nil, "recent": nil, "lrw": {"steps": 4},
		"srw": {"steps": 2}, "lp": {"epsilon": 0}, "katz": {"length": 2}} {
		var refused *methods.InapplicableError
		_, err := lookup(name).Fit(t.Context(), g, methods.Config{Params: params})
		if !errors.Is(err, gravlink.ErrInapplicable) || !errors.As(err, &refused) || refused.Method != name ||
			!slices.Equal(refused.Works, works) {
			t.Errorf("%s gives %v", name, err)
		}
	}
	timed := graphtest.Log{Layers: gravlink.Timed}.Graph()
	if list := methods.For(timed); len(list) != len(methods.All())+1 || list[len(list)-1].Name != "recent" {
		t.Errorf("%d methods apply with times", len(list))
	}
	if quick, slow := methods.Affordable(g); len(quick) != len(works) || slow != nil {
		t.Errorf("%d methods are quick and %d slow", len(quick), len(slow))
	}
}

func TestABasketIsTheListOfANewNodeWithThoseLinks(t *testing.T) {
	for _, layers := range []gravlink.Layers{0, gravlink.Directed, gravlink.TwoSided | gravlink.Timed} {
		b := gravlink.Builder{Layers: layers}
		for u, v := range graphtest.Karate().Links() {
			b.AddNamedLinkWith(fmt.Sprint(u), fmt.Sprint(v), gravlink.Values{})
		}
		g, item := graphtest.Must(b.Graph()), gravlink.SecondSide
		basket := []int64{graphtest.Must(g.IDOn(item, "33")), graphtest.Must(g.IDOn(item, "7"))}
		joined := graphtest.Must(g.Apply(gravlink.Changes{AddLinks: []gravlink.NamedLink{{U: "35", V: "33"},
			{U: "35", V: "7"}}}))
		visitor := graphtest.Must(joined.IDOn(gravlink.FirstSide, "35"))
		for _, m := range methods.All() {
			if !m.Applies(g) {
				continue
			}
			scorer := graphtest.Must(m.Fit(t.Context(), g, methods.Config{}))
			got := graphtest.Must(gravlink.TopMissingForBasket(t.Context(), scorer, basket, 5))
			if model, ok := scorer.(*ensemble.Model); ok {
				scorer = graphtest.Must(model.On(joined))
			} else {
				scorer = graphtest.Must(m.Fit(t.Context(), joined, methods.Config{}))
			}
			want := graphtest.Must(gravlink.TopMissingFor(t.Context(), scorer, visitor, 5))
			if !slices.EqualFunc(got, want, func(a, b gravlink.Link) bool {
				return g.Node(a.U) == nil && a.V == b.V && graphtest.Close(a.Score, b.Score)
			}) {
				t.Errorf("%s, layers %b: got %v, want %v", m.Name, layers, got, want)
			}
			for _, bad := range [][]int64{nil, {1 << 40}} {
				if _, err := gravlink.TopMissingForBasket(t.Context(), scorer, bad, 5); err == nil {
					t.Errorf("%s takes the basket %v", m.Name, bad)
				}
			}
		}
	}
}
