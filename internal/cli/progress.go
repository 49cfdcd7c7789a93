package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
)

const progressDelay, progressEvery = 200 * time.Millisecond, 100 * time.Millisecond

// meter shows slow work on one line of a terminal. Elsewhere it shows nothing.
type meter struct {
	mutex sync.Mutex
	out   io.Writer
	due   time.Time
	shown bool
}

func (c Console) newMeter() *meter {
	m := &meter{due: time.Now().Add(progressDelay)}
	if _, isTerminal := terminalOf(c.Err); isTerminal {
		m.out = c.Err
	}
	return m
}

func (m *meter) show(words func() string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.out != nil && time.Now().After(m.due) {
		m.due, m.shown = time.Now().Add(progressEvery), true
		fmt.Fprint(m.out, "\r"+words()+ansi.EraseLineRight)
	}
}

func (m *meter) task(name string, done float64) {
	m.show(func() string {
		if done < 0.005 {
			return name + "..."
		}
		return fmt.Sprintf("%s... %.0f%%", name, 100*done)
	})
}

func (m *meter) reading(read, total int64) {
	if total > 0 {
		m.task("Reading", float64(read)/float64(total))
	} else {
		m.show(func() string { return fmt.Sprintf("Reading... %d MB", read>>20) })
	}
}

func (m *meter) clear() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.shown {
		fmt.Fprint(m.out, "\r"+ansi.EraseLineRight)
	}
	m.out, m.shown = nil, false
}
