// Package analysis turns a Spec, which is what was asked, into a Result, which is what was found.
// Flags and keys both edit a Spec, so the commands and the explorer share every number.
package analysis

import (
	"slices"

	"github.com/likely/likely/em"
	"github.com/likely/likely/internal/dataset"
	"github.com/likely/likely/internal/dataset/demo"
)

// Kind is the model that is fitted.
type Kind int

// The kinds, in the order of the explorer's tabs.
const (
	Curve Kind = iota
	Mixture
	CurveMixture
	Kinds // how many there are
)

func (k Kind) String() string { return [...]string{"curve", "mixture", "curve-mixture"}[k] }

// Unset marks a Degree, Steps, Iteration or Resolution that is left to the program.
const Unset = -1

// DefaultLevel is the probability of intervals unless another is asked for.
const DefaultLevel = 0.9

// Source is the data: a demo with its Draw, or a Table with the options that it was read with.
type Source struct {
	Demo  *demo.Demo
	Draw  demo.Draw
	Table *dataset.Table
	Read  ReadOptions
}

// ReadOptions are the settings of the reader that a command must repeat.
type ReadOptions struct{ Encoding, Sheet, Decimal, DateOrder, Header string }

// Dataset converts the settings for the reader.
func (o ReadOptions) Dataset() dataset.Options {
	return dataset.Options{Encoding: o.Encoding, Sheet: o.Sheet, Decimal: o.Decimal, DateOrder: o.DateOrder, Header: o.Header}
}

// Name is the demo's or the file's name.
func (s Source) Name() string {
	if s.Demo != nil {
		return s.Demo.Name
	}
	return s.Table.Name
}

// Spec is a request. Copies share slices, so replace a slice rather than write into it.
type Spec struct {
	Kind Kind
	Source
	X            []string // columns; chosen automatically when empty
	Y, SD, Count string
	Edits        Edits
	Degree       int

	Ridge     float64
	Bayes     bool
	Shift     Shift
	At, Solve []string // as typed: they may be dates or durations
	Level     float64
	Resamples int // samples of a demo over which to count the bands' coverage

	K               int // 0: by BIC
	Covariance      em.Covariance
	Log, Background em.Choice
	Resolution      float64 // 0: values are exact
	Start           Start
	Restart         int // which random start; 0 prefers the demo's
	Steps           int // plain EM from a start, with no search
	Iteration       int // plain EM from the start that won the search
	Nudges          []Nudge
	Trace           bool
}

// NewSpec asks for a fit with every choice automatic.
func NewSpec(kind Kind, source Source) Spec {
	return Spec{Kind: kind, Source: source, Degree: Unset, Level: DefaultLevel, Resolution: Unset, Steps: Unset, Iteration: Unset}
}

// DemoKind is the model that a demo was made for.
func DemoKind(d *demo.Demo) Kind {
	return map[demo.Shape]Kind{demo.OneCurve: Curve, demo.Populations: Mixture, demo.SeveralCurves: CurveMixture}[d.Shape]
}

// FirstDemo is the demo that a kind's screen opens with.
func FirstDemo(kind Kind) *demo.Demo {
	return demo.All[slices.IndexFunc(demo.All, func(d *demo.Demo) bool { return DemoKind(d) == kind })]
}

// Shift moves the coefficient of x^Power away from its best value.
type Shift struct {
	Power int
	By    float64
}

// Start is an explicit start for EM. For curves, each entry of Means holds coefficients.
type Start struct {
	Weights    []float64
	Means, SDs [][]float64
}

// Given reports whether any part of a start was given.
func (s Start) Given() bool { return len(s.Weights)+len(s.Means)+len(s.SDs) > 0 }

// Searches reports whether the mixture comes from the search rather than from one start.
func (s Spec) Searches() bool { return s.Steps == Unset && !s.Start.Given() && s.Restart == 0 }

// Position is the iteration asked for, or Unset for the converged fit.
func (s Spec) Position() int { return max(s.Steps, s.Iteration) }

// AtPosition asks for another iteration of the same run.
func (s Spec) AtPosition(iteration int) Spec {
	if s.Searches() {
		s.Iteration = iteration
	} else {
		s.Steps = iteration
	}
	return s
}

// Textbook asks for a linear scale, no background and exact values.
func (s Spec) Textbook() Spec {
	s.Log, s.Background, s.Resolution = em.Off, em.Off, 0
	return s
}

// CurveDegree is the degree of the curves in a mixture.
func (s Spec) CurveDegree() int {
	if s.Degree == Unset {
		return 1
	}
	return s.Degree
}

func (s Spec) options() em.Options {
	options := em.Options{
		K: s.K, Covariance: s.Covariance, Log: s.Log, Background: s.Background,
		Resolution: max(0, s.Resolution), Exact: s.Resolution == 0, Seed: uint64(s.Draw.Seed),
	}
	if s.Kind == CurveMixture {
		options.Degree = s.CurveDegree()
	}
	return options
}
