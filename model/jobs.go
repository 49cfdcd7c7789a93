package model

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/likely/likely/fit"
	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/figure"
	"github.com/likely/likely/internal/text"
	"github.com/likely/likely/ui"
)

const (
	progressDelay = 200 * time.Millisecond
	progressEvery = 100 * time.Millisecond
)

// job is a slot for slow work. Starting new work in it cancels the old, whose news is then dropped.
type job struct {
	generation int
	cancel     context.CancelFunc
	pending    bool // it has delivered nothing yet
	progress   *ui.Progress
}

func (j *job) stop() {
	if j.cancel != nil {
		j.cancel()
	}
	*j = job{generation: j.generation + 1}
}

// jobNews is the latest from a job.
type jobNews struct {
	job        *job
	generation int
	progress   *ui.Progress
	deliver    func(*Model)
	next       tea.Cmd // waits for more, unless the job is over
}

// mailbox carries news from a job's goroutine. The newest value wins, so the job never waits.
type mailbox struct {
	mutex    sync.Mutex
	progress *ui.Progress
	deliver  func(*Model)
	over     bool
	ready    chan struct{}
}

// report notes progress, which the reader looks at when its clock says so.
func (b *mailbox) report(task string, done float64) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.progress = &ui.Progress{Task: task, Done: done}
}

func (b *mailbox) post(deliver func(*Model), over bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.progress, b.over = nil, over; deliver != nil {
		b.deliver = deliver
	}
	select {
	case b.ready <- struct{}{}:
	default:
	}
}

// listen returns the command that waits for a delivery, or for the time to show progress.
func (b *mailbox) listen(news jobNews, patience time.Duration) tea.Cmd {
	return func() tea.Msg {
		slow, again := false, progressDelay
		select {
		case <-b.ready:
		case <-time.After(patience):
			slow, again = true, progressEvery
		}
		b.mutex.Lock()
		defer b.mutex.Unlock()
		if !b.over {
			news.next = b.listen(jobNews{job: news.job, generation: news.generation}, again)
		}
		if news.deliver, b.deliver = b.deliver, nil; slow {
			news.progress = b.progress
		}
		return news
	}
}

// run starts work in a slot. What work returns is applied to the model when it ends.
func (m *Model) run(j *job, task string, work func(context.Context, *mailbox) func(*Model)) {
	j.stop()
	ctx, cancel := context.WithCancel(m.ctx)
	j.cancel, j.pending = cancel, true
	box := &mailbox{progress: &ui.Progress{Task: task}, ready: make(chan struct{}, 1)}
	go func() {
		var last func(*Model)
		defer func() {
			if cause := recover(); cause != nil {
				last = func(m *Model) { m.fail(fmt.Errorf("internal error: %v", cause)) }
			}
			cancel()
			box.post(last, true)
		}()
		last = work(ctx, box)
	}()
	m.start(box.listen(jobNews{job: j, generation: j.generation}, progressDelay))
}

func (m *Model) receive(news jobNews) {
	j := news.job
	if news.generation != j.generation {
		return
	}
	m.start(news.next)
	if j.progress = news.progress; news.deliver != nil || news.next == nil {
		j.pending = false
	}
	if news.deliver != nil {
		news.deliver(m)
	}
	m.resumeInput()
}

// refit starts the job that brings the current screen up to date, if it is not.
func (m *Model) refit() {
	if !m.stale {
		return
	}
	m.stale = false
	engine, spec, view := m.config.Engine, m.spec(), m.screen().view
	m.run(&m.fitting, "Preparing", func(ctx context.Context, box *mailbox) func(*Model) {
		_, err := engine.Run(ctx, spec, analysis.Observer{Progress: box.report, Show: func(r *analysis.Result) {
			if board, err := figure.Draw(ctx, r, view); err == nil {
				box.post(func(m *Model) { m.show(picture{result: r, board: board, phase: view.Phase}) }, false)
			}
		}})
		if err != nil {
			return func(m *Model) { m.fail(err) }
		}
		return nil
	})
}

func (m *Model) show(p picture) {
	m.screen().picture = p
	if mixture := p.result.Mixture; m.toEnd && mixture != nil {
		m.jumpToEnd()
	}
	if _, found := p.result.Data.Find(m.cursor); m.tool == pointing && !found {
		m.pointAtMiddle()
	}
}

// fail explains why a request has no result, and goes back to the last one that had.
func (m *Model) fail(err error) {
	now, why := m.screen(), text.Sentence(err.Error())
	m.playing, m.toEnd = false, false
	if tooHigh, found := errors.AsType[*fit.DegreeError](err); found && tooHigh.Distinct > 0 && now.spec.Degree >= tooHigh.Distinct {
		spec := now.spec
		spec.Degree, spec.Shift = tooHigh.Distinct-1, analysis.Shift{}
		m.ask(spec)
		m.answer = fmt.Sprintf("%s Showing degree %d.", why, spec.Degree)
		return
	}
	if now.result == nil {
		now.problem, m.tool = "Cannot fit this. "+why+" Try other columns (d), other data (o) or another screen (Tab).", 0
		return
	}
	now.spec, now.view.Phase, m.answer = now.result.Spec, now.phase, why
}

// busy is the job that has kept the user waiting, if any.
func (m *Model) busy() *job {
	for _, j := range []*job{&m.errand, &m.fitting} {
		if j.progress != nil {
			return j
		}
	}
	return nil
}

func (m *Model) cancelWork(j *job) {
	j.stop()
	now := m.screen()
	switch m.answer, m.playing, m.toEnd = "Cancelled.", false, false; {
	case j != &m.fitting:
	case now.result != nil:
		now.spec = now.result.Spec
	default:
		now.problem = "Cancelled. Press a to try again."
	}
}
