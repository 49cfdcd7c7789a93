package fit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/likely/likely/internal/kernel"
)

// Refine returns p with each coefficient and the RSS correct to nearly every digit that the data
// determines. It corrects the curve from residuals computed to 32 digits, which usually takes one
// pass over the data. A penalised or shifted curve is returned as it is.
//
// The error is [ErrForeign] or that of the context.
func (path *Path) Refine(ctx context.Context, p *Polynomial) (*Polynomial, error) {
	const maxPasses = 4
	s := p.solution
	if s.path != path {
		return nil, ErrForeign
	}
	if !s.optimal {
		return p, nil
	}
	for range maxPasses {
		gradient, rss, err := s.gradient(ctx)
		if err != nil {
			return nil, err
		}
		before := s.powers(0, 1, roundingShare)
		step := make([]float64, len(s.a)) // FᵀF·gradient
		for k, row := range s.factor {
			projection := floats.Dot(row, gradient[:k+1])
			floats.AddScaled(step[:k+1], projection, row)
			rss -= projection * projection
		}
		s.a = slices.Clone(s.a)
		for k, change := range step {
			s.a[k] = s.a[k].plus(wide{hi: change})
		}
		if !p.Interpolates {
			s.rss = path.aboveRounding(rss)
		}
		if settled(before, s.powers(0, 1, roundingShare)) {
			break
		}
	}
	return s.publish(), nil
}

// settled reports whether another pass would change nothing: each gains ten digits or more.
func settled(before, after []float64) bool {
	for k, c := range after {
		if math.Abs(c-before[k]) > 1e-7*math.Abs(c) {
			return false
		}
	}
	return true
}

// gradient returns Σ weight·residual·Nₖ for each k, and Σ weight·residual².
func (s solution) gradient(ctx context.Context) (gradient []float64, rss float64, err error) {
	type sums struct {
		gradient []kernel.PolyTotal
		rss      float64
	}
	f, terms := &s.path.frame, len(s.a)
	parts, err := sweep(ctx, f, 0, func() *sums { return &sums{gradient: make([]kernel.PolyTotal, terms)} },
		func(part *sums, b *block) {
			if b.wide == nil {
				b.wide = make([]kernel.PolyWide, terms+1)
			}
			v, gaps := &b.wide[0], b.wide[1:] // the last gap stays 0
			s.evaluate(v, gaps, b)
			part.rss += f.weighResiduals(v, b)
			for k := range gaps {
				kernel.PolySum(&part.gradient[k], v, &gaps[k], b.rows)
			}
		})
	if err != nil {
		return nil, 0, err
	}
	totals := make([]wide, terms)
	for _, part := range parts {
		rss += part.rss
		for k, total := range part.gradient {
			for lane, hi := range total.Hi {
				totals[k] = totals[k].plus(wideSum(hi, total.Lo[lane]))
			}
		}
	}
	return narrow(totals), rss, nil
}

// evaluate sets v to the curve at each row of the block, and gaps[k] to Nₖ₊₁/Nₖ.
func (s solution) evaluate(v *kernel.PolyWide, gaps []kernel.PolyWide, b *block) {
	*v = kernel.PolyWide{}
	for k, a := range slices.Backward(s.a) {
		if k < len(s.basis.nodes) {
			kernel.PolyGap(&gaps[k], b.t, s.basis.nodes[k], s.basis.scales[k], b.rows)
		}
		kernel.PolyStep(v, &gaps[k], a.hi, a.lo, b.rows)
	}
}

// weighResiduals turns the curve in v into weight·residual, and returns Σ weight·residual².
func (f *frame) weighResiduals(v *kernel.PolyWide, b *block) (rss float64) {
	clear(v.Hi[b.size:b.rows])
	clear(v.Lo[b.size:b.rows])
	hi, lo, unit := v.Hi[:b.size], v.Lo[:b.size], f.yUnit
	for i, y := range f.Y[b.from:][:b.size] {
		r, lost := kernel.TwoSum(y*unit, -hi[i])
		hi[i], lo[i] = r, lost-lo[i]
		rss += (r + lo[i]) * (r + lo[i])
	}
	if f.SD == nil && f.Weights == nil {
		return rss
	}
	rss = 0
	for i, r := range hi {
		if !f.used(b.from + i) {
			hi[i], lo[i] = 0, 0
			continue
		}
		weight := f.weight(b.from + i)
		rss += weight.hi * (r + lo[i]) * (r + lo[i])
		hi[i], lo[i] = kernel.TwoProduct(r, lo[i], weight.hi, weight.lo)
	}
	return rss
}

// weight returns the scaled weight of a row of weighted data.
func (f *frame) weight(row int) (w wide) {
	if f.SD == nil {
		return wide{hi: f.Weights[row] * f.rootUnit * f.rootUnit}
	}
	root := wideQuotient(f.rootUnit, f.SD[row])
	w.hi, w.lo = kernel.TwoProduct(root.hi, root.lo, root.hi, root.lo)
	return w
}
