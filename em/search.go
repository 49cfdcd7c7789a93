package em

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// The margins of BIC by which the log scale and the background must win to be chosen.
const logMargin, backgroundMargin = 10, 6

// patience is how many values of K past the best are tried.
const patience = 2

// A search climbs a ladder of K in several lanes at once. At each rung the lane in the lead gets a
// full search, and the others start from its result.
type search struct {
	options Options
	lanes   []*lane
	budget  float64 // for one rung, in the units of passCost
	// report is told of each rung.
	report func(k int)
}

// A place is an entry with where it is filed.
type place struct {
	lane *lane
	*entry
}

func (at place) bic() float64 { return at.lane.problem.bic(at.end.k, at.logLikelihood) }

// score is BIC plus the margins that the entry's lane must clear. It is +Inf for no entry.
func (s *search) score(at place) float64 {
	if at.entry == nil {
		return math.Inf(1)
	}
	score := at.bic() - at.credit
	if at.lane.scale > 0 {
		score += logMargin
	}
	if at.lane.reach != noBackground {
		score += backgroundMargin
	}
	if at.lane.reach == snugBackground {
		// Its edges are fitted to the data.
		score += float64(at.end.d) * math.Log(at.lane.problem.n)
	}
	return score
}

// bestOf returns the best answer in the lanes that pass the filter, for K from low to high.
func (s *search) bestOf(filter func(*lane) bool, low, high int) place {
	var best place
	for k := max(low, 1); k <= high; k++ {
		for _, l := range s.lanes {
			if at := (place{l, l.best(k)}); filter(l) && s.score(at) < s.score(best) {
				best = at
			}
		}
	}
	return best
}

// winner is the best answer that the options allow, in the lanes that pass the filter.
func (s *search) winner(filter func(*lane) bool) place {
	if k := s.options.K; k > 0 {
		return s.bestOf(filter, k, k)
	}
	return s.bestOf(filter, 1, MaxComponents)
}

func anyLane(*lane) bool { return true }

func onScale(scale int) func(*lane) bool { return func(l *lane) bool { return l.scale == scale } }

func (s *search) scales() []int {
	var scales []int
	for _, l := range s.lanes {
		scales = append(scales, l.scale)
	}
	return slices.Compact(scales)
}

// ladder searches each K from the first upward, while that is worth it.
func (s *search) ladder(ctx context.Context, first int) error {
	for k, going := first, true; going && k <= MaxComponents; k++ {
		going = false
		for _, scale := range s.scales() {
			if !s.worthTrying(scale, k) {
				continue
			}
			going = true
			if err := s.rung(ctx, scale, k); err != nil {
				return err
			}
		}
		s.report(k)
	}
	return nil
}

func (s *search) worthTrying(scale, k int) bool {
	p := s.lanes[0].problem
	if s.options.K > 0 || k == 1 {
		return k <= max(s.options.K, 1)
	}
	own, overall := s.bestOf(onScale(scale), 1, k-1), s.bestOf(anyLane, 1, k-1)
	if own.entry == nil {
		return k <= 1+patience
	}
	// A scale that needs ever more components to catch up with a settled one is the wrong scale.
	outrun := overall.lane.scale != scale && k > overall.end.k+patience+1
	return k <= own.end.k+patience && !outrun && float64(k)*p.leastRows() <= p.n
}

func (s *search) random(l *lane, k, round int) *rand.Rand {
	return rand.New(rand.NewPCG(s.options.Seed, uint64(l.problem.table.rows())<<24|uint64(k)<<16|uint64(round)))
}

func (s *search) effort(l *lane, k int, budget float64) effort {
	p := l.problem
	starts := p.affordable(budget, k, shortRun, 4, 18)
	return effort{starts: starts, finalists: max(2, starts/6), passes: p.affordable(budget, k, 1, 30, 120)}
}

// rung searches one K on one scale.
func (s *search) rung(ctx context.Context, scale, k int) error {
	lanes := slices.DeleteFunc(slices.Clone(s.lanes), func(l *lane) bool { return l.scale != scale })
	leader := lanes[0]
	if before := s.bestOf(onScale(scale), k-1, k-1); before.entry != nil {
		leader = before.lane
	}
	if err := s.explore(ctx, leader, k, s.effort(leader, k, s.budget)); err != nil {
		return err
	}
	for _, l := range lanes {
		if l == leader {
			continue
		}
		if err := s.follow(ctx, l, lanes, k); err != nil {
			return err
		}
	}
	now := s.bestOf(onScale(scale), k, k).lane
	if now == nil || now == leader {
		return nil
	}
	if err := s.explore(ctx, now, k, s.effort(now, k, s.budget)); err != nil {
		return err
	}
	return s.follow(ctx, leader, lanes, k)
}

func (s *search) explore(ctx context.Context, l *lane, k int, e effort) error {
	starts, err := l.propose(ctx, k, e.starts, s.random(l, k, 0))
	if err != nil {
		return err
	}
	return s.enter(ctx, l, starts, e)
}

// follow starts a lane from the others' fits, and from its own last one if its background was in use.
func (s *search) follow(ctx context.Context, l *lane, others []*lane, k int) error {
	const leastStrays = 8 // for a snug background to be worth trying
	p := l.problem
	strays := func(e entry) float64 { return e.end.weights()[e.end.k] * p.n }
	var starts []state
	for _, other := range others {
		if other == l || len(other.fits[k]) == 0 {
			continue
		}
		from := other.fits[k][0]
		if l.reach == snugBackground && strays(from) < leastStrays ||
			other.reach == snugBackground && len(starts) > 0 {
			continue
		}
		starts = append(starts, p.adopted(from.end))
	}
	e := s.effort(l, k, s.budget)
	e.finalists = 2
	if before := l.fits[k-1]; k == 1 && l.reach != snugBackground ||
		l.reach == wideBackground && (len(starts) == 0 || len(before) > 0 && strays(before[0]) >= 0.5) ||
		l.reach == noBackground && len(starts) == 0 {
		own, err := l.propose(ctx, k, (e.starts+2)/3, s.random(l, k, 1))
		if err != nil {
			return err
		}
		starts = append(starts, own...)
	}
	return s.enter(ctx, l, starts, e)
}

// enter races starts, and files the outcome.
func (s *search) enter(ctx context.Context, l *lane, starts []state, e effort) error {
	if len(starts) == 0 {
		return nil
	}
	rival := noRival
	if best := l.best(starts[0].k); best != nil {
		rival = best.logLikelihood
	}
	runs, err := l.race(ctx, starts, e, rival)
	if err != nil {
		return err
	}
	return s.file(ctx, l, runs)
}

func (s *search) file(ctx context.Context, l *lane, sound []run) error {
	most := 0.3
	if s.options.Background == On {
		most = 0.75
	}
	for _, r := range sound {
		stray, err := l.problem.strayWeight(ctx, r.end)
		if err != nil {
			return err
		}
		credit, err := s.credit(ctx, l, r.end)
		if err != nil {
			return err
		}
		l.file(entry{run: r, crowded: stray > most, credit: credit})
	}
	return nil
}

// credit puts the scales on equal terms. A background is flat on its own scale, so outliers alone
// would favour one. Each fit is credited with the BIC that another scale's background would save it.
func (s *search) credit(ctx context.Context, l *lane, fitted state) (float64, error) {
	best := 0.0
	for _, other := range s.lanes {
		if other.scale == l.scale || other.reach != l.reach || fitted.weights()[fitted.k]*l.problem.n < 0.1 {
			continue
		}
		own, rival := l.problem, other.problem
		d := own.newDriver(own.table, fitted.k)
		gains, levels := make([]float64, d.chunks), rival.backgroundDensity()-own.backgroundDensity()
		err := d.judge(ctx, fitted, func(chunk int, v verdicts) {
			for i, share := range v.background {
				row := v.from + i
				gains[chunk] += v.counts.at(row) * share * (levels + rival.table.jacobian.at(row) - v.jacobian.at(row))
			}
		})
		if err != nil {
			return 0, err
		}
		best = max(best, 2*sum(gains))
	}
	return best, nil
}

// deepen searches harder at one K: with many more starts, and then by moving one component of the
// best fit at a time, for as long as that helps.
func (s *search) deepen(ctx context.Context, l *lane, k int, budget float64) error {
	const rounds = 4
	p := l.problem
	if k == 1 && p.box == nil {
		return nil
	}
	starts := p.affordable(budget, k, 3*shortRun, 4, 96)
	e := effort{starts: starts, finalists: max(2, starts/4), passes: p.affordable(budget, k, 4, 40, 300)}
	proposed, err := l.propose(ctx, k, e.starts, s.random(l, k, 2))
	if err != nil {
		return err
	}
	if above := l.fits[k+1]; len(above) > 0 {
		for c := range k + 1 {
			proposed = append(proposed, above[0].end.without(c))
		}
	}
	if err := s.enter(ctx, l, proposed, e); err != nil {
		return err
	}
	e.finalists = max(2, e.finalists/3)
	for round, reached := 0, noRival; round < rounds && k > 2 && len(l.fits[k]) > 0; round++ {
		best := l.fits[k][0]
		if best.logLikelihood < reached+0.1 {
			break
		}
		reached = best.logLikelihood
		moves, err := p.newProposer(s.random(l, k, 3+round)).moves(ctx, best.end, e.starts/2)
		if err == nil {
			err = s.enter(ctx, l, moves, e)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// moves returns starts that take out one of the components that s misses least, and grow another.
func (p proposer) moves(ctx context.Context, s state, count int) ([]state, error) {
	const mostRemoved = 3
	reduced := make([]run, s.k)
	for c := range reduced {
		reduced[c] = newRun(s.without(c))
	}
	if err := p.climbAll(ctx, reduced, goal{passes: 4, rival: noRival}); err != nil {
		return nil, err
	}
	sortRuns(reduced)
	reduced = reduced[:min(mostRemoved, max(1, count/2), s.k)]
	var starts []state
	for _, r := range reduced {
		grown, err := p.grown(ctx, r.end, max(2, count/len(reduced)))
		if err != nil {
			return nil, err
		}
		starts = append(starts, grown...)
	}
	return starts, nil
}
