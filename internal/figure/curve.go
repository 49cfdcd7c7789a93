package figure

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/likely/likely/fit"
	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/text"
)

const posteriorDraws = 5

func (d *drawing) curve(ctx context.Context) error {
	c := d.Curve
	up := analysis.Projection{Variable: 1}
	extent, err := d.Data.Extent(ctx, up)
	if err != nil {
		return err
	}
	// The margin leaves room for the band of the automatic fit, which many points would fill themselves.
	margin := 0.08
	if first, last := c.Range(); c.N < 200 {
		for _, p := range d.predict(c.Reference, []float64{first/2 + last/2}) {
			margin = min(max(margin, (p.Prediction[1]-p.Mean)/extent.All.Size()), 0.3)
		}
	}
	chart, err := d.scatter(ctx, analysis.Projection{}, up, false, XY{0.02, margin})
	if err != nil {
		return err
	}
	chart.Legend = []Entry{{"data", Data, AsDot}}
	chart.Cloud = make([]Dot, len(d.sketch.Rows))
	for i, h := range d.Handles[:len(chart.Cloud)] {
		chart.Cloud[i] = Dot{XY: h.XY, Pen: Data, Error: d.sd(h.Point), Rare: i >= d.sketch.Even}
	}
	xs := grid(chart.X.Span)
	chart.addLine("fit", Line{Pen: Fit, Points: trace(xs, c.At)})
	if d.HasTrueCurve() {
		chart.addLine("truth", Line{Truth, trace(xs, d.Spec.Demo.Curve), true})
	}
	if g := d.ghost(); g != nil {
		chart.addLine("pinned", Line{Ghost, trace(xs, g.Curve.At), true})
	}
	if d.Spec.Bayes {
		for _, draw := range c.Draws(posteriorDraws, uint64(d.Spec.Draw.Seed)) {
			chart.addLine("", Line{Pen: Guide, Points: trace(xs, draw)})
		}
		chart.Legend = append(chart.Legend, Entry{"draws", Guide, AsLine})
	}
	slices.Reverse(chart.Lines)
	predictions := d.predict(c.Polynomial, xs)
	d.addBands(chart, predictions, false)
	d.markFindings(chart)
	d.explainRows()

	if d.Charts[Strip] = d.residuals(predictions); d.view.Second {
		d.Charts[Strip] = d.quantiles()
	}
	d.curveSides()
	return nil
}

func (d *drawing) sd(p analysis.Point) float64 {
	if d.Data.SD == nil {
		return 0
	}
	return p.Values[2]
}

// predict returns nil where the noise is unknown.
func (d *drawing) predict(p *fit.Polynomial, xs []float64) (predictions []fit.Prediction) {
	if (p.Interpolates || p.Exact) && d.Data.SD == nil {
		return nil
	}
	band := p.Band(d.Spec.Level)
	for _, x := range xs {
		predictions = append(predictions, band.At(x))
	}
	return predictions
}

// addBands shades the plug-in band inside the prediction band, around the curve or around zero.
func (d *drawing) addBands(chart *Chart, predictions []fit.Prediction, aroundZero bool) {
	if predictions == nil {
		return
	}
	outer, inner := Band{}, Band{Inner: true}
	for _, p := range predictions {
		origin := 0.0
		if aroundZero {
			origin = p.Mean
		}
		outer.Low, outer.High = append(outer.Low, XY{p.X, p.Prediction[0] - origin}), append(outer.High, XY{p.X, p.Prediction[1] - origin})
		inner.Low, inner.High = append(inner.Low, XY{p.X, p.Plugin[0] - origin}), append(inner.High, XY{p.X, p.Plugin[1] - origin})
	}
	chart.Bands = []Band{outer, inner}
	label := text.Percent(d.Spec.Level) + " prediction"
	if d.Spec.Bayes {
		label = text.Percent(d.Spec.Level) + " posterior"
	}
	chart.Legend = append(chart.Legend, Entry{"plug-in", Data, AsInnerBand}, Entry{label, Data, AsOuterBand})
}

// flagged is the rows that the notes name.
func (d *drawing) flagged() (points []analysis.Point) {
	for _, row := range []int{d.Curve.Diagnostics.Outlier, d.Curve.Diagnostics.Leverage} {
		if row >= 0 {
			points = append(points, d.Data.Point(row))
		}
	}
	return points
}

func (d *drawing) markFindings(chart *Chart) {
	for _, p := range d.flagged() {
		at, _ := d.Place(p)
		chart.Marks = append(chart.Marks, Dot{XY: at, Pen: Alert})
		if !slices.ContainsFunc(d.Handles, func(h Handle) bool { return h.Line == p.Line }) {
			d.Handles = append(d.Handles, Handle{p, at})
		}
	}
	if len(d.flagged()) > 0 {
		chart.Legend = append(chart.Legend, Entry{"noted", Alert, AsDot})
	}
	if len(d.Curve.Predictions)+len(d.Curve.Solutions) > 0 {
		chart.Legend = append(chart.Legend, Entry{"asked for", Chosen, AsDot})
	}
	for _, p := range d.Curve.Predictions {
		chart.Marks = append(chart.Marks, Dot{XY: XY{p.X, p.Mean}, Pen: Chosen})
	}
	for _, s := range d.Curve.Solutions {
		chart.Marks = append(chart.Marks, Dot{XY: XY{s.X, s.Y}, Pen: Chosen})
	}
}

func (d *drawing) residual(p analysis.Point, pen Pen) Dot {
	return Dot{XY: XY{p.Values[0], p.Values[1] - d.Curve.At(p.Values[0])}, Pen: pen, Error: d.sd(p)}
}

// residuals takes its scale from the automatic fit, so that it holds still as the degree changes,
// unless that would hide more than a quarter of the points.
func (d *drawing) residuals(predictions []fit.Prediction) *Chart {
	main, reference := d.Charts[Main], d.Curve.Reference
	chart := &Chart{Title: "Residuals", X: main.X, Cloud: make([]Dot, 0, len(d.sketch.Points))}
	var reach, largest float64
	for _, p := range d.predict(reference, []float64{main.X.At(0.02), main.X.At(0.5), main.X.At(0.98)}) {
		reach = max(reach, min(p.Prediction[1]-p.Mean, 4*(p.Plugin[1]-p.Mean)))
	}
	for i, p := range d.sketch.Points {
		reach = max(reach, math.Abs(p.Values[1]-reference.At(p.Values[0]))+d.sd(p))
		chart.Cloud = append(chart.Cloud, d.residual(p, Data))
		chart.Cloud[i].Rare = i >= d.sketch.Even
	}
	hidden := 0
	for _, dot := range chart.Cloud {
		if largest = max(largest, math.Abs(dot.Y)); math.Abs(dot.Y) > 1.1*reach {
			hidden++
		}
	}
	if 4*hidden > len(chart.Cloud) {
		reach = largest
	}
	if reference.Exact && d.Curve.NoResiduals() || !(reach > 0) {
		reach = main.Y.Size() / 10
	}
	chart.Y = Axis{Span: analysis.Span{Min: -1.1 * reach, Max: 1.1 * reach}, Label: "residual"}
	chart.Legend = []Entry{{"data − fit", Data, AsDot}}
	chart.addLevel(0)
	d.addBands(chart, predictions, true)
	chart.Legend = chart.Legend[:1]
	for _, p := range d.flagged() {
		chart.Marks = append(chart.Marks, d.residual(p, Alert))
	}
	return chart
}

// quantiles plots the sorted, standardised residuals against those of a normal distribution.
func (d *drawing) quantiles() *Chart {
	chart := &Chart{Title: "Normal Q-Q", Legend: []Entry{{"residuals in sds", Data, AsDot}}}
	if d.Curve.NoResiduals() {
		chart.Empty = "No residuals are left."
		return chart
	}
	scores := make([]float64, d.sketch.Even)
	for i, p := range d.sketch.Points[:len(scores)] {
		dot := d.residual(p, Data)
		if scores[i] = dot.Y / d.Curve.ResidualSD; dot.Error > 0 {
			scores[i] = dot.Y / dot.Error
		}
	}
	slices.Sort(scores)
	for i, score := range scores {
		chart.Cloud = append(chart.Cloud, Dot{XY: XY{distuv.UnitNormal.Quantile((float64(i) + 0.5) / float64(len(scores))), score}, Pen: Data})
	}
	reach := max(2, 0.3-chart.Cloud[0].X)
	chart.X = Axis{Span: analysis.Span{Min: -reach, Max: reach}, Label: "normal quantile"}
	chart.Y = Axis{Span: chart.X.With(scores[0]).With(scores[len(scores)-1]), Label: "standardised residual"}
	chart.addLine("normal", Line{Guide, []XY{{-reach, -reach}, {reach, reach}}, true})
	return chart
}
