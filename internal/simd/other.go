//go:build !(amd64 || arm64) || purego

package simd

var (
	matMul, activate  = matMulPortable, activatePortable
	quantise, widen   = quantisePortable, widenPortable
	addTree, sumAbove = addTreePortable, sumAbovePortable
)
