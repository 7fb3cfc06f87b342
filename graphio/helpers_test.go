package graphio

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gravlink/gravlink"
)

// outline lists a graph's links as "a~b" and then its isolated nodes, sorted.
// A directed link is "a>b", and a weight and times follow as "*2" and "@5".
func outline(g *gravlink.Graph) string {
	var links, isolated []string
	for u, v := range g.Links() {
		a, b := g.Name(u), g.Name(v)
		switch {
		case g.Directed():
			a += ">" + b
		case g.TwoSided():
			a += "~" + b
		default:
			a = min(a, b) + "~" + max(a, b)
		}
		if w, _ := g.LinkWeight(u, v); g.Weighted() {
			a += fmt.Sprintf("*%.4g", w)
		}
		for e := range g.Events() {
			if e.U == u && e.V == v || e.U == v && e.V == u && !g.Directed() {
				a += "@" + strconv.FormatFloat(e.Time, 'f', -1, 64)
			}
		}
		links = append(links, a)
	}
	for id := range g.NodeIDs() {
		if g.Degree(id) == 0 {
			isolated = append(isolated, g.Name(id))
		}
	}
	slices.Sort(links)
	slices.Sort(isolated)
	if g.TwoSided() {
		isolated = append(isolated, "two sides")
	}
	return strings.Join(append(links, isolated...), " / ")
}

// A readCase expects either a graph or an error.
type readCase struct {
	name, text string
	opt        Options
	graph      string // as outline gives it
	says       string // part of the report or its notices; if empty, there is no notice
	fails      string // part of the error
}

// asFlag words a setting briefly, much as the command does.
func asFlag(s Setting) string {
	return strings.TrimSpace("--" + strings.ToLower(s.Option) + " " + strings.TrimPrefix(s.Value, "true"))
}

func runCases(t *testing.T, cases []readCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			c.opt.Spell = asFlag
			g, report, err := Read(strings.NewReader(c.text), c.opt)
			if c.fails != "" {
				if g != nil {
					t.Fatalf("got %s, want an error with %q", outline(g), c.fails)
				}
				if located := (*Error)(nil); !errors.As(err, &located) || !strings.Contains(err.Error(), c.fails) {
					t.Fatalf("got error %q, want an *Error with %q", err, c.fails)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			if got := outline(g); got != c.graph {
				t.Errorf("got %s, want %s", got, c.graph)
			}
			said := report.String() + "\n" + strings.Join(report.Notices, "\n")
			if !strings.Contains(said, c.says) || c.says == "" && report.Notices != nil {
				t.Errorf("report is %q, want %q", said, c.says)
			}
		})
	}
}

// dataPath returns a path in the folder of files that cannot be distributed.
func dataPath(t testing.TB, path string) string {
	dir := os.Getenv("GRAVLINK_DATA")
	if dir == "" {
		t.Skip("GRAVLINK_DATA is not set")
	}
	return filepath.Join(dir, path)
}

func mustRead(t testing.TB, text string) *gravlink.Graph {
	t.Helper()
	g, _, err := Read(strings.NewReader(text), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func contents(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
