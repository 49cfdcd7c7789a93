// Package model is the explorer's bubbletea model. Keys and the mouse edit an analysis.Spec and a
// figure.View; a job turns them into a result and its charts; the ui package draws those.
package model

import (
	"context"
	"io"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/ui"
)

// Config is what an explorer starts with and what it may do.
type Config struct {
	Engine      *analysis.Engine
	Opening     analysis.Spec
	Lesson      *Lesson
	Sources     []analysis.Source // files on offer besides the demos
	Environment ui.Environment
	ASCII       bool
	Greeting    string    // shown until the first key
	Output      io.Writer // the terminal, for the clipboard and the question about its background
	MaxRows     int       // of a demo, and of data whose points may be edited

	Files Files // nil: no file may be read or written
	Seat  Seat  // nil: there is no class
}

// Model is the explorer.
type Model struct {
	config   Config
	ctx      context.Context
	terminal ui.Terminal
	state

	overlay *overlay
	answer  string // to the last key
	drag    *drag
	class   attendance
	reply   backgroundReply

	fitting, errand job
	waiting         []tea.Msg // input that needs the fit under way
	ticks           int       // the generation of the play ticks
	commands        []tea.Cmd

	scene *ui.Scene // nil once anything has changed
	view  renderedView
}

type renderedView struct {
	scene    *ui.Scene
	terminal ui.Terminal
	text     string
}

// New returns an explorer whose jobs end with ctx.
func New(ctx context.Context, config Config) *Model {
	m := &Model{config: config, ctx: ctx, terminal: config.Environment.Terminal(), state: openingState(config.Opening), answer: config.Greeting}
	m.terminal.ASCII = m.terminal.ASCII || config.ASCII
	if config.Lesson != nil {
		m.showStop(config.Lesson, 0)
	}
	return m
}

// Init starts the first fit.
func (m *Model) Init() tea.Cmd {
	m.askBackground()
	if m.config.Seat != nil {
		m.watchClass()
	} else {
		m.stale = true
	}
	return m.finish()
}

// Update routes a message.
func (m *Model) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	m.scene = nil
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		m.terminal.Width, m.terminal.Height = message.Width, message.Height
	case tea.KeyMsg:
		m.keyboard(message)
	case tea.MouseMsg:
		m.input(message)
	case jobNews:
		m.receive(message)
	case playTick:
		m.tick(message)
	case Class:
		m.attend(message)
	}
	return m, m.finish()
}

// finish starts the fit that a change calls for, and hands over the commands gathered.
func (m *Model) finish() tea.Cmd {
	m.refit()
	m.present()
	commands := m.commands
	m.commands = nil
	return tea.Batch(commands...)
}

func (m *Model) start(command tea.Cmd) { m.commands = append(m.commands, command) }

// Terminal is the window that the explorer draws for.
func (m *Model) Terminal() ui.Terminal { return m.terminal }

// View draws the screen.
func (m *Model) View() string {
	if scene := m.Scene(); m.view.scene != scene || m.view.terminal != m.terminal {
		m.view = renderedView{scene, m.terminal, ui.Render(scene, m.terminal).String()}
	}
	return m.view.text
}
