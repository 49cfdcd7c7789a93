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

const mostScales = 3

// mostStray is the largest share of the rows, besides piles, that a background chosen by BIC may hold.
const mostStray = 0.3

// A search climbs a ladder of K in several lanes at once. At each rung the lane in the lead gets a
// full search, and the others start from its result.
type search struct {
	options Options
	lanes   []*lane
	budget  float64             // for one rung, in the units of passCost
	credits [mostScales]float64 // see balance
	piled   float64             // the weight of the piles that an answer's background must hold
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
	score := at.bic() - s.credits[at.lane.scale] + at.lane.margin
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
	low, high := s.allowed()
	return s.bestOf(filter, low, high)
}

func (s *search) allowed() (low, high int) {
	if k := s.options.K; k > 0 {
		return k, k
	}
	return 1, MaxComponents
}

func (s *search) rebalance(ctx context.Context) error {
	low, high := s.allowed()
	return s.balance(ctx, low, high)
}

func (s *search) forget() {
	for _, l := range s.lanes {
		clear(l.fits[:])
	}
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

// ladder searches each K from 1 upward, while that is worth it.
func (s *search) ladder(ctx context.Context) error {
	for k, going := 1, true; going && k <= MaxComponents; k++ {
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
		if going && s.options.K == 0 {
			if err := s.balance(ctx, 1, k); err != nil {
				return err
			}
		}
		s.report(k)
	}
	return s.dissolve(ctx)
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

func (s *search) effort(l *lane, k int) effort {
	p, budget := l.problem, s.budget
	starts := p.affordable(budget, k, shortRun, 4, 18)
	return effort{starts: starts, finalists: max(2, starts/6), passes: p.affordable(budget, k, 1, 30, 120)}
}

// rung searches one K on one scale.
func (s *search) rung(ctx context.Context, scale, k int) error {
	lanes := s.peers(scale)
	leader := lanes[0]
	if before := s.bestOf(onScale(scale), k-1, k-1); before.entry != nil {
		leader = before.lane
	}
	if err := s.explore(ctx, leader, k, s.effort(leader, k)); err != nil {
		return err
	}
	if err := s.share(ctx, leader, k); err != nil {
		return err
	}
	for _, l := range lanes {
		if l == leader || !l.promising(k) {
			continue
		}
		e := s.effort(l, k)
		e.starts, e.finalists = (e.starts+2)/3, 1
		if err := s.explore(ctx, l, k, e); err != nil {
			return err
		}
		if err := s.share(ctx, l, k); err != nil {
			return err
		}
	}
	now := s.bestOf(onScale(scale), k, k).lane
	if now == nil || now == leader || k == 1 {
		return nil
	}
	if err := s.explore(ctx, now, k, s.effort(now, k)); err != nil {
		return err
	}
	return s.share(ctx, now, k)
}

func (s *search) peers(scale int) []*lane {
	return slices.DeleteFunc(slices.Clone(s.lanes), func(l *lane) bool { return l.scale != scale })
}

// promising reports whether a lane that is not in the lead deserves a few starts of its own.
func (l *lane) promising(k int) bool {
	if l.reach == snugBackground {
		return false
	}
	return len(l.fits[k]) == 0 || l.reach == wideBackground && (k == 1 || l.strays(k-1) >= 0.5)
}

// strays is how many rows the background holds in the best fit with k components.
func (l *lane) strays(k int) float64 {
	if len(l.fits[k]) == 0 {
		return 0
	}
	return l.fits[k][0].end.weights()[k] * l.problem.n
}

func (s *search) explore(ctx context.Context, l *lane, k int, e effort) error {
	starts, err := l.propose(ctx, k, e.starts, s.random(l, k, e.starts))
	if err != nil {
		return err
	}
	return s.enter(ctx, l, starts, e)
}

// share starts the other lanes of a scale from a lane's best fit, if they have not had it yet.
func (s *search) share(ctx context.Context, from *lane, k int) error {
	const leastStrays = 8 // for a snug background to be worth trying
	if len(from.fits[k]) == 0 || from.fits[k][0].shared {
		return nil
	}
	from.fits[k][0].shared = true
	strays, best := from.strays(k), from.fits[k][0]
	for _, l := range s.peers(from.scale) {
		if l == from || l.reach == snugBackground && strays < leastStrays {
			continue
		}
		e := s.effort(l, k)
		if err := s.enter(ctx, l, []state{l.problem.adopted(best.end)}, e); err != nil {
			return err
		}
		strays = max(strays, l.strays(k))
	}
	return nil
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
	most := mostStray
	if s.options.Background == On {
		most = 0.75
	}
	for _, r := range sound {
		piled, stray, err := l.problem.holdings(ctx, r.end)
		if err != nil {
			return err
		}
		l.file(entry{run: r, crowded: stray > most || piled < 0.9*s.piled})
	}
	return nil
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
	proposed, err := l.propose(ctx, k, e.starts, s.random(l, k, 0))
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
		moves, err := p.newProposer(s.random(l, k, 100+round)).moves(ctx, best.end, e.starts/2)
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
