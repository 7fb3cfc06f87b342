package methods

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gravlink/gravlink"
)

// InapplicableError is a method that cannot score the pairs of a network, such as
// an index of common neighbours with two sides.
type InapplicableError struct {
	Method string
	Works  []string // the methods that can
	Err    error    // why not; it wraps [gravlink.ErrInapplicable]
}

func (e *InapplicableError) Error() string {
	return fmt.Sprintf("%s: %v; these work: %s", e.Method, e.Err, strings.Join(e.Works, ", "))
}

func (e *InapplicableError) Unwrap() error { return e.Err }

// Applies reports whether the method, at its default parameters, can score the
// pairs of a network with the layers of g.
func (m Method) Applies(g *gravlink.Graph) bool {
	return m.fit != nil && m.refusal(g, m.Values(Config{})) == nil
}

// For returns the methods that apply to g, in the order of the documentation.
func For(g *gravlink.Graph) []Method {
	return slices.DeleteFunc(slices.Clone(table), func(m Method) bool { return !m.Applies(g) })
}

// refusal asks an index itself, on no nodes with the layers of g, which is free.
func (m Method) refusal(g *gravlink.Graph, values []float64) error {
	if !m.index {
		return nil
	}
	ctx, b := context.Background(), gravlink.Builder{Layers: g.Layers()}
	empty, _ := b.Graph() // it has no links to be wrong
	scorer, err := m.fit(ctx, empty, Config{}, values)
	if err == nil {
		_, err = gravlink.ScorePairs(ctx, scorer, nil)
	}
	return err
}
