package model

import (
	"context"
	"math"
	"slices"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/figure"
	"github.com/likely/likely/internal/text"
	"github.com/likely/likely/ui"
)

// moveStep is the share of an axis that one key moves a point or a mean by.
const moveStep = 1.0 / 40

// longestLine is how much of an original line is shown.
const longestLine = 1000

// picked is the point under the cursor and its place on the main chart.
func (s *state) picked() (p analysis.Point, at figure.XY, found bool) {
	now := s.screen()
	if s.tool != pointing || now.result == nil {
		return p, at, false
	}
	if p, found = now.result.Data.Find(s.cursor); found {
		at, found = now.board.Place(p)
	}
	return p, at, found
}

func (s *state) mainChart() *figure.Chart { return s.screen().board.Charts[figure.Main] }

// pointAtMiddle starts the cursor on the row that a note names, or else in the middle.
func (m *Model) pointAtMiddle() {
	now := m.screen()
	m.tool, m.playing, m.cursor = pointing, false, now.board.Handles[len(now.board.Handles)/2].Line
	if c := now.result.Curve; c != nil && max(c.Diagnostics.Outlier, c.Diagnostics.Leverage) >= 0 {
		row := c.Diagnostics.Outlier
		if row < 0 {
			row = c.Diagnostics.Leverage
		}
		m.cursor = now.result.Data.Point(row).Line
	}
}

func (m *Model) dropTool() {
	if spec := m.spec(); spec.Shift.By != 0 {
		spec.Shift = analysis.Shift{}
		m.change(spec)
	}
	m.tool = 0
}

func (m *Model) pointAcross(steps int) {
	handles := m.screen().board.Handles
	i := slices.IndexFunc(handles, func(h figure.Handle) bool { return h.Line == m.cursor })
	if _, at, _ := m.picked(); i < 0 {
		i, _ = m.nearest(at, figure.XY{X: 1, Y: 1}, nil)
	}
	next := min(max(i+steps, 0), len(handles)-1)
	if next == i {
		m.answer = "That is the last point on this side."
	}
	m.cursor = handles[next].Line
}

func (m *Model) pointUpward(direction int) {
	board, chart := m.screen().board, m.mainChart()
	if board.Up == nil {
		m.pointAcross(direction * (1 + len(board.Handles)/20))
		return
	}
	_, at, _ := m.picked()
	beyond := func(h figure.Handle) bool { return (h.Y-at.Y)*float64(direction) > 0 }
	if i, _ := m.nearest(at, figure.XY{X: chart.X.Size(), Y: chart.Y.Size()}, beyond); i >= 0 {
		m.cursor = board.Handles[i].Line
	} else {
		m.answer = "That is the last point on this side."
	}
}

// nearest finds the closest of the handles that pass a test, if any, and its distance in units.
func (m *Model) nearest(to, unit figure.XY, passes func(figure.Handle) bool) (index int, distance float64) {
	board := m.screen().board
	index, distance = -1, math.Inf(1)
	for i, h := range board.Handles {
		if board.Up == nil {
			to.Y = h.Y
		}
		if d := math.Hypot((h.X-to.X)/unit.X, (h.Y-to.Y)/unit.Y); (d < distance || index < 0) && (passes == nil || passes(h)) {
			index, distance = i, d
		}
	}
	return index, distance
}

func cannotEdit(m *Model) string {
	if m.screen().result.Data.Rows() > m.config.MaxRows {
		return "Points cannot be edited here in data of more than " + text.Plural(m.config.MaxRows, "row") + "."
	}
	return ""
}

func (m *Model) moveAcross(direction int) { m.movePoint(figure.XY{X: float64(direction)}) }

// moveUpward moves along the one axis that holds values, if there is only one.
func (m *Model) moveUpward(direction int) {
	if m.screen().board.Up == nil {
		m.moveAcross(direction)
	} else {
		m.movePoint(figure.XY{Y: float64(direction)})
	}
}

func (m *Model) movePoint(steps figure.XY) {
	if p, at, found := m.picked(); found {
		m.remember()
		m.placePoint(p, m.stepFrom(at, steps))
	}
}

// stepFrom is a place some steps away. A step is never finer than the rounding of the values.
func (m *Model) stepFrom(at, steps figure.XY) figure.XY {
	board, chart := m.screen().board, m.mainChart()
	along := func(p analysis.Projection, axis figure.Axis, from, steps float64) float64 {
		to := from + steps*moveStep*axis.Size()
		if math.Abs(p.Value(to)-p.Value(from)) < p.Step {
			return p.Of(p.Value(from) + steps*p.Step)
		}
		return to
	}
	if at.X = along(board.Across, chart.X, at.X, steps.X); board.Up != nil {
		at.Y = along(*board.Up, chart.Y, at.Y, steps.Y)
	}
	return at
}

func (m *Model) placePoint(p analysis.Point, to figure.XY) {
	spec := m.spec()
	p.Values = m.screen().board.ValuesAt(p, to)
	spec.Edits = spec.Edits.Move(p)
	m.ask(spec)
}

func (m *Model) exclude() {
	spec := m.spec()
	if m.cursor < 0 && -m.cursor > len(spec.Edits.Added) {
		return
	}
	spec.Edits = spec.Edits.Toggle(m.cursor)
	m.change(spec)
}

func (m *Model) insert() {
	if p, at, found := m.picked(); found {
		m.addPoint(p, m.stepFrom(at, figure.XY{X: 1, Y: 2}))
	}
}

// addPoint takes the values that the chart does not show from a neighbour.
func (m *Model) addPoint(neighbour analysis.Point, at figure.XY) {
	spec := m.spec()
	spec.Edits, m.cursor = spec.Edits.Add(m.screen().board.ValuesAt(neighbour, at))
	m.change(spec)
}

func (m *Model) showLine() {
	p, _, found := m.picked()
	if !found {
		return
	}
	description := m.screen().result.Describe(p)
	m.fetchLines([]analysis.Point{p}, func(m *Model, lines []string) {
		m.page(text.Sentence(p.Label())[:len(p.Label())], []ui.Item{{Text: lines[0]}, {}, {Text: description}})
	})
}

// fetchLines reads the points' original lines, which may mean reading the file again.
func (m *Model) fetchLines(points []analysis.Point, then func(*Model, []string)) {
	data := m.screen().result.Data
	m.run(&m.errand, "Reading", func(ctx context.Context, _ *mailbox) func(*Model) {
		lines, err := data.Lines(ctx, points)
		if err != nil {
			return say(err)
		}
		for i, line := range lines {
			lines[i] = line[:min(len(line), longestLine)]
		}
		return func(m *Model) { then(m, lines) }
	})
}

func say(err error) func(*Model) { return func(m *Model) { m.answer = text.Sentence(err.Error()) } }
