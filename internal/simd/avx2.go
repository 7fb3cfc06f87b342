//go:build amd64 && !purego

package simd

import "golang.org/x/sys/cpu"

var (
	matMul, activate  = choose(matMulAVX2, matMulPortable), choose(activateAVX2, activatePortable)
	quantise, widen   = choose(quantiseAVX2, quantisePortable), choose(widenAVX2, widenPortable)
	addTree, sumAbove = choose(addTreeAVX2, addTreePortable), choose(sumAboveAVX2, sumAbovePortable)
)

func choose[F any](avx2, portable F) F {
	if cpu.X86.HasAVX2 {
		return avx2
	}
	return portable
}

func matMulAVX2(dst []float32, a Strided, b []float32, m, k, n int)
func activateAVX2(z, slopes []float32)
func quantiseAVX2(levels []uint8, row []float32, scales []Scales)
func widenAVX2(row []float32, levels []uint8, scales []Scales)
func addTreeAVX2(sums *[Block]float32, columns []Column, splits []int32, values *[Leaves]float32)
func sumAboveAVX2(sums *Sums, rows []Row, levels []uint8, thresholds *[Window]uint8)
