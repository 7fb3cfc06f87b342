//go:build long

package report

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/par"
)

func TestAutoOnEveryLayer(t *testing.T) {
	checkKind(t, gravlink.Timed|gravlink.TwoSided|gravlink.Weighted, "auto", 90,
		"Covers the time from 15 May 1971 to 13 August 1971.",
		"The end of the log was held back", "Promised against found", "The test leaves them out")
}

func TestAutoIsNotTrustedOnARandomNetwork(t *testing.T) { checkRandomNetwork(t, "auto", 0) }

func TestAutoGivesTheSameBytesForAnyWorkers(t *testing.T) { checkSameBytes(t, "auto") }

// withFalseLinks adds links from the named nodes to random ones.
func withFalseLinks(g *gravlink.Graph, links int, from func(int) string) *gravlink.Graph {
	var changes gravlink.Changes
	random := rand.New(rand.NewPCG(3, 4))
	for i := range links {
		link := gravlink.NamedLink{U: from(i), V: numbered(random.IntN(g.NumNodes()))}
		changes.AddLinks = append(changes.AddLinks, link)
	}
	return graphtest.Must(g.Apply(changes))
}

func TestOwnFaultsDoNotSpoilVerdicts(t *testing.T) {
	// Ten nodes of 30 false links, and 60 strays.
	g := withFalseLinks(graphtest.Groups(400, 0, numbered), 360, func(i int) string {
		if i < 300 {
			return fmt.Sprint("spam", i/30)
		}
		return numbered(6 * (i - 300))
	})
	checkVerdicts(t, g)
	// The tested model knows no labels, and flags what they have cleared.
	var c gravlink.Changes
	for u, v := range g.Links() {
		if strings.HasPrefix(g.Name(v), "spam") {
			c.Labels = append(c.Labels, gravlink.Label{U: g.Name(u), V: g.Name(v), Confirmed: true})
		}
	}
	checkVerdicts(t, graphtest.Must(g.Apply(c)))
}

func checkVerdicts(t *testing.T, g *gravlink.Graph) {
	s := graphtest.Must(newAnalysis(t.Context(), g, Options{}))
	for want, q := range map[string]question{
		"The count leaves out": s.doubtfulLinks(), "The test leaves out": s.suspectNodes(gravlink.Summary{}),
	} {
		got := graphtest.Must(s.judge(graphtest.Must(s.test(t.Context(), par.Job{}, q)), q))
		if got.Level.Class != "good" || !strings.Contains(got.Summary, want) {
			t.Errorf("%s: %s. %s", q.ID, got.Level.Label, got.Summary)
		}
	}
}

func TestRefutedLinksDoNotSpoilVerdicts(t *testing.T) {
	clean := graphtest.Groups(400, 0, numbered)
	g := withFalseLinks(clean, 150, func(i int) string { return fmt.Sprint("spam", i/30) })
	var c gravlink.Changes
	for u, v := range g.Links() {
		if strings.HasPrefix(g.Name(v), "spam") {
			c.Labels = append(c.Labels, gravlink.Label{U: g.Name(u), V: g.Name(v)})
		}
	}
	s := analyse(t, graphtest.Must(g.Apply(c)), Options{})
	got := graphtest.Must(s.test(t.Context(), par.Job{}, s.doubtfulLinks()))
	if right := upTo(got.own.found, got.judged()) / upTo(got.own.listed, got.judged()); len(c.Labels) < 100 ||
		right < 0.9 {
		t.Errorf("with %d refuted links, %.2f of the test's rows are right", len(c.Labels), right)
	}
}
