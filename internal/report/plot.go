package report

import (
	"context"
	"fmt"
	"image/color"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/likely/likely/fit"
	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/figure"
	"github.com/likely/likely/internal/text"
)

const (
	pageWidth, pageHeight = 7.5 * vg.Inch, 5 * vg.Inch
	pageMargin            = 10
	legendWidth           = 100
	titleLength           = 80 // characters that fit across the page
	dotsPerInch           = 200
)

// CheckPlotName fails unless a path names a format that figures come in.
func CheckPlotName(path string) error {
	if !slices.Contains([]string{".svg", ".png", ".pdf"}, strings.ToLower(filepath.Ext(path))) {
		return fmt.Errorf("a figure's name must end in .svg, .png or .pdf, and %q does not", path)
	}
	return nil
}

func newPage(path string) vg.CanvasWriterTo {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png":
		return vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(pageWidth, pageHeight), vgimg.UseDPI(dotsPerInch))}
	case ".pdf":
		page := vgpdf.New(pageWidth, pageHeight)
		page.EmbedFonts(true)
		return page
	}
	return vgsvg.New(pageWidth, pageHeight)
}

// WritePlot draws the main chart, with a curve's residuals under it, in the format that path names.
func WritePlot(ctx context.Context, w io.Writer, r *analysis.Result, view figure.View, path string) error {
	if err := CheckPlotName(path); err != nil {
		return err
	}
	board, err := figure.Draw(ctx, r, view)
	if err != nil {
		return err
	}
	page := newPage(path)
	whole := draw.New(page)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	area := draw.Crop(whole, pageMargin, -pageMargin-legendWidth, pageMargin, -pageMargin)

	chart, strip := board.Charts[figure.Main], board.Charts[figure.Strip]
	main := newPlot(chart, 8)
	main.Title.Text, main.Title.Padding = plotTitle(r), 8
	if r.Curve != nil && !r.Data.Variables[0].IsTime() {
		if equation := "y = " + r.Curve.Equation(fit.Plain, "x"); len(equation) <= titleLength {
			main.Title.Text += "\n" + equation
		}
	}
	if r.Curve != nil && strip.Empty == "" {
		lower, cut := newPlot(strip, 4), area.Size().Y*0.3
		if strip.X == chart.X {
			main.X.Label.Text = ""
		}
		below := draw.Crop(area, 0, 0, 0, cut-area.Size().Y)
		area = draw.Crop(area, 0, 0, cut+6, 0)
		// The two plots' data areas start at the same x.
		indent := main.DataCanvas(area).Min.X - lower.DataCanvas(below).Min.X
		area, below = draw.Crop(area, max(0, -indent), 0, 0, 0), draw.Crop(below, max(0, indent), 0, 0, 0)
		lower.Draw(below)
	}
	main.Draw(area)
	drawLegend(legendOf(r, chart), main, draw.Crop(area, area.Size().X+8, legendWidth, 0, -22))
	_, err = page.WriteTo(w)
	return err
}

func plotTitle(r *analysis.Result) string {
	what := "mixture of "
	if r.Curve != nil {
		what = fmt.Sprint("polynomial of degree ", r.Curve.Degree)
	} else {
		what += text.Plural(len(r.Mixture.Components), "component")
	}
	return text.Clean(fmt.Sprintf("%s: %s, %s", filepath.Base(r.Spec.Name()), what, text.Plural(int(r.Data.Observations()), "row")))
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// newPlot draws on the unit square, so that no data is too large or too small for gonum/plot.
func newPlot(chart *figure.Chart, yTicks int) *plot.Plot {
	p := plot.New()
	p.Title.TextStyle.Font = sans(11)
	setAxis(&p.X, chart.X, 8)
	setAxis(&p.Y, chart.Y, yTicks)
	p.Add(layers{chart})
	return p
}

func setAxis(target *plot.Axis, axis figure.Axis, most int) {
	ticks, note := axis.Ticks(most, 10)
	target.Min, target.Max, target.Padding = 0, 1, 0
	target.Label.Text, target.Label.Padding = strings.TrimSpace(note+" "+axis.Name()), 4
	target.Label.TextStyle.Font, target.Tick.Label.Font, target.Tick.Length = sans(10), sans(9), 4
	target.Tick.Marker = plot.ConstantTicks(mapped(ticks, func(t figure.Tick) plot.Tick {
		return plot.Tick{Value: math.Min(math.Max(axis.Share(t.At), 0), 1), Label: t.Label}
	}))
}

// thumbnail is a legend's picture of an entry.
type thumbnail figure.Entry

func (t thumbnail) Thumbnail(c *draw.Canvas) {
	switch t.Shape {
	case figure.AsDot:
		c.DrawGlyph(glyphStyle(t.Pen, 2.5), c.Center())
	case figure.AsLine, figure.AsDashes:
		c.StrokeLine2(lineStyle(t.Pen, t.Shape == figure.AsDashes), c.Min.X, c.Center().Y, c.Max.X, c.Center().Y)
	default:
		c.SetColor(bandColour(t.Shape == figure.AsInnerBand))
		c.Fill(c.Path())
	}
}

// legendOf gives each component's entry its weight. In a histogram it is a line, as drawn.
func legendOf(r *analysis.Result, chart *figure.Chart) []figure.Entry {
	return mapped(chart.Legend, func(entry figure.Entry) figure.Entry {
		if entry.Pen >= 0 {
			entry.Label += "  " + text.Brief(100*r.Mixture.Components[entry.Pen].Weight, 3) + "%"
		}
		if chart.Bars != nil && entry.Pen >= figure.Background {
			entry.Shape = figure.AsLine
		}
		return entry
	})
}

func drawLegend(entries []figure.Entry, p *plot.Plot, area draw.Canvas) {
	legend := p.Legend
	legend.TextStyle.Font, legend.Top, legend.Left, legend.Padding = sans(9), true, true, vg.Length(min(4, 40/len(entries)))
	for _, entry := range entries {
		legend.Add(entry.Label, thumbnail(entry))
	}
	legend.Draw(area)
}
