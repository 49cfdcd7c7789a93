package analysis

import (
	"fmt"
	"math"
	"strings"

	"github.com/likely/likely/fit"
	"github.com/likely/likely/internal/text"
)

func (b *notebook) onCurve(r *Result) {
	s, c := r.Spec, r.Curve
	if s.Degree == Unset {
		b.tell(NoteDegree, "Set it with --degree.", "%s", whyDegree(r))
	}
	switch {
	case c.Interpolates && c.Degree > 0:
		b.warn(NoteInterpolates, "Lower --degree.",
			"The curve interpolates all %d points, so the noise cannot be measured.", c.N)
	case c.Exact:
		b.tell(NoteExact, "", "The points lie exactly on the curve, so there is no noise to measure.")
	}
	switch {
	case s.Bayes:
		b.tell(NotePenalty, "", "The evidence set α = %s and β = %s. The prior acts on the %s.", text.Brief(c.Alpha, 3), text.Brief(c.Beta, 3), fit.PenaltyBasis)
	case s.Ridge > 0:
		b.tell(NotePenalty, "", "Ridge at ln λ = %s leaves %s of %d parameters in effect. It acts on the %s.",
			text.Brief(math.Log(s.Ridge), 3), text.Brief(float64(c.N)-c.DF, 3), c.Degree+1, fit.PenaltyBasis)
	}
	if s.Shift.By != 0 {
		message := fmt.Sprintf("Moved w%d by %s", s.Shift.Power, text.Brief(s.Shift.By, 3))
		if fall := c.Unshifted.LogLikelihood - c.LogLikelihood; text.Finite(fall) {
			message += ": log L is " + text.Brief(fall, 3) + " below its maximum"
		}
		b.warn(NoteShifted, "", "%s.", message)
	}
	if n := c.Coverage; n.Samples > 0 {
		b.tell(NoteCoverage, "", "Over %s, the plug-in %s band held %.0f%% of new points and the prediction band %.0f%%.",
			text.Plural(n.Samples, "sample"), text.Percent(s.Level), 100*n.Plugin, 100*n.Prediction)
	}
}

// whyDegree explains the automatic choice by its neighbours.
func whyDegree(r *Result) string {
	c := r.Curve
	gain := func(degree int) float64 {
		if degree < 1 || degree >= len(c.Scores) {
			return math.NaN()
		}
		return c.Scores[degree].LogLikelihood - c.Scores[degree-1].LogLikelihood
	}
	chose := fmt.Sprintf("Chose degree %d", c.Best)
	last, next := gain(c.Best), gain(c.Best+1)
	switch {
	case r.Spec.Bayes:
		return chose + ": it has the highest evidence."
	case c.Exact:
		return chose + ": it is the lowest that fits exactly."
	case text.Finite(last) && text.Finite(next):
		return fmt.Sprintf("%s: its last term adds %s to log L, the next only %s.", chose, text.Brief(last, 3), text.Brief(next, 2))
	case text.Finite(next):
		return fmt.Sprintf("%s: a slope would raise log L by only %s.", chose, text.Brief(next, 2))
	}
	return chose + ": the data can support no higher."
}

func (b *notebook) onResiduals(r *Result) {
	c, d := r.Curve, r.Curve.Diagnostics
	exclude := func(p Point) string {
		if p.Line < 0 {
			return "Leave it out"
		}
		return fmt.Sprintf("Leave it out with --exclude %d", p.Line)
	}
	if d.Misfit {
		b.warn(NoteMisfit, "Try another --degree, or check the sds.", "The model does not fit the error bars: χ² is %s on %s degrees of freedom.",
			text.Brief(c.Chi2, 4), text.Brief(c.DF, 4))
	}
	if d.Outlier >= 0 {
		p, size := r.Data.Point(d.Outlier), "far"
		if score := math.Abs(d.OutlierScore); score < 1e6 {
			size = text.Brief(score, 2) + " standard deviations"
		}
		b.warn(NoteOutlier, exclude(p)+", or fit robustly: "+r.robustCommand(),
			"%s", text.Sentence(fmt.Sprintf("%s is an outlier, %s from the curve through the other points", p.Label(), size)))
	}
	if d.Leverage >= 0 {
		p := r.Data.Point(d.Leverage)
		b.warn(NoteLeverage, exclude(p)+" to see how much.", "%s",
			text.Sentence(fmt.Sprintf("%s has high leverage (%s): it pulls the curve on its own", p.Label(), text.Brief(d.LeverageValue, 3))))
	}
	if d.Pattern {
		b.warn(NotePattern, "Try a higher --degree.", "A pattern is left in the residuals: the bands mislead.")
	}
	if d.Uneven {
		b.warn(NoteUneven, "Give each point's own with --sd.", "The scatter changes with x, but the band assumes one standard deviation.")
	}
}

func (b *notebook) onQuestions(r *Result) {
	x, y := r.Data.Variables[0], r.Data.Variables[1]
	first, last := r.Curve.Range()
	span := x.Format(first, 7) + " to " + x.Format(last, 7)
	for variable, typed := range [][]string{r.Spec.At, r.Spec.Solve} {
		if whole, fraction, found := splitDecimal(typed); found && r.Data.decimalComma(variable) {
			b.warn(NoteTwoValues, "", "Read %[1]s,%[2]s as two values. For one, write %[1]s.%[2]s.", whole, fraction)
		}
	}
	for _, p := range r.Curve.Predictions {
		if p.X < first || p.X > last {
			b.warn(NoteExtrapolation, "", "The prediction at %s is an extrapolation: the data runs from %s.", x.Format(p.X, 10), span)
		}
	}
	for _, target := range r.Curve.Unsolved {
		b.warn(NoteNoSolution, "", "The curve never equals %s for x from %s.", y.Format(target, 10), span)
	}
}

// splitDecimal finds two values of a list that may have been one number with a decimal comma.
func splitDecimal(typed []string) (whole, fraction string, found bool) {
	digits := func(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
	for i := 1; i < len(typed); i++ {
		if digits(strings.TrimPrefix(typed[i-1], "-")) && digits(typed[i]) {
			return typed[i-1], typed[i], true
		}
	}
	return "", "", false
}
