package em

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Pile is one value that occurs far more often than the components predict, such as a timeout.
type Pile struct {
	Column       int // 0 for curves, whose piles are of Y
	Value, Count float64
}

const leastPile, mostPiles = 5, 8

// suspects are rows that may be piles. Whether they are depends on the mixture.
type suspects struct {
	Data
	// cells is the log of the width that each row stands for: −Inf for an exact value. It is nil if
	// the rows are known to be intruders.
	cells []float64
	table *table
}

// standouts returns the values of a column's tally that are far more frequent than those around
// them. A value stands for the least gap between its neighbours, if that is more than the step.
func standouts(tally Data, step float64) *suspects {
	const reach, ratio = 4, 3
	values, counts := tally.Columns[0], tally.Counts
	around := func(i int) (from, to int) { return max(i-reach, 0), min(i+reach+1, len(counts)) }
	// beside is the count of the next value on one side, or 0 if many steps lie between.
	beside := func(i, side int) float64 {
		if next := i + side; next >= 0 && next < len(counts) && (step == 0 || math.Abs(values[next]-values[i]) <= reach*step) {
			return counts[next]
		}
		return 0
	}
	rows := indices(len(counts), func(i int) bool {
		low, high := min(beside(i, -1), beside(i, 1)), max(beside(i, -1), beside(i, 1))
		if onHump, onSlope := ratio*low > counts[i], high > ratio*counts[i]; counts[i] < leastPile || onHump || onSlope {
			return false
		}
		from, to := around(i)
		lower := 0
		for _, other := range counts[from:to] {
			if ratio*other <= counts[i] {
				lower++
			}
		}
		return high == 0 || 2*lower >= to-from-1
	})
	if len(rows) == 0 {
		return nil
	}
	// Where the rounding changes, many values stand out, but not from each other.
	prominence := func(i int) float64 {
		from, to := around(i)
		return counts[i] / slices.Max(slices.Concat(counts[from:i], counts[i+1:to], []float64{1}))
	}
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(prominence(b), prominence(a)) })
	rows = rows[:min(len(rows), mostPiles)]
	found := &suspects{Data: tally.pick(rows), cells: make([]float64, len(rows))}
	for i, row := range rows {
		found.cells[i] = math.Log(step)
		if from, to := around(row); to-from > reach {
			gaps := make([]float64, to-from-1)
			floats.SubTo(gaps, values[from+1:to], values[from:to-1])
			found.cells[i] = max(found.cells[i], math.Log(floats.Min(gaps)))
		}
	}
	return found
}

// withSuspects returns the problem with those rows to watch, which may be nil. They were counted
// among n rows, of which the problem may be a sample.
func (p *Problem) withSuspects(watched *suspects, n float64) *Problem {
	q := *p
	if watched != nil {
		q.suspects = &suspects{Data: watched.Data, cells: watched.cells, table: p.newTable(watched.Data)}
		if p.n < n-0.5 {
			q.suspects.Counts = floats.ScaleTo(make([]float64, watched.rows()), p.n/n, watched.Counts)
		}
	}
	return &q
}

// examine scores the suspects, and reports which occur far more often than the components predict.
func (p *Problem) examine(ctx context.Context, s state) (scores Scores, unexplained []bool, err error) {
	if p.suspects == nil {
		return scores, nil, nil
	}
	if scores, err = p.scores(ctx, p.suspects.table, s, 1); err != nil {
		return scores, nil, err
	}
	expected := func(i int) float64 {
		return p.n * (1 - scores.Background[i]) * math.Exp(p.suspects.cells[i]-scores.Score[i])
	}
	for i, count := range p.suspects.Counts {
		unexplained = append(unexplained, p.suspects.cells == nil || count >= 3*expected(i)+leastPile-1)
	}
	return scores, unexplained, nil
}

// restsOnPile reports whether a component is little but one repeated value.
func (p *Problem) restsOnPile(ctx context.Context, s state) (bool, error) {
	scores, unexplained, err := p.examine(ctx, s)
	for c, owned := range scores.P {
		weight := s.weights()[c]
		for i, share := range owned {
			share *= p.suspects.Counts[i] / (weight * p.n)
			if minor := weight < majorWeight; minor && share > 0.9 || unexplained[i] && (share > 0.5 || minor && share > 1.0/3) {
				return true, nil
			}
		}
	}
	return false, err
}

// holdings divides the background's weight between piles and stray rows.
func (p *Problem) holdings(ctx context.Context, s state) (piled, stray float64, err error) {
	scores, unexplained, err := p.examine(ctx, s)
	for i, share := range scores.Background {
		if unexplained[i] {
			piled += share * p.suspects.Counts[i] / p.n
		}
	}
	return piled, s.weights()[s.k] - piled, err
}

// piles returns those of a single column.
func (p *Problem) piles(ctx context.Context, s state) ([]Pile, error) {
	_, unexplained, err := p.examine(ctx, s)
	var piles []Pile
	for _, i := range indices(len(unexplained), func(i int) bool { return unexplained[i] }) {
		piles = append(piles, Pile{Value: p.suspects.Columns[0][i], Count: p.suspects.Counts[i]})
	}
	return piles, err
}

// noteworthy leaves out the piles that only show a change in the rounding, as from 0.999 to 1.0 and
// 1.1: those inside the populations, with a value nearby that is about as frequent.
func noteworthy(ctx context.Context, piles []Pile, tally Data, m Mixture) []Pile {
	const reach = 5
	return slices.DeleteFunc(piles, func(pile Pile) bool {
		at, _ := slices.BinarySearch(tally.Columns[0], pile.Value)
		nearby := tally.Counts[max(at-reach, 0):min(at+reach+1, tally.rows())]
		return len(indices(len(nearby), func(i int) bool { return nearby[i] >= pile.Count/2 })) > 1 && !m.flags(ctx, pile.Value)
	})
}

// flags reports whether a mixture of one column finds a value an anomaly.
func (m Mixture) flags(ctx context.Context, v float64) bool {
	count, _, _ := m.Anomalies(ctx, Data{Columns: [][]float64{{v}}}, 0)
	return count > 0
}
