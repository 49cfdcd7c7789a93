package figure

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/likely/likely/internal/analysis"
)

// Panel names a chart's place on a Board.
type Panel int

// The panels.
const (
	Main Panel = iota
	Strip
	Side
	Extra
	Panels // how many there are
)

// Window is the part of the main chart in view. The zero Window shows all of it.
type Window struct{ X, Y analysis.Span }

// View is how to look at a Result.
type View struct {
	Window Window
	Second bool   // the Q-Q plot in place of the residuals, or values by row in place of the main chart
	Axes   [2]int // the columns of a scatter, if they differ
	Phase  analysis.Phase
	Ghost  *analysis.Result // a pinned fit to compare with
}

// Handle is a row of the data that a cursor can rest on, with its place on the main chart.
type Handle struct {
	analysis.Point
	XY
}

// Board is the charts of one screen. Those that do not apply are nil.
type Board struct {
	Charts  [Panels]*Chart
	Handles []Handle // from left to right
	// Across and Up turn values into the main chart's coordinates. Up is nil for a histogram.
	Across analysis.Projection
	Up     *analysis.Projection
}

// Draw builds the charts of a result.
func Draw(ctx context.Context, r *analysis.Result, view View) (*Board, error) {
	d := &drawing{Result: r, view: view, Board: &Board{}}
	draw := d.mixture
	if r.Curve != nil {
		draw = d.curve
	}
	if err := draw(ctx); err != nil {
		return nil, err
	}
	slices.SortStableFunc(d.Handles, func(a, b Handle) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) })
	return d.Board, nil
}

// Place is where a point stands on the main chart.
func (b *Board) Place(p analysis.Point) (XY, bool) {
	if b.Across.Variable == analysis.RowOrder {
		i := slices.IndexFunc(b.Handles, func(h Handle) bool { return h.Line == p.Line })
		if i < 0 {
			return XY{}, false
		}
		return b.Handles[i].XY, true
	}
	at := XY{X: b.Across.Of(p.Values[b.Across.Variable])}
	if b.Up != nil {
		at.Y = b.Up.Of(p.Values[b.Up.Variable])
	}
	return at, true
}

// ValuesAt returns a point's values once it is moved to a place on the main chart.
func (b *Board) ValuesAt(p analysis.Point, to XY) []float64 {
	values := slices.Clone(p.Values)
	set := func(along analysis.Projection, coordinate float64) {
		if along.Variable == analysis.RowOrder {
			return
		}
		if values[along.Variable] = along.Value(coordinate); along.Step > 0 {
			values[along.Variable] = math.Round(values[along.Variable]/along.Step) * along.Step
		}
	}
	if set(b.Across, to.X); b.Up != nil {
		set(*b.Up, to.Y)
	}
	return values
}

// drawing is a Board in the making.
type drawing struct {
	*analysis.Result
	*Board
	view   View
	sketch *analysis.Sketch
}

// axis frames the data along a projection: all of it, or its bulk, with a margin on each side.
func (d *drawing) axis(ctx context.Context, along analysis.Projection, bulk bool, margin float64) (Axis, error) {
	extent, err := d.Data.Extent(ctx, along)
	span := extent.All
	if bulk {
		span = extent.Bulk
	}
	axis := Axis{Span: padded(span, margin), Label: "row", Whole: true}
	if along.Variable != analysis.RowOrder {
		v := d.Data.Variables[along.Variable]
		axis.Label, axis.Variable, axis.Log, axis.Whole = v.Label(), v, along.Log, v.RowNumber
	}
	return axis, err
}

// scatter sets up the main chart of one variable against another, and the handles of its rows.
func (d *drawing) scatter(ctx context.Context, across, up analysis.Projection, bulk bool, margins XY) (*Chart, error) {
	x, err := d.axis(ctx, across, bulk, margins.X)
	if err != nil {
		return nil, err
	}
	y, err := d.axis(ctx, up, bulk, margins.Y)
	if err != nil {
		return nil, err
	}
	chart := d.mainChart(x, y)
	d.Across, d.Up = across, &up
	return chart, d.grasp(ctx, chart)
}

func (d *drawing) mainChart(x, y Axis) *Chart {
	if d.view.Window != (Window{}) {
		x.Span, y.Span = d.view.Window.X, d.view.Window.Y
	}
	d.Charts[Main] = &Chart{Title: "Fit", X: x, Y: y}
	return d.Charts[Main]
}

// grasp chooses the rows to draw. Their handles come in the sketch's order, then the excluded rows.
func (d *drawing) grasp(ctx context.Context, chart *Chart) (err error) {
	up, upSpan := d.Across, chart.X.Span
	if d.Up != nil {
		up, upSpan = *d.Up, chart.Y.Span
	}
	if d.sketch, err = d.Data.Sketch(ctx, d.Across, up, chart.X.Span, upSpan); err != nil {
		return err
	}
	d.Handles = make([]Handle, 0, len(d.sketch.Points)+len(d.Data.Excluded))
	for i, p := range d.sketch.Points {
		if d.Across.Variable == analysis.RowOrder {
			d.Handles = append(d.Handles, Handle{p, XY{float64(d.sketch.Rows[i] + 1), up.Of(p.Values[up.Variable])}})
		} else {
			at, _ := d.Place(p)
			d.Handles = append(d.Handles, Handle{p, at})
		}
	}
	for _, p := range d.Data.Excluded {
		if at, placed := d.Place(p); placed {
			d.Handles = append(d.Handles, Handle{p, at})
			chart.Marks = append(chart.Marks, Dot{XY: at, Pen: Excluded})
		}
	}
	return nil
}

// explainRows adds to the main chart's legend the rows that are drawn specially.
func (d *drawing) explainRows() {
	chart := d.Charts[Main]
	if len(d.Data.Excluded) > 0 {
		chart.Legend = slices.Insert(chart.Legend, min(1, len(chart.Legend)), Entry{"excluded", Excluded, AsDot})
	}
	if d.sketch.Even < len(d.sketch.Rows) && d.Up != nil {
		chart.Legend = append(chart.Legend, Entry{"faint: rare rows", Guide, AsDot})
	}
}

// ghost is the pinned fit, if it is of the same kind and columns.
func (d *drawing) ghost() *analysis.Result {
	if g := d.view.Ghost; g != nil && g.Spec.Kind == d.Spec.Kind && slices.Equal(g.Data.Variables, d.Data.Variables) {
		return g
	}
	return nil
}

// padded adds a margin to a span, and gives one of no size a width.
func padded(span analysis.Span, margin float64) analysis.Span {
	if !(span.Min <= span.Max) {
		return analysis.Span{Max: 1}
	}
	if size := max(math.Abs(span.Min), math.Abs(span.Max)); span.Size() <= 1e-14*size {
		reach := cmp.Or(size/10, 1)
		return analysis.Span{Min: span.Min - reach, Max: span.Max + reach}
	}
	return span.With(span.At(-margin)).With(span.At(1 + margin))
}

func spanOf(values ...float64) analysis.Span {
	span := analysis.EmptySpan()
	for _, v := range values {
		span = span.With(v)
	}
	return span
}
