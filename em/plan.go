package em

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A plan is what Fit settles before it searches.
type plan struct {
	options  Options
	data     Data       // with equal rows merged, where that pays
	base     *Problem   // of all the data, on the first scale
	steps    []float64  // by column: the rounding that was given or detected
	discrete []bool     // see Problem
	scales   []scale    // the first is the one that the others must beat
	stretch  background // of the wide background's reach
	watched  *suspects
	found    intruders
	aside    intruders // those found, if the search leaves them out
	stages   []stage   // ever larger; the last is all the data
}

// A stage is the data or a summary of it.
type stage struct {
	data     Data
	widths   []float64 // of the bin behind each row, if it is binned
	dithered bool
	sample   bool // it has fewer rows than the data, and so less evidence
}

// single reports whether the data is one column, which is summarised by bins instead of a sample.
func (d Data) single() bool { return d.Y == nil && len(d.Columns) == 1 }

func newPlan(ctx context.Context, data Data, options Options, piles pileRule, known *intruders) (*plan, error) {
	const mostDistinct = 1 << 16
	p := &plan{options: options, data: data, stretch: 1}
	random := rand.New(rand.NewPCG(options.Seed, 0))
	if data.single() {
		p.data = tallyColumn(data.Columns[0], data.Counts)
	}
	c := givenColumns(data, options)
	p.steps = c.resolution
	if err := p.inspect(ctx, known, random); err != nil {
		return nil, err
	}
	// A curve cannot stretch to a pile as a component can, and may rightly be level.
	if !p.found.none() && data.Y == nil && piles != keepPiles &&
		p.data.pick(p.found.rows(p.data, true)).total() <= mostAside*p.data.total() {
		p.aside = p.found
	}
	if !data.single() && floats.Min(p.steps) > 0 {
		p.data = tallyRows(data, mostDistinct)
	}
	first := c.scale()
	logs, logErr := p.allLogs(p.aside)
	if options.Log == On {
		if logErr != nil {
			return nil, logErr
		}
		first = logs
	}
	c.log, c.resolution = first.log, first.steps
	var err error
	if p.base, err = newProblem(p.data, options, c); err != nil {
		return nil, err
	}
	p.base.discrete, p.scales = p.discrete, []scale{first}
	p.planStages(logs.log, random)
	if options.Log != Off && data.Y == nil && logErr == nil && p.data.rows() > 3 {
		err = p.offerLogs(ctx, logs, random)
	}
	return p, err
}

// mostAside is the largest share of the rows that may be set aside before the search.
const mostAside = 0.3

// inspect looks for rounding, and for intruders unless they are known.
func (p *plan) inspect(ctx context.Context, known *intruders, random *rand.Rand) (err error) {
	if p.options.Exact && p.options.Background == Off && !p.data.single() {
		return nil
	}
	tallies := p.tallies(random)
	if !p.options.Exact {
		p.detectSteps(tallies)
	}
	if p.data.single() {
		p.watched = standouts(p.data, p.steps[0])
	}
	if known != nil {
		p.found = *known
	} else if p.options.Background != Off {
		p.found, err = p.findIntruders(ctx, tallies)
	}
	return err
}

func (p *plan) detecting() bool { return !p.options.Exact && p.options.Resolution == 0 }

// columnSample is how many rows are enough to judge one column of many.
const columnSample = 1 << 13

// tallies returns a tally of each modelled column, or of a sample of it.
func (p *plan) tallies(random *rand.Rand) []Data {
	if p.data.single() {
		return []Data{p.data}
	}
	sample := p.data
	if sample.rows() > columnSample {
		sample = sampled(sample, columnSample, random)
	}
	var tallies []Data
	for _, column := range sample.modelled() {
		tallies = append(tallies, tallyColumn(column, sample.Counts))
	}
	return tallies
}

// detectSteps finds the rounding. Two values alone cannot tell a width from a step, but beside other
// columns they mark groups.
func (p *plan) detectSteps(tallies []Data) {
	several := len(p.steps) > 1
	for j, tally := range tallies {
		if p.detecting() && (tally.rows() > 2 || several) {
			p.steps[j] = detectStep(tally)
			// A sample may miss a rare second value.
			if column := p.data.modelled()[j]; tally.rows() == 1 && !isConstant(column) {
				p.steps[j] = detectStep(tallyColumn(column, p.data.Counts))
			}
		}
		common := tally.Counts != nil && floats.Max(tally.Counts) > tally.total()/2
		p.discrete = append(p.discrete, several && (tally.rows() <= 2 || common))
	}
}

// planStages is told which columns may come to be in logs.
func (p *plan) planStages(logs []bool, random *rand.Rand) {
	rows := p.data.rows()
	if p.data.single() {
		for _, bins := range []int{64, 1024} {
			if rows > 5*bins {
				p.stages = append(p.stages, binned(p.data, bins))
			}
		}
	} else {
		rounded, n := floats.Max(p.steps) > 0, p.data.total()
		first := max(2048, 64*len(p.steps))
		for i, size := range []int{first, 12 * first} {
			if rows > size*(2+2*i) || (rounded && i == 0) {
				if float64(2*size) >= n {
					size *= 2
				}
				s := stage{data: sampled(p.data, size, random), dithered: rounded && i == 0, sample: float64(size) < n}
				if s.dithered {
					p.dither(s.data, logs, random)
				}
				p.stages = append(p.stages, s)
			}
		}
	}
	p.stages = append(p.stages, stage{data: p.data})
}

func (p *plan) newSearch(budget float64) *search {
	reaches := map[Choice][]background{
		Auto: {noBackground, wideBackground, snugBackground},
		On:   {wideBackground, snugBackground},
		Off:  {noBackground},
	}[p.options.Background]
	by := standard{choosingK: p.options.K == 0, outliers: p.options.Background != Off}
	s := &search{options: p.options, budget: budget, report: func(int) {}}
	for scale := range p.scales {
		for _, reach := range reaches {
			s.lanes = append(s.lanes, &lane{scale: scale, margin: p.scales[scale].margin, reach: reach, standard: by})
		}
	}
	return s
}

// load points the lanes at a stage.
func (p *plan) load(s *search, at stage) {
	for _, scale := range s.scales() {
		problem := p.problem(at, p.scales[scale]).withSuspects(p.watched, p.base.n)
		for _, l := range s.lanes {
			if l.scale == scale && l.reach == wideBackground {
				l.problem = problem.withBackground(p.stretch * l.reach)
			} else if l.scale == scale {
				l.problem = problem.withBackground(l.reach)
			}
		}
	}
}

func (p *plan) problem(at stage, on scale) *Problem {
	if !at.dithered {
		whole := at.data.rows() == p.base.table.rows() && !at.sample
		if whole && slices.Equal(on.log, p.base.log) && slices.Equal(on.steps, p.base.resolution) && on.shift == nil {
			return p.base
		}
		problem := p.base.on(at.data, on)
		problem.bins = slices.Clone(at.widths)
		if on.log[0] {
			for i, width := range at.widths {
				problem.bins[i] = width / max(at.data.Columns[0][i], smallestSpread)
			}
		}
		return problem
	}
	on.steps = slices.Clone(on.steps)
	for j, step := range p.steps {
		if step > 0 {
			on.steps[j] = 0
		}
	}
	problem := p.base.on(at.data, on)
	problem.dither = columns{log: on.log, resolution: p.steps, kept: problem.kept}
	return problem
}

// keepCoarseSteps takes as exact the columns whose detected step is fine beside every component of
// a fit on the scale, since scoring cells in several columns is slow.
func (p *plan) keepCoarseSteps(on *scale, fitted state) {
	const coarse = 0.25
	if p.data.single() || !p.detecting() {
		return
	}
	// A step that an earlier stage dropped may be coarse beside a component found since.
	offered := slices.Clone(on.steps)
	for j, step := range p.steps {
		offered[j] = max(offered[j], step)
	}
	c := columns{log: on.log, resolution: offered, kept: p.base.kept}
	steps := make([]float64, len(on.steps))
	for j, column := range p.data.modelled() {
		if on.log[j] && on.steps[j] > 0 && (slices.Contains(column, 0) || shiftOf(on.shift, j) > 0) {
			steps[j] = on.steps[j]
		}
	}
	for i, j := range c.kept {
		for k := range fitted.k {
			if c.cell(i, fitted.location(k)[i]) >= coarse*fitted.factor(k).diagonal(i) {
				steps[j] = offered[j]
			}
		}
	}
	on.steps = steps
}
