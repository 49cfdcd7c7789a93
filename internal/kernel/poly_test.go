package kernel

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// polyState is everything that a polynomial kernel can read or write.
type polyState struct {
	cols    [7]PolyColumn
	a, b, t PolyColumn
	numbers [7]float64
	v, gap  PolyWide
	total   PolyTotal
}

func newPolyState() *polyState {
	random, s := rand.New(rand.NewPCG(1, 2)), new(polyState)
	for _, part := range s.parts() {
		for i := range part {
			part[i] = random.Float64()
		}
	}
	for _, low := range [][]float64{s.v.Lo[:], s.gap.Lo[:], s.total.Lo[:]} {
		floats.Scale(1e-17, low)
	}
	return s
}

func (s *polyState) parts() [][]float64 {
	parts := [][]float64{s.a[:], s.b[:], s.t[:], s.numbers[:], s.total.Hi[:], s.total.Lo[:],
		s.v.Hi[:], s.v.Lo[:], s.gap.Hi[:], s.gap.Lo[:]}
	for k := range s.cols {
		parts = append(parts, s.cols[k][:])
	}
	return parts
}

// polyTwins checks that a kernel and its portable version leave the same state, untouched rows included.
func polyTwins[F any](t *testing.T, name string, chosen, portable F, tolerance float64, call func(F, *polyState)) {
	t.Helper()
	got, want := newPolyState(), newPolyState()
	call(chosen, got)
	call(portable, want)
	for i, part := range want.parts() {
		if !floats.EqualApprox(got.parts()[i], part, tolerance) {
			t.Errorf("%s: part %d differs from the portable version", name, i)
		}
	}
}

func TestPolyColumnKernelsMatchPortable(t *testing.T) {
	type (
		column  = *PolyColumn
		columns = []PolyColumn
		numbers = []float64
	)
	for rows := PolyLanes; rows <= PolyRows; rows += PolyLanes {
		for k := 1; k <= 7; k += 3 {
			polyTwins(t, "basis", PolyBasis, polyBasisGo, 0, func(f func(columns, column, numbers, numbers, int), s *polyState) {
				f(s.cols[:k], &s.t, s.numbers[:], s.a[:], rows)
			})
			polyTwins(t, "dots", PolyDots, polyDotsGo, 1e-14, func(f func(numbers, columns, column, int), s *polyState) {
				f(s.numbers[:], s.cols[:k], &s.a, rows)
			})
			polyTwins(t, "eliminate", PolyEliminate, polyEliminateGo, 1e-13, func(f func(columns, numbers, column, int), s *polyState) {
				f(s.cols[:k], s.numbers[:], &s.a, rows)
			})
			polyTwins(t, "combine", PolyCombine, polyCombineGo, 1e-15, func(f func(column, columns, numbers, int), s *polyState) {
				f(&s.a, s.cols[:k], s.numbers[:], rows)
			})
		}
		polyTwins(t, "squares", PolyAddSquares, polyAddSquaresGo, 1e-15, func(f func(column, column, int), s *polyState) {
			f(&s.a, &s.b, rows)
		})
		polyTwins(t, "gap", PolyGap, polyGapGo, 0, func(f func(*PolyWide, column, float64, float64, int), s *polyState) {
			f(&s.gap, &s.t, 1e-3/3, 4, rows)
		})
		polyTwins(t, "step", PolyStep, polyStepGo, 0, func(f func(_, _ *PolyWide, _, _ float64, _ int), s *polyState) {
			f(&s.v, &s.gap, -0.7, 1e-17, rows)
		})
		polyTwins(t, "sum", PolySum, polySumGo, 0, func(f func(*PolyTotal, *PolyWide, *PolyWide, int), s *polyState) {
			f(&s.total, &s.v, &s.gap, rows)
		})
	}
}

func TestPolySliceKernelsMatchPortable(t *testing.T) {
	for n := range 40 {
		for terms := 1; terms <= 7; terms += 3 {
			polyTwins(t, "horner", PolyHorner, polyHornerGo, 0, func(f func(_, _, _ []float64, _, _ float64), s *polyState) {
				f(s.a[:], s.t[:n], s.numbers[:terms], 0.3, 1.7)
			})
		}
		polyTwins(t, "roots", PolyRoots, polyRootsGo, 0, func(f func(_, _ []float64, _ float64), s *polyState) {
			f(s.a[:], s.t[:n], 0.5)
		})
		polyTwins(t, "affine", PolyAffine, polyAffineGo, 0, func(f func(_, _, _ []float64, _, _ float64), s *polyState) {
			f(s.a[:], s.t[:n], s.b[:], 8, 0.3)
		})
	}
}

func TestPolyStepKeepsThirtyDigits(t *testing.T) {
	exact := func(a, b float64) *big.Rat {
		return new(big.Rat).Add(new(big.Rat).SetFloat64(a), new(big.Rat).SetFloat64(b))
	}
	const node, add, addLo = 1e-3 / 3, 0.7, 1e-17
	s := newPolyState()
	before := s.v
	PolyGap(&s.gap, &s.t, node, 2, PolyRows)
	PolyStep(&s.v, &s.gap, add, addLo, PolyRows)
	for i := range PolyRows {
		want, got := exact(before.Hi[i], before.Lo[i]), exact(s.v.Hi[i], s.v.Lo[i])
		want.Mul(want, exact(s.t[i], -node)).Mul(want, exact(2, 0)).Add(want, exact(add, addLo))
		if miss, _ := got.Sub(got, want).Float64(); math.Abs(miss) > 1e-30 {
			t.Fatalf("row %d is off by %g", i, miss)
		}
	}
}
