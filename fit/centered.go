package fit

import (
	"math"

	"github.com/likely/likely/internal/kernel"
)

// Centered is a polynomial in powers of (x−Center)/Scale, which runs from −1 to 1 over the data.
// Unlike plain powers, it keeps its digits when x is far from 0, as years and timestamps are.
type Centered struct {
	Center       float64   `json:"center"`
	Scale        float64   `json:"scale"`
	Coefficients []float64 `json:"coefficients"`
}

// At returns the value at x.
func (c Centered) At(x float64) float64 {
	one := [1]float64{x}
	c.Eval(one[:], one[:])
	return one[0]
}

// Eval sets dst[i] to c.At(x[i]). It panics if dst is shorter than x.
func (c Centered) Eval(dst, x []float64) {
	if len(c.Coefficients) == 0 {
		clear(dst[:len(x)])
		return
	}
	kernel.PolyHorner(dst, x, c.Coefficients, c.Center, 1/c.Scale)
}

// Powers returns the coefficients in ascending powers of x.
func (c Centered) Powers() []float64 {
	if len(c.Coefficients) == 0 {
		return nil
	}
	unit := unitFor(c.Scale)
	inverse := wideQuotient(1, c.Scale*unit)
	a, gain := widen(c.Coefficients), wide{hi: 1}
	for k := range a {
		a[k], gain = a[k].times(gain), gain.times(inverse)
	}
	return unscale(narrow(powerBasis(c.Center*unit, len(a)-1).powers(a, 0, 1)), unit, 1)
}

// powerBasis is the basis of powers of t−center.
func powerBasis(center float64, degree int) newton {
	b := newton{make([]float64, degree), make([]float64, degree)}
	for k := range b.nodes {
		b.nodes[k], b.scales[k] = center, 1
	}
	return b
}

// unscale turns coefficients for x·xUnit and y·yUnit into those for x and y, in place.
func unscale(coefficients []float64, xUnit, yUnit float64) []float64 {
	for k, c := range coefficients {
		coefficients[k] = defined(math.Ldexp(c, k*math.Ilogb(xUnit)-math.Ilogb(yUnit))) + 0 // −0 + 0 is 0
	}
	return coefficients
}
