package eval_test

import (
	"context"
	"math"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/graphtest"
)

var bothTasks = []eval.Task{eval.Missing, eval.Spurious}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type reporter interface {
	Helper()
	Errorf(format string, args ...any)
}

func near(t reporter, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func read(text string) *gravlink.Graph {
	g, _, err := graphio.Read(strings.NewReader(text), graphio.Options{})
	return must(g, err)
}

func lesMiserables() *gravlink.Graph { return graphtest.LesMiserables() }

// graphOf returns the graph on nodes 0…n−1 with the links u < v that linked accepts.
func graphOf(n int64, linked func(u, v int64) bool) *gravlink.Graph {
	var b gravlink.Builder
	for v := range n {
		b.AddNode(v)
		for u := range v {
			if linked(u, v) {
				b.AddLink(u, v)
			}
		}
	}
	return must(b.Graph())
}

func complete(_, _ int64) bool { return true }

func star(u, _ int64) bool { return u == 0 }

func fitRA(_ context.Context, g *gravlink.Graph) (gravlink.Scorer, error) {
	return baselines.RA(g), nil
}

func fitPA(_ context.Context, g *gravlink.Graph) (gravlink.Scorer, error) {
	return baselines.PA(g), nil
}

// formula is a user's own Scorer.
type formula struct {
	g     *gravlink.Graph
	score func(u, v int64) float64
}

func (f formula) Graph() *gravlink.Graph { return f.g }

func (f formula) Score(u, v int64) (float64, error) { return f.score(u, v), nil }

func fitFormula(score func(u, v int64) float64) eval.Fit {
	return func(_ context.Context, g *gravlink.Graph) (gravlink.Scorer, error) { return formula{g, score}, nil }
}
