package model

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/likely/likely/fit"
	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/dataset"
	"github.com/likely/likely/internal/report"
	"github.com/likely/likely/ui"
)

// Files is the capability to read and write files. An SSH connection is never given it.
type Files interface {
	Open(ctx context.Context, path string, progress func(read, total int64)) (*dataset.Table, error)
	// Check reports whether writing to path would replace a file, and fails if that is an input.
	Check(path string) (replaces bool, err error)
	// Write is atomic.
	Write(path string, content func(io.Writer) error) error
}

// export writes a result to a file of that name.
type export func(ctx context.Context, w io.Writer, r *analysis.Result, path string) error

func cannotSave(m *Model) string {
	if m.config.Files == nil {
		return "Files cannot be saved from here; c copies the command for this screen."
	}
	return ""
}

func (m *Model) openSaveMenu() {
	view, name := m.screen().view, filepath.Base(m.spec().Name())
	if name, _, _ = strings.Cut(name, "."); m.spec().Table != nil && m.spec().Table.Path == "" || name == "" {
		name = "data"
	}
	offer := func(what, about, suffix string, write export) choice {
		return choice{ui.Item{Text: what, Detail: about}, func(m *Model) {
			m.prompt("Save as", name+"-"+m.current.String()+suffix, about+".", func(m *Model, path string) error { return m.save(path, write) })
		}}
	}
	m.menu("Save", []choice{
		offer("Result", "JSON, which likely apply scores new rows with", ".json",
			func(_ context.Context, w io.Writer, r *analysis.Result, _ string) error {
				return report.WriteJSON(w, r)
			}),
		offer("Rows", "CSV of the input's rows with their results", ".csv",
			func(ctx context.Context, w io.Writer, r *analysis.Result, _ string) error {
				return report.WriteRows(ctx, w, r)
			}),
		offer("Figure", "SVG, PNG or PDF, as the name ends", ".svg",
			func(ctx context.Context, w io.Writer, r *analysis.Result, path string) error {
				return report.WritePlot(ctx, w, r, view, path)
			}),
	})
}

func (m *Model) save(path string, write export) error {
	if path == "" {
		return errors.New("type a name for the file")
	}
	files, engine, spec := m.config.Files, m.config.Engine, m.spec()
	start := func(m *Model) {
		m.run(&m.errand, "Saving", func(ctx context.Context, _ *mailbox) func(*Model) {
			result, err := engine.Run(ctx, spec, analysis.Observer{})
			if err == nil {
				err = files.Write(path, func(w io.Writer) error { return write(ctx, w, result, path) })
			}
			if err != nil {
				return say(err)
			}
			return func(m *Model) { m.answer = "Saved " + path + "." }
		})
	}
	replaces, err := files.Check(path)
	if err == nil && replaces {
		m.menu(path+" exists", []choice{{ui.Item{Text: "Keep it"}, func(m *Model) { m.answer = "Nothing was saved." }}, {ui.Item{Text: "Replace it"}, start}})
	} else if err == nil {
		start(m)
	}
	return err
}

func (m *Model) openCopyMenu() {
	r := m.screen().result
	var choices []choice
	offer := func(what, content string) {
		const shown = 300
		detail := ansi.Truncate(content, shown, "…")
		choices = append(choices, choice{ui.Item{Text: what, Detail: detail}, func(m *Model) {
			m.emit(ansi.SetSystemClipboard(content))
			m.answer = "Sent to your clipboard: " + detail
		}})
	}
	title := "Copy"
	if c := r.Curve; c != nil {
		title += "; x is " + r.Data.Variables[0].Meaning()
		offer("Equation", c.Equation(fit.Plain, "x"))
		offer("Spreadsheet", c.Equation(fit.Spreadsheet, "A2"))
		offer("Python", c.Equation(fit.Python, "x"))
		offer("Go", c.Equation(fit.Go, "x"))
	}
	offer("Command", r.Command())
	offer("This screen", r.ExplorerCommand())
	m.menu(title, choices)
}

// emit sends the terminal a sequence that draws nothing.
func (m *Model) emit(sequence string) {
	output := m.config.Output
	m.start(func() tea.Msg {
		_, _ = io.WriteString(output, sequence)
		return nil
	})
}
