//go:build !linux

package csr

// Make returns a zeroed slice for random access.
func Make[T any](n int) []T { return make([]T, n) }
