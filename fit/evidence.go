package fit

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
)

// evidence is the Bayesian model at one penalty.
type evidence struct {
	penalty     float64 // α/β, for scaled weights
	noise       float64 // 1/√β, in the data's units
	logEvidence float64
}

// bidiagonal is the penalised part of a design, rotated to an upper bidiagonal matrix B with
// right-hand side g, in which the evidence of one penalty costs one step for each term.
type bidiagonal struct{ diagonal, upper, g []float64 }

func (path *Path) bidiagonalize(design *triangle, m int) bidiagonal {
	if m == 0 {
		return bidiagonal{}
	}
	_, scale := path.scaledCentering()
	vectors := newMatrix(6, m)
	b, tauQ, tauP, work := bidiagonal{vectors[0], vectors[1], vectors[2]}, vectors[3], vectors[4], vectors[5]
	matrix, gain := make([]float64, m*m), 1.0
	for j := range m {
		gain /= scale
		for i := range j + 1 {
			matrix[i*m+j] = design.r[i+1][j+1] * gain
		}
		b.g[j] = design.projection(j + 1)
	}
	var impl gonum.Implementation
	impl.Dgebd2(m, m, matrix, m, b.diagonal, b.upper, tauQ, tauP, work)
	impl.Dormbr(lapack.ApplyQ, blas.Left, blas.Trans, m, 1, m, matrix, m, tauQ, b.g, 1, work, m)
	return b
}

// solve returns min ‖B·c − g‖² + penalty·‖c‖² and ln det(I + BBᵀ/penalty), by eliminating
// BBᵀ + penalty·I from the bottom in a form whose pivots never cancel.
func (b bidiagonal) solve(penalty float64) (cost, logDet float64) {
	det := logProduct{mantissa: 1}
	var share, carry float64
	for i := len(b.g) - 1; i >= 0; i-- {
		excess, g := penalty+b.upper[i]*b.upper[i]*share, b.g[i]-b.upper[i]*carry
		pivot := b.diagonal[i]*b.diagonal[i] + excess
		inverse := 1 / pivot
		share, carry = excess*inverse, b.diagonal[i]*g*inverse
		cost += g * g * inverse
		det.times(pivot / penalty)
	}
	return penalty * cost, det.log()
}

// maximizeEvidence finds the penalty under which the data is most probable, with the coefficients
// integrated out. The flat prior on the constant uses up one row.
func (path *Path) maximizeEvidence(design *triangle, degree int) evidence {
	b, n := path.bidiagonalize(design, degree), float64(path.n-1)
	floor := max(path.rss[degree], path.rounding)
	constant := math.Log(path.rootUnit) - math.Log(path.qr.r[0][0])
	at := func(logPenalty float64) evidence {
		e := evidence{penalty: path.totalWeight() * math.Exp(logPenalty), noise: 1}
		cost, logDet := b.solve(e.penalty)
		if path.SD != nil {
			e.logEvidence = path.logRoots - (n*math.Log(2*math.Pi)+path.unscaled(path.unscaled(floor+cost)))/2
		} else {
			e.noise = path.unscaled(math.Sqrt((floor + cost) / n))
			e.logEvidence = path.profileLikelihood(floor+cost, n)
		}
		e.logEvidence += constant - logDet/2
		return e
	}
	best := at(maximize(func(v float64) float64 { return at(v).logEvidence }, -80, 20))
	if degree == 0 {
		best.penalty = 0
	}
	return best
}

// maximize returns where f peaks in [lo, hi]. The evidence can have several peaks, so a grid finds
// the highest before its spacing is halved.
func maximize(f func(float64) float64, lo, hi float64) float64 {
	const spacing, tolerance = 2.0, 1e-6
	best, peak := hi, f(hi)
	try := func(v float64) {
		if v < lo || v > hi {
			return
		}
		if value := f(v); value > peak {
			best, peak = v, value
		}
	}
	for v := hi - spacing; v >= lo; v -= spacing {
		try(v)
	}
	for step := spacing / 2; step > tolerance; step /= 2 {
		from := best
		if try(from - step); best == from {
			try(from + step)
		}
	}
	return best
}
