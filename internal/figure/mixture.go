package figure

import (
	"context"
	"math"
	"slices"

	"github.com/likely/likely/em"
	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/text"
)

// ellipseRadius is in standard deviations.
const ellipseRadius = 2

func (d *drawing) mixture(ctx context.Context) error {
	draw := d.plane
	switch {
	case d.view.Second:
		draw = d.byRow
	case d.Spec.Kind == analysis.CurveMixture:
		draw = d.curves
	case len(d.Data.X) == 1:
		draw = d.histogram
	}
	if err := draw(ctx); err != nil {
		return err
	}
	d.explainRows()
	d.mixtureSides()
	return nil
}

// owners is the mixture whose responsibilities colour the data.
func (d *drawing) owners() em.Mixture {
	if previous, stepped := d.Mixture.Previous(); stepped && d.view.Phase == analysis.MStep {
		return previous.Mixture
	}
	return d.Mixture.Mixture
}

func (d *drawing) projection(variable int) analysis.Projection {
	if d.Spec.Kind == analysis.CurveMixture {
		return analysis.Projection{Variable: variable}
	}
	m := d.Mixture
	return analysis.Projection{Variable: variable, Log: m.OnLogScale(variable), Step: m.StepOf(variable), Shift: m.ShiftOf(variable)}
}

// Columns is the pair of columns that a scatter of that many shows.
func (v View) Columns(count int) (across, up int) {
	if v.Axes[0] == v.Axes[1] || max(v.Axes[0], v.Axes[1]) >= count {
		return 0, min(1, count-1)
	}
	return v.Axes[0], v.Axes[1]
}

func (d *drawing) componentLegend(chart *Chart) {
	for k := range d.Mixture.Components {
		chart.Legend = append(chart.Legend, Entry{text.Letter(k), Pen(k), AsDot})
	}
	if d.Mixture.Background > 0 {
		chart.Legend = append(chart.Legend, Entry{"background", Background, AsDot})
	}
}

// colour gives each drawn row to its owner, and marks the anomalies of a converged fit.
func (d *drawing) colour(ctx context.Context, chart *Chart) (em.Scores, error) {
	d.componentLegend(chart)
	final := d.Mixture.Converged || d.Mixture.Optimum
	if d.Up == nil && !final {
		return em.Scores{}, nil
	}
	scores, err := d.owners().Score(ctx, d.Data.MixtureData(d.sketch.Points...))
	if err != nil {
		return scores, err
	}
	odd := false
	for i, owner := range scores.Owner {
		dot := Dot{XY: d.Handles[i].XY, Pen: Pen(owner), Rare: i >= d.sketch.Even}
		if scores.Anomaly[i] && final {
			dot.Pen, odd = Alert, true
			chart.Marks = append(chart.Marks, dot)
		} else if d.Up != nil {
			chart.Cloud = append(chart.Cloud, dot)
		}
	}
	if odd {
		chart.Legend = append(chart.Legend, Entry{"anomaly", Alert, AsDot})
	}
	return scores, nil
}

// certaintyStrip shows, under a scatter, how sure each row's owner is of it.
func (d *drawing) certaintyStrip(main *Chart, scores em.Scores) {
	chart := &Chart{
		Title: "How sure the owner is", X: main.X, Y: Axis{Span: analysis.Span{Max: 1}, Label: "responsibility"},
		Legend: []Entry{{"largest responsibility", Data, AsDot}},
	}
	chart.Y.Min = min(0.5, 1/float64(len(scores.P)))
	for i, owner := range scores.Owner {
		shares := scores.Background
		if owner >= 0 {
			shares = scores.P[owner]
		}
		chart.Cloud = append(chart.Cloud, Dot{XY: XY{d.Handles[i].X, shares[i]}, Pen: Pen(owner)})
	}
	d.Charts[Strip] = chart
}

// ownedScatter draws the rows coloured by owner, with the strip under them.
func (d *drawing) ownedScatter(ctx context.Context, across, up analysis.Projection, margins XY) (*Chart, error) {
	chart, err := d.scatter(ctx, across, up, d.Spec.Kind == analysis.Mixture, margins)
	if err != nil {
		return nil, err
	}
	scores, err := d.colour(ctx, chart)
	if err == nil {
		d.certaintyStrip(chart, scores)
	}
	return chart, err
}

func (d *drawing) byRow(ctx context.Context) error {
	variable, _ := d.view.Columns(len(d.Data.X))
	if d.Spec.Kind == analysis.CurveMixture {
		variable = 1
	}
	chart, err := d.ownedScatter(ctx, analysis.Projection{Variable: analysis.RowOrder}, d.projection(variable), XY{0, 0.03})
	if err == nil {
		chart.Title = "By row"
	}
	return err
}

func (d *drawing) plane(ctx context.Context) error {
	across, up := d.view.Columns(len(d.Data.X))
	chart, err := d.ownedScatter(ctx, d.projection(across), d.projection(up), XY{0.15, 0.15})
	if err != nil {
		return err
	}
	if g := d.ghost(); g != nil && slices.Equal(g.Mixture.Log, d.Mixture.Log) {
		for _, c := range g.Mixture.Components {
			chart.addLine("", Line{Ghost, ellipse(c, across, up), true})
		}
		chart.Legend = append(chart.Legend, Entry{"pinned", Ghost, AsDashes})
	}
	for k, c := range d.Mixture.Components {
		chart.addLine("", Line{Pen: Pen(k), Points: ellipse(c, across, up)})
		chart.Marks = append(chart.Marks, Dot{XY: XY{c.Mean[across], c.Mean[up]}, Pen: Pen(k), Text: text.Letter(k)})
	}
	chart.Legend = append(chart.Legend, Entry{"2 sd", Data, AsLine})
	return nil
}

// ellipse is the contour of a component in two columns: with correlation ρ = cos φ, it is
// (σ₁ cos θ, σ₂ cos(θ + φ)).
func ellipse(c em.Component, i, j int) []XY {
	const corners = 72
	lag := math.Acos(min(max(c.Correlation(i, j), -1), 1))
	points := make([]XY, corners+1)
	for n := range points {
		angle := 2 * math.Pi * float64(n) / corners
		points[n] = XY{c.Mean[i] + ellipseRadius*c.SD[i]*math.Cos(angle), c.Mean[j] + ellipseRadius*c.SD[j]*math.Cos(angle+lag)}
	}
	return points
}

func (d *drawing) curves(ctx context.Context) error {
	chart, err := d.ownedScatter(ctx, d.projection(0), d.projection(1), XY{0.02, 0.08})
	if err != nil {
		return err
	}
	xs := grid(chart.X.Span)
	if g := d.ghost(); g != nil {
		for _, c := range g.Mixture.Components {
			chart.addLine("", Line{Ghost, trace(xs, c.Curve.At), true})
		}
		chart.Legend = append(chart.Legend, Entry{"pinned", Ghost, AsDashes})
	}
	components := d.Mixture.Components
	for k, c := range components {
		off := func(sds float64) []XY {
			return trace(xs, func(x float64) float64 { return c.Curve.At(x) + sds*c.Sigma })
		}
		chart.Bands = append(chart.Bands, Band{Low: off(-ellipseRadius), High: off(ellipseRadius)})
		chart.addLine("", Line{Pen: Pen(k), Points: off(0)})
		x := chart.X.At(0.9 - 0.8*float64(k)/float64(len(components)+1))
		chart.Marks = append(chart.Marks, Dot{XY: XY{x, c.Curve.At(x)}, Pen: Pen(k), Text: text.Letter(k)})
	}
	chart.Legend = append(chart.Legend, Entry{"± 2 sd", Data, AsOuterBand})
	return nil
}
