package model

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"testing"

	"github.com/likely/likely/em"
	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/text"
)

// claim returns whether a caption's words are true, and each number in it as computed.
type claim func(r *analysis.Result, earlier []*analysis.Result) (bool, string)

func newError(r *analysis.Result) float64 { return r.Curve.ByDegree.New[r.Curve.Degree] }

func mean(r *analysis.Result, k int) float64 { return r.Mixture.Components[k].Mean[0] }

func slope(r *analysis.Result, k int) float64 { return r.Mixture.Components[k].Curve.Powers()[1] }

func logL(r *analysis.Result) float64 { return r.Mixture.LogLikelihood }

func surest(t *testing.T, r *analysis.Result) float64 {
	scores, err := r.Mixture.Score(t.Context(), em.Data{Columns: r.Data.X})
	if err != nil {
		t.Fatal(err)
	}
	return slices.Max(scores.P[0])
}

func curveClaims() map[string][]claim {
	type result = *analysis.Result
	f := fmt.Sprintf
	return map[string][]claim{
		"likelihood": {
			func(r result, _ []result) (bool, string) {
				return r.Curve.Degree == 0, f("%.1f", r.Curve.LogLikelihood)
			},
			func(r result, _ []result) (bool, string) {
				return r.Curve.Degree == 3, f("%.2f %.1f", r.Curve.Sigma, r.Curve.LogLikelihood)
			},
			func(r result, before []result) (bool, string) {
				best, loses := before[1].Curve, true
				for power := range 4 {
					loses = loses && max(best.Shift(power, 0.01).LogLikelihood, best.Shift(power, -0.01).LogLikelihood) < best.LogLikelihood
				}
				return loses, f("%g %.1f", r.Spec.Shift.By, best.LogLikelihood-r.Curve.LogLikelihood)
			},
			func(r result, _ []result) (bool, string) {
				return math.Abs(r.Curve.Sigma*r.Curve.Sigma-r.Curve.RSS/30) < 1e-12, ""
			},
		},
		"overfitting": {
			func(r result, _ []result) (bool, string) {
				return math.Abs(newError(r)/r.Curve.Sigma-1) < 0.1, f("%d %d %.2f", r.Curve.N, r.Curve.Degree, r.Curve.Sigma)
			},
			func(r result, _ []result) (bool, string) {
				return r.Curve.Diagnostics.Pattern, f("%.2f", r.Curve.Sigma)
			},
			func(r result, _ []result) (bool, string) {
				return r.Curve.Best == 3, f("%d %.1f %g", r.Curve.Degree, newError(r), r.Spec.Demo.Noise)
			},
			func(r result, before []result) (bool, string) {
				return r.Curve.Interpolates && newError(r) > 2*newError(before[2]), f("%d %g", r.Curve.Degree, r.Curve.Sigma)
			},
			func(r result, before []result) (bool, string) {
				return newError(r) < newError(before[2]), f("%d %d %.1f", r.Curve.N, r.Curve.Degree, newError(r))
			},
			func(r result, before []result) (bool, string) {
				logRidge := math.Round(math.Log(r.Spec.Ridge))
				tamed := r.Curve.ByRidge.New[slices.Index(r.Curve.ByRidge.At, logRidge)]
				return tamed < newError(before[3])/2, f("%d %g %d %.1f", r.Curve.N, logRidge, r.Curve.Degree, tamed)
			},
		},
		"bands": {
			func(r result, _ []result) (bool, string) {
				wider := true
				for _, x := range r.Data.X[0] {
					p := r.Curve.Predict(x, r.Spec.Level)
					wider = wider && p.Prediction[1] > p.Plugin[1]
				}
				return wider, f("%d %.0f", r.Curve.N, 100*r.Spec.Level)
			},
			func(r result, _ []result) (bool, string) {
				c := r.Curve.Coverage
				return c.Plugin < 0.8, f("%s %.0f %.0f", text.Count(c.Samples), 100*c.Plugin, 100*c.Prediction)
			},
			func(r result, before []result) (bool, string) {
				c := r.Curve.Coverage
				return r.Curve.Sigma < before[1].Curve.Sigma/2, f("%d %.0f %.0f", r.Curve.Degree, 100*c.Plugin, 100*c.Prediction)
			},
			func(r result, _ []result) (bool, string) {
				c := r.Curve.Coverage
				return c.Prediction-c.Plugin < 0.03, f("%d %.0f %.0f", r.Curve.N, 100*c.Plugin, 100*c.Prediction)
			},
		},
	}
}

func mixtureClaims(t *testing.T) map[string][]claim {
	type result = *analysis.Result
	f := fmt.Sprintf
	sd := func(r result, k int) float64 { return analysis.Spread(r.Mixture.Components[k])[0] }
	apart := func(r result) float64 { return math.Abs(mean(r, 0) - mean(r, 1)) }
	return map[string][]claim{
		"em": {
			func(r result, _ []result) (bool, string) {
				return r.Mixture.Iteration == 0, f("%s %g %g", text.Count(r.Data.Rows()), mean(r, 0), mean(r, 1))
			},
			func(r result, _ []result) (bool, string) {
				return r.Mixture.Iteration == 0, f("%.0f", 1000*r.Mixture.History[1].Components[0].Weight)
			},
			func(r result, before []result) (bool, string) {
				return r.Mixture.Iteration == 1, f("%.2f %.0f", mean(r, 0), logL(r)-logL(before[0]))
			},
			func(r result, _ []result) (bool, string) {
				rises := slices.IsSortedFunc(r.Mixture.History, func(a, b em.Iterate) int { return int(math.Copysign(1, a.LogLikelihood-b.LogLikelihood)) })
				return rises && r.Mixture.Converged, f("%.2f %.2f %g %g", mean(r, 0), sd(r, 0), r.Truth()[0].Mean[0], r.Truth()[0].SD[0])
			},
			func(r result, _ []result) (bool, string) {
				return r.Mixture.Converged, f("%.0f", math.Ceil(100*surest(t, r)))
			},
		},
		"plateau": {
			func(r result, _ []result) (bool, string) {
				return mean(r, 0)*r.Mixture.Components[0].Mean[1] < 0, f("%d", r.Data.Rows())
			},
			func(r result, _ []result) (bool, string) {
				gain := logL(r) - r.Mixture.History[3].LogLikelihood
				return sd(r, 0) > 0.9 && sd(r, 1) > 0.9 && !r.Mixture.Converged, f("%d %.0f %.1f", r.Mixture.Iteration, logL(r), math.Ceil(10*gain)/10)
			},
			func(r result, before []result) (bool, string) {
				return apart(r) > apart(before[1]), f("%d %.0f", r.Mixture.Iteration, logL(r))
			},
			func(r result, _ []result) (bool, string) {
				return r.Mixture.Converged && apart(r) > 1.9, f("%.1f", logL(r))
			},
		},
		"local-optimum": {
			func(r result, _ []result) (bool, string) {
				return mean(r, 0) < 0 && mean(r, 1) > 5 && len(r.Truth()) == 3, ""
			},
			func(r result, _ []result) (bool, string) {
				return r.Mixture.Converged && sd(r, 0) > 1.5, f("%.0f", logL(r))
			},
			func(r result, _ []result) (bool, string) { return r.Mixture.Converged, f("%.0f", logL(r)) },
		},
		"collapse": {
			func(r result, _ []result) (bool, string) {
				return math.Abs(mean(r, 1)-slices.Min(r.Data.X[0])) < 0.5, f("%d", r.Data.Rows())
			},
			func(r result, before []result) (bool, string) {
				return sd(r, 1) < sd(before[0], 1) && r.Mixture.Components[1].Weight*30 < 2 && len(r.Mixture.Faults) == 0, ""
			},
			func(r result, _ []result) (bool, string) {
				return slices.Equal(r.Mixture.Faults, []em.Fault{{Component: 1, Kind: em.Collapsed}}), ""
			},
			func(r result, before []result) (bool, string) {
				return len(r.Mixture.Faults) == 0 && logL(r) < logL(before[2]), ""
			},
		},
		"choosing-k": {
			func(r result, _ []result) (bool, string) {
				return sd(r, 0) > 1.5, f("%d %.0f", len(r.Mixture.Components), logL(r))
			},
			func(r result, before []result) (bool, string) {
				gain := logL(r) - logL(before[0])
				return r.Mixture.BIC < before[0].Mixture.BIC, f("%.0f %.0f", gain, (r.Mixture.AIC-before[0].Mixture.AIC)/2+gain)
			},
			func(r result, before []result) (bool, string) {
				return logL(r) > logL(before[1]) && r.Mixture.BIC > before[1].Mixture.BIC, ""
			},
			func(r result, _ []result) (bool, string) {
				return r.Spec.K == 0 && len(r.Mixture.Components) == len(r.Truth()), f("%d", len(r.Mixture.Components))
			},
		},
		"two-curves": {
			func(r result, _ []result) (bool, string) { return len(r.Mixture.Components) == 1, f("%.2f", sd(r, 0)) },
			func(r result, _ []result) (bool, string) { return len(r.Mixture.Components) == 2, "" },
			func(r result, before []result) (bool, string) {
				return slope(r, 0)-slope(r, 1) > math.Abs(slope(before[1], 0)-slope(before[1], 1)), f("%d", r.Mixture.Iteration)
			},
			func(r result, _ []result) (bool, string) {
				return r.Mixture.Converged && math.Abs(sd(r, 0)-sd(r, 1)) < 0.005, f("%.1f %.1f %.2f", slope(r, 0), slope(r, 1), sd(r, 0))
			},
			func(r result, _ []result) (bool, string) { return r.Mixture.Converged, "" },
		},
	}
}

func TestEveryCaptionIsTrue(t *testing.T) {
	numbers := regexp.MustCompile(`-?\d+([.,]\d+)*`)
	for _, lesson := range Lessons {
		claims := slices.Concat(curveClaims()[lesson.Name], mixtureClaims(t)[lesson.Name])
		if len(claims) != len(lesson.Stops) {
			t.Fatalf("%s has %d stops and %d claims", lesson.Name, len(lesson.Stops), len(claims))
		}
		d := drive(t, demoSpec(t, "sine"), func(c *Config) { c.Lesson = lesson })
		var earlier []*analysis.Result
		for i, stop := range lesson.Stops {
			holds, computed := claims[i](d.result(), earlier)
			if quoted := numbers.FindAllString(stop.Caption, -1); !holds || !slices.Equal(quoted, numbers.FindAllString(computed, -1)) {
				t.Errorf("%s %d: holds %t; the caption has %v, the fit %s", lesson.Name, i+1, holds, quoted, computed)
			}
			earlier = append(earlier, d.result())
			d.resize(60, 20).shows(stop.Caption).resize(80, 24).shows(stop.Caption).keys("enter")
		}
		d.shows("Another lesson?")
	}
}

func TestLearnerCanWanderAndCarryOn(t *testing.T) {
	d := drive(t, demoSpec(t, "sine")).keys("l down enter").shows("Over-fitting, and two cures 1/6")
	d.keys("right right r 2 right").shows("1/6", "iteration 1")
	d.keys("enter").shows("2/6", "degree ‹1›", "seed 0").keys("backspace").shows("1/6", "degree ‹0›")
	if d.keys("esc"); d.lesson != nil {
		t.Error("Esc did not end the lesson")
	}
}
