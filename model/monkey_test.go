package model

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/dataset/demo"
	"github.com/likely/likely/ui"
)

var awkwardFiles = map[string]string{
	"one row":    "x,y\n1,2\n",
	"constant":   "x,y\n1,5\n2,5\n3,5\n4,5\n",
	"huge":       "x,y\n1e300,-3e300\n2e300,1e300\n3e300,4e300\n5e300,2e300\n7e300,9e299\n",
	"tiny":       "x,y\n1e-300,3e-300\n2e-300,1e-300\n3e-300,4e-300\n5e-300,2e-300\n7e-300,8e-300\n",
	"dates":      "day,値段,note\n2024-01-01,3,a\n2024-01-05,,b\n2024-02-01,4.5,c\n2024-03-09,4,d\n2024-06-01,9,e\n2024-06-02,7,f\n",
	"duplicates": "a,b,c\n1,1,0\n1,1,0\n1,2,0\n2,2,0\n2,4,0\n2,4,0\n9,1,0\n",
}

func everyKey() (names []string) {
	for _, g := range keyGroups() {
		for _, a := range g.actions {
			names = slices.Concat(names, a.less, a.more)
		}
	}
	// The keys that leave the data come seldom, so that each set gets its share of the others.
	names = slices.DeleteFunc(names, func(name string) bool { return name == "q" || name == "l" || name == "o" })
	return append(names, "7", "é", "esc", "esc", "enter")
}

func randomEvent(random *rand.Rand, keys []string, t ui.Terminal) tea.Msg {
	switch roll := random.IntN(400); {
	case roll < 4:
		return tea.WindowSizeMsg{Width: 1 + random.IntN(400), Height: 1 + random.IntN(120)}
	case roll < 8:
		return tea.WindowSizeMsg{Width: 1 + random.IntN(70), Height: 1 + random.IntN(20)}
	case roll < 24:
		return tea.WindowSizeMsg{Width: ui.MinWidth + random.IntN(40), Height: ui.MinHeight + random.IntN(20)}
	case roll < 120:
		buttons := []tea.MouseButton{tea.MouseButtonLeft, tea.MouseButtonLeft, tea.MouseButtonLeft, tea.MouseButtonRight, tea.MouseButtonWheelUp, tea.MouseButtonWheelDown}
		return tea.MouseMsg{X: random.IntN(t.Width+2) - 1, Y: random.IntN(t.Height+2) - 1, Action: tea.MouseAction(random.IntN(3)), Button: buttons[random.IntN(len(buttons))]}
	case roll == 120:
		return keyNamed([]string{"l", "o"}[random.IntN(2)])
	}
	return keyNamed(keys[random.IntN(len(keys))])
}

var notANumber = regexp.MustCompile(`NaN|Inf\b|internal error|%!`)

func checkFrame(d *driver) error {
	lines := strings.Split(d.text(), "\n")
	if len(lines) > d.terminal.Height {
		return fmt.Errorf("%d lines in a window of %d", len(lines), d.terminal.Height)
	}
	for _, line := range lines {
		if ansi.StringWidth(line) > d.terminal.Width || notANumber.MatchString(line) {
			return fmt.Errorf("bad line %q in a window %d wide", line, d.terminal.Width)
		}
	}
	if notANumber.MatchString(d.answer + d.screen().problem) {
		return fmt.Errorf("bad message %q", d.answer+d.screen().problem)
	}
	return nil
}

func monkey(t *testing.T, opening analysis.Spec, seed uint64, events int) {
	random, keys := rand.New(rand.NewPCG(seed, 0)), everyKey()
	d := drive(t, opening, func(c *Config) { c.MaxRows, c.Files = 1000, folder(t.TempDir()) })
	window := ui.Terminal{Width: 80, Height: 24}
	taken := map[*ui.Scene]string{}
	for i := range events {
		event := randomEvent(random, keys, d.terminal)
		d.send(event)
		// Often the next event comes while a job is still at work.
		for d.behind() && d.busy() == nil && d.running > 0 && random.IntN(8) > 0 {
			d.hear()
		}
		if err := checkFrame(d); err != nil {
			t.Fatalf("seed %d, event %d (%v): %v\n%s", seed, i, event, err, d.text())
		}
		if scene := d.Scene(); i%25 == 0 {
			taken[scene] = ui.Render(scene, window).String()
		}
	}
	for scene, then := range taken {
		if now := ui.Render(scene, window).String(); now != then {
			t.Fatalf("a scene changed after it was taken:\n%s\n%s", then, now)
		}
	}
}

func TestRandomUse(t *testing.T) {
	events := 1000
	if testing.Short() {
		events = 150
	}
	goroutines := runtime.NumGoroutine()
	for seed, d := range demo.All {
		t.Run(d.Name, func(t *testing.T) { monkey(t, demoSpec(t, d.Name), uint64(seed), events) })
	}
	for name, content := range awkwardFiles {
		t.Run(name, func(t *testing.T) { monkey(t, textSpec(t, content), uint64(len(content)), events) })
	}
	for deadline := time.Now().Add(30 * time.Second); runtime.NumGoroutine() > goroutines; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d goroutines outlive their explorers", runtime.NumGoroutine()-goroutines)
		}
	}
}

func FuzzRandomUse(f *testing.F) {
	f.Add(uint64(99))
	f.Fuzz(func(t *testing.T, seed uint64) {
		monkey(t, demoSpec(t, demo.All[seed%uint64(len(demo.All))].Name), seed, 200)
		for _, content := range awkwardFiles {
			monkey(t, textSpec(t, content), seed, 100)
		}
	})
}
