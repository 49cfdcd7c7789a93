package em

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// promote carries the search from one stage to the next, larger one.
func (f *fitting) promote(ctx context.Context, from, to stage, last bool) error {
	s := f.search
	best := s.winner(anyLane)
	if best.entry == nil {
		f.load(s, to)
		return s.ladder(ctx)
	}
	k := best.end.k
	costly := best.lane.problem.passCost(k)*float64(to.data.rows())/float64(from.data.rows()) > costlyPass/4
	if last && (costly || f.data.single()) {
		s.lanes = slices.DeleteFunc(s.lanes, func(l *lane) bool { return l.scale != best.lane.scale && len(f.stages) > 2 })
	}
	for _, scale := range s.scales() {
		if own := s.winner(onScale(scale)); own.entry != nil {
			f.keepCoarseSteps(&f.scales[scale], own.end)
		}
	}
	f.load(s, to)
	if last && f.data.single() && len(f.stages) > 2 {
		return nil // the fine bins' likelihoods stand
	}
	if err := s.reclimb(ctx, best, from.dithered); err != nil {
		return err
	}
	if !from.sample && from.widths == nil {
		return nil
	}
	if err := s.extend(ctx); err != nil {
		return err
	}
	if err := s.dissolve(ctx); err != nil || !from.sample {
		return err
	}
	return f.tryRareGroups(ctx, to.data)
}

// reclimb moves the entries that matter onto the lanes' new problems, and forgets the rest. The
// former winner goes first, so that each of the others can stop once it has no hope.
func (s *search) reclimb(ctx context.Context, former place, dithered bool) error {
	k := former.end.k
	tickets := s.tickets(former, dithered)
	s.forget()
	for _, t := range tickets {
		// An unused background need only be tried on the winner.
		if now := former.lane.best(k); now != nil && t.run.end.k == k && t.lane.scale == former.lane.scale &&
			t.lane.reach != noBackground && t.lane != former.lane && t.run.end.weights()[k]*t.lane.problem.n < 1 {
			t.run = now.run
		}
		t.run.end = t.lane.problem.adopted(t.run.end)
		if err := s.challenge(ctx, t.lane, t.run, t.passes); err != nil {
			return err
		}
	}
	return nil
}

// A ticket admits a run to the next stage. One pass only gives it a likelihood there.
type ticket struct {
	lane   *lane
	run    run
	passes int
}

func (s *search) tickets(former place, dithered bool) []ticket {
	var tickets []ticket
	k := former.end.k
	contest := func(l *lane, e *entry) {
		tickets = append(tickets, ticket{l, e.run, l.problem.affordable(20*costlyPass, e.end.k, 1, 10, 60)})
	}
	contest(former.lane, former.entry)
	for i := range former.lane.fits[k] {
		if e := &former.lane.fits[k][i]; e != former.entry && !e.crowded && !former.lane.costly(k) &&
			s.score(place{former.lane, e}) < s.score(former)+4*logMargin {
			contest(former.lane, e)
		}
	}
	for _, l := range s.lanes {
		// Dithering a coarse step leaves a staircase, which extra components may have been fitting.
		own := s.winner(onScale(l.scale))
		doubtful := dithered && s.options.K == 0 && own.lane == l && l.problem.rounded()
		for other := range l.fits {
			switch e := l.best(other); {
			case e == nil || e == former.entry:
			case s.rivals(place{l, e}, former), doubtful && other < own.end.k:
				contest(l, e)
			case l == former.lane || l.scale == former.lane.scale && !l.costly(other):
				tickets = append(tickets, ticket{l, e.run, 1})
			}
		}
	}
	return tickets
}

func (l *lane) costly(k int) bool { return l.problem.passCost(k) > 4*costlyPass }

// rivals reports whether an entry might beat the winner on more rows.
func (s *search) rivals(at, winner place) bool {
	l, k := at.lane, at.end.k
	if low, high := s.allowed(); k < low || k > high {
		return false
	}
	if l == winner.lane && k == winner.end.k+1 {
		// By chance alone, a component gains less than one for each of its parameters.
		return !l.costly(k) || at.logLikelihood-winner.logLikelihood > l.problem.parameters(k)-l.problem.parameters(k-1)
	}
	return k == winner.end.k || s.score(at) < s.score(winner)+logMargin ||
		at.entry == s.winner(onScale(l.scale)).entry || l.problem.passCost(k) < costlyPass/20
}

// challenge continues a run for as long as it may yet win, and files it.
func (s *search) challenge(ctx context.Context, l *lane, r run, passes int) error {
	g := goal{passes: passes, tolerance: 10 * searchTolerance, rival: noRival}
	if best := s.winner(anyLane); best.entry != nil {
		r.logLikelihood = 0
		g.rival = (s.score(place{l, &entry{run: r}}) - s.score(best)) / 2
	}
	r, err := l.problem.newClimber(r.end.k).climb(ctx, r, g)
	if err != nil {
		return err
	}
	sound, err := l.soundOnly(ctx, []run{r})
	if err != nil {
		return err
	}
	return s.file(ctx, l, sound)
}

// extend looks for the components that more rows or finer bins can show, for as long as it finds them.
func (s *search) extend(ctx context.Context) error {
	for {
		best := s.winner(anyLane)
		if best.entry == nil {
			return s.ladder(ctx)
		}
		l, k := best.lane, cmp.Or(s.options.K, best.end.k+1)
		if k > MaxComponents || l.costly(k) {
			return nil
		}
		if err := s.explore(ctx, l, k, effort{starts: min(k+1, 6), finalists: 1, passes: 20}); err != nil {
			return err
		}
		if s.options.K > 0 && len(l.problem.kept) > 1 && l.problem.passCost(k) < costlyPass/2 {
			return s.deepen(ctx, l, k, 4*givenBudget)
		}
		if s.options.K > 0 || s.winner(anyLane).end.k < k {
			return nil
		}
	}
}

// tryRareGroups fits the winner's anomalies on their own, and offers the components that it finds.
// They are the groups that are too rare to show in a sample.
func (f *fitting) tryRareGroups(ctx context.Context, data Data) error {
	const mostRows = 2048
	s := f.search
	best := s.winner(anyLane)
	if best.entry == nil || (f.options.K > 0 && best.end.k == 1) {
		return nil
	}
	p := best.lane.problem
	count, rows, err := p.export(best.end).Anomalies(ctx, data, 8*mostRows)
	rows = pick(rows, f.aside.rows(data.pick(rows), false))
	if err != nil || float64(len(rows)) < 2*p.leastRows() {
		return err
	}
	odd := data.pick(pick(rows, spacedRows(len(rows), mostRows, s.random(best.lane, 0, 1))))
	strays := &lane{reach: wideBackground, standard: standard{choosingK: true, outliers: true}}
	strays.problem = p.on(odd, p.scale()).withBackground(wideBackground)
	among := &search{options: Options{Background: On, Seed: f.options.Seed}, lanes: []*lane{strays}, report: func(int) {}}
	if err := among.ladder(ctx); err != nil {
		return err
	}
	groups := among.winner(anyLane)
	if groups.entry == nil {
		return nil
	}
	share := min(max(float64(count)/p.n-f.setAside, float64(len(rows))/p.n)*(1-groups.end.weights()[groups.end.k]), 0.5)
	start := p.joined(best.end, groups.end.withBackground(1-share))
	for limit := cmp.Or(f.options.K, MaxComponents); start.k > limit; {
		start = start.without(floats.MinIdx(start.weights()[:min(start.k, best.end.k)]))
	}
	for _, l := range s.lanes {
		if l.scale == best.lane.scale && l.reach != snugBackground {
			if err := s.challenge(ctx, l, newRun(l.problem.adopted(start)), 12); err != nil {
				return err
			}
		}
	}
	return nil
}
