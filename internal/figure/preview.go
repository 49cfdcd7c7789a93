package figure

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/text"
)

// Preview is a small histogram of a column, with heights from 0 to 1, and its span. It looks at no
// more than that many rows, so the span is only exact if whole is true.
func Preview(values []float64, looks int) (heights []float64, span analysis.Span, whole bool) {
	const bins = 16
	var taken []float64
	stride := 1 + len(values)/looks
	for i := 0; i < len(values); i += stride {
		if text.Finite(values[i]) {
			taken = append(taken, values[i])
		}
	}
	heights, span = make([]float64, bins), spanOf(taken...)
	frame := padded(span, 0)
	for _, v := range taken {
		heights[min(int(frame.Share(v)*bins), bins-1)]++
	}
	floats.Scale(1/max(1, slices.Max(heights)), heights)
	return heights, span, stride == 1
}
