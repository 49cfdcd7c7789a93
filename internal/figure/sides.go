package figure

import (
	"math"
	"slices"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/text"
)

func (d *drawing) curveSides() {
	c := d.Curve
	byDegree := errorChart("Error by degree", c.ByDegree, PickDegree, float64(c.Degree))
	d.Charts[Side], d.Charts[Extra] = byDegree, d.scoreChart()
	switch {
	case d.Spec.Bayes:
		d.Charts[Side], d.Charts[Extra] = d.Charts[Extra], byDegree
	case len(c.ByRidge.At) > 0:
		d.Charts[Side], d.Charts[Extra] = errorChart("Error by ln λ", c.ByRidge, PickLogRidge, math.Log(d.Spec.Ridge)), byDegree
	}
}

// errorChart leaves room for the error of the stiffest fit; that of a wild one may run off the top.
func errorChart(title string, errors analysis.ErrorCurve, picks Pick, current float64) *Chart {
	if len(errors.At) == 0 {
		return nil
	}
	chart := &Chart{Title: title, Picks: picks, X: Axis{Span: padded(spanOf(errors.At...), 0), Whole: true}}
	top, lowest := 1.3*spanOf(errors.Seen...).Max, spanOf(errors.New...).Min
	chart.Y.Span = padded(analysis.Span{Max: top}, 0)
	scale := func(v float64) float64 { return v }
	if lowest < top/15 {
		floor := max(lowest/3, top*1e-9)
		scale = func(v float64) float64 { return math.Log(max(v, floor)) }
		chart.Y = Axis{Span: analysis.Span{Min: scale(0), Max: scale(top)}, Log: true}
	}
	series := func(label string, pen Pen, values []float64) {
		points := pairs(errors.At, values)
		for i := range points {
			points[i].Y = scale(points[i].Y)
		}
		chart.addLine(label, Line{pen, points, pen == Seen})
		chart.markAt(points, current)
	}
	series("seen", Seen, errors.Seen)
	chart.Marks = nil
	if errors.Fresh {
		series("new", Unseen, errors.New)
	} else {
		series("left out", Unseen, errors.New)
	}
	return chart
}

// markAt marks the point nearest to x. One without a value is marked beyond the top.
func (c *Chart) markAt(points []XY, x float64) {
	if i := slices.IndexFunc(points, func(p XY) bool { return math.Abs(p.X-x) <= 0.5 }); i >= 0 {
		at := points[i]
		if !text.Finite(at.Y) {
			at.Y = c.Y.At(2)
		}
		c.Marks = append(c.Marks, Dot{XY: at, Pen: Chosen})
	}
}

// scoreChart shows what the automatic degree optimises.
func (d *drawing) scoreChart() *Chart {
	c := d.Curve
	title, label := "Score by degree", "misfit + penalty: lowest wins"
	if d.Spec.Bayes {
		title, label = "Evidence by degree", "ln p(data): highest wins"
	}
	var points []XY
	for _, score := range c.Scores {
		if d.Spec.Bayes {
			score.Criterion = score.LogEvidence
		}
		points = append(points, XY{float64(score.Degree), score.Criterion})
	}
	chart := choiceChart(title, label, points, PickDegree, float64(c.Degree))
	// The penalty soars as the degree nears the number of points, which would flatten the rest.
	contenders := analysis.EmptySpan()
	for _, p := range points[:min(len(points), c.Best+4)] {
		contenders = contenders.With(p.Y)
	}
	if !d.Spec.Bayes {
		chart.Y.Span = padded(contenders, 0.08)
	}
	return chart
}

// choiceChart plots a score over the values of a whole-number setting.
func choiceChart(title, label string, points []XY, picks Pick, current float64) *Chart {
	xs, ys := analysis.EmptySpan(), analysis.EmptySpan()
	for _, p := range points {
		xs, ys = xs.With(p.X), ys.With(p.Y)
	}
	if xs.Size() == 0 {
		xs.Max++
	}
	chart := &Chart{Title: title, Picks: picks, X: Axis{Span: xs, Whole: true}, Y: Axis{Span: padded(ys, 0.04)}}
	chart.addLine(label, Line{Pen: Fit, Points: points})
	chart.markAt(points, current)
	return chart
}

func (d *drawing) mixtureSides() {
	m := d.Mixture
	last := max(m.Last(), 0)
	at := m.Iteration
	if m.Optimum {
		at = last
	}
	last = max(last, at)
	var points []XY
	for i, stride := 0, 1+last/gridPoints; i <= last; i++ {
		if i%stride == 0 || i < gridPoints/4 || i == at || i == last {
			points = append(points, XY{float64(i), m.History[i].LogLikelihood})
		}
	}
	d.Charts[Side] = choiceChart("Log-likelihood", "by iteration", points, PickIteration, float64(at))
	if m.Search == nil || len(m.Search.Candidates) < 2 {
		return
	}
	points = nil
	for _, c := range m.Search.Candidates {
		points = append(points, XY{float64(c.K), c.BIC})
	}
	d.Charts[Extra] = choiceChart("BIC by components", "lowest wins", points, PickComponents, float64(len(m.Components)))
	if m.Optimum {
		d.Charts[Side], d.Charts[Extra] = d.Charts[Extra], d.Charts[Side]
	}
}
