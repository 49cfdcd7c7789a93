package em

import (
	"context"
	"math"
	"slices"
)

// A pileRule says what becomes of large piles. Each is tried if they slip from the one before.
type pileRule int

const (
	flatPiles  pileRule = iota // the flat background takes them
	spikePiles                 // it has a spike at each, as a population's tail would outweigh it
	keepPiles                  // they stay among the other rows
)

// setPilesAside keeps the piles of a single column from steering the search. A pile outside of the
// populations either stretches a component, or gives the background a weight that its flat density
// spreads over all other rows, which narrows the components and calls for more.
func (f *fitting) setPilesAside(ctx context.Context, at stage) error {
	const largeCount = 50
	s := f.search
	best := s.winner(anyLane)
	if best.entry == nil || !f.data.single() || f.options.Background == Off || f.pileRule == keepPiles {
		return nil
	}
	piles, err := best.lane.problem.piles(ctx, best.end)
	count := 0.0
	for _, pile := range piles {
		count += pile.Count
	}
	if err != nil || count == 0 {
		return err
	}
	if count >= min(largeCount, rareWeight*f.base.n) {
		held, _, err := best.lane.problem.holdings(ctx, best.end)
		if err != nil {
			return err
		}
		return f.searchAround(ctx, at, piles, held)
	}
	// Small piles need only rule out the snug box.
	if wide := s.winner(func(l *lane) bool { return l.reach == wideBackground }); wide.entry != nil {
		piled, stray, err := wide.lane.problem.holdings(ctx, wide.end)
		if piled > stray/2 && piled*f.base.n > count/2 {
			s.lanes = slices.DeleteFunc(s.lanes, func(l *lane) bool { return l.reach == snugBackground })
		}
		return err
	}
	return nil
}

// searchAround searches a single column without its piles. If any lies outside of that fit, or the
// first search's background held a weight of them, that fit replaces the first.
func (f *fitting) searchAround(ctx context.Context, at stage, piles []Pile, held float64) error {
	const outsideDistance = 3
	aside := intruders{piles: piles}
	if len(f.scales) == 1 && f.options.Log == Auto && aside.include(0, 0) {
		if logs, err := f.allLogs(aside); err == nil {
			f.offerColumnLogs(logs)
		}
	}
	around, err := f.searchWithout(ctx, at, aside)
	if err != nil || around == nil {
		return err
	}
	found := around.winner(anyLane)
	without := found.lane.problem.export(found.end)
	without.AnomalyDistance = outsideDistance
	outside, _, err := without.Anomalies(ctx, f.watched.pick(aside.rows(f.watched.Data, true)), 0)
	if held = max(held, float64(outside)/f.base.n); err != nil || held*f.base.n < leastPile-1 {
		return err
	}
	return f.readmit(ctx, at, around, piles, held)
}

// openAround searches the first stage around the intruders that the plan has found.
func (f *fitting) openAround(ctx context.Context, at stage) error {
	const mostWatched = 64
	around, err := f.searchWithout(ctx, at, f.aside)
	if err != nil {
		return err
	}
	if around == nil {
		return f.search.ladder(ctx)
	}
	// A few of the rows stand for all, to tell whether a fit leaves them to the background.
	heaps := f.data.pick(f.aside.rows(f.data, true))
	few := sampled(heaps, min(mostWatched, max(1, int(heaps.total())/leastPile)), f.search.random(f.search.lanes[0], 0, 0))
	few.Counts = slices.Repeat([]float64{heaps.total() / float64(few.rows())}, few.rows())
	f.watched = &suspects{Data: few}
	return f.readmit(ctx, at, around, f.aside.piles, heaps.total()/f.base.n)
}

// searchWithout searches the rows that hold no intruder. It returns nil if they give no fit.
func (f *fitting) searchWithout(ctx context.Context, at stage, aside intruders) (*search, error) {
	rest := aside.rows(at.data, false)
	if len(rest) < 2*leastPile {
		return nil, nil
	}
	bare := *f.plan
	bare.watched = nil
	around := bare.newSearch(rungBudget)
	around.report = f.search.report
	bare.load(around, stage{data: at.data.pick(rest), widths: pick(at.widths, rest), dithered: at.dithered})
	err := around.ladder(ctx)
	if err == nil {
		err = around.rebalance(ctx)
	}
	if err != nil || around.winner(anyLane).entry == nil {
		return nil, err
	}
	return around, nil
}

// readmit carries on from a search without the piles: on its scale, and under a background wide
// enough to hold their weight and stay thin.
func (f *fitting) readmit(ctx context.Context, at stage, around *search, spikes []Pile, weight float64) error {
	found := around.winner(anyLane).lane
	s, l := f.search, &lane{scale: found.scale, margin: found.margin, reach: wideBackground, standard: found.standard}
	s.lanes, s.piled, f.setAside, f.logGain = []*lane{l}, weight, weight, around.logGain()
	f.stretch = background(math.Pow(max(20, 500*weight), 1/float64(len(f.base.kept))))
	if f.pileRule == spikePiles && spikes != nil {
		spiked := *f.base
		spiked.spikes = make([][]float64, len(f.steps))
		for _, pile := range spikes {
			spiked.spikes[pile.Column] = append(spiked.spikes[pile.Column], pile.Value)
		}
		f.base = spiked.on(f.data, spiked.scale())
	}
	f.load(s, at)
	for k := range l.fits {
		var starts []state
		for _, other := range around.peers(l.scale) {
			if e := other.best(k); e != nil {
				starts = append(starts, e.end.withBackground(s.piled+(1-s.piled)*e.end.weights()[k]))
			}
		}
		if err := s.enter(ctx, l, starts, effort{finalists: len(starts), passes: 40}); err != nil {
			return err
		}
	}
	if s.winner(anyLane).entry == nil {
		s.piled = 0
		return s.ladder(ctx)
	}
	return nil
}
