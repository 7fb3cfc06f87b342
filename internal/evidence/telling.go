package evidence

import (
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// telling is one pair, as a family puts it into words.
type telling struct {
	*worker
	family *placed
	row    []float32
	stops  [2]stop
	names  [2]string
	other  string // "other " for a link, which is described as if it were absent
}

// Words returns what each family says of a pair with this row, in plain words.
func (s *Source) Words(p csr.Pair, row []float32) (sentences []string) {
	t := telling{worker: s.workers.Get(), row: row}
	for _, group := range s.stops(par.Job{Workers: 1}, []csr.Pair{p}) {
		end := group[0].flags & fromSecond
		t.stops[end], t.names[end] = group[0], s.nameOf(group[0].u)
	}
	if t.stops[0].flags&linkedInSkeleton != 0 {
		t.other = "other "
	}
	for i := range s.placed {
		t.family = &s.placed[i]
		sentences = append(sentences, t.family.words(t))
	}
	s.workers.Put(t.worker)
	return sentences
}

// nameOf says the side too, if the other side has a node of the same name.
func (s *Source) nameOf(u int32) string {
	label := s.net.Label(u)
	if _, twin := s.net.FindLabel(csr.Label{Name: label.Name, Second: !label.Second}); twin && s.net.TwoSided() {
		return label.Name + [...]string{" (first side)", " (second side)"}[csr.One(label.Second)]
	}
	return label.Name
}

func named(list []column, name string) int {
	return slices.IndexFunc(list, func(c column) bool { return c.name == name })
}

// pair returns one of the family's columns.
func (t telling) pair(name string) float32 { return t.family.pairOf(t.row)[named(t.family.pair, name)] }

// end returns one of the family's columns for the first end, 0, or the second, 1.
func (t telling) end(end int, name string) float32 {
	return t.family.endOf(t.row, end)[named(t.family.end, name)]
}

// from returns what one end sees of the other on a plane.
func (t telling) from(end int, p *Plane) sight {
	t.visit(t.stops[end])
	return *t.at.on(p)
}
