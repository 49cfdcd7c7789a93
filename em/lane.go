package em

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/likely/likely/internal/parallel"
)

// A lane is the search for one scale and one kind of background.
type lane struct {
	scale    int     // an index into the search's scales
	margin   float64 // that scale's
	reach    background
	standard standard
	problem  *Problem                   // of the current stage
	fits     [MaxComponents + 2][]entry // by K: the best few distinct sound optima, best first
}

// An entry is a sound optimum.
type entry struct {
	run
	// crowded is true if the background holds too much of the data, or leaves out piles that it
	// must hold. The fit is then no answer, but still a good parent.
	crowded bool
	shared  bool // the other lanes have started from it
}

// best returns the best answer with k components, or nil.
func (l *lane) best(k int) *entry {
	for i := range l.fits[k] {
		if !l.fits[k][i].crowded {
			return &l.fits[k][i]
		}
	}
	return nil
}

// An effort is how hard to search at one K.
type effort struct {
	starts    int
	finalists int
	passes    int // for each finalist
}

const shortRun = 10

// passCost is a rough time for one pass, in nanoseconds. It scales the effort to the problem, and
// being a formula rather than a measurement it keeps the search repeatable.
func (p *Problem) passCost(k int) float64 {
	l := p.family.layout()
	d, terms := float64(l.d), float64(l.locations)
	row, fixed := 1.5+0.7*d, 100+20*d*d
	switch {
	case p.table.x != nil:
		row, fixed = 3+terms*terms/2, 500*terms
	case p.covariance.correlated():
		row += 0.12 * d * d
	}
	if p.rounded() {
		row += 8 * d * min(d, 4)
	}
	return float64(k) * (fixed + row*float64(p.table.rows()))
}

// affordable returns how many of something that takes that many passes fit into a budget.
func (p *Problem) affordable(budget float64, k, passes, least, most int) int {
	return int(min(max(budget/(p.passCost(k)*float64(passes)), float64(least)), float64(most)))
}

// propose returns starts with k components: the best fit with one fewer, grown in several ways,
// and fresh ones.
func (l *lane) propose(ctx context.Context, k, count int, random *rand.Rand) ([]state, error) {
	p := l.problem.newProposer(random)
	if k == 1 && p.box == nil {
		return p.fresh(1, 1), nil
	}
	var starts []state
	if len(l.fits[k-1]) > 0 {
		grown, err := p.grown(ctx, l.fits[k-1][0].end, (2*count+2)/3)
		if err != nil {
			return nil, err
		}
		starts = grown
	}
	return append(starts, p.fresh(k, max(count-len(starts), count/4))...), nil
}

// grown returns up to count starts with one more component than s.
func (p proposer) grown(ctx context.Context, s state, count int) ([]state, error) {
	from, err := p.study(ctx, s)
	if err != nil {
		return nil, err
	}
	starts, err := p.insertions(ctx, from, min(6+4*count, 160), (count+1)/2)
	return append(starts, p.splits(from, count-len(starts))...), err
}

// climbAll continues runs side by side. They all have the same K.
func (p *Problem) climbAll(ctx context.Context, runs []run, g goal) error {
	climbers := make([]*climber, parallel.Workers(len(runs)))
	// A climb fails only when ctx ends, which For reports.
	return parallel.For(ctx, len(runs), func(worker, i int) {
		if climbers[worker] == nil {
			climbers[worker] = p.newClimber(runs[i].end.k)
		}
		runs[i], _ = climbers[worker].climb(ctx, runs[i], g)
	})
}

// searchTolerance is enough to rank optima. The winner is taken further.
const searchTolerance = 1e-3

// race gives every start a short run, takes the most promising to convergence, and returns those
// that are sound.
func (l *lane) race(ctx context.Context, starts []state, e effort, rival float64) ([]run, error) {
	p := l.problem
	runs := make([]run, len(starts))
	err := parallel.For(ctx, len(starts), func(_, i int) {
		start := starts[i]
		if start.k > 1 && start.d > 2 && p.covariance.correlated() && i%2 == 1 {
			start, _ = p.sketched(ctx, start)
		}
		runs[i] = newRun(start)
	})
	if err == nil && len(runs) > e.finalists {
		err = p.climbAll(ctx, runs, goal{passes: shortRun, tolerance: searchTolerance, rival: noRival})
		runs = slices.DeleteFunc(runs, func(r run) bool { return p.lost(r.end) })
		sortRuns(runs)
	}
	var sound []run
	for heat := 0; err == nil && heat < 4 && len(runs) > 0 && 2*len(sound) < e.finalists; heat++ {
		finalists := runs[:min(e.finalists, len(runs))]
		runs = runs[len(finalists):]
		if err = p.climbAll(ctx, finalists, goal{passes: e.passes, tolerance: searchTolerance, rival: rival}); err == nil {
			finalists, err = l.soundOnly(ctx, finalists)
			sound = append(sound, finalists...)
		}
	}
	return sound, err
}

func (l *lane) soundOnly(ctx context.Context, runs []run) ([]run, error) {
	var kept []run
	for _, r := range runs {
		sound, err := l.problem.sound(ctx, r.end, l.standard)
		if err != nil {
			return nil, err
		}
		if sound && !math.IsNaN(r.logLikelihood) {
			kept = append(kept, r)
		}
	}
	return kept, nil
}

// file adds an entry, unless it repeats one or is not among the best.
func (l *lane) file(e entry) {
	const kept, same = 3, 5 * searchTolerance
	fits := l.fits[e.end.k]
	if slices.ContainsFunc(fits, func(old entry) bool { return math.Abs(old.logLikelihood-e.logLikelihood) < same }) {
		return
	}
	place := len(indices(len(fits), func(i int) bool { return fits[i].logLikelihood > e.logLikelihood }))
	fits = slices.Insert(fits, place, e)
	if len(fits) > kept {
		// The worst goes, unless it is the only answer.
		out := kept
		if !slices.ContainsFunc(fits[:kept], func(e entry) bool { return !e.crowded }) {
			out--
		}
		fits = slices.Delete(fits, out, out+1)
	}
	l.fits[e.end.k] = fits
}

// adopted returns another lane's or stage's parameters as a start for this problem.
func (p *Problem) adopted(s state) state {
	weight := 0.0
	if p.box != nil {
		weight = s.weights()[s.k]
		if weight*p.n < 1 {
			weight = min(usualBackground, 2/p.n)
		}
	}
	s = s.withBackground(weight)
	p.constrain(s)
	return s
}
