package figure

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/likely/likely/internal/analysis"
)

// Bars are a histogram stacked by owner. Without a Tally every bar has height 1.
type Bars struct {
	Tally  *analysis.Tally
	Bins   int // as many as the data can fill
	Owners []Pen
	Shares [][]float64 // by owner, at each place

	places []float64 // fractions of the way across, ascending
	scores []float64 // −ln density at each place
}

// Split is each owner's part of a bar between two fractions of the way across: ∫ q p dx / ∫ p dx.
// The responsibilities at the bar's centre would miss a component narrower than the bar.
func (b *Bars) Split(from, to float64) []float64 {
	last := len(b.places) - 1
	first, _ := slices.BinarySearch(b.places[:last], from)
	end, _ := slices.BinarySearch(b.places, to)
	scores := b.scores[first:max(end, first+1)]
	densest, parts := floats.Min(scores), make([]float64, len(b.Owners))
	for i, score := range scores {
		mass := b.places[min(first+i+1, last)] - b.places[max(first+i-1, 0)]
		if score > densest {
			mass *= math.Exp(densest - score)
		}
		for owner, shares := range b.Shares {
			parts[owner] += mass * shares[first+i]
		}
	}
	if total := floats.Sum(parts); total > 0 {
		floats.Scale(1/total, parts)
	}
	return parts
}
