package analysis

import (
	"fmt"
	"math"

	"github.com/likely/likely/em"
	"github.com/likely/likely/internal/text"
)

// Phase says which half of an EM iteration is on show.
type Phase int

// The phases. After a whole step or an E-step the responsibilities follow the parameters shown;
// after an M-step they are still those that produced them.
const (
	WholeStep Phase = iota
	EStep
	MStep
)

// Story is one sentence on what the result shows, and the note that it tells, if any.
func (r *Result) Story(phase Phase) (string, Code) {
	codes := []Code{NoteShifted, NoteCoverage, NoteInterpolates, NotePenalty, NoteDegree, NoteExact}
	if m := r.Mixture; m != nil {
		if codes = []Code{NoteCollapse}; m.Optimum {
			codes = []Code{NoteLimit, NoteComponents}
		}
	}
	for _, code := range codes {
		if note, found := r.Note(code); found && phase != EStep {
			return note.Message, code
		}
	}
	if r.Curve != nil {
		return degreeStory(r.Curve), ""
	}
	return r.stepStory(phase), ""
}

func degreeStory(c *CurveFit) string {
	gain := func(degree int) float64 { return c.Scores[degree].LogLikelihood - c.Scores[c.Degree].LogLikelihood }
	switch {
	case c.Degree < c.Best && !text.Finite(gain(c.Best)):
		return fmt.Sprintf("Too stiff: degree %d fits these points exactly.", c.Best)
	case c.Degree < c.Best:
		return fmt.Sprintf("Too stiff: degree %d would raise log L by %s, well worth its terms.", c.Best, text.Brief(gain(c.Best), 3))
	case c.Degree > c.Best:
		return fmt.Sprintf("Over-fitting: %s past degree %d, for %s in log L that noise could give.",
			text.Plural(c.Degree-c.Best, "term"), c.Best, text.Brief(-gain(c.Best), 3))
	case c.Degree+1 < len(c.Scores) && text.Finite(gain(c.Degree+1)):
		return fmt.Sprintf("Degree %d would raise log L by only %s: not worth another term.", c.Degree+1, text.Brief(gain(c.Degree+1), 2))
	}
	return "This is the highest degree that the data supports."
}

func (r *Result) stepStory(phase Phase) string {
	m := r.Mixture
	previous, stepped := m.Previous()
	switch {
	case phase == EStep:
		return r.claimStory()
	case m.Optimum:
		return fmt.Sprintf("The best fit that the search found with %s.", text.Plural(len(m.Components), "component"))
	case r.NudgedHere():
		return fmt.Sprintf("Moved by hand: log L is now %s. The next step carries on from here.", text.Fixed(m.LogLikelihood))
	case !stepped:
		return "The start: a guess. Each step shares out the points (E), then refits (M)."
	case m.Converged && phase == WholeStep:
		return fmt.Sprintf("Converged after %s: further steps change nothing that matters.", text.Plural(m.End, "iteration"))
	}
	return "M-step: " + r.changeStory(previous.Components, m.Components)
}

// claimStory tells what the E-step handed out. The next weights are its mean responsibilities.
func (r *Result) claimStory() string {
	m := r.Mixture
	if m.Iteration+1 >= len(m.History) {
		return "E-step: each point is shared out by how well each component explains it."
	}
	var claims []string
	for k, c := range m.History[m.Iteration+1].Components {
		if k == 3 {
			claims = append(claims, "so on")
			break
		}
		claims = append(claims, text.Letter(k)+" "+text.Brief(c.Weight*r.Data.Observations(), 4))
	}
	return "E-step: the components share out the points: " + text.Join(claims) + "."
}

// changeStory tells the largest change of a step, measured in each component's own widths.
func (r *Result) changeStory(before, after []em.Component) string {
	var (
		story   string
		largest float64
		mover   int
	)
	consider := func(k int, size float64, verb string, from, to float64) {
		if size > largest {
			digits := text.Resolving(to, 10*(to-from), 3)
			largest, mover = size, k
			story = fmt.Sprintf("%s %s from %s to %s", text.Letter(k), verb, text.Digits(from, digits), text.Digits(to, digits))
		}
	}
	for k, now := range after {
		was := before[k]
		for i, spread := range Spread(now) {
			along := ""
			if len(now.Mean) > 1 {
				along = " in " + text.Clean(r.Data.Variables[i].Name)
			}
			verb := "narrowed"
			if spread > Spread(was)[i] {
				verb = "widened"
			}
			consider(k, math.Abs(math.Log(spread/Spread(was)[i])), verb+along, Spread(was)[i], spread)
			if r.Spec.Kind == Mixture {
				consider(k, math.Abs(now.Mean[i]-was.Mean[i])/spread, "moved"+along, was.Mean[i], now.Mean[i])
			}
		}
		if r.Spec.Kind == CurveMixture && r.Spec.CurveDegree() == 1 {
			from, to := was.Curve.Powers()[1], now.Curve.Powers()[1]
			consider(k, math.Abs(to-from)*now.Curve.Scale/now.Sigma/2, "changed slope", from, to)
		}
	}
	if largest < 1e-9 {
		return "nothing moved."
	}
	switch gained := int(math.Round((after[mover].Weight - before[mover].Weight) * r.Data.Observations())); {
	case gained > 0:
		story += " and gained " + text.Plural(gained, "point")
	case gained < 0:
		story += " and gave up " + text.Plural(-gained, "point")
	}
	return story + "."
}
