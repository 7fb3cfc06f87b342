// Package browser uses the report's page in Chromium. It is a module of its own,
// so that programs which import gravlink do not depend on chromedp.
package browser

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	cdpnetwork "github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/report"
)

func write(t *testing.T, g *gravlink.Graph, options report.Options) string {
	t.Helper()
	var page strings.Builder
	graphtest.Must(report.Write(t.Context(), &page, g, options))
	graphtest.CheckPage(t, page.String())
	return page.String()
}

// A browser is headless Chromium with one page open.
type browser struct {
	*testing.T
	ctx             context.Context
	path, downloads string // of the page, and of the folder
}

// open fails the test if the page throws an exception or asks for anything outside itself.
func open(t *testing.T, page string) browser {
	program, err := exec.LookPath("chromium")
	if err != nil || testing.Short() {
		t.Skip("Chromium is not installed, or the tests are short")
	}
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()

	// chromedp adds --no-sandbox only for root.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program),
		chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-back-forward-cache", true), // so that going back loads the page again
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	chromedp.ListenTarget(ctx, func(event any) {
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			t.Error(e.ExceptionDetails)
		case *cdpnetwork.EventRequestWillBeSent:
			if e.Request.URL != address && !strings.HasPrefix(e.Request.URL, "data:") &&
				!strings.HasPrefix(e.Request.URL, "blob:") {
				t.Errorf("the page asks for %s", e.Request.URL)
			}
		}
	})
	b := browser{t, ctx, path, t.TempDir()}
	b.do(cdpbrowser.SetDownloadBehavior(cdpbrowser.SetDownloadBehaviorBehaviorAllow).WithDownloadPath(b.downloads))
	b.do(chromedp.EmulateViewport(1280, 900), chromedp.Navigate(address))
	return b
}

func (b browser) do(actions ...chromedp.Action) {
	b.Helper()
	if err := chromedp.Run(b.ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

// await returns once a page of some protocol has loaded. Between two pages, a call may fail or never be answered.
func (b browser) await(protocol string) {
	b.Helper()
	isThere := fmt.Sprintf(`location.protocol === %q && document.readyState === "complete"`, protocol)
	for loaded := false; !loaded; time.Sleep(10 * time.Millisecond) {
		ctx, stop := context.WithTimeout(b.ctx, 2*time.Second)
		err := chromedp.Run(ctx, chromedp.Evaluate(isThere, &loaded))
		if stop(); b.ctx.Err() != nil {
			b.Fatalf("no page of %s came; the last error was %v", protocol, err)
		}
	}
}

func (b browser) click(selector string) { b.do(chromedp.Click(selector, chromedp.ByQuery)) }

func (b browser) press(keys string) { b.do(chromedp.KeyEvent(keys)) }

// texts returns the text of every visible match.
func (b browser) texts(selector string) (texts []string) {
	matches := "[...document.querySelectorAll(`" + selector + "`)]"
	b.do(chromedp.Evaluate(matches+".filter(e => e.checkVisibility()).map(e => e.textContent)", &texts))
	return texts
}

func (b browser) want(selector string, want ...string) {
	b.Helper()
	if got := b.texts(selector); !slices.Equal(got, want) {
		b.Errorf("%s:\n got %q\nwant %q", selector, got, want)
	}
}

// wantChosen checks which row is marked, and that the details and the picture are of that row.
func (b browser) wantChosen(rank string) {
	b.Helper()
	b.want("#missing [aria-current] button", rank)
	names := b.texts("#missing [aria-current] bdi")
	b.want("#missing .detail h3 bdi", names...)
	b.want("#missing .detail .own text", names...)
}

func TestBrowserSortsSearchesAndChooses(t *testing.T) {
	page := write(t, graphtest.LesMiserables(), report.Options{Method: "ra", Rows: 30})
	b := open(t, page)
	const ranks, firstNames = "#missing tbody button", "#missing tbody td:nth-child(2)"
	ranked := b.texts(ranks)
	b.wantChosen("1")
	b.click("#missing tbody tr:nth-child(3) td:nth-child(2)")
	b.wantChosen("3")

	names := slices.Sorted(slices.Values(b.texts(firstNames)))
	b.click("#missing th:nth-child(2) button")
	b.want(firstNames, names...)
	b.click("#missing th:nth-child(2) button")
	slices.Reverse(names)
	b.want(firstNames, names...)
	b.want("#missing [aria-sort=descending]", "Node")
	b.click("#missing th:nth-child(1) button")
	b.want(ranks, ranked...) // as numbers, so 10 is not before 2

	b.click("#missing input")
	b.press("gavroche ÉPO")
	b.want("#missing tbody bdi", "Eponine", "Gavroche")
	b.want("#missing output", "1 of 30 rows; those without “gavroche ÉPO” are hidden")
	b.wantChosen(b.texts(ranks)[0])
	b.press("x")
	b.want("#missing .detail", "No row of this list has that name.")
	b.press(strings.Repeat(kb.Backspace, 13))
	b.want(ranks, ranked...)

	// By keyboard alone: past the download and five headers to the table's one stop, along it, and back to sort.
	b.press(strings.Repeat(kb.Tab, 7) + kb.ArrowDown + kb.ArrowDown + kb.ArrowUp)
	b.wantChosen("2")
	b.press(kb.End)
	b.wantChosen("30")
	b.do(chromedp.Focus("#missing th:nth-child(1) button", chromedp.ByQuery))
	b.press(kb.Enter)
	slices.Reverse(ranked)
	b.want(ranks, ranked...)
}

func TestBrowserShowsNamesAsText(t *testing.T) {
	awkward := []string{ // the last makes the longest name that is shown whole
		`<script>throw 1</script>`, `</template><img src=x>`, `"><b>'&amp;`, `{{.Title}} ${x}`, `</title></svg><i>`,
		"שלום 12 (עולם)", "مرحبا بالعالم", "<!--", "李小龍李小龍李小龍李小龍", strings.Repeat("W", 117),
	}
	name := func(i int) string { return awkward[i%10] + fmt.Sprint("n", i/10) }
	page := write(t, graphtest.Groups(30, 0, name), report.Options{Title: awkward[0]})
	b := open(t, page)
	b.want("h1", awkward[0])
	seen := map[string]bool{}
	for _, text := range b.texts("tbody bdi") {
		seen[text[:len(text)-2]] = true
	}
	for _, name := range awkward {
		if !seen[name] || len(seen) != len(awkward) {
			t.Errorf("%q is not shown as it is, among %d names", name, len(seen))
		}
	}

	// Choosing each row, even on a phone, adds no element of a name's making and never widens the page.
	var faults []string
	b.do(chromedp.EmulateViewport(360, 740),
		chromedp.Evaluate(`[...document.querySelectorAll(".scroll tbody tr")].filter(row => {
		row.click();
		return document.querySelector("i, img[src=x], main script:not([type]), bdi :not(wbr), text *") ||
			document.documentElement.scrollWidth > 360;
	}).map(row => row.textContent)`, &faults))
	if len(faults) > 0 {
		t.Errorf("faults in the rows %q", faults)
	}
}
