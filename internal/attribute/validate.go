package attribute

import (
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/stored"
)

// Valid reports whether a loaded Spec is safe to prepare and to compare nodes with.
func (s *Spec) Valid() bool {
	numbers := 0
	for _, r := range s.Columns {
		if r.Width < 0 || r.Width > 1<<30 || r.Kind > csr.Features {
			return false
		} else if r.Kind == csr.Numbers || r.Kind == csr.Features {
			numbers += max(r.Width, 1)
		} else if s.Kind >= Point {
			return false
		}
	}
	badAxis := func(a Axis) bool { return !(a.Spread > 0) || !stored.Moderate(a.Mean, a.Weight) }
	similarities := min(s.Chance, s.Usual) >= 0 && max(s.Chance, s.Usual) <= 2
	if len(s.Columns) == 0 || slices.ContainsFunc(s.Axes, badAxis) || !similarities {
		return false
	}
	near := s.Near >= 1e-10 && stored.Moderate(s.Near)
	switch s.Kind {
	case Category:
		return s.Single(csr.Categories)
	case Terms:
		return true
	case Point:
		return near && numbers == len(s.Axes) && numbers <= fewDimensions
	case Place:
		return near && numbers == 2
	}
	return s.Kind == Direction && near && numbers == len(s.Axes)
}
