package demo

import (
	"math"

	"gonum.org/v1/gonum/mathext/prng"
)

// randomState draws the same numbers as NumPy's RandomState. The float64 conversions keep
// compilers from fusing a multiplication and an addition, which would change the last bit.
type randomState struct {
	bits     *prng.MT19937
	spare    float64
	hasSpare bool
}

func newRandomState(seed uint32) *randomState {
	bits := prng.NewMT19937()
	bits.Seed(uint64(seed))
	return &randomState{bits: bits}
}

// uniform builds 53 bits from two draws.
func (r *randomState) uniform() float64 {
	high, low := r.bits.Uint32()>>5, r.bits.Uint32()>>6
	return float64(uint64(high)<<26|uint64(low)) / (1 << 53)
}

func (r *randomState) normal(mean, sd float64) float64 {
	return mean + float64(sd*r.standardNormal())
}

// standardNormal is the polar method, which yields a pair: NumPy returns the second value first.
func (r *randomState) standardNormal() float64 {
	if r.hasSpare {
		r.hasSpare = false
		return r.spare
	}
	for {
		a, b := 2*r.uniform()-1, 2*r.uniform()-1
		if square := float64(a*a) + float64(b*b); square > 0 && square < 1 {
			stretch := math.Sqrt(-2 * math.Log(square) / square)
			r.spare, r.hasSpare = stretch*a, true
			return stretch * b
		}
	}
}
