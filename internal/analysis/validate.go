package analysis

import (
	"fmt"

	"github.com/likely/likely/em"
	"github.com/likely/likely/fit"
	"github.com/likely/likely/internal/dataset/demo"
	"github.com/likely/likely/internal/text"
)

// Limits on a request.
const (
	MaxSteps     = 100_000
	MaxResamples = 100_000
)

// UsageError is a request that no data could satisfy.
type UsageError string

func (e UsageError) Error() string { return string(e) }

// Usagef formats a UsageError as fmt.Sprintf does.
func Usagef(format string, args ...any) error { return UsageError(fmt.Sprintf(format, args...)) }

type rule struct {
	broken bool
	why    string
}

// Validate checks all that can be checked without the data.
func (s Spec) Validate() error {
	for _, rules := range [][]rule{s.dataRules(), s.curveRules(), s.mixtureRules(), s.startRules()} {
		for _, r := range rules {
			if r.broken {
				return UsageError(r.why)
			}
		}
	}
	return nil
}

func (s Spec) dataRules() []rule {
	generated := s.Demo != nil && !s.Demo.Recorded
	return []rule{
		{s.Draw.N != 0 && !generated, "--n needs a generated demo, such as --demo sine"},
		{s.Draw.Noise != 0 && !generated, "--noise needs a generated demo, such as --demo sine"},
		{s.Draw.N < 0 || s.Draw.N > demo.MaxRows, "--n must be from 1 to " + text.Count(demo.MaxRows)},
		{!(s.Draw.Noise >= 0 && s.Draw.Noise <= 1e100), "--noise must be a positive number"},
		{s.Degree < Unset || s.Degree > fit.MaxDegree, fmt.Sprintf("--degree must be auto or from 0 to %d", fit.MaxDegree)},
		{s.Kind == Mixture && s.Degree != Unset, "--degree is for curves: name the y column with -y"},
	}
}

func (s Spec) curveRules() []rule {
	return []rule{
		{!(s.Level > 0 && s.Level < 1), "--level must lie between 0 and 1, as in --level 0.95"},
		{s.Ridge < 0 || !text.Finite(s.Ridge), "--ridge must be a number from 0 up"},
		{s.Ridge > 0 && s.Bayes, "--bayes sets its own penalty, so it cannot be used with --ridge"},
		{s.Shift.Power < 0 || !text.Finite(s.Shift.By), "--shift takes POWER=AMOUNT, as in --shift 1=0.5"},
		{s.Resamples < 0 || s.Resamples > MaxResamples, "--resamples must be from 1 to " + text.Count(MaxResamples)},
		{s.Resamples > 0 && (s.Demo == nil || s.Demo.Curve == nil), "--resamples needs a demo with a true curve, such as --demo sine"},
	}
}

func (s Spec) mixtureRules() []rule {
	return []rule{
		{s.K < 0 || s.K > em.MaxComponents, fmt.Sprintf("-k must be auto or from 1 to %d", em.MaxComponents)},
		{s.Steps < Unset || s.Steps > MaxSteps, "--steps must be from 0 to " + text.Count(MaxSteps)},
		{s.Iteration < Unset || s.Iteration > MaxSteps, "--iteration must be from 0 to " + text.Count(MaxSteps)},
		{s.Iteration != Unset && !s.Searches(), "--iteration follows a search: with a start of your own use --steps"},
		{s.Resolution != Unset && (s.Resolution < 0 || !text.Finite(s.Resolution)), "--resolution must be auto or a number from 0 up"},
		{s.Restart < 0, "--restart must be from 1 up"},
		{len(s.Nudges) > 0 && s.Position() == Unset, "--nudge needs --steps or --iteration"},
	}
}

func (s Spec) startRules() []rule {
	positive := true
	for _, values := range append([][]float64{s.Start.Weights}, s.Start.SDs...) {
		for _, v := range values {
			positive = positive && v > 0
		}
	}
	return []rule{
		{s.Start.Given() && len(s.Start.Means) == 0, "--weights and --sds need --means"},
		{!positive, "--weights and --sds must be positive"},
		{s.Start.Given() && s.Restart > 0, "--restart draws its own start, so it cannot be used with --means"},
	}
}
