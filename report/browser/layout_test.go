package browser

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/datasets"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/report"
)

// layoutFaults chooses every row, and measures its cells and its picture.
const layoutFaults = `[...document.querySelectorAll(".scroll tbody tr")].flatMap(row => {
	row.click();
	const faults = [], section = row.closest("section"), box = e => e.getBoundingClientRect();
	const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
	const within = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1;
	const ink = node => { const r = new Range(); r.selectNodeContents(node); return r; };

	const labels = [...section.querySelectorAll(".detail g")], frame = box(section.querySelector(".detail svg"));
	labels.forEach((label, i) => {
		const [rect, text] = label.querySelectorAll("rect, text");
		if (box(rect).height < 10 || !within(box(label), frame) || !within(box(text), box(rect)))
			faults.push("out of its box: " + text.textContent);
		for (const other of labels.slice(0, i)) {
			if (meet(box(label), box(other))) faults.push("overlaps: " + text.textContent);
			if (other.lastChild.textContent === text.textContent) faults.push("twice: " + text.textContent);
		}
	});
	for (const cell of [...row.cells, ...section.querySelectorAll("th")].filter(cell => cell.checkVisibility())) {
		if (!within(box(ink(cell)), box(cell)) || !within(box(cell), box(section.querySelector(".scroll"))))
			faults.push("out of view: " + cell.innerText);
	}
	if (!row.lastElementChild.checkVisibility()) faults.push("no score");
	for (const part of [...row.querySelectorAll("bdi")].flatMap(name => [...name.childNodes])) {
		for (const word of (part.nodeValue ?? "").matchAll(/\p{L}+/gu)) {
			const range = ink(part);
			range.setStart(part, word.index);
			range.setEnd(part, word.index + word[0].length);
			if (word[0].length <= 14 && range.getClientRects().length > 1) faults.push("broken: " + word[0]);
		}
	}
	if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is too wide");
	return row.hidden ? [] : faults;
})`

func (b browser) checkLayout() {
	b.Helper()
	for _, width := range []int64{1280, 375} {
		var faults []string
		b.do(chromedp.EmulateViewport(width, 800), chromedp.Evaluate(layoutFaults, &faults))
		if len(faults) > 0 {
			b.Errorf("at %d pixels, %d faults such as %q", width, len(faults), faults[:min(len(faults), 5)])
		}
	}
}

// spammed has a node with 30 links at random.
func spammed() *gravlink.Graph {
	name := func(i int) string { return fmt.Sprintf("www.example-%d.blogspot.com/politics", i) }
	var spam gravlink.Changes
	for i := range 30 {
		spam.AddLinks = append(spam.AddLinks, gravlink.NamedLink{U: "spam", V: name(10 * i)})
	}
	return graphtest.Must(graphtest.Groups(300, gravlink.Directed, name).Apply(spam))
}

func TestASuspectShowsAllItsLinks(t *testing.T) {
	b := open(t, write(t, spammed(), report.Options{Rows: 5}))
	b.want("#suspects .detail h3", "spam")
	if links, labels := b.texts("#suspects .detail li"), b.texts("#suspects .detail text"); len(links) != 30 ||
		len(labels) != 31 {
		t.Errorf("%d links as text, and %d nodes in the picture", len(links), len(labels))
	}
	b.checkLayout()
}

func TestNamesThatDifferInTheMiddleUnderLongHeadings(t *testing.T) {
	name := func(i int) string { return fmt.Sprintf("Lasioglossum (Evylaeus) sp.%d (Halictidae : Hymenoptera)", i) }
	source := &graphio.Report{Columns: [2]string{"the flowering plant that was visited", "the visiting insect species"}}
	g := graphtest.Groups(60, gravlink.TwoSided|gravlink.Weighted, name)
	open(t, write(t, g, report.Options{Method: "l3", Rows: 20, Source: source})).checkLayout()
}

func TestLayoutOnRealNetworks(t *testing.T) {
	for name, options := range map[string]graphio.Options{
		"paper/polblogs.gml": {Directed: true}, "two-sided/pollinators.csv": {},
	} {
		path, err := datasets.Path(name)
		if err != nil {
			t.Skip(err)
		}
		g, source, err := graphio.ReadFile(path, options)
		open(t, write(t, graphtest.Must(g, err), report.Options{Source: &source})).checkLayout()
	}
}

func TestSearchFindsWholeNamesAndSurvivesGoingBack(t *testing.T) {
	long := strings.Repeat("a", 100) + " needle " + strings.Repeat("z", 100)
	names := []string{"Łukasz", "Søren", "Đorđe", "Æsir", "Straße", "Işık", "O’Neil", "Þór", "ΟΔΟΣ ", long}
	g := graphtest.Groups(40, 0, func(i int) string { return fmt.Sprint(names[i%10], i/10) })
	b := open(t, write(t, g, report.Options{Method: "ra"}))
	all := len(b.texts("#missing tbody button"))
	for _, query := range []string{"lukasz", "soren", "dorde", "aesir", "strasse", "isik", "o'neil", "thor", "οδοσ",
		long} {
		b.do(chromedp.Evaluate(`document.querySelector("#missing input").select()`, nil),
			chromedp.SendKeys("#missing input", query, chromedp.ByQuery))
		if found := len(b.texts("#missing tbody button")); found == 0 || found == all {
			t.Errorf("%q finds %d of %d rows", query, found, all)
		}
	}
	before := b.texts("#missing tbody button")
	for range 2 { // a link within the page adds an entry to the history, and then replaces it
		b.click(`a[href="#doubtful"]`)
	}
	b.do(chromedp.Evaluate(`setTimeout(() => location.assign("about:blank"), 100)`, nil))
	b.await("about:")
	b.do(chromedp.Evaluate(`setTimeout(() => history.back(), 100)`, nil))
	b.await("file:")
	b.want("#missing tbody button", before...)
	var kept string
	if b.do(chromedp.Evaluate(`document.querySelector("#missing input").value`, &kept)); kept != long {
		t.Errorf("the box has %q", kept)
	}
}

func TestPrintSaysWhatIsHiddenAndHeadsEachPage(t *testing.T) {
	need(t, "pdftotext")
	g := graphtest.Groups(300, gravlink.Directed, func(i int) string { return fmt.Sprint("node", i) })
	b := open(t, write(t, g, report.Options{Method: "ra", Rows: 200, Arguments: []string{"links.csv"}}))
	b.click("#missing input")
	b.press("node1")
	var pdf []byte
	b.do(chromedp.ActionFunc(func(ctx context.Context) (err error) {
		pdf, _, err = page.PrintToPDF().Do(ctx)
		return err
	}))
	read := exec.CommandContext(t.Context(), "pdftotext", "-layout", "-", "-")
	read.Stdin = bytes.NewReader(pdf)
	text := string(graphtest.Must(read.Output()))
	if !strings.Contains(text, "of 200 rows; those without “node1” are hidden") {
		t.Error("nothing says that rows are hidden")
	}
	for _, advice := range []string{"↑", "Download", "Choose a row", "This row is"} {
		if strings.Contains(text, advice) {
			t.Errorf("the print has %q", advice)
		}
	}
	row, heading := regexp.MustCompile(`\d+ +node\d+ +node\d+`), regexp.MustCompile(`# +From +To +Shared +Score`)
	withRows := 0
	for i, sheet := range strings.Split(text, "\f") {
		if row.MatchString(sheet) {
			if withRows++; !heading.MatchString(sheet) {
				t.Errorf("page %d has rows without headings", i+1)
			}
		}
	}
	if withRows < 4 {
		t.Errorf("only %d pages have rows", withRows)
	}
}
