package analysis

import (
	"slices"

	"github.com/likely/likely/em"
	"github.com/likely/likely/fit"
	"github.com/likely/likely/internal/dataset/demo"
	"github.com/likely/likely/internal/text"
)

// steppingK is the number of components when there is neither a search nor a start to set it.
const steppingK = 2

// start is the search's winner, else the explicit start, else the demo's, else a seeded one.
func (r *run) start(problem *em.Problem, search *em.Result) (em.Mixture, error) {
	s := r.spec
	switch {
	case search != nil:
		return search.Start, nil
	case s.Start.Given():
		components, err := r.explicitStart()
		if err != nil {
			return em.Mixture{}, err
		}
		return problem.Start(r.startComponents(components))
	case s.Restart == 0 && s.Log != em.On && isDemoModel(s, r.data) && (s.K == 0 || s.K == len(s.Demo.Start)):
		return problem.Start(r.startComponents(s.Demo.Start))
	case s.K == 0:
		s.K = steppingK
	}
	return problem.RandomStart(s.K, uint64(s.Restart)<<32|uint64(s.Draw.Seed))
}

// isDemoModel reports whether a demo's start and truth speak of the model and columns being fitted.
func isDemoModel(s Spec, data *Sample) bool {
	return s.Demo != nil && DemoKind(s.Demo) == s.Kind && (s.Kind != CurveMixture || s.CurveDegree() > 0) &&
		slices.EqualFunc(data.Variables, s.Demo.Columns, func(v Variable, name string) bool { return v.Name == name })
}

// Truth is the populations behind a demo's mixture, or nil.
func (r *Result) Truth() []demo.Component {
	if !isDemoModel(r.Spec, r.Data) || r.Mixture.OnLogScale(0) {
		return nil
	}
	return r.Spec.Demo.Truth(r.Spec.Draw)
}

// explicitStart checks the shape of the start against the columns.
func (r *run) explicitStart() ([]demo.Component, error) {
	start, width, sds := r.spec.Start, len(r.data.X), len(r.data.X)
	what := "column of " + text.List(r.data.Variables[:width], ", ", Variable.Label)
	if r.spec.Kind == CurveMixture {
		width, what = r.spec.CurveDegree()+1, "coefficient"
	}
	means, spreads := start.Means, start.SDs
	if width == 1 {
		means = regroup(means)
	}
	k := len(means)
	if k > 1 {
		spreads = regroup(spreads)
	}
	if r.spec.K != 0 && r.spec.K != k {
		return nil, Usagef("-k is %d, but --means lists %s", r.spec.K, text.Plural(k, "component"))
	}
	if len(spreads) != 0 && len(spreads) != k || len(start.Weights) != 0 && len(start.Weights) != k {
		return nil, Usagef("--weights, --means and --sds must each list the same number of components")
	}
	components := make([]demo.Component, k)
	for i := range components {
		c := &components[i]
		if c.Mean = means[i]; len(c.Mean) != width {
			return nil, Usagef("--means needs a value for each %s, with ; between components, as in '2,50;4,80'", what)
		}
		if len(start.Weights) > 0 {
			c.Weight = start.Weights[i]
		}
		if len(spreads) == 0 {
			continue
		}
		if c.SD = spreads[i]; len(c.SD) == 1 {
			c.SD = slices.Repeat(c.SD, sds)
		} else if len(c.SD) != sds {
			return nil, Usagef("--sds needs one value a component, or one for each column")
		}
	}
	return components, nil
}

// regroup reads a list without semicolons as one value for each component.
func regroup(groups [][]float64) [][]float64 {
	if len(groups) == 1 {
		return slices.Collect(slices.Chunk(groups[0], 1))
	}
	return groups
}

func (r *run) startComponents(start []demo.Component) []em.Component {
	components := make([]em.Component, len(start))
	for i, c := range start {
		components[i].Weight = c.Weight
		if r.spec.Kind == Mixture {
			components[i].Mean, components[i].SD = c.Mean, c.SD
			continue
		}
		coefficients := make([]float64, r.spec.CurveDegree()+1)
		copy(coefficients, c.Mean)
		components[i].Curve = fit.Centered{Scale: 1, Coefficients: coefficients}
		if len(c.SD) > 0 {
			components[i].Sigma = c.SD[0]
		}
	}
	return components
}
