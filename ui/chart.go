package ui

import (
	"strings"

	"github.com/likely/likely/internal/figure"
)

// chart draws a chart with its title, axes and legend, and returns the canvas of its data.
func (f *Frame) chart(chart *figure.Chart, l *layout, area Area, title []span) canvas {
	r := l.area[area]
	plot, legend := l.plotArea(area)
	c := canvas{f, plot, chart}
	titleEnd := f.heading(r, title...)
	if chart.Empty != "" {
		r.takeTop(1)
		f.centre(r, chart.Empty, dim)
	}
	if plot.empty() || chart.Empty != "" {
		return c
	}
	c.draw()
	yNote := c.yAxis()
	if plot.bottom() < r.bottom() {
		c.xAxis(area == MainChart || area == StripChart)
	}
	if area == MainChart || yNote != "" {
		label := span{" " + strings.TrimSpace(yNote+" "+chart.Y.Name()) + " ", dim}
		if width := f.terminal.width(label); titleEnd+width+3 < r.right() || yNote != "" {
			f.writeRight(titleEnd+1, r.y, r.right()-1, span{" ↑", dim}, label)
		}
	}
	switch whole := c.legend(1 << 30); {
	case !legend.empty():
		spans := c.legend(legend.width)
		f.write(max(legend.x, min(plot.x, legend.right()-f.terminal.width(spans...))), legend.y, legend.right(), spans...)
	case yNote == "" && titleEnd+f.terminal.width(whole...)+3 < r.right():
		f.writeRight(r.x, r.y, r.right()-1, append(append([]span{{" ", dim}}, whole...), span{" ", dim})...)
	case area != StripChart:
		spans := c.legend(plot.width)
		x, y := c.emptiestCorner(f.terminal.width(spans...))
		f.write(x, y, plot.right(), spans...)
	}
	return c
}

// emptiestCorner is where a run of that many cells hides the least.
func (c canvas) emptiestCorner(width int) (x, y int) {
	fewest := width + 1
	for _, corner := range [][2]int{{c.right() - width, c.y}, {c.x, c.y}, {c.right() - width, c.bottom() - 1}, {c.x, c.bottom() - 1}} {
		hidden := 0
		for i := range width {
			if c.at(corner[0]+i, corner[1]).glyph != ' ' {
				hidden++
			}
		}
		if hidden < fewest {
			fewest, x, y = hidden, corner[0], corner[1]
		}
	}
	return x, y
}

// legend writes as many entries as fit, shortening their labels first.
func (c canvas) legend(width int) (spans []span) {
	for _, brief := range []bool{false, true} {
		spans = nil
		for i, entry := range c.chart.Legend {
			if entry.Shape == figure.AsOuterBand && !c.showsBands() {
				continue
			}
			label, gap := entry.Label, "  "
			if brief {
				label = strings.TrimSuffix(strings.TrimSuffix(label, " prediction"), " posterior")
				label = strings.TrimSpace(label[strings.LastIndex(label, ":")+1:])
				gap = " "
			}
			if i == 0 {
				gap = ""
			}
			next := []span{{gap, dim}, c.sample(entry), {" " + label, dim}}
			if brief && c.terminal.width(spans...)+c.terminal.width(next...) > width {
				break
			}
			spans = append(spans, next...)
		}
		if c.terminal.width(spans...) <= width {
			break
		}
	}
	return spans
}

// sample is how a legend shows a layer.
func (c canvas) sample(entry figure.Entry) span {
	switch entry.Shape {
	case figure.AsLine:
		if c.terminal.ASCII && c.chart.Bands != nil {
			return span{string(asciiFit), inkOf(entry.Pen)}
		}
		return span{"━", inkOf(entry.Pen)}
	case figure.AsDashes:
		if c.terminal.ASCII {
			return span{string(asciiDash), inkOf(entry.Pen)}
		}
		return span{"┄", inkOf(entry.Pen)}
	case figure.AsInnerBand, figure.AsOuterBand:
		glyph, shade := bandLook(entry.Shape == figure.AsInnerBand)
		if c.terminal.shades() {
			return span{"█", shade}
		}
		return span{string(glyph), dim}
	}
	return span{string(glyphOf(entry.Pen)), inkOf(entry.Pen)}
}

// yAxis draws the axis and its labels, and returns what they leave out.
func (c canvas) yAxis() string {
	for y := c.y; y < c.bottom(); y++ {
		c.put(c.x-1, y, '│', rule)
	}
	if c.chart.Bars != nil && c.chart.Bars.Tally == nil {
		return ""
	}
	ticks, note := c.chart.Y.Ticks(max(min(c.height, 3), 1+c.height/3), labelWidth-1)
	if len(ticks) < 2 {
		ticks, note = c.chart.Y.Ticks(c.height, labelWidth)
	}
	taken := -1
	for _, tick := range ticks {
		if _, y := c.cellOf(figure.XY{X: c.chart.X.Min, Y: tick.At}); y != taken {
			taken = y
			c.writeRight(c.x-gutter, y, c.x-2+len(tick.Label)/labelWidth, span{tick.Label, dim})
			c.put(c.x-1, y, '┤', rule)
		}
	}
	return note
}

// xAxis draws the axis and its labels, and its name at the right end of the line.
func (c canvas) xAxis(named bool) {
	y, axis := c.bottom(), c.chart.X
	c.put(c.x-1, y, '└', rule)
	for x := c.x; x < c.right(); x++ {
		c.put(x, y, '─', rule)
	}
	var (
		ticks []figure.Tick
		note  string
	)
	for most := max(3, c.width/6); most > 0; most-- {
		if ticks, note = axis.Ticks(most, 10); roomy(ticks, c.width) {
			break
		}
	}
	free := c.x - gutter
	for _, tick := range ticks {
		x, _ := c.cellOf(figure.XY{X: tick.At, Y: c.chart.Y.Min})
		if left := min(x-len(tick.Label)/2, c.right()-len(tick.Label)); left >= free {
			c.put(x, y, '┬', rule)
			free = c.write(left, y+1, c.right(), span{tick.Label, dim}) + 1
		}
	}
	name := note
	if named {
		name += " " + axis.Name()
	}
	if name = strings.TrimSpace(name); name != "" {
		c.writeRight(c.x+c.width/4, y, c.right(), span{" " + name, dim})
	}
}

// roomy reports whether labels stand well apart on an axis of that width.
func roomy(ticks []figure.Tick, width int) bool {
	longest := 0
	for _, tick := range ticks {
		longest = max(longest, len(tick.Label))
	}
	return len(ticks)*(longest+3+width/20) <= width+longest+3
}
