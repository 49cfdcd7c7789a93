package analysis

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/likely/likely/em"
	"github.com/likely/likely/fit"
	"github.com/likely/likely/internal/dataset"
)

// quickRows is the size up to which a pass over the data fits well inside a frame.
const quickRows = 20_000

// Result is what was found. It is immutable. One of Curve and Mixture is set.
type Result struct {
	Spec    Spec
	Data    *Sample
	Curve   *CurveFit
	Mixture *MixtureFit
	Notes   []Note
	Draft   bool // the passes over the data that refine and check the fit are still to come
}

// Engine runs Specs and remembers their slow parts. It is safe for concurrent use.
type Engine struct {
	files  *memo[*Sample] // unedited samples of files, shared with forks
	own    memo[*Sample]
	tables memo[*dataset.Table]
	slow   gate
}

// NewEngine returns an engine that has computed nothing yet.
func NewEngine() *Engine {
	return &Engine{files: &memo[*Sample]{size: 16}, own: memo[*Sample]{size: 4}, tables: memo[*dataset.Table]{size: 4}}
}

// Fork returns an engine that shares e's work on files. If slots is not nil, the engines given the
// same channel run no more slow computations at once than its capacity.
func (e *Engine) Fork(slots chan struct{}) *Engine {
	fork := NewEngine()
	fork.files, fork.slow = e.files, slots
	return fork
}

// Observer follows a computation. Either function may be nil.
type Observer struct {
	Progress func(task string, done float64)
	// Show asks for all that the explorer draws, and receives ever more complete results.
	Show func(*Result)
}

// run is one request on its way to a Result.
type run struct {
	Observer
	spec Spec
	data *Sample
	slow gate
}

// Run computes the Result of a Spec.
func (e *Engine) Run(ctx context.Context, s Spec, o Observer) (*Result, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	data, err := e.sample(ctx, s)
	if err != nil {
		return nil, err
	}
	r := &run{Observer: o, spec: s, data: data, slow: e.slow}
	compute := r.mixture
	if s.Kind == Curve {
		compute = r.curve
	}
	result, err := compute(ctx)
	return result, data.locate(err)
}

// Table returns the data of a source, drawing it if it is a demo.
func (e *Engine) Table(ctx context.Context, s Source) (*dataset.Table, error) {
	if s.Demo == nil {
		return s.Table, nil
	}
	return e.tables.get(ctx, keyOf(s.Demo.Name, s.Demo.Complete(s.Draw)), func() (*dataset.Table, error) {
		return s.Demo.Table(s.Draw), nil
	})
}

func (e *Engine) sample(ctx context.Context, s Spec) (*Sample, error) {
	table, err := e.Table(ctx, s.Source)
	if err != nil {
		return nil, err
	}
	samples := &e.own
	if s.Demo == nil && s.Edits.None() {
		samples = e.files
	}
	// An entry that holds a sample keeps its table alive, so the address cannot be reused.
	key := keyOf(fmt.Sprintf("%p", table), table.Name, s.Kind == Mixture, s.X, s.Y, s.SD, s.Count, s.Edits)
	return samples.get(ctx, key, func() (*Sample, error) { return newSample(table, s) })
}

// locate rewrites an error about a row index as one about a line of the file.
func (s *Sample) locate(err error) error {
	if bad, found := errors.AsType[*fit.RowError](err); found {
		return fmt.Errorf("%s, %s: %s", s.Table.Name, s.Point(bad.Row).Label(), bad.Reason())
	}
	if bad, found := errors.AsType[*em.RowError](err); found {
		return fmt.Errorf("%s, %s: %w", s.Table.Name, s.Point(bad.Row).Label(), bad.Err)
	}
	return err
}

func (r *run) exploring() bool { return r.Show != nil }

func (r *run) large() bool { return r.data.Rows()*len(r.data.X) > quickRows }

// passes is the gate for a pass over the data, which on small data is not worth a wait.
func (r *run) passes() gate {
	if r.large() {
		return r.slow
	}
	return nil
}

// breathe holds back the passes over large data for a moment, so that the frame which answers a key
// has the cores to itself, and a run of keys starts no work that the next would cancel.
func (r *run) breathe(ctx context.Context) {
	const moment = 30 * time.Millisecond
	if r.large() {
		select {
		case <-ctx.Done():
		case <-time.After(moment):
		}
	}
}

func (r *run) progress(task string, done float64) {
	if r.Progress != nil {
		r.Progress(task, done)
	}
}

// publish completes a result with its notes and shows it.
func (r *run) publish(result Result) *Result {
	result.Spec, result.Data = r.spec, r.data
	result.Notes = result.notes()
	if r.exploring() {
		r.Show(&result)
	}
	return &result
}
