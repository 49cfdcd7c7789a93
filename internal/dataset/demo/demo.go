// Package demo holds the built-in data sets, with the truth behind each.
package demo

import (
	"fmt"
	"slices"

	"github.com/likely/likely/internal/dataset"
	"github.com/likely/likely/internal/text"
)

// MaxRows is the largest sample that a demo draws.
const MaxRows = 50_000_000

// Shape says which model a demo was made for.
type Shape int

// The shapes.
const (
	OneCurve Shape = iota
	Populations
	SeveralCurves
)

// Component is one population. For a curve, Mean holds its coefficients in ascending powers.
type Component struct {
	Weight float64
	Mean   []float64
	SD     []float64
}

// Draw says which sample to take. Zero N or Noise means the demo's own.
type Draw struct {
	N     int
	Seed  uint32
	Noise float64
}

// Demo is a built-in data set.
type Demo struct {
	Name, About string
	Shape       Shape
	Columns     []string
	N           int
	Noise       float64 // 0 if the noise cannot be changed
	Recorded    bool    // real observations, of which there is one sample
	Degree      int     // where the explorer opens
	Curve       func(x float64) float64
	Start       []Component

	truth    func(noise float64) []Component
	generate func(d *Demo, draw Draw, random *randomState) [][]float64
}

// Find returns the demo of that name.
func Find(name string) (*Demo, error) {
	if i := slices.IndexFunc(All, func(d *Demo) bool { return d.Name == name }); i >= 0 {
		return All[i], nil
	}
	return nil, fmt.Errorf("no demo is named %q; there are %s", name, text.List(All, ", ", func(d *Demo) string { return d.Name }))
}

// Complete fills in the demo's own size and noise.
func (d *Demo) Complete(draw Draw) Draw {
	if draw.N == 0 {
		draw.N = d.N
	}
	if draw.Noise == 0 {
		draw.Noise = d.Noise
	}
	return draw
}

// Table draws a sample.
func (d *Demo) Table(draw Draw) *dataset.Table {
	return dataset.FromColumns(d.Name, d.Columns, d.generate(d, d.Complete(draw), newRandomState(draw.Seed)))
}

// Truth returns the populations that a sample was drawn from, or nil if they are unknown.
func (d *Demo) Truth(draw Draw) []Component {
	if d.truth == nil {
		return nil
	}
	return d.truth(d.Complete(draw).Noise)
}

// Fresh draws n new points around the demo's Curve, at uniform x, independent of the sample.
func (d *Demo) Fresh(draw Draw, n int) (x, y []float64) {
	random, noise := newRandomState(^draw.Seed), d.Complete(draw).Noise
	x, y = make([]float64, n), make([]float64, n)
	for i := range x {
		x[i] = random.uniform()
		y[i] = random.normal(d.Curve(x[i]), noise)
	}
	return x, y
}
