package fit

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Predictor is all that is needed to predict from a fit. It holds only finite numbers and its size
// does not grow with the data, so it can be saved as JSON and gives the same bits when read back.
//
// With t = x·XUnit, N₀ = 1 and Nₖ₊₁ = Nₖ·(t−Nodes[k])·Scales[k], the curve is
// Σ (Terms[k]+Tails[k])·Nₖ / YUnit, and its variance is (Noise.SD·RootUnit·‖Factor·N‖)².
type Predictor struct {
	Lo        float64     `json:"lo"`
	Hi        float64     `json:"hi"`
	XUnit     float64     `json:"x_unit"`
	YUnit     float64     `json:"y_unit"`
	RootUnit  float64     `json:"root_unit"`
	Nodes     []float64   `json:"nodes"`
	Scales    []float64   `json:"scales"`
	Terms     []float64   `json:"terms"`
	Tails     []float64   `json:"tails"`
	Factor    [][]float64 `json:"factor"` // lower triangular; each row ends at the diagonal
	Noise     Noise       `json:"noise"`
	ErrorBars ErrorBars   `json:"error_bars,omitzero"`
}

// Noise is the scatter of a point of weight 1 about the true curve. If it is neither Known nor has
// degrees of freedom, it could not be estimated.
type Noise struct {
	Plugin float64 `json:"plugin"` // the maximum-likelihood sd
	SD     float64 `json:"sd"`     // the sd behind the standard errors and intervals
	DF     float64 `json:"df"`     // the degrees of freedom of Student's t
	Known  bool    `json:"known"`  // whether the intervals are normal instead
}

func (n Noise) estimate() float64 {
	if !n.Known && n.DF == 0 {
		return math.NaN()
	}
	return n.SD
}

// quantile returns the multiple of a standard error that spans a central interval.
func (n Noise) quantile(level float64) float64 {
	// Beyond this gonum's inverse beta function can fail in the far tail, and the Cornish-Fisher
	// expansion in 1/DF is good to ten digits.
	const manyDF = 1000
	if level <= 0 || level >= 1 || math.IsNaN(level) || !n.Known && n.DF == 0 {
		return math.NaN()
	}
	tail := (1 - level) / 2
	z := -distuv.UnitNormal.Quantile(tail)
	switch {
	case n.Known:
		return z
	case n.DF > manyDF:
		u, v := z*z, 1/n.DF
		return z * (1 + v*((u+1)/4+v*(((5*u+16)*u+3)/96+v*((((3*u+19)*u+17)*u-15)/384+
			v*((((79*u+776)*u+1482)*u-1920)*u-945)/92160))))
	}
	return defined(-distuv.StudentsT{Sigma: 1, Nu: n.DF}.Quantile(tail))
}

func (p *Predictor) basis() newton { return newton{p.Nodes, p.Scales} }

// Range returns the least and greatest x of the data. Outside them, the curve extrapolates.
func (p *Predictor) Range() (lo, hi float64) { return p.Lo, p.Hi }

// At returns the curve at x.
func (p *Predictor) At(x float64) float64 {
	return defined(p.basis().at(p.Terms, p.Tails, x*p.XUnit).hi / p.YUnit)
}

// Leverage returns the variance of the curve at x as a share of that of a point of weight 1. A row's
// hat value is that times its weight, or divided by its sd².
func (p *Predictor) Leverage(x float64) float64 {
	spread := p.spread(x)
	return defined(spread * spread)
}

// spread is √Leverage.
func (p *Predictor) spread(x float64) float64 {
	var values, projections [MaxDegree + 1]float64
	p.basis().values(values[:], x*p.XUnit)
	for k, row := range p.Factor {
		projections[k] = floats.Dot(row, values[:k+1])
	}
	return floats.Norm(projections[:len(p.Factor)], 2) * p.RootUnit
}

// Validate checks a Predictor that was read from a file; the other methods may panic on one that
// fails. The error wraps [ErrPredictor].
func (p *Predictor) Validate() error {
	terms := len(p.Terms)
	triangular := len(p.Factor) == terms
	for k, row := range p.Factor {
		triangular = triangular && len(row) == k+1 && all(row, finite)
	}
	noise, bars := p.Noise, p.ErrorBars
	for _, check := range []struct {
		ok   bool
		part string
	}{
		{terms >= 1 && terms <= MaxDegree+1 && all(p.Terms, finite), "terms"},
		{len(p.Tails) == terms && all(p.Tails, finite), "tails"},
		{len(p.Nodes) == terms-1 && all(p.Nodes, finite), "nodes"},
		{len(p.Scales) == terms-1 && all(p.Scales, powerOfTwo), "scales"},
		{triangular, "factor"},
		{all([]float64{p.XUnit, p.YUnit, p.RootUnit}, powerOfTwo), "units"},
		{p.Lo < p.Hi && finite(p.Lo*p.XUnit) && finite(p.Hi*p.XUnit), "range"},
		{all([]float64{noise.Plugin, noise.SD, noise.DF}, func(v float64) bool { return v == 0 || positive(v) }), "noise"},
		{len(bars.X) == len(bars.SD) && all(bars.X, finite) && slices.IsSorted(bars.X) && all(bars.SD, positive), "error bars"},
	} {
		if !check.ok {
			return fmt.Errorf("%w: bad %s", ErrPredictor, check.part)
		}
	}
	return nil
}

func all(values []float64, ok func(float64) bool) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !ok(v) })
}

func positive(v float64) bool { return v > 0 && finite(v) }

func powerOfTwo(v float64) bool {
	mantissa, _ := math.Frexp(v)
	return mantissa == 0.5
}
