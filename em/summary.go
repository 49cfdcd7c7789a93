package em

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A binner shrinks a tally to a few weighted values with nearly the same likelihood under any
// smooth mixture. Each bin becomes the two points of its Gaussian quadrature rule, which share its
// count, mean, variance and skewness. Bins are halved until each is light and evenly filled, so
// outliers, piles and narrow peaks keep their own values whatever their scale.
type binner struct {
	tally      Data
	cumulative []float64 // the count before each value
	heaviest   float64
	positive   bool // but for strays and sentinels
	out        stage
}

// binned returns about 3·bins weighted values.
func binned(tally Data, bins int) stage {
	b := binner{tally: tally, heaviest: tally.total() / float64(bins), out: stage{data: Data{Columns: make([][]float64, 1)}}}
	negative, _ := slices.BinarySearch(tally.Columns[0], 0)
	b.positive = negative <= mostPiles || b.tally.window(0, negative).total() <= rareWeight*tally.total()
	if tally.Counts != nil {
		b.cumulative = make([]float64, tally.rows()+1)
		floats.CumSum(b.cumulative[1:], tally.Counts)
	}
	b.divide(0, tally.rows())
	return b.out
}

func (b *binner) count(from, to int) float64 {
	if b.cumulative == nil {
		return float64(to - from)
	}
	return b.cumulative[to] - b.cumulative[from]
}

func (b *binner) emit(value, count, width float64) {
	data := &b.out.data
	data.Columns[0], data.Counts = append(data.Columns[0], value), append(data.Counts, count)
	b.out.widths = append(b.out.widths, width)
}

func (b *binner) divide(from, to int) {
	values := b.tally.Columns[0]
	if to-from <= 2 {
		for i := from; i < to; i++ {
			b.emit(values[i], b.tally.count(i), 0)
		}
		return
	}
	low, high, count := values[from], values[to-1], b.count(from, to)
	var counts [parts]float64
	middle, start := from, from
	for i := range counts {
		end := to
		if i < parts-1 {
			place, _ := slices.BinarySearch(values[start:to], low+(high-low)*float64(i+1)/parts)
			end = start + place
		}
		counts[i], start = b.count(start, end), end
		if i == parts/2-1 {
			middle = min(max(end, from+1), to-1)
		}
	}
	// A bin must also be narrow on the log scale, and no whole cluster.
	wide := b.positive && high >= 0 && high > 2*low
	alone := (from == 0 || low-values[from-1] > high-low) && (to == len(values) || values[to]-high > high-low)
	if count <= b.heaviest && !wide && !alone && smooth(counts) {
		b.quadrature(from, to)
		return
	}
	b.divide(from, middle)
	b.divide(middle, to)
}

// parts is how finely a bin is inspected.
const parts = 16

// smooth reports whether the counts in a bin's parts lie on a gentle slope, up to chance.
func smooth(counts [parts]float64) bool {
	left, right := sum(counts[:parts/2]), sum(counts[parts/2:])
	mean, slope := (left+right)/parts, (right-left)/(parts*parts/4)
	for i, count := range counts {
		if math.Abs(count-mean-slope*(float64(i)-(parts-1)/2.0)) > mean/20+3.5*math.Sqrt(mean)+2 {
			return false
		}
	}
	return math.Abs(right-left) <= (left+right)/4+2*math.Sqrt(left+right)
}

func (b *binner) quadrature(from, to int) {
	values := b.tally.Columns[0]
	low, width := values[from], values[to-1]-values[from]
	var count, m1, m2, m3 float64
	for i := from; i < to; i++ {
		w, u := b.tally.count(i), (values[i]-low)/width-0.5
		count, m1, m2, m3 = count+w, m1+w*u, m2+w*u*u, m3+w*u*u*u
	}
	mean := m1 / count
	variance := m2/count - mean*mean
	tilt := (m3/count - 3*mean*variance - mean*mean*mean) / (2 * variance)
	reach := math.Sqrt(tilt*tilt + variance)
	if !(reach > math.Abs(tilt)) {
		b.emit(low+width*(0.5+mean), count, width)
		return
	}
	for _, side := range []float64{-1, 1} {
		b.emit(low+width*min(max(0.5+mean+tilt+side*reach, 0), 1), count*(reach-side*tilt)/(2*reach), width)
	}
}

// sampled returns size rows, each drawn by count from its own stretch of the data.
func sampled(data Data, size int, random *rand.Rand) Data {
	if data.Counts == nil {
		return data.pick(spacedRows(data.rows(), size, random))
	}
	rows := lottery{rows: indices(data.rows(), every), cumulative: floats.CumSum(make([]float64, data.rows()), data.Counts)}
	drawn := make([]int, int(min(float64(size), math.Ceil(data.total()))))
	for i := range drawn {
		drawn[i] = rows.at((float64(i) + 1 - random.Float64()) / float64(len(drawn)))
	}
	sample := data.pick(drawn)
	sample.Counts = nil
	return sample
}

// dither spreads each rounded value of a sample evenly over its step, in place, but for the piles.
// That removes the ties on which components collapse, and costs far less than scoring cells.
func (p *plan) dither(sample Data, logs []bool, random *rand.Rand) {
	for j, column := range sample.modelled() {
		if p.steps[j] == 0 {
			continue
		}
		for i, v := range column {
			if p.aside.include(j, v) {
				continue
			}
			if column[i] += p.steps[j] * (random.Float64() - 0.5); logs[j] && v >= 0 {
				column[i] = math.Abs(column[i])
			}
		}
	}
}
