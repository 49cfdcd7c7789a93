package em

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
)

// detectStep returns the step to which the values of a tally were rounded, or 0 if there is none or
// it is too fine to matter. The step need not be a power of ten, nor zero lie on the lattice.
func detectStep(tally Data) float64 {
	// A component that is narrow beside the step puts a tenth of its rows on one value.
	const leastTies, leastShare = 3, 5e-4
	values, counts, n := tally.Columns[0], tally.Counts, tally.total()
	if counts == nil || len(values) < 2 || slices.Max(counts) < max(leastTies, leastShare*n) {
		return 0
	}
	// Repeated values give the lattice even if a few stray ones lie off it.
	for _, least := range []float64{0, 2} {
		some := tally.pick(indices(len(values), func(i int) bool { return counts[i] >= least }))
		if step := latticeStep(some.Columns[0]); step > 0 && inRange(step) && countOnLattice(some, step) >= 0.95*n {
			return step
		}
	}
	return 0
}

func countOnLattice(tally Data, step float64) float64 {
	values, on := tally.Columns[0], 0.0
	origin := values[floats.MaxIdx(tally.Counts)]
	for i, v := range values {
		if math.Abs(math.Remainder(v-origin, step)) <= 0.1*step {
			on += tally.Counts[i]
		}
	}
	return on
}

// latticeStep returns the largest step of which the gaps between sorted values are multiples, or 0.
// It allows for values printed to few digits, such as thirds.
func latticeStep(values []float64) float64 {
	const finest, slack = 10, 0.02
	if len(values) < 2 {
		return 0
	}
	gaps := make([]float64, len(values)-1)
	for i := range gaps {
		gaps[i] = values[i+1] - values[i]
	}
	slices.Sort(gaps)
	// Arithmetic leaves twins such as 0.3 and 0.30000000000000004.
	middle := math.Abs(values[len(values)/2])
	gaps = slices.DeleteFunc(gaps, func(gap float64) bool { return gap < 1e-14*middle })
	for divisor := 1.0; divisor <= finest && len(gaps) > 0; divisor++ {
		step, length, steps := gaps[0]/divisor, 0.0, 0.0
		onLattice := true
		for _, gap := range gaps {
			multiple := math.Round(gap / step)
			if multiple > 8*(steps+finest) {
				break // the step is not known well enough to tell
			}
			if onLattice = math.Abs(gap/step-multiple) <= slack; !onLattice {
				break
			}
			length, steps = length+gap, steps+multiple
			step = length / steps
		}
		if onLattice {
			return tidy(step, max(1e-9, 1e-15*middle/step))
		}
	}
	return 0
}

// tidy returns the number of three significant digits that is within a relative tolerance of v, or v.
func tidy(v, tolerance float64) float64 {
	short, err := strconv.ParseFloat(strconv.FormatFloat(v, 'e', 2, 64), 64)
	if err != nil || math.Abs(short/v-1) > tolerance {
		return v
	}
	return short
}

// stepBelow is a power of ten well below the smallest positive value. It lets a column that is
// not visibly rounded take zeros on the log scale, as values too small to record.
func stepBelow(column []float64) float64 {
	smallest := math.Inf(1)
	for _, v := range column {
		if v > 0 && v < smallest {
			smallest = v
		}
	}
	if math.IsInf(smallest, 1) {
		return 0
	}
	return math.Pow10(max(int(math.Floor(math.Log10(smallest)))-1, -307))
}
