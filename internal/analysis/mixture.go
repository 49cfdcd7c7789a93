package analysis

import (
	"context"
	"slices"
	"time"

	"github.com/likely/likely/em"
)

const (
	listedAnomalies = 200
	// quickWork is how many row-iterations of the timeline are computed before anything is shown.
	quickWork = 300_000
	// timelineRefresh is how often the explorer hears of a timeline that is still growing.
	timelineRefresh = 250 * time.Millisecond
)

// MixtureFit is one iterate of a mixture, with the run that it belongs to.
type MixtureFit struct {
	em.Iterate
	Iteration int
	Optimum   bool // the search's answer rather than a step of plain EM
	Converged bool
	AIC, BIC  float64
	Anomalies Anomalies
	Search    *em.Result // nil for a run from one start
	Timeline
}

// Anomalies are the flagged rows.
type Anomalies struct {
	Count int
	Worst []Anomaly // worst first
}

// Anomaly is a flagged row with its score, −ln p(x).
type Anomaly struct {
	Point
	Score float64
}

// Previous is the iterate before the one shown, if the step from it is a step of EM.
func (m *MixtureFit) Previous() (em.Iterate, bool) {
	if m.Optimum || m.Iteration == 0 {
		return em.Iterate{}, false
	}
	return m.History[m.Iteration-1], true
}

// OnLogScale reports whether a column is fitted in logs.
func (m *MixtureFit) OnLogScale(column int) bool { return column < len(m.Log) && m.Log[column] }

// ScaleName is "log" if any column is fitted in logs, else "linear".
func (m *MixtureFit) ScaleName() string {
	if slices.Contains(m.Log, true) {
		return "log"
	}
	return "linear"
}

// StepOf is the step to which a column is taken as rounded, or 0.
func (m *MixtureFit) StepOf(column int) float64 { return orZero(m.Resolution, column) }

// ShiftOf is half a step for a column that is taken as rounded down, or 0.
func (m *MixtureFit) ShiftOf(column int) float64 { return orZero(m.Shift, column) }

func orZero(values []float64, i int) float64 {
	if i < len(values) {
		return values[i]
	}
	return 0
}

func (r *run) mixture(ctx context.Context) (*Result, error) {
	w, search, err := r.walk(ctx)
	if err != nil {
		return nil, err
	}
	m := MixtureFit{Search: search, Iteration: r.spec.Position()}
	m.Optimum = search != nil && m.Iteration == Unset
	needed := m.Iteration
	if needed == Unset && (!m.Optimum || r.spec.Trace) {
		needed = toTheEnd
	}
	if m.Timeline, err = r.advance(ctx, w, needed); err != nil {
		return nil, err
	}
	if r.exploring() {
		if m.Timeline, err = w.ahead(ctx, r.passes(), quickWork/r.data.Rows()); err != nil {
			return nil, err
		}
	}
	if m.Optimum {
		m.Iterate, m.Iteration, m.Converged = search.Iterate, search.Iterations, search.Converged
	} else {
		if m.Iteration == Unset {
			m.Iteration = m.End
		}
		m.Iterate, m.Converged = m.History[m.Iteration], m.Settled && m.Iteration >= m.End
	}
	m.AIC, m.BIC = w.problem.Criteria(m.Iterate)
	snapshot := func(draft bool) *Result {
		shown := m
		return r.publish(Result{Mixture: &shown, Draft: draft})
	}
	if r.exploring() && r.large() {
		snapshot(true)
		r.breathe(ctx)
	}
	if m.Anomalies, err = r.anomalies(ctx, m.Mixture); err != nil {
		return nil, err
	}
	result := snapshot(false)
	for r.exploring() && m.End == Unset {
		for deadline := time.Now().Add(timelineRefresh); m.End == Unset && time.Now().Before(deadline); {
			if m.Timeline, err = w.ahead(ctx, r.slow, len(m.History)); err != nil {
				return nil, err
			}
		}
		result = snapshot(false)
	}
	return result, nil
}

// advance runs the walk to an iteration, or toTheEnd, and reports progress.
func (r *run) advance(ctx context.Context, w *walk, iteration int) (Timeline, error) {
	timeline, err := w.ahead(ctx, nil, 0)
	for err == nil && len(timeline.History) <= iteration && (iteration != toTheEnd || timeline.End == Unset) {
		r.progress("Running EM", float64(len(timeline.History))/float64(iteration))
		timeline, err = w.reach(ctx, r.passes(), len(timeline.History))
	}
	return timeline, err
}

// walk finds the run of plain EM that the Spec is a position on, searching first if need be.
func (r *run) walk(ctx context.Context) (w *walk, search *em.Result, err error) {
	s, data := r.spec, r.data.mixtureData(r.data.values)
	options := s.options()
	var problem *em.Problem
	if s.Searches() {
		r.progress("Searching", 0)
		search, err = r.data.searches.getSlowly(ctx, r.slow, keyOf(options), func() (*em.Result, error) {
			reporting := options
			reporting.Progress = func(done float64) { r.progress("Searching", done) }
			return em.Fit(ctx, data, reporting)
		})
		if err == nil {
			problem = search.Problem
		}
	} else {
		model := options
		model.K = 0
		problem, err = r.data.problems.get(ctx, keyOf(model), func() (*em.Problem, error) { return em.NewProblem(data, model) })
	}
	if err != nil {
		return nil, nil, err
	}
	w, err = r.walkWith(ctx, problem, search, s.Nudges)
	return w, search, err
}

// walkWith branches off the walk that lacks the last nudge.
func (r *run) walkWith(ctx context.Context, problem *em.Problem, search *em.Result, nudges []Nudge) (*walk, error) {
	s := r.spec
	key := keyOf(s.options(), s.Searches(), s.Start, s.Restart, append([]Nudge{}, nudges...))
	return r.data.walks.get(ctx, key, func() (*walk, error) {
		if last := len(nudges) - 1; last >= 0 {
			before, err := r.walkWith(ctx, problem, search, nudges[:last])
			if err != nil {
				return nil, err
			}
			return r.nudged(ctx, before, nudges[last])
		}
		start, err := r.start(problem, search)
		if err != nil {
			return nil, err
		}
		return newWalk(ctx, problem, nil, start)
	})
}

func (r *run) anomalies(ctx context.Context, m em.Mixture) (Anomalies, error) {
	s := r.spec
	key := keyOf(s.options(), s.Start, s.Restart, s.Nudges, s.Steps, s.Iteration)
	return r.data.anomalies.getSlowly(ctx, r.passes(), key, func() (Anomalies, error) {
		count, rows, err := m.Anomalies(ctx, r.data.mixtureData(r.data.values), listedAnomalies)
		if err != nil || len(rows) == 0 {
			return Anomalies{}, err
		}
		points := make([]Point, len(rows))
		for i, row := range rows {
			points[i] = r.data.Point(row)
		}
		scores, err := m.Score(ctx, r.data.MixtureData(points...))
		found := Anomalies{Count: count}
		for i, score := range scores.Score {
			found.Worst = append(found.Worst, Anomaly{points[i], score})
		}
		return found, err
	})
}
