package simd

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func floats(t *rapid.T, n int) []float32 {
	return rapid.SliceOfN(rapid.Float32Range(-100, 100), n, n).Draw(t, "floats")
}

func bytes(t *rapid.T, n int) []uint8 { return rapid.SliceOfN(rapid.Uint8(), n, n).Draw(t, "bytes") }

func size(t *rapid.T) int { return Lanes * rapid.IntRange(1, 3).Draw(t, "size") }

func TestMatMulMatchesItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, k, n := size(t), rapid.IntRange(1, 9).Draw(t, "k"), size(t)
		a, b, want := Strided{floats(t, m*k), k, 1}, floats(t, k*n), make([]float32, m*n)
		if rapid.Bool().Draw(t, "transposed") {
			a.Row, a.Column = 1, m
		}
		for i := range want {
			for p := range k {
				want[i] += float32(a.Values[i/n*a.Row+p*a.Column] * b[p*n+i%n])
			}
		}
		for _, f := range []func([]float32, Strided, []float32, int, int, int){MatMul, matMulPortable} {
			got := slices.Repeat([]float32{1}, m*n)
			if f(got, a, b, m, k, n); !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

func TestActivateMatchesItsTwin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		z := floats(t, size(t))
		got, want := slices.Concat(z, z), slices.Concat(z, z)
		Activate(got[:len(z)], got[len(z):])
		activatePortable(want[:len(z)], want[len(z):])
		x := float64(z[0])
		if !slices.Equal(got, want) || math.Abs(float64(got[0])-x/math.Hypot(1, x)) > 1e-6 ||
			math.Abs(float64(got[len(z)])-math.Pow(1+x*x, -1.5)) > 1e-6 {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestQuantiseAndWidenMatchTheirTwins(t *testing.T) {
	odd := []float32{float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1)), 0}
	rapid.Check(t, func(t *rapid.T) {
		n := size(t)
		scales, row := make([]Scales, n/Lanes), floats(t, n)
		row[0] = rapid.SampledFrom(odd).Draw(t, "odd")
		for i := range n {
			s, j, x := &scales[i/Lanes], i%Lanes, floats(t, 3)
			s.Least[j], s.Gain[j], s.Offset[j] = x[0], x[1], x[2]
			s.Floor[j] = rapid.Float32Range(0, 9).Draw(t, "floor")
			s.PerBit[j] = rapid.Float32Range(0, 1e-5).Draw(t, "per bit")
		}
		levels, wide := [2][]uint8{make([]uint8, n), make([]uint8, n)}, [2][]float32{floats(t, n), floats(t, n)}
		Quantise(levels[0], row, scales)
		quantisePortable(levels[1], row, scales)
		Widen(wide[0], levels[0], scales)
		widenPortable(wide[1], levels[1], scales)
		if !slices.Equal(levels[0], levels[1]) || !slices.Equal(wide[0], wide[1]) {
			t.Fatalf("levels %v, widened to %v", levels, wide)
		}
	})
}

func TestAddTreeMatchesAPlainDescent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		columns := []Column{Column(bytes(t, Block)), Column(bytes(t, Block)), Column(bytes(t, Block))}
		values, start := [Leaves]float32(floats(t, Leaves)), [Block]float32(floats(t, Block))
		var splits []int32
		var at [Block]int32
		for k := range rapid.Int32Range(0, Leaves-1).Draw(t, "splits") {
			feature, leaf := rapid.Int32Range(0, 2).Draw(t, "feature"), rapid.Int32Range(0, k).Draw(t, "leaf")
			threshold := bytes(t, 1)[0]
			splits = append(splits, feature<<16|int32(threshold)<<8|leaf)
			for i := range at {
				if at[i] == leaf && columns[feature][i] > threshold {
					at[i] = k + 1
				}
			}
		}
		want, got, twin := start, start, start
		for i, leaf := range at {
			want[i] += values[leaf]
		}
		AddTree(&got, columns, splits, &values)
		if addTreePortable(&twin, columns, splits, &values); got != want || twin != want {
			t.Fatalf("got %v and %v, want %v", got, twin, want)
		}
	})
}

func TestSumAboveMatchesItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		levels, thresholds := bytes(t, 2*Window), [Window]uint8(bytes(t, Window))
		var rows []Row
		var want Sums
		for _, start := range rapid.SliceOfN(rapid.Uint32Range(0, Window), 0, 20).Draw(t, "starts") {
			x := floats(t, 2)
			rows = append(rows, Row{start, x[0], x[1]})
			for j, threshold := range thresholds {
				if levels[int(start)+j] > threshold {
					want.Gradients[j] += x[0]
					want.Hessians[j] += x[1]
				}
			}
		}
		got, twin := want, want
		SumAbove(&got, rows, levels, &thresholds)
		if sumAbovePortable(&twin, rows, levels, &thresholds); got != want || twin != want {
			t.Fatalf("got %v and %v, want %v", got, twin, want)
		}
	})
}
