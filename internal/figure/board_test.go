package figure

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/likely/likely/em"
	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/dataset"
	"github.com/likely/likely/internal/dataset/demo"
)

func board(t *testing.T, s analysis.Spec, view View) *Board {
	t.Helper()
	r, err := analysis.NewEngine().Run(t.Context(), s, analysis.Observer{})
	if err != nil {
		t.Fatal(err)
	}
	b, err := Draw(t.Context(), r, view)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestLargeDataIsReducedAndKeepsItsOutliers(t *testing.T) {
	columns := analysis.FirstDemo(analysis.Curve).Table(demo.Draw{N: 200_000}).Columns
	x, y := columns[0].Values, slices.Clone(columns[1].Values)
	odd := map[int]float64{1234: 4, 77_777: -5, 199_998: 3}
	for row, v := range odd {
		y[row] = v
	}
	cloud := board(t, analysis.NewSpec(analysis.Curve, analysis.Source{Table: dataset.FromColumns("big", []string{"x", "y"}, [][]float64{x, y})}), View{}).Charts[Main].Cloud
	if len(cloud) > 4000 {
		t.Errorf("%d points are drawn", len(cloud))
	}
	for row, v := range odd {
		if !slices.ContainsFunc(cloud, func(d Dot) bool { return d.XY == XY{x[row], v} }) {
			t.Errorf("row %d is not drawn", row)
		}
	}
}

func TestHistogramAndDensityHaveUnitArea(t *testing.T) {
	table, err := dataset.Open(t.Context(), "../testdata/cases/latency.log", dataset.Options{})
	if err != nil {
		t.Fatal(err)
	}
	chart := board(t, analysis.NewSpec(analysis.Mixture, analysis.Source{Table: table}), View{}).Charts[Main]
	var xs, ys []float64
	for _, p := range chart.Lines[0].Points {
		if !math.IsNaN(p.Y) {
			xs, ys = append(xs, p.X), append(ys, p.Y)
		}
	}
	bars := chart.Bars.Tally.Density(chart.X.Min, chart.X.Max) * chart.X.Size()
	if curve := integrate.Trapezoidal(xs, ys); !chart.X.Log || math.Abs(bars-1) > 0.01 || math.Abs(curve-1) > 0.015 {
		t.Errorf("log axis %t, area of the bars %g and of the curve %g", chart.X.Log, bars, curve)
	}
	// Whole milliseconds are spread over their intervals, so the first hump has no gaps.
	if chart.Bars.Tally.Density(math.Log(2.3), math.Log(2.4)) < 0.1 {
		t.Error("the histogram is a comb")
	}
}

func TestBarBelongsToAComponentNarrowerThanItself(t *testing.T) {
	var values []float64
	for i := range 500 {
		z := distuv.UnitNormal.Quantile((float64(i) + 0.5) / 500)
		values = append(values, 10*z, 7.3+1e-4*z)
	}
	table := dataset.FromColumns("narrow", []string{"x"}, [][]float64{values})
	chart := board(t, analysis.NewSpec(analysis.Mixture, analysis.Source{Table: table}), View{}).Charts[Main]
	// The broad component has 3% of its rows between 7 and 8, and the narrow one all of its own.
	if parts := chart.Bars.Split(chart.X.Share(7), chart.X.Share(8)); len(parts) != 2 || math.Abs(parts[1]-0.97) > 0.01 {
		t.Errorf("the bar is split %v, want 0.03 and 0.97", parts)
	}
}

func TestQQPlotOfNormalQuantilesIsTheDiagonal(t *testing.T) {
	y := []float64{0.3186393639643752, -1.1503493803760079, 1.1503493803760079, -0.3186393639643752} // Φ⁻¹ of 5/8, 1/8, 7/8, 3/8
	s := analysis.NewSpec(analysis.Curve, analysis.Source{Table: dataset.FromColumns("q", []string{"x", "y", "sd"}, [][]float64{{1, 2, 3, 4}, y, {1, 1, 1, 1}})})
	s.Degree, s.SD = 0, "sd"
	for _, dot := range board(t, s, View{Second: true}).Charts[Strip].Cloud {
		if math.Abs(dot.X-dot.Y) > 1e-9 {
			t.Errorf("%v is off the diagonal", dot.XY)
		}
	}
}

func TestEllipseIsAContour(t *testing.T) {
	c := em.Component{Mean: []float64{1, 2}, SD: []float64{2, 5}, Cholesky: [][]float64{{2}, {-3, 4}}}
	for _, p := range ellipse(c, 0, 1) {
		u := (p.X - 1) / 2
		if distance := math.Hypot(u, (p.Y-2+3*u)/4); math.Abs(distance-ellipseRadius) > 1e-12 {
			t.Fatalf("%v is %g sds out", p, distance)
		}
	}
}
