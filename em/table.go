package em

import (
	"context"
	"math"
	"slices"

	"github.com/likely/likely/internal/kernel"
	"github.com/likely/likely/internal/parallel"
)

// A series has a value for each row. A constant one is stored as one block.
type series []float64

func constantSeries(v float64) series { return slices.Repeat(series{v}, kernel.Block) }

func (s series) at(i int) float64 { return s[min(i, len(s)-1)] }

func (s series) window(from, to int) []float64 {
	if to > len(s) {
		return s[:to-from]
	}
	return s[from:to]
}

// A table is data as the families read it: the kept columns, on the fitted scale.
type table struct {
	values [][]float64 // a rounded value is the middle of its interval
	half   []series    // half the width of that interval; nil for an exact column
	x      []float64   // the curves' argument
	counts series
	// jacobian turns a log-density on the fitted scale into one in the data's units.
	jacobian series
	// overhang is, in logs, how far the row's cell exceeds the part of it that the background covers.
	// It is nil but for rounded zeros on the log scale, whose cells have no lower end, and for spikes.
	overhang series
	lift     series // the log of the height of the spikes at a row; nil without any
}

func (t *table) rows() int { return len(t.values[0]) }

// columns says how each column of the data enters the model.
type columns struct {
	log        []bool
	resolution []float64
	shift      []float64 // may be nil
	kept       []int
	spikes     [][]float64 // may be nil
}

func shiftOf(shift []float64, j int) float64 {
	if len(shift) == 0 {
		return 0
	}
	return shift[j]
}

func (m Mixture) columns() columns {
	kept := indices(len(m.Log), func(j int) bool { return !slices.Contains(m.Ignored, j) })
	return columns{log: m.Log, resolution: m.Resolution, shift: m.Shift, kept: kept, spikes: m.Spikes}
}

func (c columns) ignored() []int {
	return indices(len(c.log), func(j int) bool { return !slices.Contains(c.kept, j) })
}

func (c columns) rounded() bool {
	return slices.ContainsFunc(c.kept, func(j int) bool { return c.resolution[j] > 0 })
}

// logSpikeHeight is the log of the background's density at a spike over that elsewhere, 10^(5+d). A
// point mass has no density, so this only has to outweigh any component's tail.
func (c columns) logSpikeHeight() float64 { return float64(5+len(c.log)) * math.Ln10 }

// newTable shares the data's slices where the scale is linear.
func (c columns) newTable(data Data) *table {
	t := &table{counts: data.Counts, jacobian: constantSeries(0)}
	if data.Counts == nil {
		t.counts = constantSeries(1)
	}
	if data.Y != nil {
		t.x = data.Columns[0]
	}
	if slices.Contains(c.log, true) {
		t.jacobian = make(series, data.rows())
	}
	for _, j := range c.kept {
		values, step := data.modelled()[j], c.resolution[j]
		var half series
		if c.log[j] {
			values, half = t.logColumn(values, step, shiftOf(c.shift, j))
		} else if step > 0 {
			half = constantSeries(step / 2)
		}
		t.values, t.half = append(t.values, values), append(t.half, half)
	}
	if len(c.spikes) > 0 {
		t.lift = make(series, data.rows())
	}
	for j, spikes := range c.spikes {
		for i, v := range data.modelled()[j] {
			if slices.Contains(spikes, v) {
				t.addOverhang(i, data.rows(), -c.logSpikeHeight())
				t.lift[i] += c.logSpikeHeight()
			}
		}
	}
	return t
}

func (t *table) addOverhang(row, rows int, overhang float64) {
	if t.overhang == nil {
		t.overhang = make(series, rows)
	}
	t.overhang[row] += overhang
}

func (t *table) logColumn(raw []float64, step, shift float64) (values []float64, half series) {
	values = make([]float64, len(raw))
	if step > 0 {
		half = make(series, len(raw))
	}
	const rowsPerTask = 1 << 14
	// The context never ends, so there is no error.
	_ = parallel.For(context.Background(), (len(raw)+rowsPerTask-1)/rowsPerTask, func(_, task int) {
		for i := task * rowsPerTask; i < min((task+1)*rowsPerTask, len(raw)); i++ {
			middle, reach, jacobian := logInterval(raw[i]+shift, step)
			values[i] = middle
			t.jacobian[i] += jacobian
			if step > 0 {
				half[i] = reach
			}
		}
	})
	for i, reach := range half {
		if reach == zeroReach {
			t.addOverhang(i, len(raw), math.Log(2*zeroReach))
		}
	}
	return values, half
}

// zeroReach is the half-width, on the log scale, of an interval that reaches down to zero.
const zeroReach = 6

// impossible is where a value that has no logarithm lands: below every float's. Its density is as low.
const impossible = -750

// logInterval maps v ± step/2 to middle ± half on the log scale. The jacobian is ln(2·half/step).
func logInterval(v, step float64) (middle, half, jacobian float64) {
	if v < 0 || (v == 0 && step == 0) {
		return impossible, 0, impossible
	}
	ratio := step / 2 / v
	if ratio < 1e-8 {
		middle = math.Log(v)
		return middle, ratio, -middle
	}
	half = zeroReach
	if ratio < 1 {
		half = min(math.Atanh(ratio), zeroReach)
	}
	return math.Log(v+step/2) - half, half, math.Log(2*half) - math.Log(step)
}

// cell is the width of a rounding step in the i-th kept column, on the fitted scale, around a mean.
func (c columns) cell(i int, mean float64) float64 {
	j := c.kept[i]
	step := c.resolution[j]
	if c.log[j] && step > 0 {
		return min(math.Exp(math.Log(step)-mean), 1)
	}
	return step
}

// A block is up to kernel.Block rows of a table, with the scratch space to work on them.
type block struct {
	*table
	from, to int

	p      []float64 // by component, then the background: log-densities, later responsibilities
	logSum []float64 // the mixture's log-density on the fitted scale
	// z is each component's view of the rows: offsets from its location, over the factor's diagonal.
	// For rounded values it is their expectation, and variance is what the rounding leaves open.
	z, variance []float64
	spare       []float64
}

const spareColumns = 6

func newBlock(k, d int, rounded bool) *block {
	matrix := func(columns int) []float64 { return make([]float64, columns*kernel.Block) }
	b := &block{p: matrix(k + 1), logSum: matrix(1), z: matrix(k * d), spare: matrix(spareColumns)}
	if rounded {
		b.variance = matrix(k * d)
	}
	return b
}

func (b *block) len() int { return b.to - b.from }

func (b *block) column(matrix []float64, j int) []float64 { return kernel.Column(matrix, j, b.len()) }

// of returns component c's part of z or variance.
func (b *block) of(matrix []float64, c int) []float64 { return matrix[c*len(b.values)*kernel.Block:] }
