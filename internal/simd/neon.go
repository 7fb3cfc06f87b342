//go:build arm64 && !purego

package simd

// Activate and Quantise take too little of the time to need assembly here.
var (
	matMul, activate  = matMulNEON, activatePortable
	quantise, widen   = quantisePortable, widenNEON
	addTree, sumAbove = addTreeNEON, sumAboveNEON
)

func matMulNEON(dst []float32, a Strided, b []float32, m, k, n int)
func widenNEON(row []float32, levels []uint8, scales []Scales)
func addTreeNEON(sums *[Block]float32, columns []Column, splits []int32, values *[Leaves]float32)
func sumAboveNEON(sums *Sums, rows []Row, levels []uint8, thresholds *[Window]uint8)
