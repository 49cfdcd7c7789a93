package fit

import (
	"context"
	"math"

	"github.com/likely/likely/internal/kernel"
	"github.com/likely/likely/internal/parallel"
)

// Data holds the points to fit. At most one of Weights and SD may be set; with neither, every row
// has weight 1.
type Data struct {
	X, Y []float64
	// Weights are relative: row i has variance σ²/Weights[i], and σ is estimated. A row of weight 0
	// is left out.
	Weights []float64
	// SD is absolute: row i has standard deviation SD[i], so its weight is 1/SD[i]².
	SD []float64
}

func (d *Data) checkShape() error {
	switch n := len(d.X); {
	case d.Weights != nil && d.SD != nil:
		return ErrWeightsSD
	case len(d.Y) != n, d.Weights != nil && len(d.Weights) != n, d.SD != nil && len(d.SD) != n:
		return ErrLength
	}
	return nil
}

func (d *Data) used(row int) bool { return d.Weights == nil || d.Weights[row] > 0 }

// subset copies a few rows.
func (d *Data) subset(rows []int) Data {
	pick := func(column []float64) []float64 {
		if column == nil {
			return nil
		}
		out := make([]float64, len(rows))
		for i, row := range rows {
			out[i] = column[row]
		}
		return out
	}
	return Data{X: pick(d.X), Y: pick(d.Y), Weights: pick(d.Weights), SD: pick(d.SD)}
}

// frame is the data with the powers of two that bring it near 1, so that scaling rounds nothing and
// no square overflows.
type frame struct {
	Data
	xUnit, yUnit float64
	rootUnit     float64 // scales √weight
	yOffset      float64 // a typical scaled y, which the factorisation subtracts
}

// root returns a row's scaled √weight.
func (f *frame) root(row int) float64 {
	switch {
	case f.SD != nil:
		return f.rootUnit / f.SD[row]
	case f.Weights != nil:
		return math.Sqrt(f.Weights[row]) * f.rootUnit
	}
	return 1
}

// block is scratch space for up to kernel.PolyRows rows.
type block struct {
	from, size int // the rows of the data that it holds
	rows       int // size, padded with rows of weight 0 to suit the kernels
	t, ones    *kernel.PolyColumn
	cols       []kernel.PolyColumn // √weight times each basis polynomial, and one column for y
	work       []kernel.PolyColumn // two spare columns
	wide       []kernel.PolyWide   // made by those who need it
}

func newBlock(terms int) *block {
	all := make([]kernel.PolyColumn, terms+5) // one allocation keeps every column aligned
	b := &block{t: &all[0], ones: &all[1], work: all[2:4], cols: all[4:]}
	for i := range b.ones {
		b.ones[i] = 1
	}
	return b
}

// load takes the scaled x and √weight of the rows from..to, or of as many as fit.
func (b *block) load(f *frame, from, to int) {
	b.from, b.size = from, min(to-from, kernel.PolyRows)
	b.rows = (b.size + kernel.PolyLanes - 1) / kernel.PolyLanes * kernel.PolyLanes
	to = from + b.size
	roots := b.cols[0][:b.size]
	kernel.PolyAffine(b.t[:], f.X[from:to], b.ones[:], f.xUnit, 0)
	switch {
	case f.SD != nil:
		for i, sd := range f.SD[from:to] {
			roots[i] = f.rootUnit / sd
		}
	case f.Weights != nil:
		kernel.PolyRoots(roots, f.Weights[from:to], f.rootUnit)
	default:
		copy(roots, b.ones[:])
	}
	clear(b.cols[0][b.size:b.rows])
	for i := b.size; i < b.rows; i++ {
		b.t[i] = b.t[0]
	}
}

// expand fills the basis columns and returns them.
func (b *block) expand(basis newton) []kernel.PolyColumn {
	cols := b.cols[:basis.terms()]
	kernel.PolyBasis(cols, b.t, basis.nodes, basis.scales, b.rows)
	return cols
}

// response fills the last column with √weight·(scaled y − offset) and returns it.
func (b *block) response(f *frame) *kernel.PolyColumn {
	col := &b.cols[len(b.cols)-1]
	kernel.PolyAffine(col[:], f.Y[b.from:b.from+b.size], b.cols[0][:], f.yUnit, f.yOffset)
	clear(col[b.size:b.rows])
	return col
}

// subtract takes factor·v from the last column.
func (b *block) subtract(factor float64, v *kernel.PolyColumn) {
	kernel.PolyEliminate(b.cols[len(b.cols)-1:], []float64{factor}, v, b.rows)
}

// chunkRows is fixed, so that the order of every sum is the same on any number of cores.
const chunkRows = 1 << 15

// sweep shows every block of rows to visit, with one state for each chunk, and returns the states in
// row order.
func sweep[S any](ctx context.Context, f *frame, terms int, start func() S, visit func(S, *block)) ([]S, error) {
	n := len(f.X)
	states := make([]S, (n+chunkRows-1)/chunkRows)
	blocks := make([]*block, len(states))
	err := parallel.For(ctx, len(states), func(worker, chunk int) {
		if blocks[worker] == nil {
			blocks[worker] = newBlock(terms)
		}
		b, state, end := blocks[worker], start(), min(n, (chunk+1)*chunkRows)
		for from := chunk * chunkRows; from < end; from += b.size {
			b.load(f, from, end)
			visit(state, b)
		}
		states[chunk] = state
	})
	return states, err
}
