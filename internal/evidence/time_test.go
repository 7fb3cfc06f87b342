package evidence

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
)

// drawTimed draws a log of any kind, with few distinct times or many.
func drawTimed(t *rapid.T) (graphtest.Log, Settings) {
	log, settings := graphtest.DrawLog(t, graphtest.DrawLayers(t)|gravlink.Timed, 20), drawSettings(t)
	if settings.Time = true; rapid.Bool().Draw(t, "fine times") {
		for i := range log.Rows {
			log.Rows[i].Time += float64(i%7) / 8
		}
	}
	log.Rows = slices.DeleteFunc(log.Rows, func(row gravlink.NamedLink) bool { return row.U == row.V })
	if len(log.Rows) == 0 {
		t.Skip("no event")
	}
	return log, settings
}

func sourceOf(log graphtest.Log, settings Settings) *Source {
	return newSource((*csr.Network)(log.Graph()).Flat(), settings)
}

// timeColumns returns a row's columns of time, by name.
func timeColumns(s *Source, row []float32) map[string]float32 {
	values := map[string]float32{}
	for i, name := range s.Columns() {
		if family, _, _ := strings.Cut(name, "/"); family == "activity" || family == "recent paths" ||
			family == "replies" {
			values[name] = row[i]
		}
	}
	return values
}

// sameTimes compares the row of a pair of s with that of the same nodes in another source.
func sameTimes(t *rapid.T, s, other *Source, p csr.Pair, row []float32) {
	u, v := int32(slices.Index(other.keys, s.Key(p.U))), int32(slices.Index(other.keys, s.Key(p.V)))
	want := timeColumns(other, describe(other, csr.Pair{U: u, V: v}).Row(0))
	for name, got := range timeColumns(s, row) {
		if got != want[name] {
			t.Fatalf("%s of %v is %v, want %v", name, p, got, want[name])
		}
	}
}

// The link's events go to two new nodes, which keeps the log's clock as it was.
func TestLinkIsDescribedWithoutItsEvents(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log, settings := drawTimed(t)
		s := sourceOf(log, settings)
		links := slices.Collect(s.space.EachLink)
		rows := describe(s, links...)
		for i := 0; i < len(links); i += 1 + len(links)/10 {
			ends := log.Ends(gravlink.NamedLink{U: s.net.Name(links[i].U), V: s.net.Name(links[i].V)})
			without := graphtest.Log{Layers: log.Layers, Nodes: log.AllNodes(), Rows: slices.Clone(log.Rows)}
			for j, row := range without.Rows {
				if log.Ends(row) == ends {
					without.Rows[j].U, without.Rows[j].V = "9001", "9002"
				}
			}
			sameTimes(t, s, sourceOf(without, settings), links[i], rows.Row(i))
		}
	})
}

// Two other nodes have as many last events as the visitor, so that the clocks of both logs agree.
func TestAVisitorsEventsJoinTheLastOnes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log, settings := drawTimed(t)
		before, after := log, log
		var links []gravlink.NamedLink
		for _, row := range rapid.SliceOfNDistinct(rapid.SampledFrom(log.Rows), 1, 4,
			func(row gravlink.NamedLink) string { return row.V }).Draw(t, "basket") {
			last := gravlink.Values{Weight: 1, Time: 10}
			links = append(links, gravlink.NamedLink{U: "9003", V: row.V, Values: last})
			before.Rows = append(slices.Clip(before.Rows), gravlink.NamedLink{U: "9001", V: "9002", Values: last})
		}
		after.Rows = slices.Concat(log.Rows, links)
		old := sourceOf(before, settings)
		rowsBefore := describe(old, possiblePairs(old.net)...)
		grown := graphtest.Must((*gravlink.Graph)(old.net).Apply(gravlink.Changes{AddLinks: links}))
		visited, naive := old.WithVisitor((*csr.Network)(grown).Flat()), sourceOf(after, settings)
		list := possiblePairs(naive.net)
		rows := describe(naive, list...)
		for i := len(list) - 1; i >= 0; i -= 1 + len(list)/30 {
			sameTimes(t, naive, visited, list[i], rows.Row(i))
		}
		if !slices.Equal(describe(old, possiblePairs(old.net)...).Values, rowsBefore.Values) {
			t.Fatal("the visitor changed the rows of the network without it")
		}
	})
}

func TestTimesDependOnNoBatchPositionOrUnit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log, settings := drawTimed(t)
		other := graphtest.Log{Layers: log.Layers,
			Nodes: append(log.AllNodes(), log.Ends(gravlink.NamedLink{U: "!", V: "!"})[0])}
		for _, row := range slices.Backward(log.Rows) {
			row.Time = 1e9 + 86400*row.Time*math.Abs(row.Time)
			other.Rows = append(other.Rows, row)
		}
		s, moved := sourceOf(log, settings), sourceOf(other, settings)
		list := possiblePairs(s.net)
		rows := describe(s, list...)
		for i := 0; i < len(list); i += 1 + len(list)/30 {
			sameTimes(t, s, moved, list[i], rows.Row(i))
		}
	})
}

// naiveLog answers by reading every event.
type naiveLog struct{ *csr.Network }

// ages returns those of the events from u to v, the oldest first. Without direction, v to u counts too.
func (l naiveLog) ages(u, v int32) (ages []float64) {
	for _, e := range l.Events() {
		if e.U == u && e.V == v || !l.Directed() && e.U == v && e.V == u {
			later := 0.0
			for _, other := range l.Events() {
				later += float64(csr.One(other.Time > e.Time)+csr.One(other.Time >= e.Time)) / 2
			}
			ages = append(ages, later/float64(len(l.Events())))
		}
	}
	return ages
}

// activity returns some columns of u as a pair's first end, where v is the second.
func (l naiveLog) activity(u, v int32) map[string]float64 {
	x := map[string]float64{"idle": 1, "since a new partner": 1, "age": 0}
	for a := range int32(l.Skeleton().Nodes()) {
		ages := l.ages(u, a)
		if a == v || len(ages) == 0 {
			continue
		}
		first, last := ages[0], ages[len(ages)-1]
		x["idle"], x["since a new partner"], x["age"] = min(x["idle"], last), min(x["since a new partner"], first),
			max(x["age"], first)
		x["partners 1/16"] += math.Exp2(-16 * last)
		for speed := 4.0; speed <= 1024; speed *= 4 {
			x[fmt.Sprint("new partners 1/", speed)] += math.Exp2(-speed * first)
			for _, age := range ages {
				x[fmt.Sprint("events 1/", speed)] += math.Exp2(-speed * age)
			}
		}
	}
	return x
}

// paths returns the weight by last event of the two-hop and the three-hop paths.
func (l naiveLog) paths(u, v int32) (two, three float64) {
	n := int32(l.Skeleton().Nodes())
	weight, total := map[csr.Pair]float64{}, slices.Repeat([]float64{0.5}, int(n))
	for a := range n {
		for _, b := range l.Skeleton().Neighbours(a) {
			weight[csr.Pair{U: a, V: b}] = math.Exp2(-16 * slices.Min(append(l.ages(a, b), l.ages(b, a)...)))
			total[a] += weight[csr.Pair{U: a, V: b}]
		}
	}
	for a := range n {
		two += weight[csr.Pair{U: u, V: a}] * weight[csr.Pair{U: a, V: v}] / total[a]
		for b := range n {
			if a != v && b != u {
				three += weight[csr.Pair{U: u, V: a}] * weight[csr.Pair{U: a, V: b}] * weight[csr.Pair{U: b,
					V: v}] / total[a] / total[b]
			}
		}
	}
	return two, three
}

func TestTimesMatchTheirDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log, _ := drawTimed(t)
		settings := unlimited
		settings.Time = true
		s := sourceOf(log, settings)
		p, naive := s.Ends(rapid.SampledFrom(possiblePairs(s.net)).Draw(t, "pair")), naiveLog{s.net}
		row := describe(s, p).Row(0)
		for name, want := range naive.activity(p.U, p.V) {
			expect(t, s, row, "activity/first "+name, want)
		}
		two, three := naive.paths(p.U, p.V)
		if expect(t, s, row, "recent paths/three hops by last event", three); !s.net.TwoSided() {
			expect(t, s, row, "recent paths/two hops by last event", two)
		}
		if s.net.Directed() {
			expect(t, s, row, "replies/events", float64(len(naive.ages(p.V, p.U))))
		}
		if !s.skeleton.Graph.Linked(p.U, p.V) && s.Core(row).LinkRate != s.LinkRate(p.U, false)*s.LinkRate(p.V, true) {
			t.Fatalf("the coreFeature is %v, and the ends' link rates %v and %v", s.Core(row).LinkRate,
				s.LinkRate(p.U, false), s.LinkRate(p.V, true))
		}
		for _, sentence := range sentences(s, p, row) {
			if sentence == "" || strings.Contains(sentence, "%!") || strings.Contains(sentence, "NaN") ||
				strings.Contains(sentence, "Inf") {
				t.Fatalf("a family says %q", sentence)
			}
		}
	})
}

func TestActivityInWords(t *testing.T) {
	b := gravlink.Builder{Layers: gravlink.Timed | gravlink.Directed}
	b.AddNamedLinkWith("ann", "cy", gravlink.Values{})
	for i := range 45 {
		b.AddNamedLinkWith("ed", "bo", gravlink.Values{Time: float64(i)})
	}
	for i, link := range [][2]string{{"ann", "cy"}, {"ann", "di"}, {"ann", "di"}, {"ann", "bo"}} {
		b.AddNamedLinkWith(link[0], link[1], gravlink.Values{Time: float64(100 + i)})
	}
	g, settings := graphtest.Must(b.Graph()), unlimited
	settings.Time = true
	s := newSource((*csr.Network)(g).Flat(), settings)
	p := graphtest.Must(s.net.Ends(graphtest.Must(g.ID("ann")), graphtest.Must(g.ID("bo"))))
	const want = "in the last tenth of the log, ann sent 3 other events (1 new partner) " +
		"and bo received 1 other event (no new partners)"
	if got := sentences(s, p, describe(s, p).Row(0)); !slices.Contains(got, want) {
		t.Errorf("the words are %q", got)
	}
}
