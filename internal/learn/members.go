package learn

import (
	"context"
	"math/bits"
	"slices"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/simd"
)

// Member is the learners of one fold. Its logit is their mean: trees are step functions, whose order
// at the top of a ranking is partly chance, and an MLP is smooth, so the two err differently.
type Member struct {
	MLP    *MLP          // may be nil
	Forest *boost.Forest // may be nil
}

func (m *Member) learners() int { return one(m.MLP != nil) + one(m.Forest != nil) }

// memberSet has a bit for each member.
type memberSet uint

func (s memberSet) count() int { return bits.OnesCount(uint(s)) }

func (s memberSet) first() int { return bits.TrailingZeros(uint(s)) }

// block is one goroutine's space for the logits of up to simd.Block rows.
type block struct {
	row     []float32
	levels  []uint8
	columns []simd.Column // for forests
	pass                  // for MLPs
	sums    [simd.Block]float32
}

func (m *Model) newBlock(width, rows int) *block {
	padded := paddedWidth(width)
	return &block{
		row: make([]float32, padded), levels: make([]uint8, padded), columns: make([]simd.Column, width),
		pass: newPass(min(rows, simd.Block), padded),
	}
}

// set makes row the block's i-th, for learners like those of a member.
func (b *block) set(i int, row []float32, scales []simd.Scales, like *Member) {
	copy(b.row, row)
	simd.Quantise(b.levels, b.row, scales)
	if like.Forest != nil {
		boost.SetRow(b.columns, i, b.levels)
	}
	if like.MLP != nil {
		simd.Widen(b.inputs.Row(i), b.levels, scales)
	}
}

// logits returns for each of n rows the mean logit of the members that scorers names.
func (m *Model) logits(ctx context.Context, job par.Job, members []Member, n int,
	row func(i int) []float32, scorers func(i int) memberSet) ([]float64, error) {
	var batches [][]int // of rows with the same scorers
	placesOf := map[memberSet][]int{}
	for i := range n {
		set := scorers(i)
		placesOf[set] = append(placesOf[set], i)
	}
	for _, places := range placesOf {
		batches = slices.AppendSeq(batches, slices.Chunk(places, simd.Block))
	}
	means, blocks := make([]float64, n), par.Pool[*block]{New: func() *block { return m.newBlock(len(row(0)), n) }}
	return means, blocks.Each(ctx, job.Quiet(), len(batches), 1, func(b *block, at, _ int) error {
		places, set := batches[at], scorers(batches[at][0])
		for j, i := range places {
			b.set(j, row(i), m.Scales, &members[0])
		}
		clear(b.sums[:])
		for rest := set; rest != 0; rest &= rest - 1 {
			if mlp := members[rest.first()].MLP; mlp != nil {
				b.forward(mlp, b.sums[:len(places)])
			}
			if forest := members[rest.first()].Forest; forest != nil {
				forest.Add(&b.sums, b.columns)
			}
		}
		for j, i := range places {
			means[i] = float64(b.sums[j]) / float64(members[0].learners()*set.count())
		}
		return nil
	})
}
