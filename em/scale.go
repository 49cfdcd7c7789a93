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
	log   []bool
	steps []float64 // the plan's, and one for each column that has zeros and no other
}

// allLogs is the scale with the logarithm of every column that allows it. Zeros get a step of
// their own if they are rare, or if they are set aside as a pile.
func (p *plan) allLogs(zerosAside bool) (scale, error) {
	steps := slices.Clone(p.steps)
	for j, column := range p.data.modelled() {
		if !p.detecting() || steps[j] > 0 || p.options.Log == Off || floats.Min(column) != 0 {
			continue
		}
		zeros := 0.0
		for i, v := range column {
			if v == 0 {
				zeros += p.data.count(i)
			}
		}
		// Many zeros are a pile, and the fit of their logarithms would be one of the invented step.
		if zeros <= rareWeight*p.data.total() || zerosAside || p.options.Log == On {
			steps[j] = stepBelow(column)
		}
	}
	log, err := columns{log: make([]bool, len(steps)), resolution: steps}.logWherePossible(p.data)
	return scale{log: log, steps: steps}, err
}

// restricted returns the scale with logarithms in just those of its columns that pass the filter.
func (p *plan) restricted(s scale, filter func(j int) bool) scale {
	out := scale{log: slices.Clone(s.log), steps: slices.Clone(s.steps)}
	for j := range out.log {
		if !filter(j) {
			out.log[j], out.steps[j] = false, p.steps[j]
		}
	}
	// A collinear column stays a linear function of the others only on a like scale.
	for _, d := range p.base.dropped {
		out.log[d.Column] = s.log[d.Column] && d.Collinear && slices.Contains(pick(out.log, p.base.kept), true)
	}
	return out
}

// offerLogs adds the log scales that are worth a search. Among several columns, those are the
// logarithms of the columns that favour one on their own, and of all that do not clearly refuse it.
func (p *plan) offerLogs(ctx context.Context, logs scale, random *rand.Rand) error {
	gains := slices.Repeat([]float64{math.Inf(-1)}, len(logs.log))
	if len(gains) == 1 {
		p.scales = append(p.scales, logs)
		return nil
	}
	tallies := p.tallies(random)
	err := parallel.For(ctx, len(p.base.kept), func(_, i int) {
		if j := p.base.kept[i]; logs.log[j] && tallies[j].rows() > 3 {
			gains[j] = marginalLogGain(ctx, tallies[j], p.steps[j], logs.steps[j], p.options.Seed)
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

// marginalLogGain is the BIC by which the log scale wins for one column, after a brief search.
func marginalLogGain(ctx context.Context, tally Data, step, logStep float64, seed uint64) float64 {
	const bins = 24
	options := Options{Seed: seed}
	p := &plan{options: options, data: tally, stretch: 1, scales: []scale{{[]bool{false}, []float64{step}}, {[]bool{true}, []float64{logStep}}}}
	summary := binned(tally, bins)
	var err error
	if p.base, err = newProblem(summary.data, options, givenColumns(tally, options)); err != nil {
		return 0
	}
	s := p.newSearch(0)
	p.load(s, summary)
	if s.ladder(ctx) != nil {
		return 0
	}
	if gain := s.logGain(); !math.IsNaN(gain) {
		return gain
	}
	return 0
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
		common := place{&lane{scale: best.lane.scale, reach: reach, problem: best.lane.problem}, &entry{run: r}}
		s.credits[best.lane.scale] = s.score(best) - s.score(common)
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
