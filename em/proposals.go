package em

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A proposer makes starts for one problem.
type proposer struct {
	*Problem
	random *rand.Rand
	rows   []int // all of them
}

func (p *Problem) newProposer(random *rand.Rand) proposer {
	return proposer{p, random, indices(p.table.rows(), every)}
}

// fresh returns starts that owe nothing to an earlier fit. In turn they sit on quantiles, on rows
// far from each other, and on random rows, at several widths. Every other curve starts tight.
func (p proposer) fresh(k, count int) []state {
	all := p.newLottery(p.rows, nil)
	var starts []state
	for i := range count {
		width := []float64{1 / float64(k), 0.5, 0.2, 1}[i%4]
		switch {
		case i == 0 && k == 1:
			starts = append(starts, p.even(1, 1))
		case i == 0:
			starts = append(starts, p.onQuantiles(k, width))
		case i%2 == 1 && p.table.x == nil:
			starts = append(starts, p.spreadOut(k, width, all))
		case i%2 == 1:
			starts = append(starts, p.tightened(p.scattered(k, width, all, p.random)))
		default:
			starts = append(starts, p.scattered(k, width, all, p.random))
		}
	}
	return starts
}

// onQuantiles gives each component an equal share of the rows, in order of the first column.
func (p proposer) onQuantiles(k int, width float64) state {
	const rowsEach = 16
	order, column := slices.Clone(p.rows), p.table.values[0]
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(column[a], column[b]), a-b) })
	ranked, s := p.newLottery(order, nil), p.even(k, width)
	for c := range k {
		rows := make([]int, rowsEach*p.family.anchors())
		for i := range rows {
			rows[i] = ranked.at((float64(c) + (float64(i)+0.5)/float64(len(rows))) / float64(k))
		}
		p.family.through(s.location(c), p.table, rows)
	}
	return s
}

// spreadOut is k-means++ seeding: each mean is a row drawn by its squared distance from the others,
// in units of each column's spread.
func (p proposer) spreadOut(k int, width float64, from lottery) state {
	const farthest = 100 // so that outliers do not take every draw
	s := p.even(k, width)
	nearest, squares := slices.Repeat([]float64{farthest * float64(s.d)}, len(p.rows)), make([]float64, len(p.rows))
	for c := range k {
		p.family.through(s.location(c), p.table, from.draw(1, p.random))
		clear(squares)
		for j, column := range p.table.values {
			mean, inverse := s.location(c)[j], 1/floats.Norm(p.spread.row(j), 2)
			for i, v := range column {
				z := (v - mean) * inverse
				squares[i] += z * z
			}
		}
		for i, square := range squares {
			nearest[i] = min(nearest[i], square)
		}
		from = p.newLottery(p.rows, nearest)
	}
	return s
}

// tightened narrows each curve to its nearest rows. The spread of y is mostly the trend's, and a
// curve as wide as that takes in the wild points.
func (p proposer) tightened(s state) state {
	const looked, normalMAD = 256, 0.6745
	family, rows := p.family.(curves), spacedRows(len(p.rows), looked, p.random)
	misses := make([]float64, len(rows))
	for c := range s.k {
		curve := family.curve(s.location(c))
		for i, row := range rows {
			misses[i] = math.Abs(p.table.values[0][row] - curve.At(p.table.x[row]))
		}
		slices.Sort(misses)
		// The curve passes through its anchors.
		typical := misses[min(family.anchors()+(len(rows)-family.anchors())/(2*s.k), len(rows)-1)]
		if typical > 0 {
			s.factor(c)[0] = min(s.factor(c)[0], typical/normalMAD)
		}
	}
	p.constrain(s)
	return s
}

// A parent is a fit with what it makes of each row.
type parent struct {
	state
	logDensity series
	owner      []int     // the likeliest component, never the background
	oddness    []float64 // how poorly the components explain the row
}

func (p proposer) study(ctx context.Context, s state) (parent, error) {
	const oddest = 50
	n := p.table.rows()
	from := parent{s, make(series, n), make([]int, n), make([]float64, n)}
	err := p.newDriver(p.table, s.k).judge(ctx, s, func(_ int, v verdicts) {
		copy(from.logDensity[v.from:v.to], v.logSum)
		for i, distance := range v.distance {
			from.oddness[v.from+i] = math.Pow(min(distance/float64(s.d), oddest), 2)
			for c := 1; c < s.k; c++ {
				if v.column(v.p, c)[i] > v.column(v.p, from.owner[v.from+i])[i] {
					from.owner[v.from+i] = c
				}
			}
		}
	})
	return from, err
}

// splits returns starts that each divide one component in two, the heaviest first: side by side
// along a random row's offset, or, every third round, into a core and a halo.
func (p proposer) splits(from parent, count int) []state {
	heaviest := indices(from.k, every)
	slices.SortStableFunc(heaviest, func(a, b int) int { return cmp.Compare(from.weights()[b], from.weights()[a]) })
	var starts []state
	for i := range count {
		c, twin := heaviest[i%from.k], from.k
		s := from.twinned(c)
		own := indices(len(p.rows), func(row int) bool { return from.owner[row] == c })
		if i/from.k%3 == 1 || len(own) == 0 {
			floats.Scale(0.5, s.factor(c))
			floats.Scale(1.3, s.factor(twin))
		} else {
			favour := pick(from.oddness, own)
			for i, odd := range favour {
				favour[i] = min(odd, 0.5)
			}
			p.family.through(s.location(twin), p.table, p.newLottery(own, favour).draw(p.family.anchors(), p.random))
			for j, to := range s.location(twin) {
				shift := 0.6 * (to - from.location(c)[j])
				s.location(c)[j], s.location(twin)[j] = from.location(c)[j]-shift, from.location(c)[j]+shift
			}
			floats.Scale(0.7, s.factor(c))
			floats.Scale(0.7, s.factor(twin))
		}
		p.constrain(s)
		starts = append(starts, s)
	}
	return starts
}

// joined returns s and the components of more, which leave s the weight of more's background.
func (p *Problem) joined(s, more state) state {
	out, rest := s.newState(s.k+more.k), more.weights()[more.k]
	for c := range out.k {
		if c < s.k {
			out.weights()[c] = rest * s.weights()[c]
			copy(out.component(c), s.component(c))
		} else {
			out.weights()[c] = more.weights()[c-s.k]
			copy(out.component(c), more.component(c-s.k))
		}
	}
	out.weights()[out.k] = rest * s.weights()[s.k]
	p.constrain(out)
	return out
}

// twinned returns s with component c's weight shared with a copy of it, which comes last.
func (s state) twinned(c int) state {
	out := s.selected(append(indices(s.k, every), c))
	out.weights()[c] /= 2
	out.weights()[s.k] /= 2
	return out
}

// without returns s less one component.
func (s state) without(c int) state {
	return s.selected(indices(s.k, func(other int) bool { return other != c })).withBackground(s.weights()[s.k])
}

// separation is how unlike two components are: their offset in widths, plus the log ratio of those.
func separation(s state, c int, other state, o int) float64 {
	total := 0.0
	for i, v := range s.location(c) {
		column := min(i, s.d-1)
		a, b := s.factor(c).diagonal(column), other.factor(o).diagonal(column)
		total += math.Abs(v-other.location(o)[i])/max(a, b) + math.Abs(math.Log(a)-math.Log(b))
	}
	return total / float64(s.locations)
}

func sortRuns(runs []run) {
	slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(b.logLikelihood, a.logLikelihood) })
}

// sketched takes a few steps from a start without correlations. In many columns, a full matrix
// stretches over two clusters before EM can part them.
func (p *Problem) sketched(ctx context.Context, s state) (state, error) {
	const passes = 10
	plain := *p
	plain.covariance, plain.family = Diagonal, gaussian{columns: p.columns, covariance: Diagonal}
	s = s.clone()
	plain.constrain(s)
	r, err := plain.newClimber(s.k).climb(ctx, newRun(s), goal{passes: passes, rival: noRival})
	p.constrain(r.end)
	return r.end, err
}
