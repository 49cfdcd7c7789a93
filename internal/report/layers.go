package report

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/likely/likely/internal/figure"
	"github.com/likely/likely/internal/text"
)

// okabeIto is a colour-blind-safe set, less its yellow, which vanishes on white.
var okabeIto = []color.NRGBA{{0, 114, 178, 255}, {230, 159, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {86, 180, 233, 255}, {213, 94, 0, 255}, {100, 80, 160, 255}}

func colourOf(pen figure.Pen) color.NRGBA {
	switch pen {
	case figure.Data, figure.Sum:
		return color.NRGBA{30, 30, 30, 255}
	case figure.Fit:
		return okabeIto[0]
	case figure.Chosen:
		return okabeIto[1]
	case figure.Truth:
		return okabeIto[2]
	case figure.Ghost:
		return okabeIto[3]
	case figure.Alert:
		return color.NRGBA{200, 30, 30, 255}
	}
	if pen < 0 {
		return color.NRGBA{140, 140, 140, 255}
	}
	return okabeIto[int(pen)%len(okabeIto)]
}

// tint mixes a colour with white, which every format draws alike.
func tint(c color.NRGBA, strength float64) color.NRGBA {
	mix := func(v uint8) uint8 { return uint8(255 - strength*float64(255-v)) }
	return color.NRGBA{mix(c.R), mix(c.G), mix(c.B), 255}
}

func bandColour(inner bool) color.Color {
	if inner {
		return tint(okabeIto[0], 0.26)
	}
	return tint(okabeIto[0], 0.12)
}

func lineStyle(pen figure.Pen, dashed bool) draw.LineStyle {
	style := draw.LineStyle{Color: colourOf(pen), Width: 1.5}
	if pen == figure.Guide || pen == figure.Sum {
		style.Width = 0.7
	}
	if dashed {
		style.Dashes, style.Width = []vg.Length{4, 3}, min(style.Width, 1)
	}
	return style
}

func glyphStyle(pen figure.Pen, radius vg.Length) draw.GlyphStyle {
	style := draw.GlyphStyle{Color: colourOf(pen), Radius: radius, Shape: draw.CircleGlyph{}}
	switch {
	case pen == figure.Excluded:
		style.Shape = draw.CrossGlyph{}
	case pen == figure.Alert:
		style.Shape = draw.RingGlyph{}
	case pen >= 0:
		style.Shape = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.PyramidGlyph{}, draw.BoxGlyph{}}[pen%3]
	}
	return style
}

// layers draws a chart as a gonum/plot Plotter.
type layers struct{ chart *figure.Chart }

// placed maps points onto the canvas. Far ones are drawn in, as clipping loses its digits on them.
func (l layers) placed(c draw.Canvas, points ...figure.XY) (placed []vg.Point) {
	for _, p := range points {
		x, y := l.chart.X.Share(p.X), l.chart.Y.Share(p.Y)
		if x, y = min(max(x, -1e3), 1e3), min(max(y, -1e3), 1e3); text.Finite(x + y) {
			placed = append(placed, vg.Point{X: c.X(x), Y: c.Y(y)})
		}
	}
	return placed
}

func (l layers) Plot(c draw.Canvas, _ *plot.Plot) {
	for _, band := range l.chart.Bands {
		back := l.placed(c, band.High...)
		slices.Reverse(back)
		c.FillPolygon(bandColour(band.Inner), c.ClipPolygonXY(append(l.placed(c, band.Low...), back...)))
	}
	if l.chart.Bars != nil {
		l.bars(c)
	}
	radius := vg.Length(min(2.4, max(0.7, 6-1.5*math.Log10(float64(1+len(l.chart.Cloud))))))
	for _, dot := range slices.Backward(l.chart.Cloud) {
		if dot.Error > 0 && radius > 1 {
			bar := l.placed(c, figure.XY{X: dot.X, Y: dot.Y - dot.Error}, figure.XY{X: dot.X, Y: dot.Y + dot.Error})
			c.StrokeLines(draw.LineStyle{Color: colourOf(dot.Pen), Width: 0.6}, c.ClipLinesXY(bar)...)
		}
		style := glyphStyle(dot.Pen, radius)
		if dot.Rare {
			style.Color = tint(colourOf(dot.Pen), 0.25)
		}
		for _, at := range l.placed(c, dot.XY) {
			c.DrawGlyph(style, at)
		}
	}
	for _, line := range l.chart.Lines {
		for rest := line.Points; len(rest) > 0; {
			end := slices.IndexFunc(rest, func(p figure.XY) bool { return !text.Finite(p.Y) })
			if end < 0 {
				end = len(rest)
			}
			c.StrokeLines(lineStyle(line.Pen, line.Dashed), c.ClipLinesXY(l.placed(c, rest[:end]...))...)
			rest = rest[min(end+1, len(rest)):]
		}
	}
	l.marks(c)
}

// marks out of view stand at the edge.
func (l layers) marks(c draw.Canvas) {
	for _, mark := range l.chart.Marks {
		for _, at := range l.placed(c, mark.XY) {
			at = vg.Point{X: min(max(at.X, c.Min.X), c.Max.X), Y: min(max(at.Y, c.Min.Y), c.Max.Y)}
			if mark.Text == "" {
				c.DrawGlyphNoClip(glyphStyle(mark.Pen, 3.5), at)
				continue
			}
			style := draw.TextStyle{Color: color.Black, Font: sans(11), XAlign: draw.XCenter, YAlign: draw.YCenter, Handler: plot.DefaultTextHandler}
			if at.Y == c.Max.Y {
				at.X, style.XAlign = at.X+3, draw.XLeft // beside a spike that runs off the top
			}
			c.FillText(style, at, mark.Text)
		}
	}
}

func (l layers) bars(c draw.Canvas) {
	bars := l.chart.Bars
	for bin := range bars.Bins {
		from, to := float64(bin)/float64(bars.Bins), float64(bin+1)/float64(bars.Bins)
		left, right := l.chart.X.At(from), l.chart.X.At(to)
		height, base := bars.Tally.Density(left, right), 0.0
		parts := bars.Split(from, to)
		for i, owner := range bars.Owners {
			top := base + height*parts[i]
			if top-base > l.chart.Y.Size()/1000 {
				corners := l.placed(c, figure.XY{X: left, Y: base}, figure.XY{X: left, Y: top}, figure.XY{X: right, Y: top}, figure.XY{X: right, Y: base})
				c.FillPolygon(tint(colourOf(owner), 0.4), c.ClipPolygonXY(corners))
			}
			base = top
		}
	}
}
