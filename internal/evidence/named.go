package evidence

// A saved model asks for its columns by name, so a name keeps its meaning for good.
// To change what a column computes, give the new one a new name and keep the old.
// To rename one, put its old name in its family's formerly.

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// ErrNoColumn means that a network's evidence has no column of some name.
var ErrNoColumn = errors.New("there is no column of evidence")

// Validate refuses loaded Settings that would divide by zero or all but never finish.
func (s Settings) Validate() error {
	const most = 1 << 20
	if s.HubSample < 1 || s.HubSample > most || s.PathSearch < 1 || s.PathSearch > most || s.WalkBelow < 0 || !(s.WalkShare >= 1e-6 && s.WalkShare <= 1) {
		return errors.New("its budgets are impossible")
	}
	if !s.Table.valid() || s.WeightUnit < 0 {
		return errors.New("its attributes or its unit of weight are impossible")
	}
	return nil
}

// NewNamed returns a Source whose rows have exactly these columns, in this order.
// It is for scoring: it cannot Blur.
func NewNamed(job par.Job, net *csr.Network, settings Settings, columns []string) (*Source, error) {
	s := New(job, net, settings)
	return s, s.serve(columns)
}

// On returns a Source with the same settings and columns for a network of the same kind.
func (s *Source) On(job par.Job, net *csr.Network) *Source {
	other, _ := NewNamed(job, net, s.Settings, s.names) // the kind decides the names
	return other
}

func (s *Source) serve(columns []string) error {
	if slices.Equal(columns, s.names) {
		return nil
	}
	places := map[string]int{}
	for place, name := range s.names {
		places[name] = place
	}
	for _, f := range s.placed {
		for old, name := range f.formerly {
			places[old] = places[name]
		}
	}
	picks, names := make([]int, len(columns)), make([]string, len(columns))
	for i, name := range columns {
		place, ok := places[name]
		if !ok {
			return fmt.Errorf("%w %q", ErrNoColumn, name)
		}
		picks[i], names[i] = place, s.names[place]
	}
	s.picks, s.names = picks, names
	_, used := s.Families()
	for i := range s.placed {
		if !slices.Contains(used, i) {
			s.placed[i].silence()
		}
	}
	s.findClues()
	return nil
}

// silence keeps a family that the model does not know from costing time or steering the search.
func (f *family) silence() {
	skip := func(*visit, []float32) {}
	f.start, f.words, f.propose = func() (fill, fill) { return skip, skip }, func(telling) string { return "" }, nil
}

// picked returns the served ones of some values that were filled, row after row.
func picked[T any](l *layout, filled []T) []T {
	if l.picks == nil {
		return filled
	}
	served := make([]T, 0, len(filled)/l.filled*len(l.picks))
	for row := range slices.Chunk(filled, l.filled) {
		for _, place := range l.picks {
			served = append(served, row[place])
		}
	}
	return served
}

// filledRow returns the families' own row for the pair that t tells of.
func (t telling) filledRow() []float32 {
	if t.picks == nil {
		return t.row
	}
	row := make([]float32, t.filled)
	for _, stop := range t.stops {
		t.describe(stop, row)
	}
	return row
}
