package evidence

import (
	"slices"

	"github.com/gravlink/gravlink/internal/keyed"
)

// layout gives each family its place in a row: the pair's columns, those of the
// first end, and those of the second.
type layout struct {
	placed []placed
	names  []string // of the columns
}

type placed struct {
	family
	first int
}

func (p *placed) pairOf(row []float32) []float32 { return row[p.first:][:len(p.pair)] }

func (p *placed) endOf(row []float32, end int) []float32 {
	return row[p.first+len(p.pair)+end*len(p.end):][:len(p.end)]
}

func newLayout(families []family) (l layout) {
	for _, f := range families {
		l.placed = append(l.placed, placed{f, len(l.names)})
		for i, group := range [][]column{f.pair, f.end, f.end} {
			for _, c := range group {
				l.names = append(l.names, f.name+"/"+[]string{"", "first ", "second "}[i]+c.name)
			}
		}
	}
	return l
}

// Width returns the number of columns.
func (l *layout) Width() int { return len(l.names) }

// Columns returns the names of the columns, such as "degrees/first degree".
func (l *layout) Columns() []string { return l.names }

// Families returns the names of the families, and for each column the index of its own.
func (l *layout) Families() (names []string, of []int) {
	for i, f := range l.placed {
		names = append(names, f.name)
		of = append(of, slices.Repeat([]int{i}, len(f.pair)+2*len(f.end))...)
	}
	return names, of
}

// Blur adds training noise to a row. See noiseScale.
func (l *layout) Blur(row []float32, noise keyed.Hash) {
	degrees := &l.placed[0]
	for end := range 2 {
		degree := degrees.endOf(row, end)[0]
		for i := range l.placed {
			values := l.placed[i].endOf(row, end)
			for j, c := range l.placed[i].end {
				if c.noise != nil {
					noise = noise.With(0)
					values[j] *= 1 + c.noise(degree)*noise.Normal()
				}
			}
		}
	}
}
