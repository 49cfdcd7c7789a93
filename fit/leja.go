package fit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// leja picks the nodes of a Newton basis: each is the row where the last polynomial, times √weight,
// is largest. That is Gaussian elimination with partial pivoting on the Vandermonde matrix, and gives
// columns of size at most 1 that are far from parallel however x is spread.
type leja struct {
	*survey
	newton
	pivots     []int // the row at which each polynomial peaks
	candidates []int // the rows searched
	searched   []int // how many candidates there were when each pivot was chosen
}

// smallestPivot keeps the scales finite. Distinct x values this close count as one.
const smallestPivot = 0x1p-1000

func newLeja(s *survey) *leja {
	first := s.sample[len(s.sample)/2]
	if s.root(s.heaviest) > 2*s.root(first) {
		first = s.heaviest
	}
	return &leja{survey: s, pivots: []int{first}, candidates: slices.Clip(s.sample), searched: []int{len(s.sample)}}
}

// grow extends the basis to the degree, or as far as the data's distinct x values allow.
func (l *leja) grow(ctx context.Context, degree int) error {
	for {
		l.growOnCandidates(degree)
		if len(l.nodes) == degree || len(l.X) <= sampleRows {
			return nil
		}
		if found, err := l.recruit(ctx); err != nil || !found {
			return err
		}
	}
}

func (l *leja) growOnCandidates(degree int) {
	t, column := make([]float64, len(l.candidates)), make([]float64, len(l.candidates))
	var scratch [MaxDegree + 1]float64
	for i, row := range l.candidates {
		t[i] = l.X[row] * l.xUnit
		column[i] = l.root(row) * l.values(scratch[:], t[i])[len(l.nodes)]
	}
	for len(l.nodes) < degree {
		node := l.nextNode()
		peak, peakAt := 0.0, 0
		for i := range column {
			column[i] *= t[i] - node
			if size := math.Abs(column[i]); size > peak {
				peak, peakAt = size, i
			}
		}
		if peak < smallestPivot {
			return
		}
		scale := unitFor(peak)
		floats.Scale(scale, column)
		l.nodes, l.scales = append(l.nodes, node), append(l.scales, scale)
		l.pivots, l.searched = append(l.pivots, l.candidates[peakAt]), append(l.searched, len(l.candidates))
	}
}

// undo returns to the moment before the pivot of a column was chosen.
func (l *leja) undo(column int) {
	l.candidates = l.candidates[:l.searched[column]]
	l.newton, l.pivots, l.searched = l.upTo(column-1), l.pivots[:column], l.searched[:column]
}

func (l *leja) nextNode() float64 { return l.X[l.pivots[len(l.nodes)]] * l.xUnit }

// recruit searches all the data for the peak of the next polynomial in each chunk, and adds those
// rows to the candidates. It reports whether there were any.
func (l *leja) recruit(ctx context.Context) (bool, error) {
	type peak struct {
		size float64
		row  int
	}
	next := newton{append(slices.Clip(l.nodes), l.nextNode()), append(slices.Clip(l.scales), 1)}
	peaks, err := sweep(ctx, &l.frame, next.terms(), func() *peak { return new(peak) }, func(p *peak, b *block) {
		for i, v := range b.expand(next)[len(next.nodes)][:b.size] {
			if size := math.Abs(v); size > p.size {
				*p = peak{size, b.from + i}
			}
		}
	})
	if err != nil {
		return false, err
	}
	before := len(l.candidates)
	for _, p := range peaks {
		if p.size >= smallestPivot && !slices.Contains(l.candidates, p.row) {
			l.candidates = append(l.candidates, p.row)
		}
	}
	return len(l.candidates) > before, nil
}

// factor builds the basis and the QR factorisation of the data in it. A column far larger than its
// pivot shows that the sample missed an isolated row, and the basis is rebuilt from that column on.
// Earlier columns stay as they are, so no degree's result depends on the highest one asked for.
func (l *leja) factor(ctx context.Context, degree int) (*triangle, error) {
	const largestColumn = 64 // root mean square
	for checked := 0; ; {
		if err := l.grow(ctx, degree); err != nil {
			return nil, err
		}
		parts, err := sweep(ctx, &l.frame, l.terms(), func() *triangle { return newTriangle(l.terms()) },
			func(t *triangle, b *block) { t.add(&l.frame, l.newton, b) })
		if err != nil {
			return nil, err
		}
		whole, scratch := parts[0], newBlock(l.terms())
		for _, part := range parts[1:] {
			whole.merge(part, scratch)
		}
		checked++
		for checked < l.terms() && whole.columnNorm(checked) <= largestColumn*math.Sqrt(float64(l.n)) {
			checked++
		}
		if checked >= l.terms() {
			return whole, nil
		}
		l.undo(checked)
		if _, err := l.recruit(ctx); err != nil {
			return nil, err
		}
	}
}
