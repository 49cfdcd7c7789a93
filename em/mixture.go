package em

import (
	"math"
	"slices"

	"github.com/likely/likely/fit"
)

// Component is one population: a normal distribution, or a polynomial with normal noise.
// Everything is on the fitted scale, with one entry for each column of the data.
//
// A mixture's density follows from Weight, Mean and Cholesky, or from Weight, Curve and Sigma.
// To change a component, pass it through [Problem.Start].
type Component struct {
	Weight float64   `json:"weight"`
	Mean   []float64 `json:"mean,omitempty"`
	// SD is right even where the variances overflow or underflow.
	SD []float64 `json:"sd,omitempty"`
	// Covariance is nil where they do, which takes an SD beyond 1e±150. See [Component.Correlation].
	Covariance [][]float64 `json:"covariance,omitempty"`
	// Cholesky is the lower triangular L with LLᵀ = Covariance. Row i has i+1 entries.
	Cholesky [][]float64 `json:"cholesky,omitempty"`

	Curve fit.Centered `json:"curve,omitzero"`
	Sigma float64      `json:"sigma,omitempty"`
}

// Correlation returns the correlation of columns i and j, which is 0 if either is constant.
func (c Component) Correlation(i, j int) float64 {
	if c.SD[i] == 0 || c.SD[j] == 0 {
		return 0
	}
	sum := 0.0
	for l := range min(i, j) + 1 {
		sum += c.Cholesky[i][l] / c.SD[i] * (c.Cholesky[j][l] / c.SD[j])
	}
	return min(max(sum, -1), 1)
}

// Range is the interval from Low to High.
type Range struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Mixture is a density, with all that is needed to score rows by it. It holds only finite numbers
// and survives JSON exactly. Its slices are shared and must not be modified.
//
// For curves, the entries by column describe Y, and so there is one.
type Mixture struct {
	Components []Component `json:"components"`
	// Background is the weight of the flat background. With the components' weights it sums to 1.
	Background float64 `json:"background"`
	// Box is the background's extent in each column, on the fitted scale, or nil without one.
	// A row outside of it is scored as if the background went on.
	Box []Range `json:"box,omitempty"`
	// Spikes, if any, lists for each of the d columns the values at which the background is 10^(5+d)
	// times as dense, so that it owns a pile in the tail of a component.
	Spikes [][]float64 `json:"spikes,omitempty"`

	// Log tells which columns are fitted on the log scale.
	Log []bool `json:"log"`
	// Resolution is each column's rounding step, or 0 where values are exact.
	Resolution []float64 `json:"resolution"`
	// Shift, if not nil, is added to each column before its logarithm is taken. It is half a step
	// where the values were rounded down rather than to the nearest step.
	Shift []float64 `json:"shift,omitempty"`
	// Ignored lists the constant and collinear columns, in order. They take no part in the density.
	Ignored []int `json:"ignored,omitempty"`
	// AnomalyDistance is the Mahalanobis distance from every component that makes a row an anomaly.
	AnomalyDistance float64 `json:"anomaly_distance"`
}

// Curves reports whether m is a mixture of curves.
func (m Mixture) Curves() bool {
	return len(m.Components) > 0 && len(m.Components[0].Curve.Coefficients) > 0
}

// Validate returns an error unless m can score rows.
func (m Mixture) Validate() error {
	if problem := m.damage(); problem != "" {
		return errorf(BadMixture, "the mixture is damaged: %s", problem)
	}
	return nil
}

func (m Mixture) damage() string {
	if len(m.Components) == 0 || len(m.Components) > MaxComponents {
		return "it has no components, or too many"
	}
	if problem := m.columnDamage(); problem != "" {
		return problem
	}
	total := m.Background
	for _, c := range m.Components {
		total += c.Weight
		switch {
		case !(c.Weight > 0):
			return "a weight is not positive"
		case m.Curves() && !validCurve(c, m.Components[0].Curve):
			return "a curve lacks its coefficients or its sd"
		case !m.Curves() && !validNormal(c, len(m.Log), m.Ignored):
			return "a component lacks its mean or its covariance"
		}
	}
	switch {
	case !(m.Background >= 0 && math.Abs(total-1) < 1e-6):
		return "the weights do not sum to 1"
	case m.Background > 0 && len(m.Box) == 0:
		return "the background has no extent"
	case !(m.AnomalyDistance > 0 && inRange(m.AnomalyDistance)):
		return "the anomaly distance is not positive"
	}
	return ""
}

func (m Mixture) columnDamage() string {
	d := len(m.Log)
	if d == 0 || d > MaxColumns || len(m.Resolution) != d || !noneOr(m.Box, d) || !noneOr(m.Shift, d) || !noneOr(m.Spikes, d) ||
		(m.Curves() && (d != 1 || m.Log[0])) {
		return "its parts disagree on the columns"
	}
	kept := m.columns().kept
	if len(kept) == 0 || len(kept)+len(m.Ignored) != d {
		return "the ignored columns are not among its columns"
	}
	if !allInRange(m.Resolution) || !allInRange(m.Shift) || slices.Min(m.Resolution) < 0 {
		return "a resolution is negative or too large"
	}
	for _, j := range kept {
		if len(m.Box) > 0 && !validSpread((m.Box[j].High-m.Box[j].Low)/16) {
			return "the background has no extent"
		}
	}
	return ""
}

func noneOr[T any](items []T, count int) bool { return len(items) == 0 || len(items) == count }

// validSpread reports whether v and its inverse are positive and finite.
func validSpread(v float64) bool { return v >= smallestSpread && v <= 16*MaxMagnitude }

const smallestSpread = 0x1p-1022

func finite(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !(math.Abs(v) <= math.MaxFloat64) })
}

func validCurve(c Component, first fit.Centered) bool {
	terms := len(c.Curve.Coefficients)
	return terms == len(first.Coefficients) && terms <= fit.MaxDegree+1 && finite(c.Curve.Coefficients) &&
		c.Curve.Center == first.Center && c.Curve.Scale == first.Scale && inRange(c.Curve.Center) &&
		validSpread(c.Curve.Scale) && validSpread(c.Sigma)
}

func validNormal(c Component, d int, ignored []int) bool {
	if len(c.Mean) != d || len(c.SD) != d || len(c.Cholesky) != d || !finite(c.Mean) || !finite(c.SD) {
		return false
	}
	for i, row := range c.Cholesky {
		if len(row) != i+1 || !finite(row) || !(validSpread(row[i]) || slices.Contains(ignored, i)) {
			return false
		}
	}
	return true
}
