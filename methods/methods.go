// Package methods is the table from names, such as "lpca" and "ra", to the
// built-in ways of scoring pairs. It serves programs that choose a method at run
// time; a fixed choice is simpler through the method's own package.
package methods

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
)

// ErrUnknown means that no method has the name asked for.
var ErrUnknown = errors.New("unknown method")

// Method is one row of the table. Get it from [All], [For] or [Lookup].
type Method struct {
	Name        string
	Description string // one line

	params []Param
	fit    fitter
	work   func(size) float64
	index  bool // of package baselines; the others apply to every network
}

// fitter gets one value for each of the method's parameters, in their order.
type fitter func(ctx context.Context, g *gravlink.Graph, c Config, values []float64) (gravlink.Scorer, error)

// All returns every method that applies to a network without layers, in the order
// of the documentation. That leaves out "recent", which needs times; see [For].
func All() []Method { return For(nil) }

// Names returns the names of [All].
func Names() []string { return namesOf(All()) }

func namesOf(list []Method) []string {
	names := make([]string, len(list))
	for i, m := range list {
		names[i] = m.Name
	}
	return names
}

// Lookup returns the method with the given name, or [ErrUnknown].
func Lookup(name string) (Method, error) {
	if i := slices.Index(namesOf(table), name); i >= 0 {
		return table[i], nil
	}
	return Method{}, fmt.Errorf("%w %q", ErrUnknown, name)
}

// Params returns the method's parameters.
func (m Method) Params() []Param { return slices.Clone(m.params) }

// Fit returns the method's Scorer for g. It fails if [Config.Check] does, and
// with an [*InapplicableError].
func (m Method) Fit(ctx context.Context, g graph.Graph, c Config) (gravlink.Scorer, error) {
	if err := c.Check(m); err != nil {
		return nil, err
	}
	return m.bind(c)(ctx, gravlink.NewGraph(g))
}

// ForEval returns the methods in the form that [eval.Compare] takes, each with
// the parameters of c that apply to it. It fails if [Config.Check] does.
func ForEval(c Config, list ...Method) ([]eval.Method, error) {
	if err := c.Check(list...); err != nil {
		return nil, err
	}
	bound := make([]eval.Method, len(list))
	for i, m := range list {
		bound[i] = eval.Method{Name: m.Name, Fit: m.bind(c)}
	}
	return bound, nil
}

func (m Method) bind(c Config) eval.Fit {
	values := m.Values(c)
	return func(ctx context.Context, g *gravlink.Graph) (gravlink.Scorer, error) {
		if ctx == nil {
			return nil, fmt.Errorf("%w: the context is nil", gravlink.ErrArgument)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := m.refusal(g, values); err != nil {
			return nil, &InapplicableError{Method: m.Name, Works: namesOf(For(g)), Err: err}
		}
		return m.fit(ctx, g, c, values)
	}
}
