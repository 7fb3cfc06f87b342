package csr

import (
	"syscall"
	"unsafe"
)

// Make returns a zeroed slice for random access. Large ones ask for huge
// pages: past a few megabytes, address translation costs more than the reads.
func Make[T any](n int) []T {
	const hugePage = 2 << 20
	s := make([]T, n)
	size := n * int(unsafe.Sizeof(*new(T)))
	if size >= 2*hugePage {
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), size)
		skip := int(-uintptr(unsafe.Pointer(&bytes[0])) % hugePage)
		_ = syscall.Madvise(bytes[skip:], syscall.MADV_HUGEPAGE) // only a hint
	}
	return s
}
