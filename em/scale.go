package em

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/likely/likely/internal/parallel"
)

// A scale is a choice of columns to take logarithms of.
type scale struct {
	log    []bool
	steps  []float64 // the plan's, and one for each column that has zeros and no other
	shift  []float64 // see Mixture.Shift
	margin float64   // of BIC, by which it must beat the first scale
}

func (c columns) scale() scale { return scale{log: c.log, steps: c.resolution, shift: c.shift} }

// allLogs is the scale with the logarithm of every column that allows it. Zeros get a step of their
// own if they are rare or set aside. Negative values must be set aside.
func (p *plan) allLogs(aside intruders) (scale, error) {
	logs := scale{steps: slices.Clone(p.steps)}
	switch p.options.Log {
	case Auto:
		logs.margin = logMargin
	case Off:
		aside = intruders{}
	}
	for j, column := range p.data.modelled() {
		if !p.detecting() || p.steps[j] > 0 || p.options.Log == Off || !slices.Contains(column, 0) {
			continue
		}
		// Many zeros are a pile, and the fit of their logarithms would be one of the invented step.
		if p.pileOf(j, 0).Count <= rareWeight*p.data.total() || aside.include(j, 0) || p.options.Log == On {
			logs.steps[j] = stepBelow(column)
		}
	}
	var err error
	logs.log, err = logWherePossible(p.data, logs.steps, p.options, aside)
	for j, log := range logs.log {
		if !log {
			logs.steps[j] = p.steps[j]
		}
	}
	return logs, err
}

// restricted returns the scale with logarithms in just those of its columns that pass the filter.
func (p *plan) restricted(s scale, filter func(j int) bool) scale {
	out := scale{log: slices.Clone(s.log), steps: slices.Clone(s.steps), shift: slices.Clone(s.shift), margin: s.margin}
	for j := range out.log {
		if !filter(j) {
			out.log[j], out.steps[j], out.shift[j] = false, p.steps[j], 0
		}
	}
	// A collinear column stays a linear function of the others only on a like scale.
	for _, d := range p.base.dropped {
		out.log[d.Column] = s.log[d.Column] && d.Collinear && slices.Contains(pick(out.log, p.base.kept), true)
	}
	if floats.Max(out.shift) == 0 {
		out.shift = nil
	}
	return out
}

// offerLogs adds the log scales that are worth a search. Among several columns, those are the
// logarithms of the columns that favour one on their own, and of all that do not clearly refuse it.
func (p *plan) offerLogs(ctx context.Context, logs scale, random *rand.Rand) error {
	if p.data.single() {
		p.offerColumnLogs(logs)
		return nil
	}
	if p.options.Log == On {
		return nil
	}
	gains, tallies := slices.Repeat([]float64{math.Inf(-1)}, len(logs.log)), p.tallies(random)
	logs.shift = make([]float64, len(gains))
	err := parallel.For(ctx, len(p.base.kept), func(_, i int) {
		j := p.base.kept[i]
		tally := tallies[j]
		if logs.log[j] && p.mayBeRoundedDown(tally, p.steps[j]) {
			tally = tallyColumn(p.data.Columns[j], p.data.Counts) // a sample could not tell
		}
		tally = tally.pick(indices(tally.rows(), func(row int) bool { return !p.aside.include(j, tally.Columns[0][row]) }))
		if logs.log[j] && tally.rows() > 3 {
			gains[j], logs.shift[j] = p.marginalLogGain(ctx, tally, p.steps[j], logs.steps[j])
		}
	})
	const favoured = 2
	if err != nil || !(floats.Max(gains) > favoured) {
		return err
	}
	for _, least := range []float64{favoured, -logMargin} {
		s := p.restricted(logs, func(j int) bool { return gains[j] > least })
		if !slices.Equal(s.log, p.scales[len(p.scales)-1].log) {
			p.scales = append(p.scales, s)
		}
	}
	return nil
}

// offerColumnLogs adds the log scales of a single column.
func (p *plan) offerColumnLogs(logs scale) {
	if p.options.Log == Auto {
		p.scales = append(p.scales, logs)
	}
	if p.mayBeRoundedDown(p.data, p.steps[0]) {
		logs.shift, logs.margin = []float64{p.steps[0] / 2}, logs.margin+logMargin
		p.scales = append(p.scales, logs)
	}
}

// mayBeRoundedDown reports whether a column has values of so few steps that their logarithms would
// show it, if they came from a clock that counts whole milliseconds.
func (p *plan) mayBeRoundedDown(tally Data, step float64) bool {
	const fewSteps = 10
	return p.detecting() && tally.countWhere(0, func(v float64) bool { return v > 0 && v < fewSteps*step }) >= rareWeight*tally.total()
}

// marginalLogGain is the BIC by which the log scale wins for one column after a brief search, and
// the shift that it does best with.
func (p *plan) marginalLogGain(ctx context.Context, tally Data, step, logStep float64) (gain, shift float64) {
	const bins = 24
	options := p.options.forColumn()
	alone := &plan{options: options, data: tally, steps: []float64{step}, stretch: 1}
	alone.scales = []scale{{log: []bool{false}, steps: alone.steps}}
	alone.offerColumnLogs(scale{log: []bool{true}, steps: []float64{logStep}, margin: logMargin})
	summary := binned(tally, bins)
	var err error
	if alone.base, err = newProblem(summary.data, options, givenColumns(tally, options)); err != nil {
		return 0, 0
	}
	s := alone.newSearch(0)
	alone.load(s, summary)
	err = s.ladder(ctx)
	if gain = s.logGain(); err != nil || math.IsNaN(gain) {
		return 0, 0
	}
	return gain, shiftOf(s.winner(anyLane).lane.problem.shift, 0)
}

// balance puts the scales on equal terms. A background is flat on its own scale, so the outliers
// alone would favour one. Each scale's best fit is refitted against an even blend of all their
// backgrounds, and the scale is credited with the change.
func (s *search) balance(ctx context.Context, low, high int) error {
	const passes = 4
	scales := s.scales()
	if len(scales) == 1 {
		return nil
	}
	s.credits = [mostScales]float64{}
	var bests []place
	reach := wideBackground
	for _, scale := range scales {
		if best := s.bestOf(onScale(scale), low, high); best.entry != nil && best.lane.reach != noBackground {
			bests, reach = append(bests, best), min(reach, best.lane.reach)
		}
	}
	for _, best := range bests {
		c := best.lane.problem.newClimber(best.end.k)
		c.driver.against(s.blend(reach, c.table))
		r, err := c.climb(ctx, best.run, goal{passes: passes, rival: noRival})
		if err != nil {
			return err
		}
		common := place{&lane{scale: best.lane.scale, margin: best.lane.margin, reach: reach, problem: best.lane.problem}, &entry{run: r}}
		credit := s.score(best) - s.score(common)
		if best.lane.reach == snugBackground {
			credit = max(credit, 0) // wild values that fill the range do have a shape of their own
		}
		s.credits[best.lane.scale] = credit
	}
	return nil
}

// blend is the log of the mean of every scale's background, as a density on the scale of a table.
func (s *search) blend(reach background, on *table) series {
	blend := make(series, on.rows())
	var levels, densities []float64
	var tables []*table
	for _, l := range s.lanes {
		if l.reach == reach {
			levels, tables = append(levels, l.problem.backgroundDensity()), append(tables, l.problem.table)
		}
	}
	for row := range blend {
		densities = densities[:0]
		for i, t := range tables {
			densities = append(densities, levels[i]+t.jacobian.at(row))
			if t.overhang != nil {
				densities[i] -= t.overhang[row]
			}
		}
		blend[row] = floats.LogSumExp(densities) - math.Log(float64(len(tables))) - on.jacobian.at(row)
	}
	return blend
}
