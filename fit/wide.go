package fit

import (
	"math"

	"github.com/likely/likely/internal/kernel"
)

// epsilon is the spacing of float64 values at 1.
const epsilon = 0x1p-52

// wide is the unevaluated sum hi+lo, which carries about 32 digits (Dekker's double-double).
type wide struct{ hi, lo float64 }

func wideSum(a, b float64) wide {
	hi, lo := kernel.TwoSum(a, b)
	return wide{hi, lo}
}

func wideQuotient(a, b float64) wide {
	q := a / b
	return wide{q, math.FMA(-q, b, a) / b}
}

func (a wide) plus(b wide) wide {
	sum := wideSum(a.hi, b.hi)
	return wideSum(sum.hi, sum.lo+(a.lo+b.lo))
}

func (a wide) times(b wide) wide {
	return wideSum(kernel.TwoProduct(a.hi, a.lo, b.hi, b.lo))
}

// scaled multiplies by a power of two, which is exact.
func (a wide) scaled(power float64) wide { return wide{a.hi * power, a.lo * power} }

func widen(values []float64) []wide {
	out := make([]wide, len(values))
	for i, v := range values {
		out[i].hi = v
	}
	return out
}

func narrow(values []wide) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = v.hi
	}
	return out
}

// unitFor returns the power of two that brings a magnitude into [½, 1), as far as float64 allows.
func unitFor(magnitude float64) float64 {
	_, exponent := math.Frexp(magnitude)
	return math.Ldexp(1, min(max(-exponent, -1022), 1022))
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// defined turns an overflow into NaN.
func defined(v float64) float64 {
	if !finite(v) {
		return math.NaN()
	}
	return v
}
