package em

import (
	"context"
	"slices"
)

// A pileRule says what becomes of large piles. Each is tried if they slip from the one before.
type pileRule int

const (
	flatPiles  pileRule = iota // the flat background takes them
	spikePiles                 // it has a spike at each, as a population's tail would outweigh it
	keepPiles                  // they stay among the other rows
)

// setPilesAside keeps piles from steering the search. A pile outside of the populations either
// stretches a component, or gives the background a weight that its flat density spreads over all
// other rows, which narrows the components and calls for more.
func (f *fitting) setPilesAside(ctx context.Context, at stage) error {
	const largeCount = 50
	s := f.search
	best := s.winner(anyLane)
	if best.entry == nil || f.options.Background == Off || f.pileRule == keepPiles {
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

// searchAround searches the data without its piles. If any lies outside of that fit, or the first
// search's background held a weight of them, the new scale and fits replace the first's, under a
// background wide enough to hold the piles and stay thin.
func (f *fitting) searchAround(ctx context.Context, at stage, piles []Pile, held float64) error {
	const outsideDistance = 3
	isPile := func(v float64) bool {
		return slices.ContainsFunc(piles, func(pile Pile) bool { return pile.Values[0] == v })
	}
	values := at.data.Columns[0]
	rest := indices(len(values), func(i int) bool { return !isPile(values[i]) })
	if len(rest) < 2*leastPile {
		return nil
	}
	if len(f.scales) == 1 && f.options.Log == Auto && isPile(0) {
		if logs, err := f.allLogs(true); err == nil {
			f.scales = append(f.scales, logs)
		}
	}
	bare := *f.plan
	bare.watched = nil
	around := bare.newSearch(rungBudget)
	bare.load(around, stage{data: at.data.pick(rest), widths: pick(at.widths, rest)})
	err := around.ladder(ctx)
	if err == nil {
		err = around.rebalance(ctx)
	}
	found := around.winner(anyLane)
	if err != nil || found.entry == nil {
		return err
	}
	heaps := f.watched.pick(indices(f.watched.rows(), func(i int) bool { return isPile(f.watched.Columns[0][i]) }))
	without := found.lane.problem.export(found.end)
	without.AnomalyDistance = outsideDistance
	outside, _, err := without.Anomalies(ctx, heaps, 0)
	if held = max(held, float64(outside)/f.base.n); err != nil || held*f.base.n < leastPile-1 {
		return err
	}
	s, l := f.search, &lane{scale: found.lane.scale, reach: wideBackground, standard: found.lane.standard}
	s.lanes, s.piled, f.setAside = []*lane{l}, held, held
	f.stretch, f.logGain = background(max(20, 500*s.piled)), around.logGain()
	if f.pileRule == spikePiles && f.scales[l.scale].steps[0] == 0 {
		spiked := *f.base
		spiked.spikes = heaps.Columns[0]
		f.base = spiked.on(f.data, spiked.log, spiked.resolution)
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
