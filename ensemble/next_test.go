package ensemble

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/generate"
	"github.com/gravlink/gravlink/internal/graphtest"
)

var logKinds = []kind{{layers: gravlink.Timed}, kinds[6], kinds[7], kinds[8]}

var forecasts sync.Map // by kind

// next returns a forecast that the tests share.
func (k kind) next() *Next {
	once, _ := forecasts.LoadOrStore(k, sync.OnceValue(func() *Next {
		return graphtest.Must(FitNext(context.Background(), k.graph(kindNodes)))
	}))
	return once.(func() *Next)()
}

func listsByName(s gravlink.Scorer, names []string, options ...gravlink.Option) (lines []string) {
	g, side := s.Graph(), gravlink.FirstSide+gravlink.Side(len(options))
	for _, name := range names {
		if u, err := g.IDOn(side, name); err == nil {
			for _, l := range graphtest.Must(gravlink.TopMissingFor(context.Background(), s, u, 4, options...)) {
				lines = append(lines, fmt.Sprint(name, l.Score)) // ties go by ID
			}
		}
	}
	return lines
}

func TestAStreamScoresAsALogReadAfresh(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := rapid.SampledFrom(logKinds).Draw(t, "kind")
		const nodes = 30
		log, names := k.log(nodes), []string{"n0", "n7", "n31", "n35"}
		var rejected []gravlink.NamedLink
		afresh := func() *Next {
			g := graphtest.Must(k.withRows(log.Graph(), nodes).Apply(gravlink.Changes{AddNonLinks: rejected}))
			return k.next().on((*csr.Network)(g).Flat())
		}
		first, now := afresh(), 6*nodes
		n, before, random := first, scoresByName(first), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 1))
		lateness := rapid.SampledFrom([]int{1, 3, 40, 400}).Draw(t, "lateness")
		for range rapid.SampledFrom([]int{1, 5, 120}).Draw(t, "batches") {
			var c gravlink.Changes
			for range 1 + random.IntN(4) {
				now += random.IntN(2)
				row := gravlink.NamedLink{U: nodeName(random.IntN(nodes + 6)), V: nodeName(random.IntN(nodes + 6))}
				if row.Values = k.values(1+random.IntN(3), now-random.IntN(lateness)); random.IntN(9) == 0 {
					c.AddNonLinks, rejected = append(c.AddNonLinks, row), append(rejected, row)
				} else {
					c.AddLinks, log.Rows = append(c.AddLinks, row), append(log.Rows, row)
				}
			}
			n = graphtest.Must(n.Apply(c))
		}
		want := afresh()
		for _, options := range [][]gravlink.Option{nil, {gravlink.Inward()}} {
			if got, want := listsByName(n, names, options...),
				listsByName(want, names, options...); !slices.Equal(got, want) {
				t.Fatalf("the lists are %v, and afresh %v", got, want)
			}
		}
		got := scoresByName(n)
		for pair, score := range scoresByName(want) {
			if got[pair] != score {
				t.Fatalf("%v scores %v, and %v afresh", pair, got[pair], score)
			}
		}
		if !maps.Equal(scoresByName(first), before) {
			t.Fatal("the old forecast changed")
		}
	})
}

func TestTheListOfNextEventsIsTheSortedScores(t *testing.T) {
	for _, k := range logKinds {
		n := k.next()
		g := n.Graph()
		var want []gravlink.Link
		for u, v := range graphtest.PossiblePairs(g) {
			want = append(want, gravlink.Link{U: u, V: v, Score: graphtest.Must(n.Score(u, v))})
		}
		slices.SortStableFunc(want, func(a, b gravlink.Link) int { return cmp.Compare(b.Score, a.Score) })
		top := func(options ...gravlink.Option) []gravlink.Link {
			return graphtest.Must(gravlink.TopMissing(t.Context(), n, 200, options...))
		}
		graphtest.SameLinks(t, k.String(), top(), want[:200])
		graphtest.SameLinks(t, "shards", gravlink.MergeMissing(200, top(gravlink.Shard(0, 2)),
			top(gravlink.Shard(1, 2))), want[:200])
		if !slices.ContainsFunc(want[:200], func(l gravlink.Link) bool { return g.HasLink(l.U, l.V) }) ||
			n.Notice() != "" {
			t.Errorf("%s: no repeat is listed, or there is the notice %q", k, n.Notice())
		}
	}
}

func generatedLog(nodes, events int) *gravlink.Graph {
	b := gravlink.Builder{Layers: gravlink.Timed | gravlink.Directed}
	generate.Log(nodes, events, 1, func(u, v int64, time float64) { b.AddLinkWith(u, v, gravlink.Values{Time: time}) })
	return graphtest.Must(b.Graph())
}

func TestCandidatesHoldTheLikeliestEvents(t *testing.T) {
	graphtest.Long(t)
	n := graphtest.Must(FitNext(t.Context(), generatedLog(600, 20_000)))
	var found, best float64
	for list, err := range gravlink.TopMissingPerNode(t.Context(), n, 10) {
		all := graphtest.Must(gravlink.TopMissingFor(t.Context(), n, graphtest.Must(list, err).Node, 600))
		for i, l := range list.Links {
			found, best = found+l.Score, best+all[i].Score
		}
	}
	if found < 0.99*best {
		t.Errorf("the lists promise %.1f, and those from all pairs %.1f", found, best)
	}
}

func compareNext(t *testing.T, g *gravlink.Graph) (auto, rule eval.Summary) {
	s := graphtest.Must(eval.Compare(t.Context(), g, eval.Next, []eval.Method{
		{Name: "auto", Fit: func(ctx context.Context, g *gravlink.Graph) (gravlink.Scorer,
			error) {
			return FitNext(ctx, g)
		}},
		{Name: "rule", Fit: func(_ context.Context, g *gravlink.Graph) (gravlink.Scorer, error) {
			return baselines.Decayed(g, baselines.DefaultHalfLife)
		}},
	}, eval.Repeats(1)))
	if r := s[0].Results[0]; r.ScoreTotal > 1.35*float64(r.Hits) || float64(r.Hits) > 1.35*r.ScoreTotal {
		t.Errorf("the list promised %.0f pairs and held %d", r.ScoreTotal, r.Hits)
	}
	return s[0], s[1]
}

func TestNextBeatsADecayedCount(t *testing.T) {
	graphtest.Long(t)
	if auto, rule := compareNext(t, generatedLog(1000, 30_000)); auto.Precision.Mean < rule.Precision.Mean {
		t.Errorf("the precision is %.3f, and that of the rule %.3f", auto.Precision.Mean, rule.Precision.Mean)
	}
}

func TestNextFindsNothingInRandomEvents(t *testing.T) {
	b, time := gravlink.Builder{Layers: gravlink.Timed}, 0.0
	generate.Uniform(120, 6000, 1, func(u, v int64) {
		time++
		b.AddLinkWith(u, v, gravlink.Values{Time: time})
	})
	g := graphtest.Must(b.Graph())
	auto, _ := compareNext(t, g)
	if notice := graphtest.Must(FitNext(t.Context(), g)).Notice(); math.Abs(auto.AUC.Mean-0.5) > 0.03 ||
		!strings.Contains(notice, "near chance") {
		t.Errorf("the AUC is %.3f, and the notice %q", auto.AUC.Mean, notice)
	}
}

func TestShortLogsAndThoseWithoutRepeatsGetAnAnswerAndANotice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := graphtest.DrawLog(t, graphtest.DrawLayers(t)|gravlink.Timed, 5).Graph()
		n := graphtest.Must(FitNext(context.Background(), g))
		for pair, score := range scoresByName(n) {
			if !(score >= 0 && score < 1) || !strings.Contains(n.Notice(), "too short") {
				t.Fatalf("%v scores %v, with the notice %q", pair, score, n.Notice())
			}
		}
		for _, l := range graphtest.Must(gravlink.TopMissing(context.Background(), n, 2)) {
			if e := graphtest.Must(n.Explain(l.U, l.V)); e.Probability != l.Score ||
				strings.Contains(e.Reasons[0].Text, "NaN") {
				t.Fatalf("%v is explained as %+v", l, e)
			}
		}
	})
	b, time := gravlink.Builder{Layers: gravlink.Timed}, 0.0
	for u, v := range graphtest.Clustered(600, 5, 1).Links() {
		time++
		b.AddLinkWith(u, v, gravlink.Values{Time: float64(int(time) * 7919 % 3001)})
	}
	n := graphtest.Must(FitNext(t.Context(), graphtest.Must(b.Graph())))
	for _, l := range graphtest.Must(gravlink.TopMissing(t.Context(), n, 50)) {
		if n.Graph().HasLink(l.U, l.V) || !strings.Contains(n.Notice(), "hardly any repeats") {
			t.Fatalf("%v is listed, with the notice %q", l, n.Notice())
		}
	}
	if _, err := FitNext(t.Context(), graphtest.Karate()); !errors.Is(err, gravlink.ErrInapplicable) {
		t.Errorf("without times: %v", err)
	}
}

func TestASavedForecastKeepsItsScores(t *testing.T) {
	k := logKinds[3]
	n := graphtest.Must(k.next().Apply(gravlink.Changes{AddLinks: []gravlink.NamedLink{{U: "new", V: "n5",
		Values: k.values(2, 999)}}}))
	var file bytes.Buffer
	if err := n.Save(&file); err != nil {
		t.Fatal(err)
	}
	whole := graphtest.Must(Load(bytes.NewReader(file.Bytes())))
	if whole.Refitted() {
		t.Error("the file was taken for an old one")
	}
	for _, loaded := range []*Next{graphtest.Must(LoadNext(&file)), graphtest.Must(whole.Next(t.Context())),
		graphtest.Must(LoadNext(bytes.NewReader(fileOf(whole))))} {
		if !maps.Equal(scoresByName(loaded), scoresByName(n)) {
			t.Error("the scores changed")
		}
	}
	if _, err := LoadNext(bytes.NewReader(fileOf(kind{}.model()))); !errors.Is(err, gravlink.ErrInapplicable) {
		t.Errorf("without times: %v", err)
	}
	old := graphtest.Must(LoadNext(bytes.NewReader(unpacked("testdata/version1/settings.model.gz"))))
	if got := graphtest.Must(gravlink.TopMissing(t.Context(), old, 3)); len(got) != 3 {
		t.Errorf("a file of version 1 lists %v", got)
	}
}

// It is meant for the race detector, and passes the point at which the arrays are copied.
func TestReadersDuringAStream(t *testing.T) {
	k := logKinds[3]
	var current atomic.Pointer[Next]
	current.Store(k.next())
	writing, finish := context.WithCancel(t.Context())
	var readers sync.WaitGroup
	for _, ask := range []func(n *Next) ([]gravlink.Link, error){
		func(n *Next) ([]gravlink.Link, error) { return gravlink.TopMissing(t.Context(), n, 3) },
		func(n *Next) ([]gravlink.Link, error) {
			return gravlink.TopMissingForBasket(t.Context(), n,
				[]int64{graphtest.Must(n.Graph().IDOn(gravlink.SecondSide, "n5"))}, 3)
		},
	} {
		readers.Go(func() {
			for writing.Err() == nil {
				if list, err := ask(current.Load()); len(list) != 3 {
					t.Errorf("a reader gets %v, %v", list, err)
				}
			}
		})
	}
	for i := range 2500 {
		row := gravlink.NamedLink{U: nodeName(i % 97), V: nodeName(i * i % 89), Values: k.values(1, 6*kindNodes+i)}
		current.Store(graphtest.Must(current.Load().Apply(gravlink.Changes{AddLinks: []gravlink.NamedLink{row}})))
	}
	finish()
	readers.Wait()
}

func TestListsOfNextEventsAreFullUnderFilters(t *testing.T) {
	for _, layers := range []gravlink.Layers{0, gravlink.Directed} {
		b := gravlink.Builder{Layers: layers | gravlink.Timed}
		generate.Log(700, 5000, 1, func(u, v int64, time float64) { b.AddLinkWith(u, v, gravlink.Values{Time: time}) })
		n := graphtest.Must(FitNext(t.Context(), graphtest.Must(b.Graph())))
		scores := func(links []gravlink.Link, err error) []float64 {
			return csr.Map(graphtest.Must(links, err), func(l gravlink.Link) float64 { return l.Score })
		}
		got := scores(gravlink.TopMissing(t.Context(), n, 300, gravlink.Among(9)))
		if all := scores(gravlink.TopMissingFor(t.Context(), n, 9, 700, gravlink.Inward())); !slices.Equal(got,
			all[:300]) {
			t.Errorf("the pairs that end at one node score %v, want %v", got, all[:300])
		}
		if got := scores(gravlink.TopMissing(t.Context(), n, 300, gravlink.For(9))); len(got) != 300 {
			t.Errorf("one node has %d pairs", len(got))
		}
	}
}

func TestPairsThatAlwaysMeetAreNearlySureWithoutAModel(t *testing.T) {
	b := gravlink.Builder{Layers: gravlink.Timed}
	for i := range int64(3000) {
		b.AddLinkWith(i%4, 4+i%3, gravlink.Values{Time: float64(i)})
	}
	n := graphtest.Must(FitNext(t.Context(), graphtest.Must(b.Graph()), Horizon(2000)))
	if score := graphtest.Must(n.Score(0, 4)); score < 0.99 || n.Notice() == "" {
		t.Errorf("the score is %v, with the notice %q", score, n.Notice())
	}
}

func TestAStreamSharesItsArraysUntilItHasGrown(t *testing.T) {
	k := logKinds[0]
	n, copies := k.next(), 0
	for i := range 3000 {
		base := n.forecast.Network().Base()
		row := gravlink.NamedLink{U: nodeName(i % 97), V: nodeName(97 + i%5), Values: k.values(1, 6*kindNodes+i)}
		n = graphtest.Must(n.Apply(gravlink.Changes{AddLinks: []gravlink.NamedLink{row}}))
		copies += csr.One(n.forecast.Network().Base() != base)
	}
	if copies != 2 {
		t.Errorf("the arrays were copied %d times", copies)
	}
}

func TestAKnownNonLinkHasNoNextEvent(t *testing.T) {
	changes := gravlink.Changes{AddNonLinks: []gravlink.NamedLink{{U: "n0", V: "n40"}}}
	n := graphtest.Must(logKinds[0].next().Apply(changes))
	if score := scoresByName(n)[[2]string{"n0", "n40"}]; score != 0 {
		t.Errorf("it scores %v", score)
	}
}

func TestReasonsUseTheCalendarInEveryUnitOfUnixTime(t *testing.T) {
	const start, day = 1.7e9, 86400
	for _, perSecond := range []float64{1, 1e3, 1e6, 1e9} {
		b := gravlink.Builder{Layers: gravlink.Timed}
		for i := range int64(280) {
			b.AddLinkWith(i%7, 7+i%7, gravlink.Values{Time: (start + day*float64(i)) * perSecond})
		}
		n := graphtest.Must(FitNext(t.Context(), graphtest.Must(b.Graph())))
		const want = "together they had 40 events, in 12 of the last 12 weeks; " +
			"the latest came 6 days before the log ends"
		if got := graphtest.Must(n.Explain(0, 7)).Reasons[0].Text; got != want {
			t.Errorf("with %v a second: got %q", perSecond, got)
		}
	}
}

// All who return are there from the start, and each buys mostly from one theme. Staples sell best.
func TestABasketFindsItsThemeAmongLoyalCustomers(t *testing.T) {
	t.Parallel()
	const themes, perTheme, staples = 20, 8, 1000
	b, random := gravlink.Builder{Layers: gravlink.Timed | gravlink.TwoSided}, rand.New(rand.NewPCG(4, 1))
	for customer := range int64(400) {
		for day := 14 * random.Float64(); day < 200; day += 14 * random.ExpFloat64() {
			for range 3 {
				item := customer%themes*perTheme + random.Int64N(perTheme)
				if random.IntN(5) == 0 {
					item = staples + random.Int64N(10)
				}
				b.AddLinkWith(-1-customer, item, gravlink.Values{Time: math.Floor(day)})
			}
		}
	}
	for once := range int64(100) {
		b.AddLinkWith(-1000-once, random.Int64N(themes*perTheme), gravlink.Values{Time: float64(100 + once)})
	}
	n, hits := graphtest.Must(FitNext(t.Context(), graphtest.Must(b.Graph()), Horizon(30))), 0
	for theme := range int64(themes) {
		basket := []int64{theme * perTheme, theme*perTheme + 1}
		for _, l := range graphtest.Must(gravlink.TopMissingForBasket(t.Context(), n, basket, 6)) {
			hits += csr.One(l.V/perTheme == theme)
		}
	}
	if hits < 110 {
		t.Errorf("%d of 120 suggestions are of the basket's theme", hits)
	}
}
