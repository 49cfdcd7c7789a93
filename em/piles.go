package em

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// Pile is one row that occurs far more often than the components predict, such as a timeout.
type Pile struct {
	Values []float64 // by column; for curves, x and y
	Count  float64
}

const leastPile, mostPiles = 5, 8

// suspects are rows that may be piles. Whether they are depends on the mixture.
type suspects struct {
	data  Data
	table *table
}

// standouts returns the rows of a tally that are far more frequent than those around them.
func standouts(tally Data) Data {
	const reach, ratio = 4, 3
	counts := tally.Counts
	rows := indices(len(counts), func(i int) bool {
		if counts[i] < leastPile {
			return false
		}
		from, to := max(i-reach, 0), min(i+reach+1, len(counts))
		lower := 0
		for _, other := range counts[from:to] {
			if ratio*other <= counts[i] {
				lower++
			}
		}
		return 2*lower >= to-from-1
	})
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	return tally.pick(rows[:min(len(rows), mostPiles)])
}

// withSuspects returns the problem with those rows to watch.
func (p *Problem) withSuspects(data Data) *Problem {
	q := *p
	if data.rows() > 0 {
		q.suspects = &suspects{data: data, table: p.newTable(data)}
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
	cell := 0.0
	for _, j := range p.kept {
		cell += math.Log(p.resolution[j])
	}
	for i, count := range p.suspects.data.Counts {
		expected := p.n * (1 - scores.Background[i]) * math.Exp(cell-scores.Score[i])
		unexplained = append(unexplained, count >= 3*expected+leastPile-1)
	}
	return scores, unexplained, nil
}

// restsOnPile reports whether a minor component is little but one repeated value.
func (p *Problem) restsOnPile(ctx context.Context, s state) (bool, error) {
	scores, unexplained, err := p.examine(ctx, s)
	for c, owned := range scores.P {
		weight := s.weights()[c]
		for i, share := range owned {
			share *= p.suspects.data.Counts[i] / (weight * p.n)
			if weight < majorWeight && (share > 0.9 || (unexplained[i] && share > 1.0/3)) {
				return true, nil
			}
		}
	}
	return false, err
}

// strayWeight is the background's weight without the piles that it holds.
func (p *Problem) strayWeight(ctx context.Context, s state) (float64, error) {
	scores, _, err := p.examine(ctx, s)
	weight := s.weights()[s.k]
	for i, share := range scores.Background {
		weight -= share * p.suspects.data.Counts[i] / p.n
	}
	return weight, err
}

func (p *Problem) piles(ctx context.Context, s state) ([]Pile, error) {
	_, unexplained, err := p.examine(ctx, s)
	var piles []Pile
	for _, i := range indices(len(unexplained), func(i int) bool { return unexplained[i] }) {
		piles = append(piles, Pile{Values: p.suspects.data.row(i, nil), Count: p.suspects.data.Counts[i]})
	}
	return piles, err
}

// repeated returns those of the given rows that recur among them, with their counts in all the data.
func repeated(data Data, rows []int) Data {
	some, _ := tallyRows(data.pick(rows), len(rows))
	found := standouts(some)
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
