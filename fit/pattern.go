package fit

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// patternRows caps the rows searched for a pattern. One that this many cannot show is too faint to
// matter.
const patternRows = 4096

// residualSample holds some rows in order of x.
type residualSample struct {
	data   Data
	scores []float64 // weighted residuals, scaled to equal variance
	df     float64
}

func (path *Path) sampleResiduals(p *Polynomial) residualSample {
	random := rand.New(rand.NewPCG(0, 0))
	stride := (path.n + patternRows - 1) / patternRows
	var rows []int
	for from := 0; from < len(path.X); from += stride {
		if row := from + random.IntN(min(stride, len(path.X)-from)); path.used(row) {
			rows = append(rows, row)
		}
	}
	// Rows that share an x are often listed in order of y, which would look like a run.
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(path.X[a], path.X[b]) })
	sample := residualSample{data: path.subset(rows), df: min(p.DF, float64(len(rows)))}
	for _, row := range rows {
		x, root := path.X[row], path.root(row)
		spread := p.spread(x) / p.RootUnit * root
		if slack := 1 - spread*spread; slack > fragileSlack {
			sample.scores = append(sample.scores, root*(path.Y[row]-p.At(x))*path.yUnit/math.Sqrt(slack))
		}
	}
	return sample
}

// curved reports whether two more terms fit significantly better, by an F test. One would not do:
// on symmetric data every other term is worth nothing.
func (s residualSample) curved(ctx context.Context, degree int) bool {
	path, err := NewPath(ctx, s.data, min(degree+2, MaxDegree))
	if err != nil {
		return false
	}
	higher := min(path.MaxDegree(), path.n-2)
	if higher <= degree || path.rss[degree] == 0 {
		return false
	}
	left := min(1, path.rss[higher]/path.rss[degree])
	return mathext.RegIncBeta(float64(path.n-higher-1)/2, float64(higher-degree)/2, left) < curveLevel
}

// runs reports whether neighbouring residuals are too alike, by von Neumann's ratio. That finds
// wiggles too fine for a few more terms.
func (s residualSample) runs() bool {
	n := float64(len(s.scores))
	if n < 8 {
		return false
	}
	steps := floats.Distance(s.scores[1:], s.scores[:len(s.scores)-1], 2) / floats.Norm(s.scores, 2)
	z := (1 - steps*steps/2) / math.Sqrt((n-2)/(n*n-1))
	return distuv.UnitNormal.Survival(z) < runsLevel
}

// uneven reports whether the size of the residuals trends or bulges along x. It works on ranks, so
// that one outlier cannot trip it.
func (s residualSample) uneven() bool {
	n := len(s.scores)
	if n < 8 || s.df < 8 {
		return false
	}
	sizes, order := make([]float64, n), make([]int, n)
	for i, score := range s.scores {
		sizes[i] = math.Abs(score)
	}
	floats.Argsort(sizes, order)
	ranks, trend, bulge := make([]float64, n), make([]float64, n), make([]float64, n)
	for rank, i := range order {
		ranks[i] = float64(rank)
		if rank > 0 && sizes[rank]-sizes[rank-1] <= 1e-9*sizes[rank] { // ties that only rounding breaks
			ranks[i] = ranks[order[rank-1]]
		}
		trend[i] = float64(i) - float64(n-1)/2
		bulge[i] = trend[i] * trend[i]
	}
	a, b := stat.Correlation(ranks, trend, nil), stat.Correlation(ranks, bulge, nil)
	return math.Exp(-(s.df-1)*(a*a+b*b)/2) < unevenLevel // the tail of χ² on 2 degrees of freedom
}
