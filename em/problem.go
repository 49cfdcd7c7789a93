package em

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Problem is data made ready for one model: its scale, background, resolution, covariance type and
// degree are settled, and K is free. It is immutable and safe for concurrent use.
type Problem struct {
	model
	covariance Covariance
	dropped    []Dropped

	table    *table
	n        float64 // the rows' total count
	jacobian float64 // summed over them

	extent []Range   // of each kept column
	center []float64 // of the bulk of the data
	spread factor    // likewise
	floors []float64 // the least sd of a component in each kept column

	// These serve the search.
	dither   columns   // the resolution of the noise that was added to rounded values
	bins     []float64 // the width of the bin behind each row, on the fitted scale
	discrete []bool    // by column: it has two values, or most rows share one
	suspects *suspects // nil without any
}

// NewProblem prepares data for stepping. It ignores K, takes Auto as Off, and takes the values as
// exact unless a Resolution is given.
func NewProblem(data Data, options Options) (*Problem, error) {
	data, err := checked(data, options)
	if err != nil {
		return nil, err
	}
	c := givenColumns(data, options)
	if options.Log == On {
		if c.log, err = logWherePossible(data, c.resolution, options, intruders{}); err != nil {
			return nil, err
		}
	}
	p, err := newProblem(data, options, c)
	if err != nil {
		return nil, err
	}
	if options.Background == On {
		p = p.withBackground(wideBackground)
	}
	return p, nil
}

// checked returns the rows of valid data that occur.
func checked(data Data, options Options) (Data, error) {
	if err := options.validate(data.Y != nil); err != nil {
		return data, err
	}
	if err := data.validate(); err != nil {
		return data, err
	}
	data = data.occurring()
	if n := data.total(); n < 2 {
		return data, errorf(TooFewRows, "a mixture needs at least 2 rows, and the data has %g", n)
	}
	return data, nil
}

func (d Data) total() float64 {
	if d.Counts == nil {
		return float64(d.rows())
	}
	return sum(d.Counts)
}

// givenColumns is every column, on the linear scale, with the resolution that the options give.
func givenColumns(data Data, options Options) columns {
	d := len(data.modelled())
	if options.Exact {
		options.Resolution = 0
	}
	return columns{log: make([]bool, d), resolution: slices.Repeat([]float64{options.Resolution}, d), kept: indices(d, every)}
}

// logWherePossible marks the columns that are positive, but for rounded zeros and for negative values
// that the background takes: those set aside, or up to half the rows if both were asked for.
func logWherePossible(data Data, steps []float64, options Options, aside intruders) ([]bool, error) {
	log := make([]bool, len(steps))
	for j, column := range data.modelled() {
		taken := !slices.ContainsFunc(column, func(v float64) bool { return v < 0 && !aside.include(j, v) }) ||
			options.Log == On && options.Background == On && data.countWhere(j, func(v float64) bool { return v < 0 }) <= data.total()/2
		log[j] = taken && floats.Max(column) > 0 && (steps[j] > 0 || !slices.Contains(column, 0))
	}
	if !slices.Contains(log, true) {
		return log, errorf(NotPositive, "the log scale needs positive values, and the data has %g", floats.Min(data.modelled()[0]))
	}
	return log, nil
}

// newProblem drops the redundant columns, and has no background.
func newProblem(data Data, options Options, c columns) (*Problem, error) {
	all := c.newTable(data)
	b := newBulk(all)
	p := &Problem{covariance: options.Covariance, dropped: redundant(all, b)}
	c.kept = slices.DeleteFunc(slices.Clone(c.kept), func(j int) bool {
		return slices.ContainsFunc(p.dropped, func(d Dropped) bool { return d.Column == j })
	})
	if len(c.kept) == 0 {
		return nil, errorf(NoSpread, "all values are equal, so there is no spread to fit")
	}
	p.fill(c, all, b)
	if data.Y == nil {
		return p, nil
	}
	var err error
	p.family, err = newCurves(data.Columns[0], options, p)
	return p, err
}

// on returns the problem for other rows of the same columns, perhaps on another scale or with
// another resolution. It has no background.
func (p *Problem) on(data Data, s scale) *Problem {
	c := columns{log: s.log, resolution: s.steps, shift: s.shift, kept: indices(len(s.log), every), spikes: p.spikes}
	all := c.newTable(data)
	q := &Problem{covariance: p.covariance, dropped: p.dropped, discrete: p.discrete}
	c.kept = p.kept
	q.fill(c, all, newBulk(all))
	if family, ok := p.family.(curves); ok {
		family.columns = c
		q.family = family
	}
	return q
}

// fill sets all that follows from a table of every column, for the Gaussian family.
func (p *Problem) fill(c columns, all *table, b bulk) {
	t := *all
	t.values, t.half = pick(all.values, c.kept), pick(all.half, c.kept)
	p.columns = c
	p.setTable(&t)
	p.center, p.spread = b.normal(c.kept)
	for i, j := range c.kept {
		extent := t.extent(i, c.log[j])
		if isConstant(b.values[j]) {
			p.spread.row(i)[i] = max(extent.High-extent.Low, smallestSpread)
		}
		floor := max(1e-12*floats.Norm(p.spread.row(i), 2), 0x1p-50*math.Abs(p.center[i]), smallestSpread)
		if t.x != nil {
			floor *= 256 // a curve's residual has more rounding error than a difference
		}
		p.extent, p.floors = append(p.extent, extent), append(p.floors, floor)
	}
	g := gaussian{columns: c, covariance: p.covariance}
	for _, d := range p.dropped {
		r := relation{column: d.Column, mean: all.values[d.Column][0]}
		if d.Collinear {
			earlier, _ := slices.BinarySearch(c.kept, d.Column)
			r = b.relate(d.Column, c.kept[:earlier])
		}
		g.relations = append(g.relations, r)
	}
	p.family = g
}

func (p *Problem) setTable(t *table) {
	p.table, p.n, p.jacobian = t, 0, 0
	for i := range t.rows() {
		count := t.counts.at(i)
		p.n += count
		p.jacobian += count * t.jacobian.at(i)
	}
}

// extent is the range of column i. A rounded zero on the log scale counts near its upper end,
// and a value without a logarithm not at all.
func (t *table) extent(i int, log bool) Range {
	r := Range{Low: math.Inf(1), High: math.Inf(-1)}
	half := t.half[i]
	for row, v := range t.values[i] {
		if log && v == impossible {
			continue
		}
		if log && half != nil && half.at(row) == zeroReach {
			v += zeroReach - 1
		}
		if v < r.Low {
			r.Low = v
		}
		if v > r.High {
			r.High = v
		}
	}
	return r
}

// A background is told by how far its box reaches past the data on each side, in ranges.
type background float64

const (
	noBackground background = 0
	// wideBackground is too thin to compete for the tails of clean data.
	wideBackground background = 1
	// snugBackground is for wild values so many that they fill the range.
	snugBackground background = 0.01
)

func (p *Problem) withBackground(reach background) *Problem {
	q := *p
	q.box = nil
	if reach == noBackground {
		return &q
	}
	q.box = make([]Range, len(p.log))
	for i, j := range p.kept {
		extent := p.extent[i]
		margin := max(min(float64(reach)*(extent.High-extent.Low), 40*MaxMagnitude), p.cell(i, extent.Low)/2, 16*p.floors[i])
		q.box[j] = Range{Low: extent.Low - margin, High: extent.High + margin}
	}
	return &q
}

// falseAlarms is the expected number of anomalies in clean data of any size.
const falseAlarms = 0.005

func (p *Problem) export(s state) Mixture {
	squared := distuv.ChiSquared{K: float64(s.d)}.Quantile(1 - max(falseAlarms/p.n, 1e-15))
	m := Mixture{
		Background: s.weights()[s.k], Box: p.box, Spikes: p.spikes, Log: p.log, Resolution: p.resolution, Shift: p.shift,
		Ignored: p.ignored(), AnomalyDistance: math.Sqrt(squared),
	}
	for c := range s.k {
		component := p.family.export(s.location(c), s.factor(c))
		component.Weight = s.weights()[c]
		m.Components = append(m.Components, component)
	}
	return m
}

// load reads the parameters of a valid mixture of this model.
func (m model) load(mixture Mixture) state {
	s := m.family.layout().newState(len(mixture.Components))
	for c, component := range mixture.Components {
		s.weights()[c] = component.Weight
		m.family.load(s.location(c), s.factor(c), component)
	}
	s.weights()[s.k] = mixture.Background
	return s
}

// Dropped returns the columns that the model leaves out.
func (p *Problem) Dropped() []Dropped { return slices.Clone(p.dropped) }

// parameters counts the free parameters of k components and the background's weight.
func (p *Problem) parameters(k int) float64 {
	l := p.family.layout()
	spreads := [...]int{Full: k * triangle(l.d), Diagonal: k * l.d, Tied: triangle(l.d), Spherical: k}
	count := k - 1 + k*l.locations + spreads[p.covariance]
	if p.box != nil {
		count++
	}
	return float64(count)
}

// Criteria returns Akaike's and the Bayesian information criterion of an iterate; lower is better.
// With p free parameters they are 2p − 2 log L and p ln n − 2 log L.
func (p *Problem) Criteria(it Iterate) (aic, bic float64) {
	k := len(it.Components)
	return 2*p.parameters(k) - 2*it.LogLikelihood, p.bic(k, it.LogLikelihood)
}

func (p *Problem) bic(k int, logLikelihood float64) float64 {
	return p.parameters(k)*math.Log(p.n) - 2*logLikelihood
}
