package ensemble_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/internal/generate"
	"github.com/gravlink/gravlink/internal/graphtest"
)

// shuffledLinks returns distinct links between near nodes of a circle. Nearer ones weigh more.
func shuffledLinks(n int) (links []gravlink.NamedLink) {
	random := rand.New(rand.NewPCG(1, 2))
	for u := range n {
		for step := 1; step <= 30; step++ {
			if random.IntN(2+step/6) == 0 {
				values := gravlink.Values{Weight: float64(1 + random.IntN(1+30/step))}
				links = append(links,
					gravlink.NamedLink{U: strconv.Itoa(u), V: strconv.Itoa((u + step) % n), Values: values})
			}
		}
	}
	random.Shuffle(len(links), func(i, j int) { links[i], links[j] = links[j], links[i] })
	return links
}

// weighed returns a graph whose weights are multiplied, or that has none for a unit of 0.
func weighed(links []gravlink.NamedLink, unit float64) *gravlink.Graph {
	log := graphtest.Log{}
	if unit > 0 {
		log.Layers = gravlink.Weighted
	}
	for _, l := range links {
		l.Weight *= unit
		log.Rows = append(log.Rows, l)
	}
	return log.Graph()
}

func TestPromisesHoldOnAGrownOrShrunkenNetwork(t *testing.T) {
	manyFits(t)
	links := shuffledLinks(1200)
	all, known := weighed(links, 0), links[:len(links)*9/10]
	fifth, rest := known[:len(known)/5], gravlink.Changes{}
	for _, l := range known[len(fifth):] {
		rest.AddLinks = append(rest.AddLinks, gravlink.NamedLink{U: l.U, V: l.V})
	}
	small, large := fit(weighed(fifth, 0)), fit(weighed(known, 0))
	for name, c := range map[string]struct {
		model *ensemble.Model
		truth *gravlink.Graph
	}{
		"On":       {graphtest.Must(small.On(large.Graph())), all},
		"Apply":    {graphtest.Must(small.Apply(rest)), all},
		"shrunken": {graphtest.Must(large.On(weighed(known[:len(known)*2/5], 0))), weighed(links[:len(links)*2/5], 0)},
	} {
		promised, found := outcome(c.model, c.truth, 12_000)
		if found < 100 || max(promised/found, found/promised) > 1.5 || !c.model.Refitted() || c.model.Notice() != "" {
			t.Errorf("%s: promised %.0f and found %.0f; notice %q", name, promised, found, c.model.Notice())
		}
	}
	if notice := graphtest.Must(large.On(weighed(links[:8], 0))).Notice(); !strings.Contains(notice,
		"unlike the model's own") {
		t.Errorf("on eight links, the notice is %q", notice)
	}
	if m := graphtest.Must(fit(weighed(links[:8], 0)).On(small.Graph())); !m.Refitted() || m.AUC() < small.AUC()-0.02 {
		t.Errorf("a model that had learned nothing has an AUC of %.2f on a larger network", m.AUC())
	}
}

func samePromise(t *testing.T, what string, got, want *ensemble.Model, within float64) {
	t.Helper()
	a, _ := outcome(got, got.Graph(), 300)
	b, _ := outcome(want, want.Graph(), 300)
	if math.Abs(a/b-1) > within {
		t.Errorf("%s: the list promises %.1f links, and %.1f in the model's own unit", what, a, b)
	}
}

func TestUnitsChangeNoPromise(t *testing.T) {
	manyFits(t)
	links := shuffledLinks(200)
	m := fit(weighed(links, 1))
	if !m.UsesWeights() {
		t.Fatal("the weights are not used")
	}
	samePromise(t, "weights", graphtest.Must(m.On(weighed(links, 1000))), m, 0.1)

	placed := func(unit float64) *gravlink.Graph {
		random, table, places := rand.New(rand.NewPCG(1, 2)), gravlink.Table{}, []float64{}
		for u := range 200 {
			table.Names, places = append(table.Names, strconv.Itoa(u)),
				append(places, 2000+unit*(float64(u)+10*random.Float64()))
		}
		table.Columns = []gravlink.Column{gravlink.NumberColumn("place", places)}
		g, _, err := weighed(links[:len(links)/4], 0).WithTable(table)
		return graphtest.Must(g, err)
	}
	m = fit(placed(1))
	if len(m.TableColumns()) == 0 {
		t.Fatal("the column is not used")
	}
	moved := graphtest.Must(m.On(placed(0.1)))
	// A refit has its own order of nodes, and so its own samples, which matter on so small a network.
	back := graphtest.Must(moved.On(placed(1)))
	if samePromise(t, "a column", moved, back, 0.2); !moved.Refitted() || !back.Refitted() {
		t.Error("the model was kept for a column in another unit")
	}
}

func TestHorizonRefusesTimesInAnotherUnit(t *testing.T) {
	timed := func(unit float64) *gravlink.Graph {
		b := gravlink.Builder{Layers: gravlink.Timed}
		generate.Log(50, 400, 1, func(u, v int64, time float64) {
			b.AddLinkWith(u, v, gravlink.Values{Time: unit * time})
		})
		return graphtest.Must(b.Graph())
	}
	if _, err := fit(timed(1), ensemble.Horizon(50)).On(timed(1000)); !errors.Is(err, gravlink.ErrInapplicable) {
		t.Errorf("in milliseconds: %v", err)
	}
	m := fit(timed(1))
	graphtest.SameLinks(t, "with no horizon", topMissing(graphtest.Must(m.On(timed(1024))), 20), topMissing(m, 20))
}
