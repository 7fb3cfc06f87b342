package csr

import (
	"math"
	"slices"
)

// Resize returns s with length n, reusing its storage but not its contents.
func Resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/4)
	}
	return s[:n]
}

// Gather returns the sum of values at nodes, added in order.
func Gather(values []float64, nodes []int32) float64 {
	total := 0.0
	for _, z := range nodes {
		total += values[z]
	}
	return total
}

// Pick returns the values at some places.
func Pick[T any, I int | int32](values []T, places []I) []T {
	return Map(places, func(i I) T { return values[i] })
}

// Map returns f of each item.
func Map[S, T any](list []S, f func(S) T) []T {
	values := make([]T, len(list))
	for i, item := range list {
		values[i] = f(item)
	}
	return values
}

// Where returns those of 0…n−1 that keep accepts, or nil.
func Where[I int | int32](n int, keep func(I) bool) (list []I) {
	for i := I(0); int(i) < n; i++ {
		if keep(i) {
			list = append(list, i)
		}
	}
	return list
}

// Offsets replaces each count by the sum of those before it, as a counting sort needs, and returns the total.
func Offsets[T int | int32](counts []T) (total T) {
	for i, count := range counts {
		counts[i] = total
		total += count
	}
	return total
}

// MidRank returns how many of an ascending list are below x, with half of those that equal it.
func MidRank(sorted []float64, x float64) float64 {
	below, _ := slices.BinarySearch(sorted, x)
	upTo, _ := slices.BinarySearch(sorted, math.Nextafter(x, math.Inf(1)))
	return float64(below+upTo) / 2
}

// UpTo returns 0…n−1.
func UpTo(n int) []int32 {
	list := make([]int32, n)
	for i := range list {
		list[i] = int32(i)
	}
	return list
}

// ascends reports whether each item is greater than the one before.
func ascends[T int32 | int64 | string](list []T) bool {
	for i := 1; i < len(list); i++ {
		if list[i-1] >= list[i] {
			return false
		}
	}
	return true
}
