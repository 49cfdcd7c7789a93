// Package figure turns a Result into charts that know no size and no medium. The terminal and the
// exported figures both draw these, and a chart costs the same whatever the size of the data.
package figure

import (
	"github.com/likely/likely/internal/analysis"
)

// Pen says what a mark stands for: from 0 up a mixture's component, else one of the roles.
type Pen int

// The roles.
const (
	Background Pen = -1 - iota // the flat component; as an owner in em.Scores it is −1 too
	Data
	Fit
	Sum
	Truth
	Ghost
	Guide
	Seen
	Unseen
	Excluded
	Alert
	Chosen
)

// XY is a position in a chart's coordinates.
type XY struct{ X, Y float64 }

// Line is a polyline. Points that are not finite break it.
type Line struct {
	Pen    Pen
	Points []XY
	Dashed bool
}

// Dot is a point, with an error bar of ± Error, or a label if it has Text.
type Dot struct {
	XY
	Pen   Pen
	Error float64
	Text  string
	Rare  bool // one of the rows that large data is drawn with only to show how far it reaches
}

// Band is the area between two polylines over the same x.
type Band struct {
	Low, High []XY
	Inner     bool
}

// Shape is how a legend shows an entry.
type Shape int

// The shapes.
const (
	AsDot Shape = iota
	AsLine
	AsDashes
	AsInnerBand
	AsOuterBand
)

// Entry is an item of a legend.
type Entry struct {
	Label string
	Pen   Pen
	Shape Shape
}

// Chart is one plot. Its layers are listed from the back to the front.
type Chart struct {
	Title  string
	X, Y   Axis
	Legend []Entry
	Bands  []Band
	Bars   *Bars
	Lines  []Line
	Cloud  []Dot // the data, which a crowded chart may draw finer
	Marks  []Dot // always drawn whole, on top
	Picks  Pick
	Empty  string // why there is nothing to draw
}

// Pick is the setting that a chart's x axis runs over, and that a click on it sets.
type Pick int

// The settings.
const (
	PickNothing Pick = iota
	PickDegree
	PickLogRidge
	PickIteration
	PickComponents
)

func (c *Chart) addLine(label string, line Line) {
	c.Lines = append(c.Lines, line)
	if shape := AsLine; label != "" {
		if line.Dashed {
			shape = AsDashes
		}
		c.Legend = append(c.Legend, Entry{label, line.Pen, shape})
	}
}

func (c *Chart) addLevel(y float64) {
	c.addLine("", Line{Guide, []XY{{c.X.Min, y}, {c.X.Max, y}}, true})
}

// gridPoints is how finely curves are sampled: about one point for each dot of a wide terminal.
const gridPoints = 321

func grid(span analysis.Span) []float64 {
	xs := make([]float64, gridPoints)
	for i := range xs {
		xs[i] = span.At(float64(i) / (gridPoints - 1))
	}
	return xs
}

func trace(xs []float64, f func(float64) float64) []XY {
	points := make([]XY, len(xs))
	for i, x := range xs {
		points[i] = XY{x, f(x)}
	}
	return points
}

func pairs(xs, ys []float64) []XY {
	points := make([]XY, min(len(xs), len(ys)))
	for i := range points {
		points[i] = XY{xs[i], ys[i]}
	}
	return points
}
