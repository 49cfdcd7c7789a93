package em

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Dropped is a column that the model leaves out, because it tells nothing more.
type Dropped struct {
	Column int
	// Collinear is true for a linear function of earlier columns, and false for a constant.
	Collinear bool
}

// A bulk is a sample of the rows without the far outliers, which would inflate any spread.
type bulk struct {
	values [][]float64
	counts []float64
	median []float64
	width  []float64 // a rough spread, positive unless the sample is constant
}

func newBulk(t *table) bulk {
	const size, fence = 2048, 4
	rows := spacedRows(t.rows(), size, rand.New(rand.NewPCG(0, 0)))
	counts := make([]float64, len(rows))
	for i, row := range rows {
		counts[i] = t.counts.at(row)
	}
	var b bulk
	far := make([]bool, len(rows))
	for _, column := range t.values {
		ordered, weights := pick(column, rows), slices.Clone(counts)
		stat.SortWeighted(ordered, weights)
		quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, ordered, weights) }
		median, width := quantile(0.5), quantile(0.9)-quantile(0.1)
		if width == 0 {
			width = ordered[len(ordered)-1] - ordered[0]
		}
		for i, row := range rows {
			far[i] = far[i] || math.Abs(column[row]-median) > fence*width
		}
		b.median, b.width = append(b.median, median), append(b.width, width)
	}
	if near := indices(len(rows), func(i int) bool { return !far[i] }); len(near) > len(rows)/2 {
		rows, counts = pick(rows, near), pick(counts, near)
	}
	for _, column := range t.values {
		b.values = append(b.values, pick(column, rows))
	}
	b.counts = counts
	return b
}

// spacedRows draws one row from each of size equal stretches, or returns all if there are no more.
func spacedRows(rows, size int, random *rand.Rand) []int {
	if rows <= size {
		return indices(rows, every)
	}
	drawn := make([]int, size)
	for i := range drawn {
		from, to := i*rows/size, (i+1)*rows/size
		drawn[i] = from + random.IntN(to-from)
	}
	return drawn
}

// normal fits one normal distribution to some of the bulk's columns, by one iteration of EM.
func (b bulk) normal(of []int) (mean []float64, f factor) {
	d := len(of)
	plain := columns{log: make([]bool, d), resolution: make([]float64, d), kept: indices(d, every)}
	m := model{columns: plain, family: gaussian{columns: plain}}
	now, next := m.family.layout().newState(1), m.family.layout().newState(1)
	now.weights()[0] = 1
	for i, j := range of {
		now.location(0)[i], now.factor(0).row(i)[i] = b.median[j], max(b.width[j], smallestSpread)
	}
	t := plain.newTable(Data{Columns: pick(b.values, of), Counts: b.counts})
	// The context never ends, so there is no error.
	_, _ = m.newDriver(t, 1).iterate(context.Background(), now, next)
	for i := range d {
		row := next.factor(0).row(i)
		row[i] = max(row[i], smallestSpread)
	}
	return next.location(0), next.factor(0)
}

// A relation gives a dropped column as mean + unit·Σ slope·(column − its mean)/its unit.
type relation struct {
	column     int
	mean, unit float64
	on         []int
	means      []float64
	units      []float64
	slopes     []float64
}

// relate regresses a column on others.
func (b bulk) relate(column int, on []int) relation {
	d := len(on)
	mean, f := b.normal(append(slices.Clone(on), column))
	n := noise{d: d + 1, inverse: make([]float64, d+1), lower: make([]float64, triangle(d))}
	n.set(f, mean)
	r := relation{column: column, mean: mean[d], unit: f.diagonal(d), on: on, means: mean[:d]}
	for i, w := range n.lowerRow(d) {
		r.units, r.slopes = append(r.units, f.diagonal(i)), append(r.slopes, -w)
	}
	return r
}

// collinearShare is the share of a column's sd below which what is left of it is printing error.
const collinearShare = 1e-5

// holds reports whether every row obeys the relation up to printing error. Tight clusters far apart
// also lie near a line, but what is left of them is as large as their own width.
func (r relation) holds(values [][]float64, b bulk, sd float64) bool {
	for row := range values[r.column] {
		if left, size := r.residual(values, row); !(left <= collinearShare*(10*sd+size)) {
			return false
		}
	}
	typical := 0.0
	for row := range b.counts {
		left, _ := r.residual(b.values, row)
		typical += left / float64(len(b.counts))
	}
	distinct := tallyColumn(b.values[r.column], nil).Columns[0]
	span, finest := max(len(distinct)/10, 1), sd
	for i, v := range distinct[min(span, len(distinct)):] {
		finest = min(finest, v-distinct[i])
	}
	return typical <= max(0.01*finest, thinnest*sd)
}

// term is what an offset in the i-th column adds to the dropped one. It stays finite.
func (r relation) term(i int, offset float64) float64 {
	limit := func(v float64) float64 { return min(max(v, -2*MaxMagnitude), 2*MaxMagnitude) }
	return limit(r.slopes[i] * limit(offset/r.units[i]) * r.unit)
}

// residual returns how far a row is from the relation, and the size of the terms.
func (r relation) residual(values [][]float64, row int) (left, size float64) {
	left = values[r.column][row] - r.mean
	for i, j := range r.on {
		term := r.term(i, values[j][row]-r.means[i])
		left, size = left-term, size+math.Abs(term)
	}
	return math.Abs(left), size
}

// fill sets the dropped column's entries in a component from the kept ones.
func (r relation) fill(c *Component) {
	c.Mean[r.column] = r.mean
	for i, j := range r.on {
		c.Mean[r.column] += r.term(i, c.Mean[j]-r.means[i])
		for l, v := range c.Cholesky[j] {
			c.Cholesky[r.column][l] += r.term(i, v)
		}
	}
}

// redundant finds the constant and the collinear columns of a table of all columns.
func redundant(t *table, b bulk) []Dropped {
	var dropped []Dropped
	var kept []int
	_, joint := b.normal(indices(len(t.values), every))
	for j, column := range t.values {
		sd := floats.Norm(joint.row(j), 2)
		switch {
		case isConstant(column):
			dropped = append(dropped, Dropped{Column: j})
		// Any column is a linear function of as many others as there are rows.
		case len(kept) > 0 && len(b.counts) > len(t.values) && joint.diagonal(j) <= collinearShare*sd &&
			b.relate(j, kept).holds(t.values, b, sd):
			dropped = append(dropped, Dropped{Column: j, Collinear: true})
		default:
			kept = append(kept, j)
		}
	}
	return dropped
}

func isConstant(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != values[0] })
}
