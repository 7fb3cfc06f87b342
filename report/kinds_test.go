package report

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/methods"
)

func analyse(t *testing.T, g *gravlink.Graph, options Options) *analysis {
	return graphtest.Must(newAnalysis(t.Context(), g, options))
}

// daily has an event on each of 400 days, from 1 January 1970.
func daily() *gravlink.Graph {
	b := gravlink.Builder{Layers: gravlink.Timed}
	for day := range 400 {
		u := day * 7 % 50
		b.AddNamedLinkWith(numbered(u), numbered(u/10*10+(u+1+day/50%5)%10),
			gravlink.Values{Time: float64(86400 * day)})
	}
	return graphtest.Must(b.Graph())
}

func TestAForecastAndItsTestHaveDates(t *testing.T) {
	options := Options{Method: "ra", Source: &graphio.Report{Dates: true}}
	wantText(t, analyse(t, daily(), options).horizon(),
		"the next 100 events", "from 4 February 1971 to about 15 May 1971")
	options.Config.Horizon = 200 * 86400
	page, _ := write(t, daily(), options)
	const covers = "Covers the time from 4 February 1971 to 23 August 1971."
	if wantText(t, page, "In a test on the time from 19 July 1970 to 4 February 1971"); strings.Count(page,
		covers) != 2 {
		t.Error("the card and the list do not both have the dates")
	}
	options.Config.Horizon = 3600
	wantText(t, analyse(t, daily(), options).horizon(), "to 4 February 1971, 01:00 (UTC)")
	options.Source = nil
	wantText(t, analyse(t, daily(), options).horizon(), "from 34473600 to 34477200")
}

func TestMillisecondsAreDatesToo(t *testing.T) {
	b := gravlink.Builder{Layers: gravlink.Timed}
	b.AddNamedLinkWith("a", "b", gravlink.Values{Time: 1.7e12})
	options := Options{Method: "ra", Config: methods.Config{Horizon: 30 * 86400e3}}
	wantText(t, analyse(t, graphtest.Must(b.Graph()), options).horizon(), "14 November 2023 to 14 December 2023 (UTC)")
}

func TestNextEventsAreTestedAsEvalDoes(t *testing.T) {
	s := analyse(t, graphtest.Groups(200, gravlink.Timed, numbered), Options{})
	q := graphtest.Must(s.questions(t.Context(), gravlink.Summary{}))[1]
	rows := graphtest.Must(q.rows(t.Context(), par.Job{}, 20))
	if q.ID != "next" || !slices.ContainsFunc(rows, func(r row) bool { return r.Cells[2].Value > 0 }) ||
		slices.ContainsFunc(rows, func(r row) bool {
			return r.Cells[2].Value > 0 != s.g.HasLink(r.U, r.V)
		}) {
		t.Errorf("list %s has %+v", q.ID, rows[0])
	}
	got := graphtest.Must(s.test(t.Context(), par.Job{}, q))
	split := graphtest.Must(eval.NewSplit(s.g, eval.Next))
	for _, m := range graphtest.Must(methods.ForEval(methods.Config{}, methods.ForNext()...)) {
		want := float64(graphtest.Must(eval.Measure(t.Context(), split, m.Fit, eval.ListLength(got.judged()))).Hits)
		own, rule := upTo(got.own.found, got.judged()), upTo(got.rule.found, got.judged())
		if m.Name == "auto" && own != want || m.Name == got.rule.name && rule != want || want == 0 {
			t.Errorf("%s has %v hits; the page has %v, and %v for %s", m.Name, want, own, rule, got.rule.name)
		}
	}
}

func TestFactsAreTestedAsEvalDoes(t *testing.T) {
	if testing.Short() {
		t.Skip("it fits five models")
	}
	s := analyse(t, graphtest.Typed(graphtest.People(450, 1)), Options{})
	for noise, q := range map[eval.Noise]question{"": s.missingLinks(), eval.WrongEnd: s.doubtfulLinks()} {
		q.contenders = q.contenders[1:] // frequency, whose fit takes no time
		got := graphtest.Must(s.test(t.Context(), par.Job{}, q))
		test := eval.FactTest{Share: q.share, Plant: noise, ListLength: got.judged()}
		want := graphtest.Must(test.Measure(t.Context(), s.g, func(_ context.Context, g *gravlink.Graph) (
			gravlink.FactScorer, error) {
			return ensemble.Frequency(g)
		}))
		if hits := upTo(got.own.found, got.judged()); got.repeats != 1 || hits != float64(want.Hits) {
			t.Errorf("%s: %v hits in %d repeats, want %d in one", q.ID, hits, got.repeats, want.Hits)
		}
	}
}

func TestNamesComeFromTheTable(t *testing.T) {
	g := graphtest.Groups(30, 0, numbered)
	text := "code,label,owner name,name\n"
	for i := range 29 {
		text += fmt.Sprintf("n%d,class %d,Firm %[1]d,Airport %[1]d\n", i, i%3)
	}
	g, _, err := graphio.ReadNodeTable(strings.NewReader(text), g, [2]string{}, graphio.Options{})
	page, _ := write(t, graphtest.Must(g, err), Options{Method: "ra"})
	wantText(t, page, "<bdi>Airport 3 (n3)</bdi>", "<bdi>n29</bdi>", "through Airport ",
		"score,source_name,target_name")
	if strings.Contains(page, "class 1") {
		t.Error("the page has a column of classes")
	}
}

func TestReasonsAreInPlainWords(t *testing.T) {
	jargon := regexp.MustCompile(`of a unit|no such|\(probability|first side|second side|cosine|random walks|\de-\d`)
	source := &graphio.Report{Columns: [2]string{"buyer", "item"}}
	for _, layers := range []gravlink.Layers{0, gravlink.Directed | gravlink.Weighted,
		gravlink.TwoSided | gravlink.Timed} {
		s, said := analyse(t, graphtest.Groups(100, layers, numbered), Options{Source: source}), ""
		for _, q := range []question{s.missingLinks(), s.doubtfulLinks()} {
			for _, r := range graphtest.Must(q.rows(t.Context(), par.Job{}, 20)) {
				said += fmt.Sprintln(r.Reasons, r.Facts)
			}
		}
		if word := jargon.FindString(said); word != "" || s.g.TwoSided() != strings.Contains(said, " (buyer)") {
			t.Errorf("layers %d: %q, or the wrong sides, in %.500s", layers, word, said)
		}
	}
}

func TestLabelsOfASketchFitAndDiffer(t *testing.T) {
	part := rapid.SampledFrom([]string{"", "a", "b", " #2", "W", "李", "…", "\n", strings.Repeat("sp. ", 9)})
	name := rapid.Map(rapid.SliceOfN(part, 0, 8), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		seen := map[string]bool{}
		for _, l := range newLabels(rapid.SliceOfN(name, 1, 12).Draw(t, "names")) {
			if seen[l.Text] || l.W > maxLabelWidth {
				t.Fatalf("%q comes twice, or is %d wide", l.Text, l.W)
			}
			seen[l.Text] = true
		}
	})
	long := strings.Repeat("x", 40)
	if got := newLabels([]string{long + " north " + long, long + " south " + long}); !strings.Contains(got[0].Text,
		"nor") {
		t.Errorf("%q does not show the difference", got[0].Text)
	}
}

func TestThePageCountsLabelsAndKeepsToItsSize(t *testing.T) {
	name := func(i int) string { return strings.Repeat("<", 2000) + numbered(i) }
	g := graphtest.Groups(100, 0, name)
	for labels, want := range map[int]string{2: "2 earlier labels", 90: "too many labels to repeat"} {
		var c gravlink.Changes
		for i := range labels {
			c.Labels = append(c.Labels, gravlink.Label{U: name(i), V: name(i + 10), Confirmed: i == 0})
		}
		page, _ := write(t, graphtest.Must(g.Apply(c)), Options{Method: "ra", Rows: 5})
		wantText(t, page, want, fmt.Sprintf("%d labels: 1 confirmed and %d refuted", labels, labels-1))
	}
	huge := func(i int) string { return strings.Repeat("x", 1_000_000) + numbered(i) }
	page, warnings := write(t, graphtest.Groups(10, 0, huge), Options{Method: "ra", Rows: 2})
	if wantText(t, page, "No row fits"); len(page) > maxBytes || warnings == nil {
		t.Errorf("%d bytes, and the warnings %q", len(page), warnings)
	}
}
