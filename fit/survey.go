package fit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/likely/likely/internal/parallel"
)

const (
	// sampleRows is the size up to which the sample is the whole data.
	sampleRows = 2048
	// surveyGroups is how many runs of rows each give their extremes to the sample of larger data.
	surveyGroups = 384
)

// survey is what one validating pass learns about the data.
type survey struct {
	frame
	extent
	sample []int // rows that outline the spread of x, sorted by x
}

// extent sums up a run of rows, leaving out those of weight 0.
type extent struct {
	n            int
	lo, hi       float64
	loRow, hiRow int
	yLo, yHi     float64
	heaviest     int     // the row of greatest weight
	logRoots     float64 // Σ ln √weight
	err          error
}

func newSurvey(ctx context.Context, data Data) (*survey, error) {
	if err := data.checkShape(); err != nil {
		return nil, err
	}
	n := len(data.X)
	groups := make([]extent, 1)
	if n > sampleRows {
		groups = make([]extent, surveyGroups)
	}
	start := func(group int) int { return int(int64(group) * int64(n) / int64(len(groups))) }
	if err := parallel.For(ctx, len(groups), func(_, g int) {
		groups[g] = data.measure(start(g), start(g+1))
	}); err != nil {
		return nil, err
	}
	s := &survey{frame: frame{Data: data, rootUnit: 1}}
	for g, group := range groups {
		if group.err != nil {
			return nil, group.err
		}
		if group.n > 0 {
			s.include(group)
			s.sample = append(s.sample, group.loRow, group.hiRow, group.heaviest, (start(g)+start(g+1))/2)
		}
	}
	switch {
	case s.n < 2:
		return nil, ErrTooFewRows
	case s.lo == s.hi:
		return nil, ErrConstantX
	}
	s.xUnit = unitFor(min(s.hi-s.lo, math.MaxFloat64))
	s.yUnit = unitFor(max(-s.yLo, s.yHi))
	switch {
	case s.SD != nil:
		s.rootUnit = 0.5 / unitFor(s.SD[s.heaviest])
	case s.Weights != nil:
		s.rootUnit = unitFor(math.Sqrt(s.Weights[s.heaviest]))
	}
	s.completeSample()
	return s, nil
}

func (s *survey) include(e extent) {
	if s.n == 0 {
		s.extent = e
		return
	}
	s.n += e.n
	s.logRoots += e.logRoots
	s.lo, s.hi = min(s.lo, e.lo), max(s.hi, e.hi)
	s.yLo, s.yHi = min(s.yLo, e.yLo), max(s.yHi, e.yHi)
	if s.heavier(e.heaviest, s.heaviest) {
		s.heaviest = e.heaviest
	}
}

// completeSample adds every row of small data, or else rows ever further from each end, which
// outline the tails of sorted data.
func (s *survey) completeSample() {
	n := len(s.X)
	for i := 0; i < n; i++ {
		s.sample = append(s.sample, i)
		if n > sampleRows {
			s.sample = append(s.sample, n-1-i)
			i += i / 4
		}
	}
	s.sample = slices.DeleteFunc(s.sample, func(row int) bool { return !s.used(row) })
	slices.SortFunc(s.sample, func(a, b int) int {
		if s.X[a] == s.X[b] {
			return a - b
		}
		return cmp.Compare(s.X[a], s.X[b])
	})
	s.sample = slices.Compact(s.sample)
}

func (d *Data) heavier(a, b int) bool {
	return d.SD != nil && d.SD[a] < d.SD[b] || d.Weights != nil && d.Weights[a] > d.Weights[b]
}

// measure validates and sums up the rows from..to.
func (d *Data) measure(from, to int) extent {
	e := extent{lo: math.Inf(1), hi: math.Inf(-1), yLo: math.Inf(1), yHi: math.Inf(-1), heaviest: from}
	weighted := d.SD != nil || d.Weights != nil
	product := logProduct{mantissa: 1}
	ys := d.Y[from:to]
	for i, x := range d.X[from:to] {
		row, y := from+i, ys[i]
		if weighted {
			if d.SD != nil && d.SD[row] > 0 && finite(d.SD[row]) {
				product.times(d.SD[row])
			} else if d.Weights != nil && d.Weights[row] > 0 && finite(d.Weights[row]) {
				product.times(d.Weights[row])
			} else if e.err = d.checkRow(row); e.err != nil {
				return e
			} else {
				continue
			}
			if d.heavier(row, e.heaviest) {
				e.heaviest = row
			}
		}
		e.n++
		if x >= e.lo && x <= e.hi && y >= e.yLo && y <= e.yHi {
			continue
		}
		if !finite(x) || !finite(y) {
			e.err = d.checkRow(row)
			return e
		}
		e.stretch(row, x, y)
	}
	e.logRoots = product.log() / 2
	if d.SD != nil {
		e.logRoots = -product.log()
	}
	return e
}

func (e *extent) stretch(row int, x, y float64) {
	if x < e.lo {
		e.lo, e.loRow = x, row
	}
	if x > e.hi {
		e.hi, e.hiRow = x, row
	}
	if y < e.yLo {
		e.yLo = y
	}
	if y > e.yHi {
		e.yHi = y
	}
}

func (d *Data) checkRow(row int) error {
	switch {
	case !finite(d.X[row]):
		return &RowError{row, "x", d.X[row]}
	case !finite(d.Y[row]):
		return &RowError{row, "y", d.Y[row]}
	case d.SD != nil && (d.SD[row] <= 0 || !finite(d.SD[row])):
		return &RowError{row, "sd", d.SD[row]}
	case d.Weights != nil && (d.Weights[row] < 0 || !finite(d.Weights[row])):
		return &RowError{row, "weight", d.Weights[row]}
	}
	return nil
}

// logProduct multiplies positive numbers without overflow, so that a sum of logs needs one log.
type logProduct struct {
	mantissa float64
	exponent int
}

func (p *logProduct) times(v float64) {
	if next := p.mantissa * v; next > 0x1p-900 && next < 0x1p900 {
		p.mantissa = next
		return
	}
	p.rescale(v)
}

func (p *logProduct) rescale(v float64) {
	a, i := math.Frexp(p.mantissa)
	b, j := math.Frexp(v)
	p.mantissa, p.exponent = a*b, p.exponent+i+j
}

func (p *logProduct) log() float64 { return math.Log(p.mantissa) + float64(p.exponent)*math.Ln2 }

// centering returns the midpoint and half-width of x.
func (e *extent) centering() (center, scale float64) {
	center = e.lo/2 + e.hi/2
	return center, max(e.hi-center, center-e.lo)
}
