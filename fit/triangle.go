package fit

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/likely/likely/internal/kernel"
)

// triangle is a QR factorisation of the weighted basis columns that takes its rows a block at a
// time and keeps none of them. Its leading k+1 rows and columns solve degree k.
type triangle struct {
	r   [][]float64 // upper triangular R, with Qᵀy as one more column
	rss []float64   // by degree
}

func newTriangle(terms int) *triangle {
	return &triangle{r: newMatrix(terms, terms+1), rss: make([]float64, terms)}
}

func newMatrix(rows, cols int) [][]float64 {
	flat, out := make([]float64, rows*cols), make([][]float64, rows)
	for i := range out {
		out[i] = flat[i*cols : (i+1)*cols : (i+1)*cols]
	}
	return out
}

func (t *triangle) terms() int { return len(t.r) }

// projection returns entry k of Qᵀy.
func (t *triangle) projection(k int) float64 { return t.r[k][t.terms()] }

func (t *triangle) columnNorm(k int) float64 {
	var sum float64
	for _, row := range t.r[:k+1] {
		sum += row[k] * row[k]
	}
	return math.Sqrt(sum)
}

// add takes in a loaded block.
func (t *triangle) add(f *frame, basis newton, b *block) {
	b.expand(basis)
	b.response(f)
	t.fold(b.cols, b.rows, func(k int, y *kernel.PolyColumn) {
		var left [1]float64
		kernel.PolyDots(left[:], b.cols[t.terms():], y, b.rows)
		t.rss[k] += left[0]
	})
}

// merge takes in the rows behind another triangle of the same size.
func (t *triangle) merge(other *triangle, scratch *block) {
	const rows = (MaxDegree/kernel.PolyLanes + 1) * kernel.PolyLanes
	cols := scratch.cols
	for j := range cols {
		clear(cols[j][:rows])
		for i, row := range other.r {
			cols[j][i] = row[j]
		}
	}
	t.fold(cols, rows, func(k int, y *kernel.PolyColumn) {
		t.rss[k] += other.rss[k] + floats.Dot(y[:k+1], y[:k+1]) // other.rss[k] already counts the later rows
	})
}

// fold moves each column of a block into R by a Householder reflection. After that of degree k it
// shows what is left of y, whose squares that degree cannot fit.
func (t *triangle) fold(cols []kernel.PolyColumn, rows int, leftover func(k int, y *kernel.PolyColumn)) {
	const negligible = 0x1p-900 // a squared norm that may have lost digits to underflow
	var buffer [MaxDegree + 2]float64
	dots := buffer[:len(cols)] // of column k with itself and each later one
	kernel.PolyDots(dots, cols, &cols[0], rows)
	for k, row := range t.r {
		if dots[k] < negligible {
			clear(dots)
		} else {
			old := row[k]
			row[k] = math.Sqrt(old*old + dots[k])
			inverse, inverseHead := 1/row[k], 1/(old+row[k])
			for j := k + 1; j < len(row); j++ {
				next := (old*row[j] + dots[j]) * inverse
				row[j], dots[j] = next, (row[j]+next)*inverseHead
			}
		}
		kernel.PolyEliminate(cols[k+1:], dots[k+1:], &cols[k], rows)
		leftover(k, &cols[len(cols)-1])
	}
}

// solve returns the least-squares coefficients of a degree.
func (t *triangle) solve(degree int) []float64 {
	a := make([]float64, degree+1)
	for k := degree; k >= 0; k-- {
		a[k] = (t.projection(k) - floats.Dot(t.r[k][k+1:degree+1], a[k+1:])) / t.r[k][k]
	}
	return a
}

// orthonormal returns the rows of R⁻ᵀ up to the diagonal. Row k holds the coefficients of the
// polynomial of degree k that is orthonormal over the data.
func (t *triangle) orthonormal() [][]float64 {
	out := newMatrix(t.terms(), t.terms())
	for k := range out {
		row := out[k][: k+1 : k+1]
		row[k] = 1
		for j, earlier := range out[:k] {
			floats.AddScaled(row[:j+1], -t.r[j][k], earlier)
		}
		floats.Scale(1/t.r[k][k], row)
		out[k] = row
	}
	return out
}

// times returns R·a, where a may stop short of the last term.
func (t *triangle) times(a []float64) []float64 {
	out := make([]float64, len(a))
	for k := range out {
		out[k] = floats.Dot(t.r[k][k:len(a)], a[k:])
	}
	return out
}
