package em

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/likely/likely/internal/parallel"
)

// intruders are values that belong to no population, and would steer the search if it saw them.
type intruders struct {
	piles    []Pile
	negative []int // the columns that are in logs but for their negative values
}

func (in intruders) none() bool { return in.piles == nil && in.negative == nil }

func (in intruders) include(column int, v float64) bool {
	return v < 0 && slices.Contains(in.negative, column) ||
		slices.ContainsFunc(in.piles, func(pile Pile) bool { return pile.Column == column && pile.Value == v })
}

// rows returns the rows that hold an intruder, or else those that hold none.
func (in intruders) rows(data Data, holding bool) []int {
	found := make([]bool, data.rows())
	for j, column := range data.modelled() {
		if slices.Contains(in.negative, j) || slices.ContainsFunc(in.piles, func(pile Pile) bool { return pile.Column == j }) {
			for i, v := range column {
				found[i] = found[i] || in.include(j, v)
			}
		}
	}
	return indices(len(found), func(i int) bool { return found[i] == holding })
}

// findIntruders fits alone each column that may have some, as the rows that share a pile differ in
// the other columns. The piles of a single column are left for the search to find.
func (p *plan) findIntruders(ctx context.Context, tallies []Data) (all intruders, err error) {
	found := make([]intruders, len(tallies))
	err = parallel.For(ctx, len(tallies), func(_, j int) {
		if p.discrete != nil && p.discrete[j] {
			return
		}
		if p.options.Log == Auto && p.data.Y == nil {
			found[j] = p.amongPositives(ctx, j, tallies[j])
		}
		if found[j].none() && !p.data.single() && mayHavePile(tallies[j], p.steps[j]) {
			found[j].piles, _ = p.fitAlone(ctx, j, tallies[j])
		}
	})
	for _, in := range found {
		all.piles, all.negative = append(all.piles, in.piles...), append(all.negative, in.negative...)
	}
	return all, err
}

// fitAlone returns the piles that a column's own fit flags, and whether that fit is in logs.
func (p *plan) fitAlone(ctx context.Context, j int, tally Data) (outlying []Pile, log bool) {
	r, err := Fit(ctx, tally, p.options.forColumn())
	if err != nil {
		return nil, false
	}
	for _, pile := range r.Piles {
		if r.flags(ctx, pile.Value) {
			outlying = append(outlying, p.pileOf(j, pile.Value))
		}
	}
	return outlying, r.Log[0]
}

func (p *plan) pileOf(j int, value float64) Pile {
	return Pile{j, value, p.data.countWhere(j, func(v float64) bool { return v == value })}
}

// amongPositives returns the intruders of a column whose other values call for the log scale, if its
// negative values are a sentinel such as −1, or are rare and no tail that crosses zero.
func (p *plan) amongPositives(ctx context.Context, j int, tally Data) (in intruders) {
	const skew, mostSentinels = 2, 3
	values := tally.Columns[0]
	zero, _ := slices.BinarySearch(values, 0)
	negative, rest := tally.window(0, zero), tally.window(zero, len(values))
	if rest.rows() < 2*leastPile || zero == 0 && floats.Min(p.data.Columns[j]) >= 0 || negative.total() > mostAside*tally.total() {
		return in
	}
	quantile := func(share float64) float64 {
		return stat.Quantile(min(share, 1), stat.Empirical, rest.Columns[0], rest.Counts)
	}
	if zero > mostSentinels {
		reach := quantile(negative.total() / rest.total())
		crossing := negative.countWhere(0, func(v float64) bool { return v >= -reach }) > negative.total()/4
		if crossing || negative.total() > rareWeight*tally.total() {
			return in
		}
	}
	if median := quantile(0.5); quantile(0.99)-median < skew*(median-quantile(0.01)) {
		return in
	}
	piles, log := p.fitAlone(ctx, j, rest)
	if !log {
		return in
	}
	for i, v := range negative.Columns[0] {
		if negative.count(i) >= max(leastPile, negative.total()/4) {
			piles = append(piles, p.pileOf(j, v))
		}
	}
	return intruders{piles, []int{j}}
}

// mayHavePile spares most rounded columns a fit. It takes a value that is near an end of the column,
// or else is far beyond what chance gives among sparse neighbours.
func mayHavePile(tally Data, step float64) bool {
	const beyondChance = 4 * leastPile
	found, values := standouts(tally, step), tally.Columns[0]
	if found == nil {
		return false
	}
	for i, v := range found.Columns[0] {
		at, _ := slices.BinarySearch(values, v)
		if min(at, len(values)-1-at) <= max(mostPiles, len(values)/50) || found.Counts[i] >= beyondChance {
			return true
		}
	}
	return false
}
