package model

import (
	"context"
	"slices"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/dataset/demo"
	"github.com/likely/likely/internal/figure"
	"github.com/likely/likely/internal/text"
	"github.com/likely/likely/ui"
)

// The values that the keys for a demo's size and noise pass through.
var (
	demoSizes  = []int{2, 3, 5, 10, 15, 20, 30, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 100_000, 1_000_000, 10_000_000}
	demoNoises = []float64{0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10}
)

// nextRung is the nearest rung above or below a value.
func nextRung[T int | float64](ladder []T, value T, direction int) (T, bool) {
	i, on := slices.BinarySearch(ladder, value)
	if on || direction < 0 {
		i += direction
	}
	if i < 0 || i >= len(ladder) {
		return value, false
	}
	return ladder[i], true
}

func cannotDraw(m *Model) string {
	if d := m.spec().Demo; d == nil || d.Recorded {
		return "Only a generated demo can be drawn again; o opens one."
	}
	return ""
}

// redraw asks for another sample, to which the old edits do not apply.
func (m *Model) redraw(draw demo.Draw) {
	spec := m.spec()
	spec.Draw, spec.Edits = draw, analysis.Edits{}
	m.rerun(spec)
}

func (m *Model) resample() {
	draw := m.spec().Draw
	draw.Seed++
	m.redraw(draw)
}

func (m *Model) changeSize(direction int) {
	draw := m.spec().Draw
	n, found := nextRung(demoSizes, m.spec().Demo.Complete(draw).N, direction)
	if !found || n > m.config.MaxRows {
		m.answer = "A demo has from 2 to " + text.Plural(min(m.config.MaxRows, slices.Max(demoSizes)), "point") + " here."
		return
	}
	draw.N = n
	m.redraw(draw)
}

func (m *Model) changeNoise(direction int) {
	draw := m.spec().Draw
	noise, found := nextRung(demoNoises, m.spec().Demo.Complete(draw).Noise, direction)
	if m.answer = "The noise has sd " + text.Exact(noise) + "."; found {
		draw.Noise = noise
		m.redraw(draw)
	}
}

func (m *Model) openSources() {
	var choices []choice
	for _, source := range m.config.Sources {
		item := ui.Item{Text: source.Name(), Detail: text.Plural(source.Table.Rows(), "row") + ", " + text.Plural(len(source.Table.Columns), "column")}
		choices = append(choices, choice{item, func(m *Model) { m.openTable(source) }})
	}
	for _, d := range demo.All {
		choices = append(choices, choice{ui.Item{Text: d.Name, Detail: d.About}, func(m *Model) { m.replace(DemoSpec(analysis.Source{Demo: d})) }})
	}
	if m.config.Files != nil {
		choices = append(choices, choice{ui.Item{Text: "A file…", Detail: "type its path"}, (*Model).askFile})
	}
	m.menu("Open", choices)
}

func (m *Model) openTable(source analysis.Source) {
	m.state = openingState(analysis.NewSpec(analysis.NaturalKind(source.Table), source))
	m.stale = true
}

func (m *Model) askFile() {
	files := m.config.Files
	m.prompt("Open a file", "", "CSV and other tables, xlsx, JSON, or a log with key=value fields.", func(m *Model, path string) error {
		m.run(&m.errand, "Reading", func(ctx context.Context, box *mailbox) func(*Model) {
			table, err := files.Open(ctx, path, func(read, total int64) { box.report("Reading", float64(min(read, total))/float64(max(total, 1))) })
			if err != nil {
				return say(err)
			}
			return func(m *Model) {
				source := analysis.Source{Table: table}
				m.config.Sources = append(slices.Clip(m.config.Sources), source)
				m.openTable(source)
			}
		})
		return nil
	})
}

// changeColumns forgets whatever was given in terms of the old columns.
func (m *Model) changeColumns(spec analysis.Spec) {
	spec.Edits, spec.Start, spec.At, spec.Solve = analysis.Edits{}, analysis.Start{}, nil, nil
	m.rerun(spec)
	m.tool, m.screen().view = 0, figure.View{}
}
