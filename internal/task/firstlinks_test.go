package task

import (
	"context"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/generate"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/par"
)

func timedSource(g *gravlink.Graph) *evidence.Source {
	settings := evidence.Settings{Time: true,
		Budget: evidence.Budget{HubSample: 64, PathSearch: 100, WalkShare: 0.01, WalkBelow: 4}}
	if g.Weighted() {
		settings.WeightUnit = 1
	}
	return evidence.New(par.Job{}, (*csr.Network)(g).Flat(), settings)
}

// A moment's examples must have the rows that they have in a log that ends there, and
// which knows no later event, weight or node. Their labels are all that the future gives.
func TestNothingAfterAMomentReachesItsEvidence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log := graphtest.DrawLog(t, graphtest.DrawLayers(t)|gravlink.Timed, 20)
		s := timedSource(log.Graph())
		events := timeline(s.Network().Events())
		moments := events.moments(rapid.Float64Range(0.01, 1).Draw(t, "growth"), 4)
		if len(moments) == 0 {
			t.Skip("no moment")
		}
		m := rapid.SampledFrom(moments).Draw(t, "moment")
		ended, first := graphtest.Log{Layers: log.Layers}, map[[2]gravlink.NamedNode]bool{}
		for _, row := range log.Rows {
			if row.Time <= events[m.known-1].Time && (row.U != row.V || s.Network().TwoSided()) {
				ended.Rows = append(ended.Rows, row)
			} else if row.Time <= events[m.end-1].Time {
				first[log.Ends(row)] = true
			}
		}
		p, alone := lookBack(par.Job{}, s, m), timedSource(ended.Graph())
		if got, want := p.Network().Skeleton().Nodes(), alone.Network().Skeleton().Nodes(); got != want {
			t.Fatalf("the moment has %d nodes, and %d were known", got, want)
		}
		l := &TrainingSet{Sampling: p.sampling(1)}
		if err := p.addTo(context.Background(), par.Job{}, l, m.growth()); err != nil {
			t.Fatal(err)
		}
		places, same := map[uint64]int32{}, []csr.Pair{}
		for u := range int32(alone.Network().Skeleton().Nodes()) {
			places[alone.Key(u)] = u
		}
		for _, e := range l.Examples {
			same = append(same, csr.Pair{U: places[e.Key[0]], V: places[e.Key[1]]})
		}
		want := graphtest.Must(Describe(context.Background(), par.Job{}, alone, same))
		for i, e := range l.Examples {
			ends := log.Ends(gravlink.NamedLink{U: p.Network().Name(l.Pairs[i].U), V: p.Network().Name(l.Pairs[i].V)})
			if !slices.Equal(l.Row(i), want.Row(i)) {
				t.Fatalf("%v has the row\n%v, and without the future\n%v", ends, l.Row(i), want.Row(i))
			}
			if want.Linked[i] || e.Positive != first[ends] {
				t.Fatalf("%v: linked %v, labelled %v, and links in the window %v", ends, want.Linked[i], e.Positive,
					first[ends])
			}
		}
	})
}

func TestMomentsKeepEventsOfOneTimeTogether(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var events timeline
		for _, time := range slices.Sorted(slices.Values(rapid.SliceOfN(rapid.IntRange(0, 30), 0, 200).Draw(t,
			"times"))) {
			events = append(events, csr.Event{Time: float64(time)})
		}
		list := events.moments(rapid.Float64Range(1e-9, 2).Draw(t, "growth"), 4)
		if several := len(events) > 0 && events[0].Time < events[len(events)-1].Time; several != (len(list) > 0) {
			t.Fatalf("%d moments", len(list))
		}
		between := func(i int) bool { return i == len(events) || events[i-1].Time < events[i].Time }
		for i, m := range list {
			if m.known < 1 || m.known >= m.end || !between(m.known) || !between(m.end) || slices.Index(list, m) < i {
				t.Fatalf("moment %d of %v", i, list)
			}
		}
		if growth := events.growthWithin(rapid.Float64Range(1e-9, 40).Draw(t, "horizon")); !(growth >= 0 &&
			growth <= 1) {
			t.Fatalf("the growth is %v", growth)
		}
	})
}

// Weighted by their chances, the examples must add up to the pairs that they stand for.
func TestExamplesOfAMomentStandForAllPairs(t *testing.T) {
	for _, kind := range []gravlink.Layers{0, gravlink.Directed, gravlink.TwoSided} {
		b := gravlink.Builder{Layers: kind | gravlink.Timed}
		generate.Log(400, 4000, 1, func(u, v int64, time float64) { b.AddLinkWith(u, v, gravlink.Values{Time: time}) })
		s := timedSource(graphtest.Must(b.Graph()))
		p := lookBack(par.Job{}, s, moment{3200, 4000})
		for _, growth := range []float64{0.125, 0.25, 0.5} {
			l := &TrainingSet{Sampling: p.sampling(1)}
			if err := p.addTo(context.Background(), par.Job{}, l, growth); err != nil {
				t.Fatal(err)
			}
			var links, unlinked float64
			for i, e := range l.Examples {
				if e.Positive {
					links += 1 / l.LinkShare
				} else {
					unlinked += l.Examples[i].Weight()
				}
			}
			if math.Abs(links/l.Positives-1) > 0.2 || math.Abs(unlinked/l.Negatives-1) > 0.05 {
				t.Errorf("layers %v, growth %v: the examples stand for %.0f and %.0f pairs, want %.0f and %.0f", kind,
					growth, links, unlinked, l.Positives, l.Negatives)
			}
		}
	}
}

// Active pairs link early in a window, so a wide one that is scaled down promises too little for them.
func TestShortWindowsAreWidenedOnlyAsALastResort(t *testing.T) {
	b := gravlink.Builder{Layers: gravlink.Timed}
	generate.Log(1000, 20_000, 1, func(u, v int64, time float64) { b.AddLinkWith(u, v, gravlink.Values{Time: time}) })
	net := (*csr.Network)(graphtest.Must(b.Graph())).Flat()
	last := timeline(net.Events()).momentTo(len(net.Events()), defaultGrowth)
	perLink := last.growth() / float64(firstLinks(net, last))
	for links, widened := range map[float64]bool{2: true, 9: false, 300: false} {
		if list := momentsFor(net, links*perLink); list[0].growth() > 1.2*links*perLink != widened {
			t.Errorf("a window of %v first links became one of %.1f", links, list[0].growth()/perLink)
		}
	}
}

func TestALongHorizonFollowsALogThatSlowsDown(t *testing.T) {
	for gap, want := range map[float64]float64{0.5: 3000 + 250, 1: 3000, 4: 3000 / 4} {
		var events timeline
		for i := range 10_000 { // the last 500 come gap apart, and the others 1
			events = append(events, csr.Event{Time: float64(min(i, 9500)) + gap*float64(max(i-9500, 0))})
		}
		if got := events.growthWithin(3000) * 10_000; math.Abs(got-want) > 2 {
			t.Errorf("with a gap of %v, %.0f events are expected, not %v", gap, got, want)
		}
	}
}

func TestOnePauseDoesNotSetThePace(t *testing.T) {
	var events timeline
	for i := range 10_000 {
		events = append(events, csr.Event{Time: float64(i + 600*(i/9900))})
	}
	if got := events.growthWithin(3000) * 10_000; got != 2400 {
		t.Errorf("%v events are expected, and the last such span held 2400", got)
	}
}
