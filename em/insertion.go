package em

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// insertions tries newcomers against the parent, which stands still, and returns the parent with
// each of the best. That is EM for one component, with the parent's density as its background.
func (p proposer) insertions(ctx context.Context, from parent, tries, count int) ([]state, error) {
	const passes = 4
	c := p.newClimber(1)
	c.driver.against(from.logDensity)
	var runs []run
	for _, s := range append(p.newcomers(from, tries), p.bumps(from)...) {
		p.constrain(s)
		r, err := c.climb(ctx, newRun(s), goal{passes: passes, rival: noRival})
		if err != nil {
			return nil, err
		}
		if !p.lost(r.end) && r.end.weights()[0]*p.n >= p.leastRows()-0.5 {
			runs = append(runs, r)
		}
	}
	sortRuns(runs)
	var starts, taken []state
	for _, r := range runs {
		if len(starts) < count && !slices.ContainsFunc(taken, func(s state) bool { return separation(s, 0, r.end, 0) < 1 }) {
			starts, taken = append(starts, p.joined(from.state, r.end)), append(taken, r.end)
		}
	}
	return starts, nil
}

// newcomers are narrowed copies of the parent's components, moved onto typical rows and odd ones in turn.
func (p proposer) newcomers(from parent, count int) []state {
	lotteries := []lottery{p.newLottery(p.rows, nil), p.newLottery(p.rows, from.oddness)}
	newcomers := make([]state, count)
	for i := range newcomers {
		rows := lotteries[i%2].draw(p.family.anchors(), p.random)
		rows[0] = lotteries[i%2].at((float64(i) + 2*p.random.Float64()) / float64(count+1))
		host := from.owner[rows[0]]
		s := from.selected([]int{host})
		p.family.through(s.location(0), p.table, rows)
		narrowing := math.Pow([]float64{0.3, 0.08, 0.8}[i%3], 1/math.Sqrt(float64(s.d)))
		floats.Scale(narrowing, s.factor(0))
		newcomers[i] = s.withBackground(1 - 0.2*narrowing*from.weights()[host])
	}
	return newcomers
}

// bumps scans one sorted column for stretches that hold more rows than the parent expects, and
// returns a newcomer on the most surprising stretch of each length. Chance would miss a narrow one.
func (p proposer) bumps(from parent) []state {
	values := p.table.values[0]
	if from.d > 1 || p.table.x != nil || !slices.IsSorted(values) {
		return nil
	}
	n := len(values)
	observed, expected := make([]float64, n+1), make([]float64, n+1)
	for i := range values {
		reach := (values[min(i+1, n-1)] - values[max(i-1, 0)]) / 2
		if half := p.table.half[0]; half != nil {
			reach = max(reach, 2*half.at(i))
		}
		observed[i+1] = observed[i] + p.table.counts.at(i)
		expected[i+1] = expected[i] + p.n*min(math.Exp(from.logDensity[i]+math.Log(reach)), 1)
	}
	var bumps []state
	for length := 2; length <= n/4; length *= 2 {
		at, most, excess := -1, 2.0, 0.0
		for i := 0; i+length <= n; i += max(1, length/4) {
			seen, due := observed[i+length]-observed[i], expected[i+length]-expected[i]
			// Square roots of Poisson counts have variance ¼.
			if surprise := 2 * (math.Sqrt(seen) - math.Sqrt(due)); surprise > most {
				at, most, excess = i, surprise, seen-due
			}
		}
		if at >= 0 {
			s := from.newState(1)
			low, high := values[at], values[at+length-1]
			s.weights()[0], s.location(0)[0], s.factor(0)[0] = 1, (low+high)/2, (high-low)/3
			bumps = append(bumps, s.withBackground(1-min(excess/p.n, 0.5)))
		}
	}
	return bumps
}
