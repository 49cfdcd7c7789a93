//go:build !linux

package dataset

// newValues makes room for a column.
func newValues(room int) []float64 { return make([]float64, 0, room) }
