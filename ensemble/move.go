package ensemble

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/par"
)

// Apply returns the model on its graph with the changes of [gravlink.Graph.Apply],
// and leaves m as it is. Nothing is learned again, and new nodes get suggestions
// at once. It costs about a copy of the graph, so apply changes in batches.
func (m *Model) Apply(changes gravlink.Changes) (*Model, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	g, err := m.g.Apply(changes)
	if err != nil {
		return nil, err
	}
	return m.On(g)
}

// On returns a model that scores a snapshot of g with what m learned. The graph
// need share no node with that of m, but must have the same layers and the same
// columns of attributes, or the error is a [*KindError].
func (m *Model) On(g graph.Graph) (*Model, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	other := gravlink.NewGraph(g)
	e := &KindError{m.g.Layers(), other.Layers(), attributesOf(m.g), attributesOf(other)}
	if e.Want != e.Got || !slices.Equal(e.WantColumns, e.GotColumns) {
		return nil, e
	}
	return m.learned.on((*csr.Network)(other))
}

func (l *learned) on(net *csr.Network) (*Model, error) {
	source, err := evidence.NewNamed(par.Job{}, net, l.Evidence, l.Columns)
	if err != nil {
		return nil, err
	}
	if len(l.Screens) != len(source.Planes()) {
		return nil, errors.New("it was learned on another kind of network")
	}
	if _, err := l.newReception(source); err != nil {
		return nil, err
	}
	return newModel(l, source), nil
}

// KindError says that a graph is not of the kind that a model learned on.
// It wraps [gravlink.ErrInapplicable].
type KindError struct {
	Want, Got               gravlink.Layers // of the model, and of the graph
	WantColumns, GotColumns []string        // of their node tables, such as `"age" (numbers)`
}

func (e *KindError) Error() string {
	if e.Want != e.Got {
		return fmt.Sprintf("the model learned on a network that is %s, and this one is %s", kindOf(e.Want), kindOf(e.Got))
	}
	return fmt.Sprintf("the model learned on nodes with %s, and these have %s", listOf(e.WantColumns), listOf(e.GotColumns))
}

func (e *KindError) Unwrap() error { return gravlink.ErrInapplicable }

func kindOf(layers gravlink.Layers) string {
	words := []string{"undirected"}
	if layers&gravlink.Directed != 0 {
		words[0] = "directed"
	} else if layers&gravlink.TwoSided != 0 {
		words[0] = "two-sided"
	}
	if layers&gravlink.Weighted != 0 {
		words = append(words, "weighted")
	}
	if layers&gravlink.Timed != 0 {
		words = append(words, "timed")
	}
	return strings.Join(words, " and ")
}

func listOf(columns []string) string {
	if len(columns) == 0 {
		return "no attributes"
	}
	return "the attributes " + strings.Join(columns, ", ")
}

func attributesOf(g *gravlink.Graph) (list []string) {
	table := (*csr.Network)(g).Table()
	if table == nil {
		return nil
	}
	for _, c := range table.Columns {
		kind := []string{csr.Numbers: "numbers", csr.Categories: "categories", csr.Text: "text", csr.Features: fmt.Sprint(c.Width, " features")}[c.Kind]
		list = append(list, fmt.Sprintf("%q (%s)", c.Name, kind))
	}
	return list
}
