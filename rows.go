package gravlink

import (
	"fmt"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
)

// rowList holds a Builder's rows in blocks, since growing one slice would copy it
// and leave garbage. Merging repeats as they come would slow every load, so it
// only estimates the distinct rows, and merges once they are far outnumbered.
type rowList struct {
	full   []csr.Rows
	last   csr.Rows
	added  int
	held   int                   // in full
	merged int                   // the rows that the last merge left
	sample map[csr.Pair]struct{} // the distinct rows whose hash starts with sampleBits zeros
}

const (
	smallestBlock, largestBlock = 64, 1 << 20
	sampleBits                  = 10
	rowsPerLink                 = 8 // that are worth a merge
)

func (l *rowList) add(u, v int32) {
	if len(l.last.Pairs) == cap(l.last.Pairs) {
		l.grow()
	}
	l.last.Pairs = append(l.last.Pairs, csr.Pair{U: u, V: v})
	l.added++
}

// addValues completes the last row.
func (l *rowList) addValues(layers Layers, values Values) {
	put := func(column []float64, value float64) []float64 {
		if column == nil {
			column = make([]float64, 0, cap(l.last.Pairs))
		}
		return append(column, value)
	}
	if layers&Weighted != 0 {
		l.last.Weights = put(l.last.Weights, float64(float32(values.Weight)))
	}
	if layers&Timed != 0 {
		l.last.Times = put(l.last.Times, values.Time+0) // −0 + 0 is 0
	}
}

func (l *rowList) blocks() []csr.Rows { return append(slices.Clip(l.full), l.last) }

// check returns an error unless every row has the values of these layers.
func (l *rowList) check(layers Layers) error {
	for _, block := range l.blocks() {
		rows := len(block.Pairs)
		weights, times := rows*csr.One(layers&Weighted != 0), rows*csr.One(layers&Timed != 0)
		if len(block.Weights) != weights || len(block.Times) != times {
			return fmt.Errorf("%w: Weighted and Timed must not change after the first link", ErrArgument)
		}
	}
	return nil
}

func (l *rowList) grow() {
	block := l.last
	l.full, l.held, l.last = append(l.full, block), l.held+len(block.Pairs), csr.Rows{}
	if len(block.Pairs) == largestBlock && block.Times == nil {
		if l.sample == nil {
			l.sample = map[csr.Pair]struct{}{}
		}
		for _, p := range block.Pairs {
			if (uint64(uint32(p.U))*0x9e3779b97f4a7c15+uint64(uint32(p.V))*0xbf58476d1ce4e5b9)>>(64-sampleBits) == 0 {
				l.sample[p] = struct{}{}
			}
		}
		worthMerging := l.held/rowsPerLink > max(len(l.sample)<<sampleBits, l.merged)
		if worthMerging && l.check(Weighted*Layers(csr.One(block.Weights != nil))) == nil {
			l.merge()
			l.last.Pairs = block.Pairs[:0]
			return
		}
	}
	l.last.Pairs = csr.Make[csr.Pair](min(max(2*cap(block.Pairs), smallestBlock), largestBlock))[:0]
}

// merge leaves one row for each ordered pair, with the total weight.
func (l *rowList) merge() {
	var all csr.Rows
	places, place := make(map[csr.Pair]int, l.merged), 0
	for _, block := range l.full {
		for row, p := range block.Pairs {
			if len(all.Pairs) == 0 || all.Pairs[place] != p {
				known := false
				if place, known = places[p]; !known {
					place, places[p], all.Pairs = len(all.Pairs), len(all.Pairs), append(all.Pairs, p)
				}
				if !known && block.Weights != nil {
					all.Weights = append(all.Weights, 0)
				}
			}
			if block.Weights != nil {
				all.Weights[place] += block.Weights[row]
			}
		}
	}
	l.full, l.held, l.merged = []csr.Rows{all}, len(all.Pairs), len(all.Pairs)
}
