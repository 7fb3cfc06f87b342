// Package simd has the vector kernels of the learner: AVX2 or NEON where the processor has it, and otherwise
// the portable twins in this file. Lanes are independent and nothing is fused, so all give the same bits.
package simd

import (
	"encoding/binary"
	"math"
	"slices"
)

// Lanes divides the sizes that the kernels take.
const Lanes = 8

// Strided is a matrix whose element (i, j) is Values[i*Row+j*Column].
type Strided struct {
	Values      []float32
	Row, Column int
}

// MatMul sets dst, which is m×n, to a·b, where b is k×n. Lanes divides m and n, and all are positive.
func MatMul(dst []float32, a Strided, b []float32, m, k, n int) {
	_, _, _ = dst[m*n-1], a.Values[(m-1)*a.Row+(k-1)*a.Column], b[k*n-1]
	matMul(dst, a, b, m, k, n)
}

func matMulPortable(dst []float32, a Strided, b []float32, m, k, n int) {
	for i := range m {
		for j := 0; j < n; j += Lanes {
			var s0, s1, s2, s3, s4, s5, s6, s7 float32
			for p := range k {
				x, y := a.Values[i*a.Row+p*a.Column], (*[Lanes]float32)(b[p*n+j:])
				s0, s1, s2, s3 = s0+float32(x*y[0]), s1+float32(x*y[1]), s2+float32(x*y[2]), s3+float32(x*y[3])
				s4, s5, s6, s7 = s4+float32(x*y[4]), s5+float32(x*y[5]), s6+float32(x*y[6]), s7+float32(x*y[7])
			}
			*(*[Lanes]float32)(dst[i*n+j:]) = [Lanes]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}

// Activate replaces each z by z/√(1 + z²), which is like tanh and quicker, and sets its slope there.
func Activate(z, slopes []float32) { activate(z, slopes[:len(z)]) }

func activatePortable(z, slopes []float32) {
	for i, x := range z {
		root := 1 / float32(math.Sqrt(float64(float32(x*x)+1)))
		z[i], slopes[i] = x*root, root*root*root
	}
}

// Scales has the constants of Lanes columns, for Quantise and Widen.
type Scales struct{ Least, Floor, PerBit, Gain, Offset [Lanes]float32 }

// Quantise sets each level to PerBit times the rise in the bits of x − Least + Floor above those of Floor,
// rounded up and at most 255. The bits of a float are nearly its logarithm.
func Quantise(levels []uint8, row []float32, scales []Scales) {
	quantise(levels[:Lanes*len(scales)], row[:Lanes*len(scales)], scales)
}

const almostOne = 0.99

func quantisePortable(levels []uint8, row []float32, scales []Scales) {
	for i, x := range row {
		s, j := &scales[i/Lanes], i%Lanes
		if x -= s.Least[j]; !(x > 0) {
			x = 0
		}
		rise := int32(math.Float32bits(x+s.Floor[j]) - math.Float32bits(s.Floor[j]))
		levels[i] = uint8(min(float32(float32(rise)*s.PerBit[j])+almostOne, 255))
	}
}

// Widen sets each element of row to its level·Gain + Offset.
func Widen(row []float32, levels []uint8, scales []Scales) {
	widen(row[:Lanes*len(scales)], levels[:Lanes*len(scales)], scales)
}

func widenPortable(row []float32, levels []uint8, scales []Scales) {
	for i, level := range levels {
		s := &scales[i/Lanes]
		row[i] = float32(float32(level)*s.Gain[i%Lanes]) + s.Offset[i%Lanes]
	}
}

// The sizes of AddTree and SumAbove.
const (
	Block  = 64 // rows
	Leaves = 32
	Window = 32 // columns
)

// Column is one feature's levels in a block of rows.
type Column [Block]uint8

// AddTree adds the value of each row's leaf to its sum. All rows start in leaf 0, and the k-th split, which is
// feature<<16 | threshold<<8 | leaf, moves those of its leaf that are above its threshold to leaf k+1.
// The caller must see to it that columns has every feature, and that there are fewer splits than Leaves.
func AddTree(sums *[Block]float32, columns []Column, splits []int32, values *[Leaves]float32) {
	addTree(sums, columns, splits, values)
}

// addTreePortable takes eight rows at a time, in the bytes of one word.
func addTreePortable(sums *[Block]float32, columns []Column, splits []int32, values *[Leaves]float32) {
	const ones, low = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	var at [Block / 8]uint64
	for k, split := range splits {
		column, leaf, rest := &columns[uint32(split)>>16], uint64(uint8(split)), uint64(^uint8(split>>8))*ones
		for i, leaves := range at {
			x := binary.LittleEndian.Uint64(column[8*i:])
			above := x&rest | (x|rest)&(x&low+rest&low) // the carry of x + 255 − threshold
			at[i] ^= (above &^ (leaves ^ leaf*ones + low) >> 7 & ones) * (leaf ^ uint64(k+1))
		}
	}
	for i := range sums {
		sums[i] += values[at[i/8]>>(i%8*8)%Leaves]
	}
}

// Row is the derivatives of the loss for one row, and where its levels start.
type Row struct {
	Start             uint32
	Gradient, Hessian float32
}

// Sums has a total for each column of a window.
type Sums struct{ Gradients, Hessians [Window]float32 }

// SumAbove sets sums to those of the rows whose level is above each threshold.
// The caller must see to it that levels has a window from each row's Start.
func SumAbove(sums *Sums, rows []Row, levels []uint8, thresholds *[Window]uint8) {
	sumAbove(sums, rows, levels, thresholds)
}

func sumAbovePortable(sums *Sums, rows []Row, levels []uint8, thresholds *[Window]uint8) {
	// Looking a level up here spares a comparison, and a product with 0 or 1 is exact.
	steps := func(j int) *[256]float32 { return (*[256]float32)(zerosThenOnes[255-thresholds[j]:]) }
	for j := 0; j < Window; j += 4 {
		var g0, g1, g2, g3, h0, h1, h2, h3 float32
		s0, s1, s2, s3 := steps(j), steps(j+1), steps(j+2), steps(j+3)
		for _, r := range rows {
			at := (*[4]uint8)(levels[int(r.Start)+j:])
			a, b, c, d := s0[at[0]], s1[at[1]], s2[at[2]], s3[at[3]]
			g0, g1, g2, g3 = g0+a*r.Gradient, g1+b*r.Gradient, g2+c*r.Gradient, g3+d*r.Gradient
			h0, h1, h2, h3 = h0+a*r.Hessian, h1+b*r.Hessian, h2+c*r.Hessian, h3+d*r.Hessian
		}
		copy(sums.Gradients[j:], []float32{g0, g1, g2, g3})
		copy(sums.Hessians[j:], []float32{h0, h1, h2, h3})
	}
}

var zerosThenOnes = append(make([]float32, 256), slices.Repeat([]float32{1}, 256)...)
