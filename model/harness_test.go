package model

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/dataset"
	"github.com/likely/likely/internal/dataset/demo"
	"github.com/likely/likely/ui"
)

// driver runs a model's commands as bubbletea would, but lets a test wait until all is quiet.
type driver struct {
	*Model
	t        testing.TB
	messages chan tea.Msg
	running  int
	quit     bool
	sent     lockedText
}

type lockedText struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (l *lockedText) Write(p []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.Write(p)
}

// folder is a Files that works in a temporary folder.
type folder string

func (f folder) Open(ctx context.Context, path string, _ func(int64, int64)) (*dataset.Table, error) {
	return dataset.Open(ctx, filepath.Join(string(f), path), dataset.Options{})
}

func (f folder) Check(path string) (bool, error) {
	_, err := os.Stat(filepath.Join(string(f), path))
	return err == nil, nil
}

func (f folder) Write(path string, content func(io.Writer) error) error {
	file, err := os.Create(filepath.Join(string(f), filepath.Base(path)))
	if err != nil {
		return err
	}
	defer file.Close()
	return content(file)
}

func demoSpec(t testing.TB, name string) analysis.Spec {
	t.Helper()
	d, err := demo.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return DemoSpec(analysis.Source{Demo: d})
}

func fileSpec(t testing.TB, path string) analysis.Spec {
	t.Helper()
	table, err := dataset.Open(t.Context(), "../internal/testdata/"+path, dataset.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return analysis.NewSpec(analysis.NaturalKind(table), analysis.Source{Table: table})
}

func textSpec(t testing.TB, content string) analysis.Spec {
	t.Helper()
	table, err := dataset.Read(t.Context(), "data.csv", strings.NewReader(content), dataset.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return analysis.NewSpec(analysis.NaturalKind(table), analysis.Source{Table: table})
}

func drive(t testing.TB, opening analysis.Spec, adjust ...func(*Config)) *driver {
	d := &driver{t: t, messages: make(chan tea.Msg, 1<<12)}
	config := Config{
		Engine: analysis.NewEngine(), Opening: opening, MaxRows: 100_000, Output: &d.sent,
		Environment: ui.Environment{"TERM=xterm-256color", "COLORFGBG=15;0"},
	}
	for _, change := range adjust {
		change(&config)
	}
	d.Model = New(t.Context(), config)
	d.launch(d.Init())
	return d.resize(80, 24).settle()
}

func (d *driver) launch(command tea.Cmd) {
	if command != nil {
		d.running++
		go func() { d.messages <- command() }()
	}
}

func (d *driver) send(message tea.Msg) *driver {
	switch message := message.(type) {
	case nil:
	case tea.QuitMsg:
		d.quit = true
	case tea.BatchMsg:
		for _, command := range message {
			d.launch(command)
		}
	default:
		_, command := d.Update(message)
		d.launch(command)
	}
	return d
}

func (d *driver) hear() {
	d.running--
	d.send(<-d.messages)
}

func (d *driver) settle() *driver {
	for d.running > 0 {
		d.hear()
	}
	return d
}

func (d *driver) resize(width, height int) *driver {
	return d.send(tea.WindowSizeMsg{Width: width, Height: height})
}

func keyNamed(name string) tea.KeyMsg {
	if name == "space" || name == " " {
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}}
	}
	for kind := tea.KeyF20; kind <= tea.KeyBackspace; kind++ {
		if kind != tea.KeyRunes && kind.String() == name {
			return tea.KeyMsg{Type: kind}
		}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

// rush types keys faster than any job can answer.
func (d *driver) rush(names string) *driver {
	for name := range strings.FieldsSeq(names) {
		d.send(keyNamed(name))
	}
	return d.settle()
}

// keys types keys one at a time.
func (d *driver) keys(names string) *driver {
	for name := range strings.FieldsSeq(names) {
		d.rush(name)
	}
	return d
}

func (d *driver) pointer(action tea.MouseAction, button tea.MouseButton, x, y int) *driver {
	return d.send(tea.MouseMsg{X: x, Y: y, Action: action, Button: button}).settle()
}

func (d *driver) dragBy(x, y, dx, dy int) *driver {
	d.pointer(tea.MouseActionPress, tea.MouseButtonLeft, x, y)
	d.pointer(tea.MouseActionMotion, tea.MouseButtonLeft, x+dx, y+dy)
	return d.pointer(tea.MouseActionRelease, tea.MouseButtonNone, x+dx, y+dy)
}

func (d *driver) text() string { return ansi.Strip(d.View()) }

// where is the cell of the first appearance of some text from a row on.
func (d *driver) where(wanted string, fromRow int) (x, y int) {
	d.t.Helper()
	for y, line := range strings.Split(d.text(), "\n") {
		if before, _, found := strings.Cut(line, wanted); found && y >= fromRow {
			return ansi.StringWidth(before), y
		}
	}
	d.t.Fatalf("%q is not on screen:\n%s", wanted, d.text())
	return 0, 0
}

// shows requires text on screen, wherever its lines were wrapped.
func (d *driver) shows(wanted ...string) *driver {
	d.t.Helper()
	screen := strings.Join(strings.Fields(d.text()), " ")
	for _, words := range wanted {
		if !strings.Contains(screen, words) {
			d.t.Errorf("%q is not on screen:\n%s", words, d.text())
		}
	}
	return d
}

func (d *driver) result() *analysis.Result { return d.screen().result }
