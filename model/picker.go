package model

import (
	"context"
	"slices"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/dataset"
	"github.com/likely/likely/internal/figure"
	"github.com/likely/likely/internal/text"
	"github.com/likely/likely/ui"
)

// picker is the column menu: the roles given so far, which Enter applies.
type picker struct {
	table    *dataset.Table
	x        []*dataset.Column
	y, extra *dataset.Column
	touched  bool
}

func (m *Model) openPicker() {
	engine, spec := m.config.Engine, m.spec()
	m.run(&m.errand, "Reading", func(ctx context.Context, _ *mailbox) func(*Model) {
		table, err := engine.Table(ctx, spec.Source)
		if err != nil {
			return say(err)
		}
		p := &picker{table: table}
		p.x, p.y, p.extra = spec.Roles(table)
		choices := make([]choice, len(table.Columns))
		for i, column := range table.Columns {
			choices[i] = choice{preview(column, previewLooks/len(choices)), func(m *Model) { p.apply(m, column) }}
		}
		return func(m *Model) {
			if m.spec().Source == spec.Source && m.current == spec.Kind {
				m.menu("Columns", choices)
				m.overlay.scope, m.overlay.picker = inPicker, p
				m.labelRoles()
			}
		}
	})
}

// previewLooks is how many values the previews look at in all.
const previewLooks = 2_000_000

func preview(column *dataset.Column, looks int) ui.Item {
	heights, span, whole := figure.Preview(column.Values, looks)
	item := ui.Item{Text: column.Name, Preview: heights, Detail: "text " + column.Example()}
	if span.Min <= span.Max {
		ends := text.Brief(span.Min, 4) + " to " + text.Brief(span.Max, 4) + " " + column.Unit
		if column.Kind == dataset.Time {
			ends = column.Format(span.Min) + " to " + column.Format(span.Max)
		}
		if item.Detail = ends; !whole {
			item.Detail = "about " + ends
		}
	}
	return item
}

func (m *Model) labelRoles() {
	o := m.overlay
	o.Items = slices.Clone(o.Items)
	for i, column := range o.picker.table.Columns {
		switch item := &o.Items[i]; {
		case slices.Contains(o.picker.x, column):
			item.Key = "x"
		case column == o.picker.y:
			item.Key = "y"
		case column == o.picker.extra && m.current == analysis.Curve:
			item.Key = "sd"
		case column == o.picker.extra:
			item.Key = "count"
		default:
			item.Key = ""
		}
	}
}

// assign frees the selected column of any role, and lets give it a new one. It is told the old roles.
func (m *Model) assign(give func(p *picker, was picker, column *dataset.Column)) {
	p := m.overlay.picker
	column := p.table.Columns[m.overlay.Cursor]
	if column.Kind == dataset.Text {
		m.answer = "That column holds text, not numbers."
		return
	}
	p.assign(column, give)
	m.labelRoles()
}

func (p *picker) assign(column *dataset.Column, give func(p *picker, was picker, column *dataset.Column)) {
	was := *p
	p.touched, p.x = true, slices.DeleteFunc(slices.Clone(p.x), func(c *dataset.Column) bool { return c == column })
	if p.y == column {
		p.y = nil
	}
	if p.extra == column {
		p.extra = nil
	}
	give(p, was, column)
}

func (m *Model) pickX() {
	m.assign(func(p *picker, was picker, column *dataset.Column) {
		if m.current != analysis.Mixture {
			p.x = []*dataset.Column{column}
		} else if !slices.Contains(was.x, column) {
			p.x = append(p.x, column)
		}
	})
}

func hasNoY(m *Model) string {
	if m.current == analysis.Mixture {
		return "A mixture has no y: x adds a column. Curves are on screens 1 and 3."
	}
	return ""
}

func asY(p *picker, _ picker, column *dataset.Column) { p.y = column }

func (m *Model) pickY() { m.assign(asY) }

func (m *Model) pickExtra() {
	m.assign(func(p *picker, was picker, column *dataset.Column) {
		if was.extra != column {
			p.extra = column
		}
	})
}

// apply fits the roles given. If none was changed, the selected column is the one to model.
func (p *picker) apply(m *Model, selected *dataset.Column) {
	if !p.touched && m.current == analysis.Mixture {
		p.assign(selected, func(p *picker, _ picker, column *dataset.Column) { p.x = []*dataset.Column{column} })
	} else if !p.touched {
		p.assign(selected, asY)
	}
	spec := m.spec()
	spec.X, spec.Y = nil, analysis.Reference(p.table, p.y)
	for _, column := range p.x {
		spec.X = append(spec.X, analysis.Reference(p.table, column))
	}
	if m.current == analysis.Curve {
		spec.SD = analysis.Reference(p.table, p.extra)
	} else {
		spec.Count = analysis.Reference(p.table, p.extra)
	}
	m.changeColumns(spec)
}
