package evidence

import (
	"slices"

	"github.com/gravlink/gravlink/internal/keyed"
)

// layout gives each family its place in a row: the pair's columns, those of the
// first end, and those of the second.
type layout struct {
	placed      []family
	names       []string        // of the columns
	coreColumns [2][]coreColumn // by plane
}

func (f *family) width() int { return len(f.pair) + 2*len(f.end) }

func (f *family) pairOf(row []float32) []float32 { return row[f.first:][:len(f.pair)] }

func (f *family) endOf(row []float32, end int) []float32 {
	return row[f.first+len(f.pair)+end*len(f.end):][:len(f.end)]
}

func newLayout(families []family) (l layout) {
	for _, f := range families {
		f.first = len(l.names)
		l.placed = append(l.placed, f)
		for i, group := range [][]column{f.pair, f.end, f.end} {
			for _, c := range group {
				l.names = append(l.names, f.name+"/"+[]string{"", "first ", "second "}[i]+c.name)
			}
		}
		for name, feature := range f.core {
			column := slices.Index(l.names, f.name+"/"+name)
			if column < 0 {
				panic("evidence: " + f.name + " has no column " + name)
			}
			l.coreColumns[f.plane] = append(l.coreColumns[f.plane], coreColumn{feature, column})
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
		of = append(of, slices.Repeat([]int{i}, f.width())...)
	}
	return names, of
}

// AddNoise adds training noise to a row. See noiseScale.
func (l *layout) AddNoise(row []float32, noise keyed.Hash) {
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
