package em

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/likely/likely/internal/kernel"
)

// rounding makes a noise score each row's cell, the box of values that round to it, by its mean
// density. Without correlations that is a product of interval probabilities. With them it is the
// mean-field lower bound: within its cell a row is taken as independent truncated normals, each
// fitted in turn given the means of the others. The bound never rewards a spike on the lattice.
type rounding struct {
	columns
	precision []float64 // WᵀW, d×d
	sweeps    int
}

func (r *rounding) set(n *noise, location []float64) {
	d := n.d
	clear(r.precision)
	for i := range d {
		r.precision[i*d+i] = 1
	}
	r.sweeps = 1
	if len(n.lower) == 0 {
		return
	}
	for i := range d {
		w := n.lowerRow(i)
		for j, v := range w {
			floats.AddScaled(r.precision[j*d:][:i], v, w)
			r.precision[i*d+j] += v
			r.precision[j*d+i] += v
		}
	}
	// A sweep shrinks the error by about the coupling of a column times its variance within a cell.
	rate := 0.0
	for i := range d {
		row, width := r.precision[i*d:][:d], r.cell(i, location[i])*n.inverse[i]
		rate = max(rate, math.Sqrt(max(floats.Dot(row, row)-row[i]*row[i], 0))*min(width*width/12, 1/row[i]))
	}
	const tolerance, mostSweeps = 1e-3, 8
	for left := rate; left > tolerance && r.sweeps < mostSweeps; left *= rate {
		r.sweeps++
	}
}

// logDensity also moves z to its expectation within each cell, and sets its variance there.
func (r *rounding) logDensity(dst []float64, n *noise, c int, peak float64, b *block) {
	z, variance := b.of(b.z, c), b.of(b.variance, c)
	center, half, shift := b.column(b.spare, 0), b.column(b.spare, 1), b.column(b.spare, 2)
	gain, gains := b.column(b.spare, 3), b.column(b.spare, 4)
	for i := range n.d {
		clear(b.column(variance, i))
	}
	for sweep := range r.sweeps {
		clear(gains)
		for i, widths := range b.half {
			if widths == nil {
				continue
			}
			// Until the last sweep, a column of variance holds how far z has been moved.
			own, moved := b.column(z, i), b.column(variance, i)
			row := r.precision[i*n.d:][:n.d]
			root := math.Sqrt(row[i])
			if sweep > 0 {
				floats.Sub(own, moved)
			}
			kernel.Standardize(center, own, 0, root)
			for j, coupling := range row {
				if j != i && coupling != 0 {
					floats.AddScaled(center, coupling/root, b.column(z, j))
				}
			}
			kernel.Standardize(half, widths.window(b.from, b.to), 0, n.inverse[i]*root)
			kernel.Interval(gain, shift, moved, center, half, b.column(b.spare, 5))
			floats.AddScaled(own, 1/root, shift)
			if sweep < r.sweeps-1 {
				floats.ScaleTo(moved, 1/root, shift)
			} else {
				floats.Scale(1/row[i], moved)
				floats.Add(gains, gain)
			}
		}
	}
	kernel.LogNormal(dst, z, n.d, n.lower, peak)
	floats.Add(dst, gains)
}

// hidden is Σ r·variance in column i: the part of component c's second moment that rounding hides.
func (n *noise) hidden(r []float64, c, i int, b *block) float64 {
	if n.rounding == nil {
		return 0
	}
	_, total, _ := kernel.Moments(r, b.column(b.of(b.variance, c), i))
	return total
}
