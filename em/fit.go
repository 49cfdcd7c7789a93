package em

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// Result is the outcome of [Fit].
type Result struct {
	// Iterate is the optimum. Its components are sorted by their first mean, or by constant term.
	Iterate
	// Problem is the data with the model that was chosen.
	Problem *Problem
	// Start is a mixture from which plain EM arrives at the optimum, with components in the same
	// order, and Iterations is how long that takes. For large data both are found on a summary.
	Start      Mixture
	Iterations int
	// Converged is false if the last climb reached its limit first. Start is then the one that won,
	// and Iterations counts its accelerated passes.
	Converged bool
	AIC, BIC  float64
	// Candidates has the best fit found for each K that has one, with the chosen scale and
	// background. Other than the winner, they may stop short of their optimum.
	Candidates []Candidate
	// LogGain and BackgroundGain are the BIC by which the log scale and the background won, or if
	// negative lost. They are NaN where there was no contest, as when large piles need the
	// background. For large data in several columns, LogGain is that of a sample.
	LogGain, BackgroundGain float64
	// Piles of several columns, or of curves, are listed only if they lie outside of the populations.
	Piles   []Pile
	Dropped []Dropped
}

// Candidate is the best fit found with K components.
type Candidate struct {
	K             int
	LogLikelihood float64
	BIC           float64
}

// Budgets of the search, in the units of passCost.
const (
	rungBudget   = 1.5e6
	chosenBudget = 2e6 // for the K that BIC chose
	givenBudget  = 12e6
	// A stage whose pass costs more than this is only used to settle what earlier ones left open.
	costlyPass = 1.5e6
)

// Fit finds the best mixture in which every component is a population. Whatever the options leave
// open it chooses by BIC: the number of components, the log scale (if it wins by 10) and a
// background (by 6). Rounded values are fitted as the intervals that they stand for.
//
// Large data is searched in summary, but the result is always an optimum of all of it. The same
// data and options give the same bits on any number of cores.
func Fit(ctx context.Context, data Data, options Options) (*Result, error) {
	data, err := checked(data, options)
	if err != nil {
		return nil, err
	}
	f := &fitting{logGain: math.NaN()}
	result, err := f.run(ctx, data, options)
	for f.setAside > 0 && ctx.Err() == nil && (err != nil || result.Background < f.setAside/2) {
		f = &fitting{logGain: math.NaN(), pileRule: f.pileRule + 1, known: &f.found, done: f.done}
		result, err = f.run(ctx, data, options)
	}
	if err == nil {
		f.advanceTo(1)
	}
	return result, err
}

func (f *fitting) run(ctx context.Context, data Data, options Options) (_ *Result, err error) {
	if f.plan, err = newPlan(ctx, data, options, f.pileRule, f.known); err != nil {
		return nil, err
	}
	if err := f.checkSize(); err != nil {
		return nil, err
	}
	f.search = f.newSearch(rungBudget)
	f.search.report = func(k int) { f.advanceTo(0.6 * float64(k) / float64(max(options.K, k+patience))) }
	if err := f.searchStages(ctx); err != nil {
		return nil, err
	}
	return f.finish(ctx)
}

// fitting is the state of one call of Fit.
type fitting struct {
	*plan
	search  *search
	past    []map[*lane]*Problem // by stage
	logGain float64
	done    float64

	pileRule pileRule
	known    *intruders // as found under an earlier rule
	setAside float64    // the weight of the piles that were given to the background
}

func (f *fitting) advanceTo(done float64) {
	if done > f.done && f.options.Progress != nil {
		f.done = done
		f.options.Progress(done)
	}
}

func (f *fitting) checkSize() error {
	k, p := max(f.options.K, 1), f.base
	if need := float64(k) * p.leastRows(); p.n < need {
		if k == 1 {
			return errorf(TooFewRows, "one component needs at least %g rows, and the data has %g", need, p.n)
		}
		return errorf(TooFewRows, "%d components need at least %g rows, and the data has %g", k, need, p.n)
	}
	// Exact values give a component a width only in pairs.
	if distinct := f.data.rows(); k > distinct || (!p.rounded() && 2*k > distinct) {
		return errorf(TooFewRows, "%d components are too many for %d distinct values", k, distinct)
	}
	return nil
}

func (f *fitting) searchStages(ctx context.Context) error {
	s := f.search
	for i, at := range f.stages {
		var err error
		if i == 0 {
			err = f.open(ctx, at)
		} else {
			err = f.promote(ctx, f.stages[i-1], at, i == len(f.stages)-1)
		}
		if err == nil {
			err = s.rebalance(ctx)
		}
		if err != nil {
			return err
		}
		problems := map[*lane]*Problem{}
		for _, l := range s.lanes {
			problems[l] = l.problem
		}
		f.past = append(f.past, problems)
		if len(s.scales()) > 1 {
			f.logGain = s.logGain()
		}
		f.advanceTo(0.6 + 0.3*float64(i+1)/float64(len(f.stages)))
	}
	return nil
}

// open searches the first stage.
func (f *fitting) open(ctx context.Context, at stage) error {
	f.load(f.search, at)
	var err error
	if !f.aside.none() {
		err = f.openAround(ctx, at)
	} else if err = f.search.ladder(ctx); err == nil {
		err = f.setPilesAside(ctx, at)
	}
	if err != nil {
		return err
	}
	return f.deepenWinner(ctx)
}

func (f *fitting) deepenWinner(ctx context.Context) error {
	s := f.search
	if err := s.rebalance(ctx); err != nil {
		return err
	}
	k, budget := f.options.K, givenBudget
	best := s.winner(anyLane)
	switch {
	case best.entry != nil && k == 0:
		k, budget = best.end.k, chosenBudget
	case best.entry == nil && k == 0:
		return nil
	case best.entry == nil:
		best.lane = s.lanes[0]
	}
	if err := s.deepen(ctx, best.lane, k, budget); err != nil {
		return err
	}
	return s.share(ctx, best.lane, k)
}

// gain is the BIC by which the best lane with a property beats the best without, or NaN.
func (s *search) gain(with, without func(*lane) bool, margin float64) float64 {
	gain := s.score(s.winner(without)) - s.score(s.winner(with)) + margin
	if math.IsInf(gain, 0) {
		return math.NaN()
	}
	return gain
}

func (s *search) logGain() float64 {
	best := s.winner(func(l *lane) bool { return l.scale > 0 })
	if best.entry == nil || s.options.Log != Auto {
		return math.NaN()
	}
	return s.gain(onScale(best.lane.scale), onScale(0), best.lane.margin)
}

func (s *search) backgroundGain(scale int) float64 {
	background := func(on bool) func(*lane) bool {
		return func(l *lane) bool { return l.scale == scale && (l.reach != noBackground) == on }
	}
	return s.gain(background(true), background(false), backgroundMargin)
}

func (f *fitting) finish(ctx context.Context) (*Result, error) {
	best, err := f.polish(ctx)
	if err != nil {
		return nil, err
	}
	p, s := best.lane.problem, f.search
	order := p.order(best.end)
	optimum := best.end.selected(order)
	r := &Result{Problem: p, Converged: best.converged, LogGain: f.logGain, Dropped: p.Dropped()}
	if r.Iterate, err = p.evaluate(ctx, optimum); err != nil {
		return nil, err
	}
	r.AIC, r.BIC = p.Criteria(r.Iterate)
	for k := 1; k <= MaxComponents; k++ {
		if k == optimum.k {
			r.Candidates = append(r.Candidates, Candidate{k, r.LogLikelihood, r.BIC})
		} else if e := best.lane.best(k); e != nil {
			r.Candidates = append(r.Candidates, Candidate{k, e.logLikelihood, p.bic(k, e.logLikelihood)})
		}
	}
	r.BackgroundGain = s.backgroundGain(best.lane.scale)
	start, iterations := p.adopted(best.start.selected(order)), best.passes
	if best.converged {
		if start, iterations, err = f.rehearse(ctx, best.lane, start, optimum); err != nil {
			return nil, err
		}
	}
	p.constrain(start)
	r.Start, r.Iterations = p.export(start), iterations
	if r.Piles = f.found.piles; f.data.single() && f.aside.none() {
		r.Piles, err = p.piles(ctx, optimum)
		r.Piles = noteworthy(ctx, r.Piles, f.data, r.Mixture)
	}
	return r, err
}

// order sorts components by their first mean, or curves by their value at 0.
func (p *Problem) order(s state) []int {
	keys := make([][]float64, s.k)
	for c := range keys {
		keys[c] = s.location(c)
		if family, ok := p.family.(curves); ok {
			keys[c] = append([]float64{family.curve(keys[c]).At(0)}, keys[c]...)
		}
	}
	order := indices(s.k, every)
	slices.SortStableFunc(order, func(a, b int) int { return slices.CompareFunc(keys[a], keys[b], cmp.Compare) })
	return order
}
