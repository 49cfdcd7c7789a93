package ui

import (
	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/figure"
)

// The smallest window that the explorer draws in.
const (
	MinWidth  = 60
	MinHeight = 16
)

const (
	// gutter holds a y label, and the axis after a space.
	labelWidth = 7
	gutter     = labelWidth + 1
	// A side chart needs a title, three rows, an axis and its labels.
	smallestChart = 6
)

// layout places everything. Drawing and mouse hits both use it.
type layout struct {
	area                           [areas]rect
	body, caption, remarks, footer rect
	table                          table
	sharedAxis                     bool // the strip lies under the main chart, and uses its x axis
}

func (t Terminal) usable() bool { return t.Width >= MinWidth && t.Height >= MinHeight }

func arrange(s *Scene, t Terminal) (l layout) {
	page := rect{1, 0, t.Width - 2, t.Height}
	gap := 0
	if t.Height >= 30 {
		gap = 1
	}
	l.area[Tabs] = page.takeTop(1)
	page.takeTop(gap)
	l.footer = page.takeBottom(1)
	page.takeBottom(gap)
	if s.Caption != nil && s.Overlay == nil {
		l.caption = page.takeBottom(1 + min(4, 1+captionLength/page.width))
		l.remarks = page.takeBottom(1 + gap)
	} else {
		l.remarks = page.takeBottom(min(2+(t.Height-MinHeight)/12, 5))
	}
	page.takeBottom(gap)
	if s.Overlay != nil {
		page.height, l.remarks.y, l.remarks.height = l.remarks.bottom()-1-page.y, l.remarks.bottom()-1, 1
		l.area[Menu] = page
		return l
	}
	if s.Result != nil && s.Result.Mixture != nil {
		l.area[Timeline] = page.takeBottom(1)
		page.takeBottom(gap)
	}
	if l.body = page; s.Result == nil {
		return l
	}
	if s.Full == Table || s.Chart(s.Full) != nil {
		l.area[s.Full], l.table = page, parameterTable(s, t, page.width)
		return l
	}
	side := page
	side.width = min(max(page.width*2/5-8, 31), 50)
	l.table = parameterTable(s, t, side.width)
	side.width += min(max(l.table.width(t)-1-side.width, 0), page.width/8) // for numbers with exponents
	side.x, page.width = page.right()-side.width, page.width-side.width-2-gap
	l.arrangeCharts(s, page, gap)
	l.arrangeSide(s, side, gap)
	return l
}

// captionLength is the room that a lesson's caption is given, in characters.
const captionLength = 220

func (l *layout) arrangeCharts(s *Scene, column rect, gap int) {
	strip := s.Chart(StripChart)
	l.sharedAxis = strip.X == s.Chart(MainChart).X
	rows := max(4, column.height*2/7)
	switch {
	case strip.Bars != nil:
		rows = 2 + column.height/12
	case !l.sharedAxis:
		rows += 2
	}
	// A mixture's scatter needs the height more than its strip does.
	least := 10
	if s.Result.Mixture != nil && strip.Bars == nil {
		least = 18
	}
	if column.height-rows >= least {
		l.area[StripChart] = column.takeBottom(rows)
		column.takeBottom(gap)
	}
	l.area[MainChart] = column
}

// arrangeSide gives the table a fixed share, so that the charts under it hold still until it needs more.
func (l *layout) arrangeSide(s *Scene, column rect, gap int) {
	share := column.height * 2 / 5
	rows := max(share, min(1+l.table.essential, column.height-smallestChart-gap), min(1+len(l.table.rows), column.height-2*smallestChart))
	if column.height-gap-rows < smallestChart || column.height < 14 && 1+l.table.essential > rows {
		rows = column.height
	}
	l.area[Table] = column.takeTop(rows)
	column.takeTop(gap)
	if s.Chart(ExtraChart) != nil && column.height >= 17 {
		l.area[ExtraChart] = column.takeBottom(column.height * 4 / 9)
		column.takeBottom(gap)
	}
	l.area[SideChart] = column
}

// plotArea is the cells that a chart's data is drawn in, and the row of its legend, if it has one.
func (l *layout) plotArea(area Area) (plot, legend rect) {
	plot = l.area[area]
	plot.takeTop(1)
	if area != StripChart || !l.sharedAxis {
		plot.takeBottom(2)
	}
	if plot.height >= 6 && (area != StripChart || l.area[MainChart].empty()) {
		legend = plot.takeTop(1)
	}
	plot.x, plot.width = plot.x+gutter, plot.width-gutter
	return plot, legend
}

// Hit is what lies under the mouse.
type Hit struct {
	Area  Area
	At    figure.XY // on a chart, in its coordinates
	Cell  figure.XY // the size of a cell there
	Index int       // a tab, a menu item or an iteration
	Knob  *Knob     // in the table
}

// Locate finds what is drawn at a cell.
func Locate(s *Scene, t Terminal, x, y int) Hit {
	if !t.usable() {
		return Hit{}
	}
	l := arrange(s, t)
	for area, r := range l.area {
		if r.holds(x, y) {
			return l.locateIn(s, t, Area(area), x, y)
		}
	}
	return Hit{}
}

// LocateIn is Locate for a drag, which stays with the area that it started in.
func LocateIn(s *Scene, t Terminal, area Area, x, y int) Hit {
	if !t.usable() {
		return Hit{}
	}
	l := arrange(s, t)
	if l.area[area].empty() {
		return Hit{}
	}
	return l.locateIn(s, t, area, x, y)
}

func (l *layout) locateIn(s *Scene, t Terminal, area Area, x, y int) Hit {
	hit, r, found := Hit{Area: area}, l.area[area], true
	switch area {
	case Tabs:
		for kind := range analysis.Kinds {
			if x >= r.x {
				hit.Index = int(kind)
			}
			r.x += t.width(tab(kind, s.Screen))
		}
		found = x < r.x
	case Timeline:
		hit.Index = newTrack(s, r).iterationAt(x)
	case Menu:
		hit.Index, found = newPage(s.Overlay, t, r).itemAt(y)
	case Table:
		hit.Knob = l.table.knobAt(s, r, x, y)
	default:
		plot, _ := l.plotArea(area)
		chart := s.Chart(area)
		if found = chart != nil && !plot.empty(); found {
			hit.Cell = figure.XY{X: chart.X.Size() / float64(plot.width), Y: chart.Y.Size() / float64(plot.height)}
			x, y = min(max(x, plot.x), plot.right()-1), min(max(y, plot.y), plot.bottom()-1)
			hit.At.X = chart.X.At((float64(x-plot.x) + 0.5) / float64(plot.width))
			hit.At.Y = chart.Y.At((float64(plot.bottom()-y) - 0.5) / float64(plot.height))
		}
	}
	if !found {
		return Hit{}
	}
	return hit
}
