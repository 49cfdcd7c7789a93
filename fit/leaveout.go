package fit

import (
	"context"
	"math"

	"github.com/likely/likely/internal/kernel"
)

const (
	// Once 1 − leverage is below fragileSlack, residual/(1 − leverage) has lost half its digits; below
	// leastSlack it has lost nearly all.
	fragileSlack, leastSlack = 1e-7, 1e-11
	// refitRows is the size of data up to which such a row is left out by fitting again.
	refitRows = 1 << 14
)

// press sums the squared errors of predicting each row from the others: residual/(1 − leverage).
type press struct {
	sum     float64
	fragile []fragileRow // left out of sum
}

type fragileRow struct {
	row             int
	residual, slack float64
}

func (p *press) add(b *block, residuals, leverages *kernel.PolyColumn) {
	sum := 0.0
	for i, r := range residuals[:b.size] {
		if slack := 1 - leverages[i]; slack < fragileSlack {
			p.fragile = append(p.fragile, fragileRow{b.from + i, r, slack})
		} else {
			sum += (r / slack) * (r / slack)
		}
	}
	p.sum += sum
}

func (p *press) merge(other press) {
	p.sum += other.sum
	p.fragile = append(p.fragile, other.fragile...)
}

// LeaveOneOut returns, for each degree, the root mean square of the weighted error in predicting
// each row from a fit to the others. It is NaN where the others do not fix the curve and, beyond
// 16384 rows, where they hardly do: where a row's leverage is within 1e-11 of 1.
//
// The error is that of the context.
func (path *Path) LeaveOneOut(ctx context.Context) ([]float64, error) {
	terms := path.basis.terms()
	parts, err := sweep(ctx, &path.frame, terms, func() []press { return make([]press, terms) },
		func(sums []press, b *block) {
			cols, residuals := b.expand(path.basis), b.response(&path.frame)
			q, leverages := &b.work[0], &b.work[1]
			clear(leverages[:b.rows])
			for k, row := range path.orthonormal {
				kernel.PolyCombine(q, cols[:k+1], row, b.rows)
				kernel.PolyAddSquares(leverages, q, b.rows)
				b.subtract(path.qr.projection(k), q)
				sums[k].add(b, residuals, leverages)
			}
		})
	if err != nil {
		return nil, err
	}
	out, others := make([]float64, terms), refits{path: path, degree: path.MaxDegree()}
	for degree := range out {
		var total press
		for _, part := range parts {
			total.merge(part[degree])
		}
		out[degree] = others.rmse(ctx, total, path.leastSquares(degree))
	}
	return out, ctx.Err()
}

// refits holds the paths of the data without one row.
type refits struct {
	path    *Path
	degree  int
	without map[int]*Path
}

// rmse completes a solution's leave-one-out error with its fragile rows.
func (r *refits) rmse(ctx context.Context, total press, s solution) float64 {
	path, degree := r.path, len(s.a)-1
	if s.optimal && degree+1 == path.n {
		return math.NaN()
	}
	for _, f := range total.fragile {
		miss := math.NaN()
		if s.optimal && len(path.X) <= refitRows {
			miss = r.miss(ctx, f.row, degree)
		} else if f.slack > leastSlack {
			miss = f.residual / f.slack
		}
		total.sum += miss * miss
	}
	if s.rss == 0 && finite(total.sum) && s.optimal {
		return 0
	}
	return path.unscaled(math.Sqrt(total.sum / float64(path.n)))
}

// miss returns the scaled, weighted error in predicting a row from the others, or NaN if they give
// no fit of that degree.
func (r *refits) miss(ctx context.Context, row, degree int) float64 {
	path := r.path
	others, seen := r.without[row]
	if !seen {
		rows := make([]int, 0, len(path.X))
		for i := range path.X {
			if i != row {
				rows = append(rows, i)
			}
		}
		others, _ = NewPath(ctx, path.subset(rows), r.degree) // nil if the rest is too little to fit
		if r.without == nil {
			r.without = map[int]*Path{}
		}
		r.without[row] = others
	}
	if others == nil || degree > others.MaxDegree() {
		return math.NaN()
	}
	terms, tails := split(others.withOffset(others.qr.solve(degree)))
	predicted := others.basis.at(terms, tails, path.X[row]*others.xUnit).hi / others.yUnit
	return path.root(row) * (path.Y[row] - predicted) * path.yUnit
}
