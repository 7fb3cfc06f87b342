package ensemble

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/task"
)

// Apply returns the model on its graph with the changes of [gravlink.Graph.Apply], as
// [Model.On] would, and leaves m as it is. New nodes get suggestions at once. It costs
// about a copy of the graph, so apply changes in batches. Labels need no new fit, however many
// links they add or remove: the model learns from them when it next scores a pair.
func (m *Model) Apply(changes gravlink.Changes) (*Model, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	g, err := m.g.Apply(changes)
	if err != nil {
		return nil, err
	}
	return m.on(g)
}

// On returns a model that scores a snapshot of g with what m learned. The graph
// need share no node with that of m, but must have the same layers and every attribute
// that m uses, and no table if m has none. Otherwise the error is a [*KindError].
//
// What was learned does not hold on a much larger or different network. So once a tenth of the links
// differ from those of the fit, or weights, columns or a log's pace do, the model is [Model.Refitted].
// A model with a [Horizon] refuses times that seem to be in another unit.
func (m *Model) On(g graph.Graph) (*Model, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	other := gravlink.NewGraph(g)
	const mostRatio = 20 // less than the hours in a day
	was, now := task.Interval(m.source.Network()), task.Interval((*csr.Network)(other).Flat())
	if m.learned.Horizon > 0 && min(was, now) > 0 && apart(was, now, mostRatio) {
		return nil, fmt.Errorf("%w: the model's horizon is for events that came %.3g apart, "+
			"and these come %.3g apart; "+
			"give the times in the same unit, or fit again", gravlink.ErrInapplicable, was, now)
	}
	return m.on(other)
}

func (m *Model) on(other *gravlink.Graph) (*Model, error) {
	e := &KindError{Want: m.g.Layers() &^ gravlink.Typed, Got: other.Layers() &^ gravlink.Typed}
	lacks, table := false, (*csr.Network)(other).Flat().Table()
	for _, spec := range m.learned.Evidence.Table.Attributes {
		for _, column := range spec.Columns {
			e.WantColumns = append(e.WantColumns, describeColumn(column.Name, column.Kind, column.Width))
			lacks = lacks || column.In(table) == nil
		}
	}
	if e.Want != e.Got || lacks || table != nil && len(table.Columns) > 0 && m.source.Network().Table() == nil {
		for i := 0; table != nil && i < len(table.Columns); i++ {
			c := &table.Columns[i]
			e.GotColumns = append(e.GotColumns, describeColumn(c.Name, c.Kind, c.Width))
		}
		return nil, e
	}
	l, net := m.learned, (*csr.Network)(other).Flat()
	moved := l.on(par.Job{}, net)
	if !l.drifted(moved.source) {
		return moved, nil
	}
	// The order of the nodes differs in a graph that is built afresh, and would change the fit.
	fresh, err := l.refit(net.Unlabelled().InKeyOrder())
	if err != nil || fresh.learned.lacksPartOf(l) {
		return moved, err
	}
	fresh = fresh.learned.on(par.Job{}, net)
	fresh.refitted, fresh.replaced = true, l
	return fresh, nil
}

// lacksPartOf reports whether l's network was too small to learn all that old has.
func (l *learned) lacksPartOf(old *learned) bool {
	return l.Missing == nil && old.Missing != nil || l.FirstLinks == nil && old.FirstLinks != nil
}

// KindError says that a graph is not of the kind that a model learned on.
// It wraps [gravlink.ErrInapplicable].
type KindError struct {
	Want, Got gravlink.Layers // of the model, and of the graph
	// The attributes that the model uses and that the graph has, such as `"age" (numbers)`.
	WantColumns, GotColumns []string
}

func (e *KindError) Error() string {
	if e.Want != e.Got {
		return fmt.Sprintf("the model learned on a network that is %s, and this one is %s",
			kindOf(e.Want), kindOf(e.Got))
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
	if layers&gravlink.Typed != 0 {
		words[0] = "typed"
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
	kinds := [...]string{
		csr.Numbers: "numbers", csr.Categories: "categories", csr.Text: "text",
		csr.Features: fmt.Sprint(width, " features"),
	}
	return fmt.Sprintf("%q (%s)", name, kinds[kind])
}
