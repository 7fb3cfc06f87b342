package ensemble_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/graphtest"
)

const townSize = 12

// towns is groups of nodes that mostly link within, and now and then to the next.
type towns struct {
	graphtest.Log
	*rand.Rand
	people int
}

func newTowns(layers gravlink.Layers, count int) *towns {
	t := &towns{graphtest.Log{Layers: layers}, rand.New(rand.NewPCG(7, uint64(layers))), count * townSize}
	for u := range t.people {
		for range 5 {
			t.link(person(u), u-u%townSize+t.IntN(townSize))
		}
		if t.IntN(3) == 0 {
			t.link(person(u), (u+townSize/2+t.IntN(townSize))%t.people)
		}
	}
	return t
}

func person(u int) string { return fmt.Sprint("p", u) }

func (t *towns) link(from string, to int) {
	row := gravlink.NamedLink{U: from, V: person(to), Values: gravlink.Values{Weight: 1}}
	if t.Layers&gravlink.Weighted != 0 {
		row.Weight += t.Float64()
	}
	t.Rows = append(t.Rows, row)
}

func (t *towns) spam(from string, links int) {
	for _, v := range t.Perm(t.people)[:links] {
		t.link(from, v)
	}
}

// accused returns the names of the nodes that are more likely bad than not, sorted.
func accused(m *ensemble.Model) (names []string) {
	for _, s := range graphtest.Must(m.Suspects(ctx, math.MaxInt)) {
		if s.Score > 0.5 {
			names = append(names, m.Graph().Name(s.Node))
		}
	}
	slices.Sort(names)
	return names
}

func TestBadNodesAreFoundInEveryKindOfNetwork(t *testing.T) {
	manyFits(t)
	for _, layers := range []gravlink.Layers{0, gravlink.Directed, gravlink.TwoSided, gravlink.Weighted} {
		split := graphtest.Must(eval.NewSplit(newTowns(layers, 30).Graph(), eval.Spurious, eval.Plant(eval.BadNodes),
			eval.Share(0.05)))
		m := fit(split.Graph())
		r := graphtest.Must(eval.Measure(ctx, split, func(context.Context, *gravlink.Graph) (gravlink.Scorer, error) {
			return m, nil
		}))
		if promised := float64(r.Listed) - r.ScoreTotal; r.Precision < 0.85 ||
			math.Abs(promised/float64(r.Hits)-1) > 0.15 {
			t.Errorf("%v: precision %.2f; %.0f promised and %d found", layers, r.Precision, promised, r.Hits)
		}
		var found []int64
		for _, s := range graphtest.Must(m.Suspects(ctx, 20)) {
			if s.Score > 0.5 {
				if found = append(found, s.Node); s.Doubtful < 20 || s.Links < m.Graph().Degree(s.Node) || s.Score > 1 {
					t.Errorf("%v: the suspect is %+v", layers, s)
				}
			}
		}
		if slices.Sort(found); !slices.Equal(found, split.BadNodes()) {
			t.Errorf("%v: the suspects are %v, and the bad nodes %v", layers, found, split.BadNodes())
		}
	}
}

func TestHubsAndBrokersAreNotAccused(t *testing.T) {
	manyFits(t)
	network := newTowns(0, 40)
	for u := range 12 * townSize { // knows everyone in a region
		network.link("mayor", u)
	}
	for i := range 8 * 4 { // knows a few in each of eight far towns
		network.link("broker", (i/4*5)*townSize+i%4)
	}
	for i := range 60 { // has followers who know no one else
		network.link(fmt.Sprint("fan", i), 300)
	}
	if names := accused(fit(network.Graph())); names != nil {
		t.Errorf("%v are accused", names)
	}
	network.spam("few", 15)
	network.spam("some", 40)
	network.spam("many", 200)
	if names := accused(fit(network.Graph())); !slices.Equal(names, []string{"few", "many", "some"}) {
		t.Errorf("with spam, %v are accused", names)
	}
}

func TestNoiseHasNoSuspects(t *testing.T) {
	manyFits(t)
	random := rand.New(rand.NewPCG(3, 3))
	var skewed gravlink.Builder // every node chooses by degree, so none stands out
	for range 3000 {
		skewed.AddLink(int64(math.Pow(400, random.Float64())), int64(math.Pow(400, random.Float64())))
	}
	strays := graphtest.Must(eval.NewSplit(newTowns(0, 30).Graph(), eval.Spurious, eval.Share(0.1))).Graph()
	for i, g := range []*gravlink.Graph{graphtest.Random(150, 2500, 1), graphtest.Must(skewed.Graph()), strays,
		graphtest.Star(5)} {
		if list := graphtest.Must(fit(g).Suspects(ctx, 5)); len(list) > 0 && (i == 0 || list[0].Score > 0.05) {
			t.Errorf("graph %d has the suspects %+v", i, list)
		}
	}
}

// uneven returns a random graph in which node u is drawn in proportion to (u + 3)^−exponent.
// Each spam node, numbered from n, links to 50 nodes at random.
func uneven(n, links int, exponent float64, spam int, seed uint64) *gravlink.Graph {
	random, weights := rand.New(rand.NewPCG(seed, 3)), make([]float64, n)
	for u := range weights {
		weights[u] = math.Pow(float64(u+3), -exponent)
	}
	draw := distuv.NewCategorical(weights, random)
	return build(0, func(link func(u, v int64)) {
		for range links {
			link(int64(draw.Rand()), int64(draw.Rand()))
		}
		for i := range 50 * spam {
			link(int64(n+i%spam), random.Int64N(int64(n)))
		}
	})
}

func TestUnevenDegreesMakeNoSuspects(t *testing.T) {
	manyFits(t)
	var wronged []string
	for seed := range uint64(2) {
		for _, g := range []*gravlink.Graph{uneven(500, 4000, 0.6, 0, seed), uneven(600, 6000, 0.4, 0, seed),
			uneven(150, 1500, 0.6, 0, seed)} {
			wronged = append(wronged, accused(fit(g))...)
		}
	}
	if len(wronged) > 1 {
		t.Errorf("in six random graphs, %v are accused", wronged)
	}
	if names := accused(fit(uneven(500, 4000, 1, 2, 0))); !slices.Equal(names, []string{"500", "501"}) {
		t.Errorf("with two spam nodes, %v are accused", names)
	}
}

func spammedTowns() *towns {
	network := newTowns(0, 15)
	network.spam("spam", 30)
	network.spam("flood", 120) // more than are examined
	return network
}

func TestDoubtsDoNotDependOnWhoAsks(t *testing.T) {
	t.Parallel()
	network := spammedTowns()
	g := network.Graph()
	first, second := fit(g, ensemble.Workers(1)), fit(g)
	worst := graphtest.Must(gravlink.TopSpurious(ctx, first, 200, gravlink.Workers(1)))
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := second.Suspects(cancelled, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gives %v", err)
	}
	var parts [][]gravlink.Link
	for part := range 3 {
		parts = append(parts,
			graphtest.Must(gravlink.TopSpurious(ctx, second, 200, gravlink.Shard(part, 3), gravlink.Workers(4))))
	}
	graphtest.SameLinks(t, "shards", gravlink.MergeSpurious(200, parts...), worst)

	var file bytes.Buffer
	if err := second.Save(&file); err != nil {
		t.Fatal(err)
	}
	loaded := graphtest.Must(ensemble.Load(&file))
	for _, l := range worst {
		if got := graphtest.Must(loaded.Score(l.V, l.U)); got != l.Score {
			t.Fatalf("%v scores %v on its own", l, got)
		}
	}

	// New nodes come last in a changed graph, and first in one that is built afresh.
	old := len(network.Rows)
	network.spam("fresh", 30)
	changed := graphtest.Must(loaded.Apply(gravlink.Changes{AddLinks: network.Rows[old:]}))
	afresh := graphtest.Must(first.On(network.Graph()))
	for _, row := range network.Rows[old-150:] {
		var scores []float64
		for _, m := range []*ensemble.Model{changed, afresh} {
			scores = append(scores,
				graphtest.Must(m.Score(graphtest.Must(m.Graph().ID(row.U)), graphtest.Must(m.Graph().ID(row.V)))))
		}
		if scores[0] != scores[1] {
			t.Fatalf("%v scores %v", row, scores)
		}
	}
	if names := accused(changed); !slices.Contains(names, "fresh") {
		t.Errorf("after the change, %v are accused", names)
	}
}

func TestExplainNamesTheBadNode(t *testing.T) {
	t.Parallel()
	m := fit(spammedTowns().Graph())
	g := m.Graph()
	worst := graphtest.Must(gravlink.TopSpurious(ctx, m, 1, gravlink.For(graphtest.Must(g.ID("spam")))))[0]
	if first := graphtest.Must(m.Explain(worst.U, worst.V)).Reasons[0]; !strings.HasPrefix(first.Text,
		"spam is a suspect, 9") || first.Effect >= 0 {
		t.Errorf("the first reason is %+v", first)
	}
	if list := graphtest.Must(m.Suspects(ctx, 1)); len(list) != 1 {
		t.Errorf("the best suspect is %v", list)
	}
	_, negative := m.Suspects(ctx, -1)
	_, ignored := m.Suspects(ctx, 1, ensemble.Seed(1))
	if !errors.Is(negative, gravlink.ErrArgument) || !errors.Is(ignored, gravlink.ErrArgument) {
		t.Errorf("bad arguments give %v and %v", negative, ignored)
	}
}

func TestWeightsCountForWhatTheyAreWorth(t *testing.T) {
	manyFits(t)
	split := graphtest.Must(eval.NewSplit(graphtest.Clustered(400, 5, 1), eval.Spurious, eval.Share(0.1)))
	planted := split.Positives()
	measure := func(shift float64) (auc float64, words string) {
		random, b := rand.New(rand.NewPCG(4, 4)), gravlink.Builder{Layers: gravlink.Weighted}
		for u, v := range split.Graph().Links() {
			weight := random.NormFloat64()
			if slices.Contains(planted, gravlink.Pair{U: u, V: v}) {
				weight += shift
			}
			b.AddLinkWith(u, v, gravlink.Values{Weight: 10 + weight})
		}
		m := fit(graphtest.Must(b.Graph()))
		for _, p := range planted[:10] {
			words += fmt.Sprint(graphtest.Must(m.Explain(p.U, p.V)).Reasons)
		}
		scores := func(pairs []gravlink.Pair) []float64 { return graphtest.Must(gravlink.ScorePairs(ctx, m, pairs)) }
		return graphtest.Must(eval.AUC(scores(split.Negatives()), scores(planted))), words
	}
	useless, words := measure(0)
	if strings.Contains(words, "its weight") {
		t.Errorf("useless weights are a reason: %s", words)
	}
	for shift, supported := range map[float64]string{-2: "heavier", 2: "lighter"} {
		if auc, words := measure(shift); 1-auc > 0.7*(1-useless) || !strings.Contains(words, "the "+supported+" ones") {
			t.Errorf("shifted by %v, the AUC is %.3f against %.3f, and the reasons are %s", shift, auc, useless, words)
		}
	}
}
