package browser

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/report"
)

// download presses a button, and returns the file that it saves.
func (b browser) download(button, name string) []byte {
	b.Helper()
	b.click(button)
	path := filepath.Join(b.downloads, name)
	for b.ctx.Err() == nil {
		if text, _ := os.ReadFile(path); len(text) > 0 && os.Remove(path) == nil {
			return text
		}
		time.Sleep(10 * time.Millisecond)
	}
	b.Fatalf("%s did not come", name)
	return nil
}

func need(t *testing.T, program string) {
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(program, "is not installed")
	}
}

var spreadsheetTraps = []string{
	"=1+", "00", "1e", "$", "MARCH", "1234567890123456789", "'00", "a,\"b\"\r\n</script>", "Łódź ",
	strings.Repeat("long ", 100),
}

func trapped() *gravlink.Graph {
	return graphtest.Groups(50, 0, func(i int) string { return fmt.Sprint(spreadsheetTraps[i%10], 1+i/10) })
}

func TestADownloadHasFullNamesAndExactScores(t *testing.T) {
	g := trapped()
	b := open(t, write(t, g, report.Options{Method: "ra"}))
	file := b.download("#missing .download", "missing.csv")
	table, _, err := graphio.ReadPairTable(bytes.NewReader(file), graphio.Options{})
	want := graphtest.Must(gravlink.TopMissing(t.Context(), baselines.RA(g), report.DefaultRows))
	if got := graphtest.Must(graphtest.Must(table, err).Scores(g, "", false)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	b.click("#missing input")
	b.press("lodz")
	rows := graphtest.Must(csv.NewReader(bytes.NewReader(b.download("#missing .download", "missing.csv"))).ReadAll())
	if shown := b.texts("#missing tbody button"); len(rows)-1 != len(shown) || len(shown) == len(want) {
		t.Errorf("after a search the file has %d rows, and the page %d", len(rows)-1, len(shown))
	}
}

func TestLibreOfficeKeepsTheNamesOfADownload(t *testing.T) {
	need(t, "soffice")
	g, folder := trapped(), t.TempDir()
	file := open(t, write(t, g, report.Options{Method: "ra"})).download("#missing .download", "missing.csv")
	graphtest.Must(0, os.WriteFile(filepath.Join(folder, "list.csv"), file, 0o600))
	// The last option of the filter has it look for dates and amounts, as other spreadsheets do.
	convert := exec.CommandContext(t.Context(), "soffice", "--headless", "-env:UserInstallation=file://"+folder,
		"--infilter=CSV:44,34,76,1,,1033,false,true", "--convert-to", "csv:Text - txt - csv (StarCalc):44,34,76",
		"--outdir", "saved",
		"list.csv")
	convert.Dir = folder
	graphtest.Must(convert.Output())
	saved, _, err := graphio.ReadPairsFile(filepath.Join(folder, "saved", "list.csv"), graphio.Options{})
	want := graphtest.Must(gravlink.TopMissing(t.Context(), baselines.RA(g), report.DefaultRows))
	if err != nil || len(saved) != len(want) {
		t.Fatalf("%d rows of %d, and error %v", len(saved), len(want), err)
	}
	for i, l := range want {
		// It has its own line ends within a cell.
		if u, v := strings.ReplaceAll(g.Name(l.U), "\r", ""),
			strings.ReplaceAll(g.Name(l.V), "\r", ""); saved[i].U != u ||
			saved[i].V != v {
			t.Errorf("%q and %q became %q and %q", u, v, saved[i].U, saved[i].V)
		}
	}
}

// labelled returns g with the marks of a page as labels.
func (b browser) labelled(g *gravlink.Graph) *gravlink.Graph {
	read := graphio.ReadPairTable
	if g.Typed() {
		read = graphio.ReadFactTable
	}
	table, _, err := read(bytes.NewReader(b.download("#review button", "labels.csv")), graphio.Options{})
	labels := graphtest.Must(graphtest.Must(table, err).Labels(g, "", false))
	return graphtest.Must(g.Apply(gravlink.Changes{Labels: labels}))
}

func TestMarksBecomeLabelsRoundAfterRound(t *testing.T) {
	g := trapped()
	missing := graphtest.Must(gravlink.TopMissing(t.Context(), baselines.RA(g), 3))
	doubtful := graphtest.Must(gravlink.TopSpurious(t.Context(), baselines.RA(g), 2))
	b := open(t, write(t, g, report.Options{Method: "ra"}))
	b.want("#review output", "No row is marked.")
	b.click("#missing tbody tr")
	b.press("y" + kb.ArrowDown + "yn" + kb.ArrowDown + "yy") // a mark can be changed, and taken away
	b.click("#doubtful .detail [value=right]")
	b.click("#doubtful tbody tr:nth-child(2)")
	b.click("#doubtful .detail [value=wrong]")
	b.do(chromedp.Reload())
	b.want("#review output", "4 rows are marked.")
	b.want("#missing [aria-pressed=true]", "right")
	once := b.labelled(g)
	if !once.HasLink(missing[0].U, missing[0].V) || !once.HasNonLink(missing[1].U, missing[1].V) ||
		!once.HasNonLink(doubtful[0].U, doubtful[0].V) || !once.HasLink(doubtful[1].U, doubtful[1].V) ||
		len(once.Labels()) != 4 {
		t.Fatalf("the labels are %v", once.Labels())
	}

	b = open(t, write(t, once, report.Options{Method: "ra"}))
	b.click("#missing .detail [value=wrong]")
	twice := b.labelled(g).Labels()
	isOld := func(l gravlink.Label) bool { return slices.Contains(once.Labels(), l) }
	if fresh := slices.DeleteFunc(slices.Clone(twice), isOld); len(twice) != 5 || len(fresh) != 1 {
		t.Errorf("the second file has %v", twice)
	}
}

func TestMarksStayWithTheirNetwork(t *testing.T) {
	g := trapped()
	other := graphtest.Must(g.Apply(gravlink.Changes{AddLinks: []gravlink.NamedLink{{U: "new", V: "newer"}}}))
	b := open(t, write(t, g, report.Options{Method: "ra"}))
	b.click("#missing .detail [value=right]")
	for _, c := range []struct {
		g    *gravlink.Graph
		want string
	}{{other, "No row is marked."}, {g, "1 row is marked."}} {
		graphtest.Must(0, os.WriteFile(b.path, []byte(write(t, c.g, report.Options{Method: "ra"})), 0o600))
		b.do(chromedp.Reload())
		b.want("#review output", c.want)
	}
}

func TestFactsAreChosenByRelationAndMarked(t *testing.T) {
	facts := graphtest.People(60, 1)
	at := 0
	g := graphtest.Typed(slices.DeleteFunc(facts, func(gravlink.NamedFact) bool { at++; return at%11 == 0 }))
	model := graphtest.Must(ensemble.FitTyped(t.Context(), g))
	b := open(t, write(t, g, report.Options{Typed: model, Rows: 8}))
	table, _, err := graphio.ReadFactTable(bytes.NewReader(b.download("#missing .download", "missing.csv")),
		graphio.Options{})
	got, _, err := graphtest.Must(table, err).Facts(g, false)
	want := graphtest.Must(gravlink.TopMissingFacts(t.Context(), model, 8))
	isSame := func(a, b gravlink.Fact) bool { return a.U == b.U && a.Relation == b.Relation && a.V == b.V }
	if err != nil || len(got) != 16 || !slices.EqualFunc(got[:8], want, isSame) {
		t.Fatalf("got %v and error %v, want %v first", got, err, want)
	}

	last := got[len(got)-1].Relation
	b.do(chromedp.Evaluate(fmt.Sprintf(`{
		const choice = document.querySelector("#missing select");
		choice.value = %q;
		choice.dispatchEvent(new Event("input", { bubbles: true }));
	}`, last), nil))
	if shown := slices.Compact(b.texts("#missing tbody td:nth-child(3)")); !slices.Equal(shown, []string{last}) {
		t.Errorf("the rows of %s have %q", last, shown)
	}
	b.click("#missing .detail [value=right]")
	if labels := b.labelled(g).Labels(); len(labels) != 1 || labels[0].Relation != last || !labels[0].Confirmed {
		t.Errorf("the labels are %v", labels)
	}
	b.checkLayout()
}
