package draw

import (
	"encoding/xml"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/diag"
)

func mustRead(t *testing.T, text string) *gravlink.Graph {
	g, _, err := graphio.Read(strings.NewReader(text), graphio.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func edgeList(t *testing.T, g *gravlink.Graph) string {
	var text strings.Builder
	if err := graphio.WriteEdgeList(&text, g); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestDOTMarks(t *testing.T) {
	g := mustRead(t, "1 2\n2 3\n1 3\n4 5\n5 6\n4 6\n")
	drawing := Drawing{
		Communities: gravlink.DetectCommunities(g),
		Missing:     []gravlink.Link{{U: 3, V: 4}},
		Spurious:    []gravlink.Link{{U: 2, V: 1}},
	}
	var out strings.Builder
	if err := WriteDOT(&out, g, drawing); err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]int{
		"--": 7, "dashed": 1, `"red"`: 1, `n1 -- n2 [color="red"`: 1, `n3 -- n4 [color="blue3"`: 1,
		communityColour(0): 3 + 1, communityColour(1): 3 + 1, // and the legend's swatch
		"6 nodes, 6 links": 1, "to be missing": 1, "to be false": 1, "core node": 1, "Helvetica-Bold": 4,
	} {
		if got := strings.Count(out.String(), part); got != want {
			t.Errorf("%s occurs %d times, want %d, in\n%s", part, got, want, &out)
		}
	}
	if err := WriteDOT(closedPipe{}, g, drawing); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("closed pipe: got error %v", err)
	}
}

func TestDOTRefusesBadDrawings(t *testing.T) {
	g := mustRead(t, "1 2\n2 3\n")
	for want, d := range map[error]Drawing{
		gravlink.ErrUnknownNode: {Around: []int64{9}},
		gravlink.ErrArgument:    {Modularity: true, Communities: gravlink.DetectCommunities(g)},
	} {
		if err := WriteDOT(io.Discard, g, d); !errors.Is(err, want) {
			t.Errorf("got error %v, want %v", err, want)
		}
	}
	var out strings.Builder
	for name, err := range map[string]error{
		"no writer":          WriteDOT(nil, g, Drawing{}),
		"no graph":           WriteDOT(&out, nil, Drawing{}),
		"a link as missing":  WriteDOT(&out, g, Drawing{Missing: []gravlink.Link{{U: 1, V: 2}}}),
		"a loop as spurious": WriteDOT(&out, g, Drawing{Spurious: []gravlink.Link{{U: 1, V: 1}}}),
		"another's partition": WriteDOT(&out, g,
			Drawing{Communities: gravlink.DetectCommunities(mustRead(t, "7 8\n"))}),
	} {
		if err == nil || out.Len() > 0 {
			t.Errorf("%s: got error %v and output %q", name, err, &out)
		}
	}
}

func TestDOTKeepsDirectionAndSides(t *testing.T) {
	for _, opt := range []graphio.Options{{Directed: true}, {Sides: "two"}} {
		g, _, _ := graphio.Read(strings.NewReader("b,a\na,b\nb,c\nd,e\n"), opt)
		var out strings.Builder
		if err := WriteDOT(&out, g, Drawing{}); err != nil {
			t.Fatal(err)
		}
		back, _, err := graphio.Read(strings.NewReader(out.String()), graphio.Options{Directed: opt.Directed})
		if err != nil || edgeList(t, back) != edgeList(t, g) ||
			strings.Contains(out.String(), `"box"`) != g.TwoSided() {
			t.Errorf("%s did not read back: %v", &out, err)
		}
	}
}

func TestGraphvizShowsNamesAsText(t *testing.T) {
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("Graphviz is not installed")
	}
	names := []string{`\N`, `a\`, `a\nb`, `"]; x -- y`, "<b>x</b>", "&amp;", "node", "Zoë\u00a0李", "a\u200db",
		"two\nlines"}
	var b gravlink.Builder
	var want []string
	for _, name := range names {
		b.AddNamedLink(names[0], name)
		want = append(want, diag.Escape(name))
	}
	g, err := b.Graph()
	if err != nil {
		t.Fatal(err)
	}
	var source strings.Builder
	if err := WriteDOT(&source, g, Drawing{Modularity: true}); err != nil {
		t.Fatal(err)
	}
	render := exec.Command("dot", "-Tsvg")
	render.Stdin = strings.NewReader(source.String())
	svg, err := render.Output()
	if err != nil {
		t.Fatal(err)
	}
	var picture struct {
		Labels []string `xml:"g>g>text"`
	}
	if err := xml.Unmarshal(svg, &picture); err != nil {
		t.Fatal(err)
	}
	slices.Sort(want)
	if slices.Sort(picture.Labels); !slices.Equal(picture.Labels, want) {
		t.Errorf("got labels %q, want %q", picture.Labels, want)
	}
}
