package dataset

import (
	"syscall"
	"unsafe"
)

// newValues makes room for a column. A long one asks for huge pages, which spare it most page faults.
func newValues(room int) []float64 {
	const hugePage = 2 << 20
	values := make([]float64, 0, room)
	if 8*room >= 4*hugePage {
		// Advice only: it does no harm when refused.
		_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 8*room), syscall.MADV_HUGEPAGE)
	}
	return values
}
