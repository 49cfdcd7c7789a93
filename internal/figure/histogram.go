package figure

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/likely/likely/em"
	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/text"
)

func (d *drawing) histogram(ctx context.Context) error {
	d.Across = d.projection(0)
	x, err := d.axis(ctx, d.Across, true, 0.04)
	if err != nil {
		return err
	}
	if step := d.Across.Step; !d.Across.Log {
		x.Min, x.Max = x.Min-step/2, x.Max+step/2
	} else if zero := d.Across.Cell(0); step > 0 && x.Min < zero.Max {
		x.Min = min(x.Min, zero.Min)
	}
	chart := d.mainChart(x, Axis{Label: "density"})
	bars, err := d.shares(ctx, chart.X.Span)
	if err != nil {
		return err
	}
	strip := *bars
	d.Charts[Strip] = &Chart{Title: "Who owns each value", X: chart.X, Y: Axis{Span: analysis.Span{Max: 1}}, Bars: &strip}
	d.componentLegend(d.Charts[Strip])

	if bars.Tally, err = d.Data.Tally(ctx, d.Across, chart.X.Span); err != nil {
		return err
	}
	bars.Bins = int(min(max(2.5*math.Sqrt(bars.Tally.Total-bars.Tally.Below-bars.Tally.Above), 10), 200))
	chart.Bars = bars
	if d.view.Window == (Window{}) {
		for bin := range bars.Bins {
			chart.Y.Span = chart.Y.With(1.2 * bars.Tally.Density(x.At(float64(bin)/float64(bars.Bins)), x.At(float64(bin+1)/float64(bars.Bins))))
		}
		chart.Y.Span = padded(chart.Y.Span, 0)
	}
	if err := d.grasp(ctx, chart); err != nil {
		return err
	}
	if _, err := d.colour(ctx, chart); err != nil {
		return err
	}
	d.addDensities(chart)
	return nil
}

// shares are the responsibilities across a span.
func (d *drawing) shares(ctx context.Context, span analysis.Span) (*Bars, error) {
	smooth := d.owners()
	var places, values []float64
	for _, x := range slices.Compact(gridWithPeaks(span, smooth.Components)) {
		places, values = append(places, span.Share(x)), append(values, min(d.Across.Value(x), math.MaxFloat64))
	}
	smooth.Resolution = make([]float64, len(smooth.Resolution))
	scores, err := smooth.Score(ctx, em.Data{Columns: [][]float64{values}})
	bars := &Bars{Shares: scores.P, places: places, scores: scores.Score}
	for k := range scores.P {
		bars.Owners = append(bars.Owners, Pen(k))
	}
	if smooth.Background > 0 {
		bars.Owners, bars.Shares = append(bars.Owners, Background), append(slices.Clip(bars.Shares), scores.Background)
	}
	return bars, err
}

func weightedDensity(c em.Component) func(float64) float64 {
	normal := distuv.Normal{Mu: c.Mean[0], Sigma: c.SD[0]}
	return func(x float64) float64 { return c.Weight * normal.Prob(x) }
}

// gridWithPeaks adds points around each mean, so that no narrow component falls between two.
func gridWithPeaks(span analysis.Span, components []em.Component) []float64 {
	xs := grid(span)
	for _, c := range components {
		for sds := -4.0; sds <= 4 && c.SD[0] < 2*span.Size()/gridPoints; sds++ {
			xs = append(xs, c.Mean[0]+sds*c.SD[0])
		}
	}
	slices.Sort(xs)
	return xs
}

func totalDensity(span analysis.Span, components []em.Component) []XY {
	points := trace(gridWithPeaks(span, components), func(float64) float64 { return 0 })
	for _, c := range components {
		density := weightedDensity(c)
		for i := range points {
			points[i].Y += density(points[i].X)
		}
	}
	return points
}

// offTheAxis breaks a density's line in its far tails, where it would only repaint the axis.
func offTheAxis(chart *Chart, points []XY) []XY {
	shows := func(i int) bool { return i >= 0 && i < len(points) && points[i].Y >= chart.Y.Max/1000 }
	for i := range points {
		if !shows(i-1) && !shows(i) && !shows(i+1) {
			points[i].Y = math.NaN()
		}
	}
	return points
}

func (d *drawing) addDensities(chart *Chart) {
	components := d.Mixture.Components
	if g := d.ghost(); g != nil && g.Mixture.OnLogScale(0) == d.Across.Log {
		chart.addLine("pinned", Line{Ghost, totalDensity(chart.X.Span, g.Mixture.Components), true})
	}
	if len(components) > 1 {
		chart.addLine("sum", Line{Pen: Sum, Points: offTheAxis(chart, totalDensity(chart.X.Span, components))})
	}
	for k, c := range components {
		density := weightedDensity(c)
		chart.addLine("", Line{Pen: Pen(k), Points: offTheAxis(chart, trace(gridWithPeaks(chart.X.Span, components[k:k+1]), density))})
		peak := XY{c.Mean[0], min(density(c.Mean[0])+chart.Y.Size()/12, chart.Y.Max)}
		chart.Marks = append(chart.Marks, Dot{XY: peak, Pen: Pen(k), Text: text.Letter(k)})
	}
}
