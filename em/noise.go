package em

import (
	"math"

	"github.com/likely/likely/internal/kernel"
)

// noise is a centred normal distribution, ready to score blocks. With its factor L = DU, D diagonal
// and U unit triangular, it works on z = D⁻¹(x − location), so no square depends on the data's units.
type noise struct {
	d        int
	inverse  []float64 // the diagonal of D⁻¹
	lower    []float64 // below the diagonal of W = U⁻¹; empty without correlations
	peak     float64   // the log-density at the centre
	rounding *rounding // nil for exact values
}

func newNoises(k int, c columns) []noise {
	d := len(c.kept)
	noises := make([]noise, k)
	for i := range noises {
		noises[i] = noise{d: d, inverse: make([]float64, d), lower: make([]float64, triangle(d-1))}
		if c.rounded() {
			noises[i].rounding = &rounding{columns: c, precision: make([]float64, d*d)}
		}
	}
	return noises
}

func setNoises(noises []noise, s state) {
	for c := range noises {
		noises[c].set(s.factor(c), s.location(c))
	}
}

// set takes the factor, and the location at which to judge how coarse the rounding is.
func (n *noise) set(f factor, location []float64) {
	n.peak = -0.5 * math.Log(2*math.Pi) * float64(n.d)
	n.lower = n.lower[:triangle(n.d-1)]
	correlated := false
	for i := range n.d {
		row, w := f.row(i), n.lowerRow(i)
		n.inverse[i] = 1 / row[i]
		n.peak -= math.Log(row[i])
		for l := range i {
			u := row[l] * n.inverse[i]
			correlated = correlated || u != 0
			w[l] = -u
			for j, earlier := range n.lowerRow(l) {
				w[j] -= u * earlier
			}
		}
	}
	if !correlated {
		n.lower = n.lower[:0]
	}
	if n.rounding != nil {
		n.rounding.set(n, location)
	}
}

// lowerRow is the i entries left of the diagonal in row i of W.
func (n *noise) lowerRow(i int) []float64 { return n.lower[triangle(i-1):][:i] }

// logDensity scores the rows whose z the family has put in component c's part of the block.
func (n *noise) logDensity(dst []float64, c int, offset float64, b *block) (peak float64) {
	peak = n.peak + offset
	if n.rounding != nil {
		n.rounding.logDensity(dst, n, c, peak, b)
	} else {
		kernel.LogNormal(dst, b.of(b.z, c), n.d, n.lower, peak)
	}
	return peak
}

// thinnest is the least share of a column's second moment that the earlier columns may leave
// unexplained. Below it, the share is mostly rounding error.
const thinnest = 1e-12

// blur is the width in column i, given the earlier ones, that rounding error could account for. It
// grows with the slopes of the regression on them.
func (f factor) blur(i int) float64 {
	total := 0.0
	for j, v := range f.row(i)[:i] {
		largest := f.diagonal(j)
		for _, w := range f.row(j)[:j] {
			largest = max(largest, math.Abs(w))
		}
		total += math.Abs(v) * (largest / f.diagonal(j))
	}
	return math.Sqrt(thinnest) * total
}

// cholesky overwrites the lower triangle of a covariance matrix with its factor. A pivot below
// floor(i) is raised to that, where a library's factorisation would fail; the result is then false.
func cholesky(f factor, d int, floor func(i int) float64) (definite bool) {
	definite = true
	for i := range d {
		row := f.row(i)
		for j := range row {
			above, rest := f.row(j), row[j]
			for l, v := range above[:j] {
				rest -= row[l] * v
			}
			if j < i {
				row[j] = rest / above[j]
				continue
			}
			if least := floor(i); !(rest > least) {
				rest, definite = least, false
			}
			row[i] = math.Sqrt(rest)
		}
	}
	return definite
}
