package ui

import (
	"math"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"github.com/likely/likely/internal/figure"
)

// bandLook is a band's glyph where there are no shades, and its shade where there are.
func bandLook(inner bool) (rune, ink) {
	if inner {
		return '▒', innerBand
	}
	return '░', outerBand
}

// showsBands is false for the bands of a mixture's curves where only glyphs could draw them, as
// those would bury the glyphs of the points.
func (c canvas) showsBands() bool {
	return len(c.chart.Bands) > 0 && (c.terminal.shades() || c.chart.Bands[len(c.chart.Bands)-1].Inner)
}

// bands shades to the nearest half cell. A cell that is then drawn in takes one shade.
func (c canvas) bands() {
	if !c.showsBands() {
		return
	}
	halves := make([]ink, 2*c.height)
	for column := range c.width {
		clear(halves)
		for _, band := range c.chart.Bands {
			i := int((float64(column) + 0.5) / float64(c.width) * float64(len(band.Low)))
			top, bottom := c.shareOf(band.High[i]).Y, c.shareOf(band.Low[i]).Y
			_, shade := bandLook(band.Inner)
			for half := range halves {
				if middle := (float64(half) + 0.5) / float64(len(halves)); top <= middle && middle <= bottom {
					halves[half] = shade
				}
			}
		}
		for row := range c.height {
			c.shade(c.at(c.x+column, c.y+row), halves[2*row], halves[2*row+1])
		}
	}
}

func (c canvas) shade(target *cell, upper, lower ink) {
	switch {
	case upper == plain && lower == plain:
	case !c.terminal.shades():
		target.glyph, _ = bandLook(min(upper, lower) == innerBand)
		target.ink = dim
	case upper == lower || c.terminal.ASCII:
		target.behind = min(upper, lower)
	case upper > lower:
		*target = cell{glyph: '▀', ink: upper, behind: lower}
	default:
		*target = cell{glyph: '▄', ink: lower, behind: upper}
	}
}

// bars draws each column of a histogram to an eighth of a cell, stacked by owner.
func (c canvas) bars() {
	bars := c.chart.Bars
	wide := 1
	if bars.Tally != nil {
		wide = max(1, int(math.Round(float64(c.width)/float64(bars.Bins))))
	}
	across := func(column int) float64 { return float64(min(column, c.width)) / float64(c.width) }
	for column := range c.width {
		first := column / wide * wide
		from, to := across(first), across(first+wide)
		height, parts := float64(c.height), bars.Split(from, to)
		if bars.Tally != nil {
			density := bars.Tally.Density(c.chart.X.At(from), c.chart.X.At(to))
			if height *= c.chart.Y.Share(density); density*c.chart.X.Size()*bars.Tally.Total > 0.1*float64(c.width) {
				height = max(height, 0.125)
			}
		}
		for row := 0; row < c.height && float64(row) < height; row++ {
			filled := min(1, height-float64(row))
			owner := ownerAt(bars.Owners, parts, (float64(row)+filled/2)/height)
			c.bar(c.at(c.x+column, c.bottom()-1-row), owner, filled)
		}
	}
}

// ownerAt is the owner a fraction of the way up a bar.
func ownerAt(owners []figure.Pen, parts []float64, up float64) figure.Pen {
	for i, owner := range owners {
		if up -= parts[i]; up <= 0 {
			return owner
		}
	}
	return owners[len(owners)-1]
}

func (c canvas) bar(target *cell, owner figure.Pen, filled float64) {
	block := runes.LowerBlockElementFromFloat64(filled)
	switch {
	case block == runes.Null:
	case c.chart.Bars.Tally == nil || block == runes.FullBlock && (c.terminal.ASCII || !c.terminal.shades()):
		target.glyph, target.ink = glyphOf(owner), inkOf(owner)
	case c.terminal.ASCII:
		target.glyph, target.ink = block, inkOf(owner)
	case block == runes.FullBlock:
		// The colour behind stays when a curve takes the cell.
		*target = cell{glyph: block, ink: fillOf(owner), behind: fillOf(owner)}
	default:
		target.glyph, target.ink = block, fillOf(owner)
	}
}
