package analysis

import (
	"fmt"
	"math"

	"github.com/likely/likely/em"
	"github.com/likely/likely/internal/text"
)

// onChoices states each choice that the search made.
func (b *notebook) onChoices(r *Result) {
	s, m := r.Spec, r.Mixture
	if m.Search == nil {
		return
	}
	if s.K == 0 {
		b.tell(NoteComponents, "Set it with -k.", "%s", whyComponents(m.Search))
	}
	margin := func(gain float64) string {
		if !text.Finite(gain) || gain <= 0 {
			return ""
		}
		return " (BIC better by " + text.Brief(gain, 3) + ")"
	}
	var logs, steps []string
	for c, v := range r.Data.Variables[:len(r.Data.X)] {
		if m.OnLogScale(c) {
			logs = append(logs, text.Clean(v.Name))
		}
		if step := m.StepOf(c); step > 0 {
			if m.Curves() {
				v = r.Data.Variables[1]
			}
			how := " to the nearest "
			if m.ShiftOf(c) > 0 {
				how = " down to a multiple of "
			}
			steps = append(steps, v.Label()+how+text.Brief(step, 6))
		}
	}
	if s.Log == em.Auto && logs != nil {
		b.tell(NoteScale, "Undo with --scale linear.", "Fitted %s on the log scale%s.", text.Join(logs), margin(m.Search.LogGain))
	}
	if s.Background == em.Auto && m.Search.Background > 0 {
		b.tell(NoteBackground, "Undo with --background off.", "Added a flat background for outliers%s.", margin(m.Search.BackgroundGain))
	}
	if s.Resolution == Unset && steps != nil {
		b.tell(NoteResolution, "Undo with --resolution 0.", "Took the values as rounded: %s.", text.Join(steps))
	}
	for _, pile := range m.Search.Piles {
		where := ""
		if m.Curves() {
			where = " in " + r.Data.Variables[1].Label()
		} else if len(r.Data.X) > 1 {
			where = " in " + r.Data.Variables[pile.Column].Label()
		}
		b.warn(NotePile, "", "%s rows are exactly %s%s: a pile on one value is no population.", text.Count(int(pile.Count)), text.Exact(pile.Value), where)
	}
	for _, dropped := range m.Search.Dropped {
		why := "is constant"
		if dropped.Collinear {
			why = "follows from the other columns"
		}
		b.warn(NoteDropped, "", "Column %s %s, so the fit leaves it out.", r.Data.Variables[dropped.Column].Label(), why)
	}
}

func whyComponents(search *em.Result) string {
	k, rival := len(search.Components), em.Candidate{BIC: math.Inf(1)}
	for _, c := range search.Candidates {
		if c.K != k && c.BIC < rival.BIC {
			rival = c
		}
	}
	chose := "Chose " + text.Plural(k, "component") + " by BIC"
	if lead := rival.BIC - search.BIC; text.Finite(lead) && lead > 0 {
		return fmt.Sprintf("%s, %s ahead of %d.", chose, text.Brief(lead, 3), rival.K)
	}
	return chose + "."
}

func (b *notebook) onMixture(r *Result) {
	m := r.Mixture
	for _, fault := range m.Faults {
		what := "has collapsed onto a point; only a floor on its width keeps log L finite"
		if fault.Kind == em.Emptied {
			what = "has emptied: no point belongs to it, so EM cannot move it"
		}
		b.warn(NoteCollapse, "Try another start, or a lower -k.", "%s %s.", text.Letter(fault.Component), what)
	}
	if !m.Converged && (r.Spec.Position() == Unset || m.Iteration == m.End) {
		b.warn(NoteLimit, "Try a lower -k.", "EM hit its limit of %s unconverged.", text.Plural(m.Iteration, "iteration"))
	}
	// On the way to a fit, odd rows say more about the parameters than about the data.
	if count := m.Anomalies.Count; count > 0 && (m.Converged || m.Optimum) && len(m.Anomalies.Worst) > 0 {
		subject := "1 row is an anomaly:"
		if count > 1 {
			subject = text.Count(count) + " rows are anomalies; the worst is"
		}
		b.warn(NoteAnomalies, "Score every row with --out.", "%s %s.", subject, m.Anomalies.Worst[0].Label())
	}
}
