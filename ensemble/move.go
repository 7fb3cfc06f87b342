package ensemble

import (
	"fmt"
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
// need share no node with that of m, but must have the same layers and every attribute
// that m uses, and no table if m has none. Otherwise the error is a [*KindError].
func (m *Model) On(g graph.Graph) (*Model, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	other := gravlink.NewGraph(g)
	e := &KindError{Want: m.g.Layers(), Got: other.Layers()}
	lacks, table := false, (*csr.Network)(other).Table()
	for _, spec := range m.learned.Evidence.Table.Attributes {
		for _, column := range spec.Columns {
			e.WantColumns, lacks = append(e.WantColumns, describeColumn(column.Name, column.Kind, column.Width)), lacks || column.In(table) == nil
		}
	}
	if e.Want != e.Got || lacks || table != nil && len(table.Columns) > 0 && m.source.Network().Table() == nil {
		for i := 0; table != nil && i < len(table.Columns); i++ {
			e.GotColumns = append(e.GotColumns, describeColumn(table.Columns[i].Name, table.Columns[i].Kind, table.Columns[i].Width))
		}
		return nil, e
	}
	return newModel(m.learned, evidence.New(par.Job{}, (*csr.Network)(other), m.learned.Evidence)), nil
}

// KindError says that a graph is not of the kind that a model learned on.
// It wraps [gravlink.ErrInapplicable].
type KindError struct {
	Want, Got               gravlink.Layers // of the model, and of the graph
	WantColumns, GotColumns []string        // the attributes that the model uses and the graph has, such as `"age" (numbers)`
}

func (e *KindError) Error() string {
	if e.Want != e.Got {
		return fmt.Sprintf("the model learned on a network that is %s, and this one is %s", kindOf(e.Want), kindOf(e.Got))
	}
	return fmt.Sprintf("the model uses %s, and these nodes have %s", listOf(e.WantColumns), listOf(e.GotColumns))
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
	const most = 12
	if len(columns) > most {
		columns = append(columns[:most:most], fmt.Sprint("and ", len(columns)-most, " more"))
	}
	return "the attributes " + strings.Join(columns, ", ")
}

func describeColumn(name string, kind csr.Kind, width int) string {
	kinds := map[csr.Kind]string{csr.Numbers: "numbers", csr.Categories: "categories", csr.Text: "text", csr.Features: fmt.Sprint(width, " features")}
	return fmt.Sprintf("%q (%s)", name, kinds[kind])
}
