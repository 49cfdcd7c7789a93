package em

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Pile is one row that occurs far more often than the components predict, such as a timeout.
type Pile struct {
	Values []float64 // by column; for curves, x and y
	Count  float64
}

const leastPile, mostPiles = 5, 8

// suspects are rows that may be piles. Whether they are depends on the mixture.
type suspects struct {
	Data
	cells []float64 // the log of the volume that each row stands for; −Inf for an exact value
	table *table
}

// standouts returns the rows of a tally that are far more frequent than those around them. In one
// column, a value stands for the least gap between its neighbours, if that is more than the step.
func standouts(tally Data, steps []float64) *suspects {
	const reach, ratio = 4, 3
	counts := tally.Counts
	around := func(i int) (from, to int) { return max(i-reach, 0), min(i+reach+1, len(counts)) }
	rows := indices(len(counts), func(i int) bool {
		from, to := around(i)
		lower := 0
		for _, other := range counts[from:to] {
			if ratio*other <= counts[i] {
				lower++
			}
		}
		onSlope := tally.single() && max(counts[max(i-1, 0)], counts[min(i+1, len(counts)-1)]) > ratio*counts[i]
		return counts[i] >= leastPile && 2*lower >= to-from-1 && !onSlope
	})
	if len(rows) == 0 {
		return nil
	}
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	rows = rows[:min(len(rows), mostPiles)]
	found := &suspects{Data: tally.pick(rows), cells: make([]float64, len(rows))}
	for i, row := range rows {
		for _, step := range steps {
			found.cells[i] += math.Log(step)
		}
		if from, to := around(row); tally.single() && to-from > reach {
			values, gaps := tally.Columns[0], make([]float64, to-from-1)
			floats.SubTo(gaps, values[from+1:to], values[from:to-1])
			found.cells[i] = max(found.cells[i], math.Log(floats.Min(gaps)))
		}
	}
	return found
}

// withSuspects returns the problem with those rows to watch, which may be nil.
func (p *Problem) withSuspects(watched *suspects) *Problem {
	q := *p
	if watched != nil {
		q.suspects = &suspects{Data: watched.Data, cells: watched.cells, table: p.newTable(watched.Data)}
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
	for i, count := range p.suspects.Counts {
		expected := p.n * (1 - scores.Background[i]) * math.Exp(p.suspects.cells[i]-scores.Score[i])
		unexplained = append(unexplained, count >= 3*expected+leastPile-1)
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

func (p *Problem) piles(ctx context.Context, s state) ([]Pile, error) {
	_, unexplained, err := p.examine(ctx, s)
	var piles []Pile
	for _, i := range indices(len(unexplained), func(i int) bool { return unexplained[i] }) {
		piles = append(piles, Pile{Values: p.suspects.row(i, nil), Count: p.suspects.Counts[i]})
	}
	return piles, err
}

// repeated returns those of the given rows that recur among them, with their counts in all the data.
func repeated(data Data, rows []int, steps []float64) *suspects {
	some := tallyRows(data.pick(rows), len(rows))
	found := standouts(some, steps)
	if found == nil {
		return nil
	}
	var want, have []float64
	for i := range found.Counts {
		want, found.Counts[i] = found.row(i, want), 0
		for row, v := range data.Columns[0] {
			if v != want[0] {
				continue
			}
			if have = data.row(row, have); slices.Equal(have, want) {
				found.Counts[i] += data.count(row)
			}
		}
	}
	return found
}
