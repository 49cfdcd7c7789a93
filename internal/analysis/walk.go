package analysis

import (
	"context"
	"math"
	"slices"

	"github.com/likely/likely/em"
)

const (
	toTheEnd = math.MaxInt
	// A run that does not settle ends within these bounds, once it holds about historyBudget numbers.
	leastIterations, mostIterations = 500, 10_000
	historyBudget                   = 2_000_000
)

// Timeline is as much of a run of plain EM as is known.
type Timeline struct {
	History []em.Iterate // from iteration 0
	End     int          // where the run settles or meets its limit; Unset until known
	Settled bool
}

// Last is the furthest iteration worth stepping to, so far.
func (t Timeline) Last() int {
	if t.End == Unset {
		return len(t.History) - 1
	}
	return t.End
}

// walk is a run of plain EM that grows on demand. It only appends, so a Timeline taken from it
// never changes.
type walk struct {
	problem *em.Problem
	first   int // the iteration from which every step is EM's own
	limit   int
	turn    gate
	known   Timeline
}

// newWalk starts a run whose iterate after the given past is start.
func newWalk(ctx context.Context, problem *em.Problem, past []em.Iterate, start em.Mixture) (*walk, error) {
	first, err := problem.Evaluate(ctx, start)
	if err != nil {
		return nil, err
	}
	d := len(start.Components[0].Mean) + 3
	return &walk{
		problem: problem, first: len(past), turn: make(gate, 1),
		limit: len(past) + min(max(historyBudget/(len(start.Components)*d*d), leastIterations), mostIterations),
		known: Timeline{History: append(slices.Clip(past), first), End: Unset},
	}, nil
}

// reach steps until the iteration is known, past the end if need be.
func (w *walk) reach(ctx context.Context, slow gate, iteration int) (Timeline, error) {
	return w.stepWhile(ctx, slow, func(t Timeline) bool { return len(t.History) <= iteration })
}

// ahead steps until the iteration or the end is known.
func (w *walk) ahead(ctx context.Context, slow gate, iteration int) (Timeline, error) {
	return w.stepWhile(ctx, slow, func(t Timeline) bool { return len(t.History) <= iteration && t.End == Unset })
}

func (w *walk) stepWhile(ctx context.Context, slow gate, more func(Timeline) bool) (Timeline, error) {
	for {
		timeline, _ := gated(ctx, w.turn, func() (Timeline, error) { return w.known, nil })
		if err := ctx.Err(); err != nil {
			return Timeline{}, err
		}
		if timeline.History = slices.Clip(timeline.History); !more(timeline) {
			return timeline, nil
		}
		// The turn is not held during a step, so that stepping back never waits for one.
		next, err := gated(ctx, slow, func() (em.Iterate, error) {
			return w.problem.Step(ctx, timeline.History[len(timeline.History)-1])
		})
		if err == nil {
			err = w.record(ctx, len(timeline.History), next)
		}
		if err != nil {
			return Timeline{}, err
		}
	}
}

// record appends an iterate, unless another caller got there first.
func (w *walk) record(ctx context.Context, iteration int, next em.Iterate) error {
	if err := w.turn.enter(ctx); err != nil {
		return err
	}
	defer w.turn.leave()
	t := &w.known
	if len(t.History) != iteration {
		return nil
	}
	t.History = append(t.History, next)
	if t.End == Unset {
		if t.Settled = w.problem.Settled(t.History[w.first:]); t.Settled || iteration >= w.limit {
			t.End = iteration
		}
	}
	return nil
}
