package ensemble

import (
	"context"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/task"
)

// LogOdds returns what the model makes of pairs, linked or not, when it judges them as it does links.
func LogOdds(m *Model, pairs []gravlink.Pair) (_ []float64, err error) {
	ends := make([]csr.Pair, len(pairs))
	for i, p := range pairs {
		if ends[i], err = m.source.Network().Ends(p.U, p.V); err != nil {
			return nil, err
		}
	}
	table, err := task.Describe(context.Background(), par.Job{}, m.source, ends)
	if err != nil {
		return nil, err
	}
	table.Linked = slices.Repeat([]bool{true}, len(pairs))
	return m.taskOdds(context.Background(), par.Job{}, table)
}

// Untaught returns m on the network that its labels left, without what they taught.
func Untaught(m *Model) *Model {
	plain := newModel(m.learned, m.source)
	clear(plain.updates[:])
	return plain
}
