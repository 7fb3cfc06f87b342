package report

import (
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/methods"
)

func write(t *testing.T, g *gravlink.Graph, options Options) (page string, warnings []string) {
	t.Helper()
	var b strings.Builder
	warnings, err := Write(t.Context(), &b, g, options)
	if err != nil {
		t.Fatal(err)
	}
	graphtest.CheckPage(t, b.String())
	return b.String(), warnings
}

func wantText(t *testing.T, page string, parts ...string) {
	t.Helper()
	page = html.UnescapeString(page)
	for _, part := range parts {
		if !strings.Contains(page, part) {
			t.Errorf("the page lacks %q", part)
		}
	}
}

func numbered(i int) string { return fmt.Sprint("n", i) }

func TestDefaultReport(t *testing.T) {
	if testing.Short() {
		t.Skip("it fits fifteen models")
	}
	page, _ := write(t, graphtest.LesMiserables(), Options{Rows: 30})
	wantText(t, page, "77 nodes and 254 links", `id="missing"`, `id="doubtful"`, `id="suspects"`,
		"The list ends at the weakest 25.",
		"25 links (10%) were hidden", "13 false links (5%) were added", "1 random node got 20 false links",
		"The probability that this link is missing is", "lowers (÷) the odds that this link is false")
	if charts := strings.Count(page, "<img"); charts != 4 || strings.Contains(page, "Do not rely on these lists") {
		t.Errorf("%d charts, or a warning", charts)
	}
}

func TestSpamNodeIsTheFirstSuspect(t *testing.T) {
	if testing.Short() {
		t.Skip("it fits a model")
	}
	var spam gravlink.Changes
	for i := range 30 {
		spam.AddLinks = append(spam.AddLinks, gravlink.NamedLink{U: "spam", V: numbered(10 * i)})
	}
	s := graphtest.Must(newAnalysis(t.Context(), graphtest.Must(graphtest.Groups(300, 0, numbered).Apply(spam)),
		Options{}))
	rows := graphtest.Must(s.suspectNodes(gravlink.Summary{}).rows(t.Context(), par.Job{}, 3))
	if len(rows) == 0 || rows[0].Names[0] != "spam" || len(rows[0].Reasons) != 30 || rows[0].Sketch.Mark == "" {
		t.Fatalf("got %+v", rows)
	}
	wantText(t, rows[0].Caption+rows[0].Facts[0]+rows[0].Sketch.Caption, "Its 30 links", "0% are linked",
		"Shows all its neighbours")
}

// checkKind looks for parts in the report on a network with these layers, and a horizon of so many days.
func checkKind(t *testing.T, layers gravlink.Layers, method string, days float64, parts ...string) {
	t.Helper()
	source := &graphio.Report{File: "/home/ann/shop.csv", Header: true, Columns: [2]string{"buyer", "item"},
		Dates: true, Notices: []string{"/home/ann/shop.csv:3: odd"}}
	options := Options{Method: method, Rows: 10, Source: source, Config: methods.Config{Horizon: days * 86400}}
	page, _ := write(t, graphtest.Groups(100, layers, numbered), options)
	wantText(t, page, append(parts, "<h1><bdi>shop.csv", "shop.csv:3: odd")...)
	if strings.Contains(page, "/home/ann") {
		t.Error("the page gives away the file's folder")
	}
}

func TestKindsOfNetwork(t *testing.T) {
	checkKind(t, 0, "lpca", 0, "The forces behind the score", "LPCA puts both in community", "the force between them")
	checkKind(t, gravlink.Directed, "ra", 0, ">From<", "→", `class="heads"`, "Where the score comes from")
	checkKind(t, gravlink.TwoSided, "rp3", 0, ">buyer<", "Two sides: buyer (100) and item (100)",
		"Square corners: item")
	checkKind(t, gravlink.Weighted, "ra", 0, ">Weight<", ">2.5<", "with weights")
	checkKind(t, gravlink.Timed, "ra", 0, "a forecast", "The end of the log was held back", "January 1970 to")
}

func TestEveryTinyNetworkIsUntested(t *testing.T) {
	networks := []*gravlink.Graph{nil}
	for m := range graphtest.All(3) {
		networks = append(networks, m.Graph())
	}
	for _, g := range networks {
		page, _ := write(t, g, Options{})
		wantText(t, page, "Do not rely on these lists", "Untested")
	}
}

func checkRandomNetwork(t *testing.T, method string, seed uint64) {
	t.Helper()
	page, warnings := write(t, graphtest.Random(200, 1000, seed), Options{Method: method, Rows: 5})
	for _, list := range []string{"missing links: do not rely", "doubtful links: do not rely"} {
		if !slices.ContainsFunc(warnings, func(w string) bool { return strings.HasPrefix(w, list) }) {
			t.Errorf("%s: %q is not among %q", method, list, warnings)
		}
	}
	wantText(t, page, "Do not rely on it")
}

func TestRandomNetworkIsNotTrusted(t *testing.T) {
	for i, method := range []string{"ra", "pa", "l3", "lpca"} {
		checkRandomNetwork(t, method, uint64(i+1))
	}
	if _, warnings := write(t, graphtest.Groups(200, 0, numbered), Options{Method: "ra", Rows: 5}); warnings != nil {
		t.Errorf("a network of tight groups: %q", warnings)
	}
}

func TestHoldoutAgreesWithEval(t *testing.T) {
	for _, layers := range []gravlink.Layers{0, gravlink.Directed, gravlink.TwoSided, gravlink.Timed} {
		s := graphtest.Must(newAnalysis(t.Context(), graphtest.Groups(900, layers, numbered),
			Options{Method: "l3", Config: methods.Config{Seed: 3}}))
		for _, q := range []question{s.missingLinks(), s.doubtfulLinks()} {
			got := graphtest.Must(s.test(t.Context(), par.Job{}, q))
			split := graphtest.Must(eval.NewSplit(s.g, q.task, append(s.splitOptions(q, 3), eval.Negatives(100))...))
			fit := graphtest.Must(methods.ForEval(methods.Config{}, s.method))[0].Fit
			want := graphtest.Must(eval.Measure(t.Context(), split, fit, eval.ListLength(got.judged())))
			if hits := upTo(got.own.found, got.judged()); got.repeats != 1 || hits != float64(want.Hits) || hits == 0 {
				t.Errorf("layers %d, %s: %v hits in %d repeats, want %d in one", layers, q.task, hits, got.repeats,
					want.Hits)
			}
		}
	}
}

func TestVerdict(t *testing.T) {
	for _, c := range []struct {
		found, listed, chance float64
		want                  string
	}{
		{0, 0, 0.1, "bad"}, {0, 100, 1e-9, "bad"}, {2, 100, 0.001, "bad"}, {12, 100, 0.05, "bad"},
		{90, 100, 0.5, "bad"},
		{5, 100, 0.001, "weak"}, {20, 100, 0.05, "fair"}, {50, 100, 0.05, "good"}, {3, 3, 1, "bad"},
	} {
		if got := verdict(c.found, c.listed, c.chance).Class; got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAFailedTopGivesWayToALongerList(t *testing.T) {
	for _, c := range []struct {
		top, rest float64
		want      int
	}{{0.5, 0.3, 100}, {0.1, 0.3, 700}, {0.05, 0.05, 100}} {
		found := slices.Concat(slices.Repeat([]float64{c.top}, 100), slices.Repeat([]float64{c.rest}, 600))
		got := holdout{planted: 700, chance: 0.05,
			own: hitCounts{listed: slices.Repeat([]float64{1}, 700), found: found}}.decisive()
		if got != c.want {
			t.Errorf("%+v: the verdict rests on %d rows", c, got)
		}
	}
}

func TestPromise(t *testing.T) {
	for found, want := range map[float64]string{20: "too few", 45: "no real gap", 80: "too cautious"} {
		own := hitCounts{listed: []float64{100}, promised: []float64{50}, found: []float64{found}}
		got, overstated := holdout{repeats: 1, own: own}.calibration(100)
		if !strings.Contains(got, want) || overstated != (want == "too few") {
			t.Errorf("%v of a promised 50: %s", found, got)
		}
	}
}

func TestLongNamesAndListsFit(t *testing.T) {
	long := func(i int) string { return strings.Repeat(`"&😀`, 2000) + numbered(i) }
	page, warnings := write(t, graphtest.Groups(300, gravlink.Directed, long),
		Options{Method: "ra", Rows: 1 << 40, Title: long(0)})
	if len(page) >= 2_000_000 || len(page) < 1_500_000 {
		t.Errorf("the page has %d bytes", len(page))
	}
	wantText(t, page, "The list is cut to", "…")
	wantText(t, strings.Join(warnings, "\n"), "the lists are cut to")
}

func TestSameBytesForAnyWorkers(t *testing.T) { checkSameBytes(t, "ra") }

func checkSameBytes(t *testing.T, method string) {
	t.Helper()
	g := graphtest.Karate()
	one, _ := write(t, g, Options{Method: method, Rows: 10, Config: methods.Config{Workers: 1}})
	three, _ := write(t, g, Options{Method: method, Rows: 10, Config: methods.Config{Workers: 3}})
	if one != three {
		t.Error("the pages differ")
	}
}

func TestBadArguments(t *testing.T) {
	g := graphtest.Karate()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for i, c := range []struct {
		ctx     context.Context
		options Options
		want    error
	}{
		{nil, Options{}, gravlink.ErrArgument},
		{t.Context(), Options{Rows: -1}, gravlink.ErrArgument},
		{t.Context(), Options{Method: "best"}, methods.ErrUnknown},
		{t.Context(), Options{Method: "recent"}, gravlink.ErrInapplicable},
		{t.Context(), Options{Scorer: baselines.RA(g)}, gravlink.ErrArgument},
		{t.Context(), Options{Method: "ra", Scorer: baselines.RA(graphtest.Star(3))}, gravlink.ErrArgument},
		{cancelled, Options{Method: "ra"}, context.Canceled},
	} {
		var page strings.Builder
		if _, err := Write(c.ctx, &page, g, c.options); !errors.Is(err, c.want) || page.Len() > 0 {
			t.Errorf("case %d: got %d bytes and error %v, want %v", i, page.Len(), err, c.want)
		}
	}
	reader, writer := io.Pipe()
	reader.Close()
	if _, err := Write(t.Context(), writer, g, Options{Method: "ra", Rows: 1}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("closed pipe: got error %v", err)
	}
}

func TestText(t *testing.T) {
	for got, want := range map[string]string{
		plain("a\u202eb\n\xff", 20):    `a\u202eb\n` + "\ufffd",
		plain("abcdefghijkl", 7):       "abcd…kl",
		inline("שלום 3") + inline("2"): "\u2068שלום 3\u20692",
		diag.Percent(0.9996) + diag.Percent(0.004) + diag.Percent(1e-9) + diag.Percent(0.5): ">99.9%0.4%<0.1%50%",
		number(1234567) + " " + decimal(2.04) + " " + decimal(1234.5):                       "1,234,567 2 1,235",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// listHoldout is a test whose list has this many flagged links before each planted one.
func listHoldout(between int) holdout {
	var list []finding
	truth, flagged := subjectSet{}, subjectSet{}
	for i := range 100 * (between + 1) {
		list = append(list, finding{subject: subject{V: int64(i)}, chance: 0.95})
		if pair := (subject{V: int64(i)}); i%(between+1) == between {
			truth[pair] = true
		} else {
			flagged[pair] = true
		}
	}
	t := holdout{repeats: 1, planted: 100, chance: 0.05, flagged: len(flagged)}
	t.own.add(list, truth, flagged)
	return t
}

func TestBlindAccusationsExcuseNothing(t *testing.T) {
	s := graphtest.Must(newAnalysis(t.Context(), graphtest.Karate(), Options{Method: "ra"}))
	for between, want := range map[int]string{5: "good", 19: "bad"} { // one in 20 is chance
		got := graphtest.Must(s.judge(listHoldout(between), s.doubtfulLinks()))
		suspects := trust{Level: verdict(10, 10, 0.01)}
		if suspects.dependOn(got); got.Level.Class != want || suspects.Level.Class != want {
			t.Errorf("%s, and suspects: %s. %s", got.Level.Label, suspects.Level.Label, got.Summary)
		}
	}
}

func TestPromiseIsOfTheRowsShown(t *testing.T) {
	promised := slices.Concat(slices.Repeat([]float64{0.95}, 100), slices.Repeat([]float64{0.4}, 900))
	found := slices.Repeat([]float64{0.47}, 1000)
	long := holdout{repeats: 1,
		own: hitCounts{listed: slices.Repeat([]float64{1}, 1000), promised: promised, found: found}}
	for want, tested := range map[string]holdout{
		"first 100 rows promised 95 hits, and there were 47. That is too few": long,
		"promised 95 hits, and there were 50. Another 50 were links":          listHoldout(1),
	} {
		p := page{Lists: []*list{{Rows: make([]row, 100), Trust: trust{tested: &tested}}}}
		wantText(t, string(graphtest.Must(p.render())), want)
	}
}

func TestNamesInAModelsReasonsAreIsolatedAndShortened(t *testing.T) {
	name := func(i int) string { return "שלום " + strings.Repeat("x", 500) + fmt.Sprint(i) } // some start as others do
	s := graphtest.Must(newAnalysis(t.Context(), graphtest.Groups(30, 0, name), Options{}))
	named := 0
	for _, r := range graphtest.Must(s.missingLinks().rows(t.Context(), par.Job{}, 5)) {
		for _, x := range r.Reasons {
			rest := x.Text
			for i := range 30 {
				named += strings.Count(rest, inline(name(i)))
				rest = strings.ReplaceAll(rest, inline(name(i)), "")
			}
			if strings.ContainsAny(rest, "ש…\u2068\u2069") {
				t.Errorf("a name is not as inline gives it: %q", x.Text)
			}
		}
	}
	if named == 0 {
		t.Error("no reason names a node")
	}
}

func TestReadingComesFromTheReportsFields(t *testing.T) {
	source := graphio.Report{File: "a.csv", Format: "edgelist", Sheet: "x; dropped y", SkippedRows: 2}
	source.Repeats = 3
	got, _ := reading(source)
	want := facts("File", "a.csv", "Read as", "edge list, sheet x; dropped y", "Left out", "3 repeats", "Skipped",
		"2 rows")
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
