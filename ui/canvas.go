package ui

import (
	"math"
	"slices"

	grid "github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/canvas/runes"
	"github.com/muesli/termenv"

	"github.com/likely/likely/internal/figure"
	"github.com/likely/likely/internal/text"
)

// A cell is 2 braille dots wide and 4 high.
const dotsAcross, dotsDown = 2, 4

// In ASCII the fitted curve is starred, as strokes would drown among the dots of its bands.
const asciiDash, asciiFit = '~', '*'

// brailleDots holds the pattern of each single dot, by column and row.
var brailleDots = func() (patterns [dotsAcross][dotsDown]rune) {
	for x := range patterns {
		for y := range patterns[x] {
			one := runes.NewPatternDotsGrid(dotsAcross, dotsDown)
			one.Set(x, y)
			patterns[x][y] = one.BraillePatterns()[0][0] - runes.BrailleBlockOffset
		}
	}
	return patterns
}()

// canvas draws a chart's layers in a block of cells. It clips everything, as ntcharts does not.
type canvas struct {
	*Frame
	rect
	chart *figure.Chart
}

func (c canvas) draw() {
	c.bands()
	if c.chart.Bars != nil {
		c.bars()
	}
	// Few points are drawn bold and over the lines; many are drawn as fine dots under them.
	room := min(c.width*c.height/4, 1000)
	if c.chart.Bands != nil {
		room = c.width * 5 / 4
	}
	crowded := len(c.chart.Cloud) > room
	c.errorBars(crowded)
	if crowded {
		c.cloud()
	}
	for _, line := range c.chart.Lines {
		c.line(line)
	}
	for _, dot := range c.chart.Cloud {
		if !crowded || !c.inView(dot.XY) {
			c.mark(dot)
		}
	}
	for _, dot := range c.chart.Marks {
		c.mark(dot)
	}
}

func (c canvas) inView(p figure.XY) bool { return c.chart.X.Holds(p.X) && c.chart.Y.Holds(p.Y) }

// shareOf places a point in the unit square, from the top left.
func (c canvas) shareOf(p figure.XY) figure.XY {
	return figure.XY{X: c.chart.X.Share(p.X), Y: 1 - c.chart.Y.Share(p.Y)}
}

// dotAt is the dot at a place in the unit square, or the nearest one.
func (c canvas) dotAt(share figure.XY) grid.Point {
	index := func(share float64, dots int) int { return int(min(max(share*float64(dots), 0), float64(dots-1))) }
	return grid.Point{X: index(share.X, c.width*dotsAcross), Y: index(share.Y, c.height*dotsDown)}
}

func (c canvas) cellOf(p figure.XY) (x, y int) {
	dot := c.dotAt(c.shareOf(p))
	return c.x + dot.X/dotsAcross, c.y + dot.Y/dotsDown
}

func (c canvas) setDot(dot grid.Point, i ink, loose bool) {
	target := c.at(c.x+dot.X/dotsAcross, c.y+dot.Y/dotsDown)
	if !runes.IsBraillePattern(target.glyph) || target.loose != loose {
		target.glyph = runes.BrailleBlockOffset
	}
	target.glyph, target.ink, target.loose = target.glyph|brailleDots[dot.X%dotsAcross][dot.Y%dotsDown], i, loose
}

// dense reports so many points that lines must clear their way through.
func (c canvas) dense() bool { return len(c.chart.Cloud) > c.width*c.height }

func (c canvas) cloud() {
	// Rare rows come last in the list, and go first, so that the fair sample sets a shared cell's ink.
	for _, dot := range slices.Backward(c.chart.Cloud) {
		i := inkOf(dot.Pen)
		switch {
		case dot.Rare && dot.Pen >= 0:
			i = fillOf(dot.Pen)
		case dot.Rare:
			i = rule
		case dot.Pen == figure.Data && c.dense():
			i = dim
		}
		switch {
		case !c.inView(dot.XY):
		case c.terminal.ASCII && dot.Rare:
			c.mark(figure.Dot{XY: dot.XY, Pen: figure.Guide})
		case c.terminal.ASCII || dot.Pen >= 0 && c.terminal.Colours == termenv.Ascii:
			c.mark(dot)
		default:
			c.setDot(c.dotAt(c.shareOf(dot.XY)), i, c.dense())
		}
	}
}

// mark draws a point or a label in a cell of its own. One out of view points the way from the edge.
func (c canvas) mark(dot figure.Dot) {
	if math.IsNaN(dot.X) || math.IsNaN(dot.Y) {
		return
	}
	x, y := c.cellOf(dot.XY)
	glyph, i := glyphOf(dot.Pen), inkOf(dot.Pen)
	switch {
	case dot.X < c.chart.X.Min:
		glyph = '◂'
	case dot.X > c.chart.X.Max:
		glyph = '▸'
	case dot.Y > c.chart.Y.Max:
		glyph = '▴'
	case dot.Y < c.chart.Y.Min && c.chart.Bars == nil:
		glyph = '▾'
	case dot.Text != "":
		c.write(min(x, c.right()-len(dot.Text)), y, c.right(), span{dot.Text, strong})
		return
	}
	if !c.inView(dot.XY) && dot.Pen == figure.Data {
		i = dim
	}
	c.put(x, y, glyph, i)
}

func (c canvas) errorBars(crowded bool) {
	for _, dot := range c.chart.Cloud {
		if dot.Error > 0 && !crowded {
			c.line(figure.Line{Pen: figure.Guide, Points: []figure.XY{{X: dot.X, Y: dot.Y - dot.Error}, {X: dot.X, Y: dot.Y + dot.Error}}})
		}
	}
}

func (c canvas) line(line figure.Line) {
	i, path := inkOf(line.Pen), make([]grid.Point, 0, 2*len(line.Points))
	for n := 1; n < len(line.Points); n++ {
		a, b, visible := clip(c.shareOf(line.Points[n-1]), c.shareOf(line.Points[n]))
		if !visible {
			continue
		}
		from, to := c.dotAt(a), c.dotAt(b)
		if touching(from, to) {
			path = extend(extend(path, from), to)
			continue
		}
		dots := graph.GetLinePoints(from, to)
		if dots[0] != from {
			slices.Reverse(dots)
		}
		for _, dot := range dots {
			path = extend(path, dot)
		}
	}
	for n, dot := range path {
		x, y := c.x+dot.X/dotsAcross, c.y+dot.Y/dotsDown
		switch {
		case y == c.bottom()-1 && runes.IsLowerBlockElement(c.at(x, y).glyph) && c.at(x, y).behind == plain && c.chart.Bars != nil:
			// A low bar would vanish under the line.
		case line.Dashed && c.terminal.ASCII:
			if x%2 == 0 {
				c.put(x, y, asciiDash, i)
			}
		case c.terminal.ASCII && c.chart.Bands != nil && line.Pen != figure.Guide:
			c.put(x, y, asciiFit, i)
		case !line.Dashed || n%2 == 0:
			c.setDot(dot, i, line.Dashed && !c.dense())
		}
	}
}

func touching(a, b grid.Point) bool { return max(a.X-b.X, b.X-a.X, a.Y-b.Y, b.Y-a.Y) <= 1 }

// extend adds a dot to a path, cutting the corner that would make the line two dots thick.
func extend(path []grid.Point, dot grid.Point) []grid.Point {
	n := len(path)
	switch {
	case n > 0 && path[n-1] == dot:
		return path
	case n > 1 && path[n-2] != dot && touching(path[n-2], dot):
		path = path[:n-1]
	}
	return append(path, dot)
}

// clip cuts a segment to the unit square (Liang and Barsky).
func clip(a, b figure.XY) (from, to figure.XY, visible bool) {
	dx, dy := b.X-a.X, b.Y-a.Y
	if !text.Finite(dx + dy) {
		return a, b, false
	}
	enter, leave := 0.0, 1.0
	for _, edge := range [4][2]float64{{-dx, a.X}, {dx, 1 - a.X}, {-dy, a.Y}, {dy, 1 - a.Y}} {
		switch toward, room := edge[0], edge[1]; {
		case toward < 0:
			enter = max(enter, room/toward)
		case toward > 0:
			leave = min(leave, room/toward)
		case room < 0:
			return a, b, false
		}
	}
	return figure.XY{X: a.X + enter*dx, Y: a.Y + enter*dy}, figure.XY{X: a.X + leave*dx, Y: a.Y + leave*dy}, enter <= leave
}

// cursor brackets a point.
func (c canvas) cursor(at figure.XY) {
	if c.empty() || math.IsNaN(at.X+at.Y) {
		return
	}
	x, y := c.cellOf(at)
	c.put(x-1, y, '[', chosen)
	c.put(x, y, '◉', chosen)
	c.put(x+1, y, ']', chosen)
}
