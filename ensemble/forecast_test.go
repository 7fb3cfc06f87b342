package ensemble_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/generate"
	"github.com/gravlink/gravlink/internal/graphtest"
)

// plantedLog has an event for each unit of time, until end. Without Timed it has the same nodes and links.
func plantedLog(layers gravlink.Layers, end float64) *gravlink.Graph {
	b := gravlink.Builder{Layers: layers}
	generate.Log(400, 10_000, 1, func(u, v int64, time float64) {
		var values gravlink.Values
		if layers&gravlink.Weighted != 0 {
			values.Weight = float64(1 + (u+v)%3)
		}
		if layers&gravlink.Timed != 0 {
			values.Time = time
		}
		if time < end {
			b.AddLinkWith(u, v, values)
		}
	})
	return graphtest.Must(b.Graph())
}

// outcome returns how many of a model's top k it promises, and how many a later graph has.
func outcome(m *ensemble.Model, later *gravlink.Graph, k int) (promised, found float64) {
	same := func(u int64) int64 { return graphtest.Must(later.IDOn(m.Graph().Side(u), m.Graph().Name(u))) }
	for _, l := range topMissing(m, k) {
		if promised += l.Score; later.HasLink(same(l.U), same(l.V)) {
			found++
		}
	}
	return promised, found
}

func keepsItsPromise(t *testing.T, m *ensemble.Model, later *gravlink.Graph, k int) (found float64) {
	t.Helper()
	promised, found := outcome(m, later, k)
	if !m.Forecasts() || m.Notice() != "" || math.Abs(promised-found) > 0.2*promised+3*math.Sqrt(promised) {
		t.Errorf("promised %.0f and found %.0f; notice %q", promised, found, m.Notice())
	}
	return found
}

var plantedForecast = sync.OnceValue(func() *ensemble.Model { return fit(plantedLog(gravlink.Timed, 8000)) })

func TestForecastBeatsTheTimelessModel(t *testing.T) {
	manyFits(t)
	for _, layers := range []gravlink.Layers{0, gravlink.Directed | gravlink.Weighted, gravlink.TwoSided} {
		later := plantedLog(layers, 10_000)
		found := keepsItsPromise(t, fit(plantedLog(layers|gravlink.Timed, 8000)), later, 2000)
		if _, without := outcome(fit(plantedLog(layers, 8000)), later, 2000); found < 1.3*without {
			t.Errorf("layers %v: %.0f hits with times, and %.0f without", layers, found, without)
		}
	}
}

func TestABasketsForecastIsNearlyThatOfANewNode(t *testing.T) {
	m, same := plantedForecast(), 0
	events := slices.Collect(m.Graph().Events())
	for i := range 20 {
		basket, changes := []int64{events[400*i].U, events[400*i].V}, gravlink.Changes{}
		for _, v := range basket {
			changes.AddLinks = append(changes.AddLinks, gravlink.NamedLink{U: "9000", V: m.Graph().Name(v),
				Values: gravlink.Values{Time: events[len(events)-1].Time}})
		}
		want := graphtest.Must(gravlink.TopMissingFor(t.Context(), graphtest.Must(m.Apply(changes)), 9000, 10))
		for _, l := range graphtest.Must(gravlink.TopMissingForBasket(t.Context(), m, basket, 10)) {
			if slices.ContainsFunc(want, func(w gravlink.Link) bool {
				return w.V == l.V && math.Abs(math.Log(w.Score/l.Score)) < 0.2
			}) {
				same++
			}
		}
	}
	if same < 180 {
		t.Errorf("%d of 200 suggestions agree", same)
	}
}

func TestHorizonSetsTheChance(t *testing.T) {
	manyFits(t)
	for _, horizon := range []float64{20, 200, 2000} {
		keepsItsPromise(t, fit(plantedLog(gravlink.Timed, 8000), ensemble.Horizon(horizon)),
			plantedLog(0, 8000+horizon), 3000)
	}
}

func TestMistypedDatesChangeNoForecast(t *testing.T) {
	manyFits(t)
	clean, later := plantedLog(gravlink.Timed, 4000), plantedLog(0, 4500)
	want, _ := outcome(fit(clean, ensemble.Horizon(500)), later, 1000)
	for _, times := range [][]float64{{1e9}, {4600, 9000, -1e9}} {
		var typos gravlink.Changes
		for _, time := range times {
			typos.AddLinks = append(typos.AddLinks,
				gravlink.NamedLink{U: "1", V: "2", Values: gravlink.Values{Time: time}})
		}
		m := fit(graphtest.Must(clean.Apply(typos)), ensemble.Horizon(500))
		if got, _ := outcome(m, later, 1000); math.Abs(got/want-1) > 0.15 {
			t.Errorf("with the times %v, %.0f links are promised, and %.0f without", times, got, want)
		}
	}
}

func TestImpossibleHorizons(t *testing.T) {
	for _, horizon := range []float64{0, -1, math.NaN(), math.Inf(1)} {
		if _, err := ensemble.Fit(ctx, plantedLog(gravlink.Timed, 100), ensemble.Horizon(horizon)); !errors.Is(err,
			gravlink.ErrArgument) {
			t.Errorf("horizon %v: %v", horizon, err)
		}
	}
	if _, err := ensemble.Fit(ctx, plantedLog(0, 100), ensemble.Horizon(5)); !errors.Is(err, gravlink.ErrArgument) {
		t.Errorf("a horizon without times: %v", err)
	}
}

func TestShortLogGetsTheTimelessModel(t *testing.T) {
	timeless, atOnce := plantedLog(0, 600), gravlink.Builder{Layers: gravlink.Timed}
	for u, v := range timeless.Links() {
		atOnce.AddLinkWith(u, v, gravlink.Values{Time: 7})
	}
	want := topMissing(fit(timeless), 20)
	for name, m := range map[string]*ensemble.Model{
		"one time":       fit(graphtest.Must(atOnce.Graph())),
		"a long horizon": fit(plantedLog(gravlink.Timed, 600), ensemble.Horizon(400)),
	} {
		if m.Forecasts() || !strings.Contains(m.Notice(), "too short to look back") {
			t.Errorf("%s: notice %q", name, m.Notice())
		}
		graphtest.SameLinks(t, name, topMissing(m, 20), want)
	}
}

func TestTinyLogsGetProbabilities(t *testing.T) {
	manyFits(t)
	rapid.Check(t, func(t *rapid.T) {
		g := graphtest.DrawLog(t, graphtest.DrawLayers(t)|gravlink.Timed, 8).Graph()
		m := fit(g, rapid.SampledFrom([]ensemble.Option{{}, ensemble.Horizon(1e-300), ensemble.Horizon(2),
			ensemble.Horizon(1e300)}).Draw(t, "horizon"))
		for u, v := range graphtest.PossiblePairs(g) {
			if p := graphtest.Must(m.Score(u, v)); !(p > 0 && p < 1) {
				t.Fatalf("%d and %d score %v", u, v, p)
			}
		}
	})
}

func TestRandomLogHasNothingToFind(t *testing.T) {
	manyFits(t)
	random, b := rand.New(rand.NewPCG(1, 2)), gravlink.Builder{Layers: gravlink.Timed}
	for range 8000 {
		b.AddLinkWith(random.Int64N(400), random.Int64N(400), gravlink.Values{Time: random.Float64()})
	}
	m := fit(graphtest.Must(b.Graph()))
	const chance = 2000.0 / (400 * 399 / 2)
	if top := topMissing(m, 1)[0].Score; !m.Forecasts() || !strings.Contains(m.Notice(), "near chance") ||
		math.Abs(top/chance-1) > 0.25 {
		t.Errorf("the best pair scores %.4f, and chance is %.4f; notice %q", top, chance, m.Notice())
	}
}

func TestLinksOfALogAreStillJudged(t *testing.T) {
	manyFits(t)
	var precision [2]float64
	for i, layers := range []gravlink.Layers{0, gravlink.Timed} {
		split := graphtest.Must(eval.NewSplit(plantedLog(layers, 8000), eval.Spurious))
		precision[i] = graphtest.Must(eval.Measure(ctx, split, auto)).Precision
	}
	if precision[1] < 0.85*precision[0] {
		t.Errorf("the precision on false links is %.2f with times, and %.2f without", precision[1], precision[0])
	}
	m, total := plantedForecast(), 0.0
	for u, v := range m.Graph().Links() {
		total += graphtest.Must(m.Score(u, v))
	}
	if mean := total / float64(m.Graph().NumLinks()); math.Abs(mean-(1-ensemble.DefaultFalseShare)) > 0.03 {
		t.Errorf("links score %.3f on average", mean)
	}
}

func TestForecastIsExplainedSavedAndMoved(t *testing.T) {
	m := plantedForecast()
	top := topMissing(m, 50)
	reasons := graphtest.Must(m.Explain(top[0].U, top[0].V)).Reasons
	if !slices.ContainsFunc(reasons, func(r ensemble.Reason) bool {
		return r.Effect > 0 && strings.Contains(r.Text, "last tenth of the log")
	}) {
		t.Errorf("the reasons are %v", reasons)
	}
	var file bytes.Buffer
	if err := m.Save(&file); err != nil {
		t.Fatal(err)
	}
	graphtest.SameLinks(t, "loaded", topMissing(graphtest.Must(ensemble.Load(&file)), 50), top)
	// On a longer log, the forecast starts from that one's end.
	earlier := fit(plantedLog(gravlink.Timed, 6400), ensemble.Workers(1))
	keepsItsPromise(t, graphtest.Must(earlier.On(m.Graph())), plantedLog(0, 10_000), 2000)
	graphtest.SameLinks(t, "two workers", topMissing(fit(earlier.Graph(), ensemble.Workers(2)), 50),
		topMissing(earlier, 50))
}

// A node that only ever wrote to itself is in the log, with no link.
func TestNodeWithoutAPastLeadsNoForecast(t *testing.T) {
	const lone = 1000
	b := gravlink.Builder{Layers: gravlink.Timed}
	generate.Log(lone, 2500, 1, func(u, v int64, time float64) { b.AddLinkWith(u, v, gravlink.Values{Time: time}) })
	b.AddLinkWith(lone, lone, gravlink.Values{})
	m, expected := fit(graphtest.Must(b.Graph())), 0.0
	for _, l := range graphtest.Must(gravlink.TopMissingFor(ctx, m, lone, lone)) {
		expected += l.Score
	}
	if !m.Forecasts() || expected > 2 || slices.ContainsFunc(topMissing(m, 100), func(l gravlink.Link) bool {
		return l.V == lone
	}) {
		t.Errorf("it is expected to gain %.1f links, or is in the top 100; notice %q", expected, m.Notice())
	}
}

func TestForecastUsesANodeTable(t *testing.T) {
	manyFits(t)
	const n, teams = 300, 15
	random, b := rand.New(rand.NewPCG(1, 2)), gravlink.Builder{Layers: gravlink.Timed}
	for time := range 900 {
		u := random.Int64N(n)
		b.AddLinkWith(u, (u+teams*random.Int64N(n))%n, gravlink.Values{Time: float64(time)})
	}
	var ids []int64
	var team []string
	for u := range int64(n + 1) { // the last has no event
		ids, team = append(ids, u), append(team, "team "+strconv.Itoa(int(u%teams)))
	}
	g, _, err := graphtest.Must(b.Graph()).WithTable(gravlink.Table{IDs: ids,
		Columns: []gravlink.Column{gravlink.CategoryColumn("team", team)}})
	if err != nil {
		t.Fatal(err)
	}
	m := fit(g)
	for _, l := range append(topMissing(m, 200), graphtest.Must(gravlink.TopMissingFor(ctx, m, n, 5))...) {
		if !m.Forecasts() || l.U%teams != l.V%teams {
			t.Fatalf("%v crosses teams; notice %q", l, m.Notice())
		}
	}
}

// BenchmarkLog fits and lists a generated log, without and with its times.
func BenchmarkLog(b *testing.B) {
	for _, events := range []int{1e6, 1e7} {
		for _, layers := range []gravlink.Layers{0, gravlink.Timed} {
			b.Run(fmt.Sprintf("events=%d/timed=%v", events, layers != 0), func(b *testing.B) {
				log := gravlink.Builder{Layers: layers}
				generate.Log(events/10, events, 1, func(u, v int64, time float64) {
					if layers == 0 {
						time = 0
					}
					log.AddLinkWith(u, v, gravlink.Values{Time: time})
				})
				g := graphtest.Must(log.Graph())
				for b.Loop() {
					topMissing(fit(g), 1000)
				}
			})
		}
	}
}
