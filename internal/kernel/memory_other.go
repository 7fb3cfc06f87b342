//go:build !linux

package kernel

// Make returns a zeroed slice for random access.
func Make[T any](n int) []T { return make([]T, n) }
