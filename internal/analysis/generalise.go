package analysis

import (
	"context"
	"math"

	"github.com/likely/likely/fit"
)

// The sweep of the ridge penalty, in ln λ.
const (
	LowestLogRidge  = -24
	HighestLogRidge = 6
)

const (
	freshPoints = 1000
	byDegree    = "degree" // the key of the one error curve that is not by ridge
)

// ErrorCurve is the RMS error on the fitted points and on new ones, for fits that differ in one
// setting. New points are fresh draws for a demo with a true curve, else each left out in turn.
type ErrorCurve struct {
	At, Seen, New []float64
	Fresh         bool
}

// HasTrueCurve reports whether the fit is of the columns that a demo's true curve relates.
func (r *Result) HasTrueCurve() bool { return hasTrueCurve(r.Spec, r.Data) }

func hasTrueCurve(s Spec, data *Sample) bool {
	return s.Demo != nil && s.Demo.Curve != nil && data.Y != nil && data.Variables[0].Name == s.Demo.Columns[0]
}

// freshError returns the measure of a fit's error on new draws, or nil where there are none.
func (r *run) freshError() func(*fit.Polynomial) float64 {
	if !r.exploring() || !hasTrueCurve(r.spec, r.data) {
		return nil
	}
	x, y := r.spec.Demo.Fresh(r.spec.Draw, freshPoints)
	return func(p *fit.Polynomial) float64 {
		sum := 0.0
		for i := range x {
			miss := y[i] - p.At(x[i])
			sum += miss * miss
		}
		return math.Sqrt(sum / freshPoints)
	}
}

func (r *run) errorByDegree(ctx context.Context, path *fit.Path) (ErrorCurve, error) {
	if !r.exploring() {
		return ErrorCurve{}, nil
	}
	return r.data.errors.getSlowly(ctx, r.passes(), byDegree, func() (curve ErrorCurve, err error) {
		r.progress("Scoring the degrees", 0)
		fresh := r.freshError()
		for _, score := range path.Scores() {
			curve.At, curve.Seen = append(curve.At, float64(score.Degree)), append(curve.Seen, score.RMSE)
			if fresh != nil {
				p, err := path.Fit(score.Degree)
				if err != nil {
					return curve, err
				}
				curve.New, curve.Fresh = append(curve.New, fresh(p)), true
			}
		}
		if fresh == nil {
			curve.New, err = path.LeaveOneOut(ctx)
		}
		return curve, err
	})
}

// errorByRidge sweeps the penalty. Each value takes a pass over the data, so large data goes without.
func (r *run) errorByRidge(ctx context.Context, path *fit.Path, degree int) (ErrorCurve, error) {
	if !r.exploring() || r.spec.Ridge == 0 || r.large() {
		return ErrorCurve{}, nil
	}
	return r.data.errors.get(ctx, keyOf("ridge", degree), func() (curve ErrorCurve, _ error) {
		fresh := r.freshError()
		for logRidge := float64(LowestLogRidge); logRidge <= HighestLogRidge; logRidge++ {
			p, err := path.Ridge(degree, math.Exp(logRidge))
			if err != nil {
				return curve, err
			}
			diagnostics, err := path.Diagnose(ctx, p)
			if err != nil {
				return curve, err
			}
			onNew := diagnostics.LOORMSE
			if curve.Fresh = fresh != nil; curve.Fresh {
				onNew = fresh(p)
			}
			curve.At, curve.Seen, curve.New = append(curve.At, logRidge), append(curve.Seen, p.Sigma), append(curve.New, onNew)
		}
		return curve, nil
	})
}

// Coverage is the share of new points that fell inside each band, over many samples of a demo.
type Coverage struct {
	Samples            int
	Plugin, Prediction float64
}

func (r *run) coverage(ctx context.Context, degree int) (Coverage, error) {
	const pointsPerSample = 20
	s := r.spec
	if s.Resamples == 0 {
		return Coverage{}, nil
	}
	return r.data.coverages.getSlowly(ctx, r.slow, keyOf(degree, s.Resamples, s.Level, s.Ridge, s.Bayes), func() (Coverage, error) {
		var plugin, prediction float64
		inside := func(band fit.Interval, y float64) float64 {
			if band[0] <= y && y <= band[1] {
				return 1
			}
			return 0
		}
		draw := s.Draw
		for i := range s.Resamples {
			r.progress("Resampling", float64(i)/float64(s.Resamples))
			draw.Seed++
			columns := s.Demo.Table(draw).Columns
			path, err := fit.NewPath(ctx, fit.Data{X: columns[0].Values, Y: columns[1].Values}, degree)
			if err != nil {
				return Coverage{}, err
			}
			p, err := s.solve(path, degree)
			if err != nil {
				return Coverage{}, err
			}
			band := p.Band(s.Level)
			x, y := s.Demo.Fresh(draw, pointsPerSample)
			for j := range x {
				at := band.At(x[j])
				plugin, prediction = plugin+inside(at.Plugin, y[j]), prediction+inside(at.Prediction, y[j])
			}
		}
		points := float64(s.Resamples * pointsPerSample)
		return Coverage{s.Resamples, plugin / points, prediction / points}, nil
	})
}
