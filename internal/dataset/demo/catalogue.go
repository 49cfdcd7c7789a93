package demo

import (
	"context"
	_ "embed"
	"math"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/likely/likely/internal/dataset"
)

// All lists the demos.
var All = []*Demo{
	{
		Name: "sine", About: "sin 2πx with normal noise",
		Shape: OneCurve, Columns: []string{"x", "y"}, N: 10, Noise: 0.2, Degree: 3,
		Curve: func(x float64) float64 { return math.Sin(2 * math.Pi * x) }, generate: aroundCurve,
	},
	{
		Name: "wild", About: "a cubic of which every tenth point is wild",
		Shape: OneCurve, Columns: []string{"x", "y"}, N: 60, Noise: 0.1, Degree: 3,
		Curve: func(x float64) float64 { return 20 * x * (x - 0.5) * (x - 1) }, generate: withWildPoints,
	},
	{
		Name: "signal", About: "a narrow signal inside wide noise",
		Shape: Populations, Columns: []string{"x"}, N: 1000, Noise: 3,
		Start:    []Component{normal(0.5, 5, 1), normal(0.5, -5, 5)},
		truth:    func(noise float64) []Component { return []Component{normal(0.6, 3, 0.5), normal(0.4, 0, noise)} },
		generate: fromPopulations,
	},
	{
		Name: "peaks", About: "three populations, two of them close",
		Shape: Populations, Columns: []string{"x"}, N: 600, Noise: 0.7,
		Start: []Component{normal(1, -2, 2), normal(1, 3, 2), normal(1, 7, 2)},
		truth: func(noise float64) []Component {
			return []Component{normal(0.3, -3, noise), normal(0.3, 0, noise), normal(0.4, 8, 2*noise)}
		},
		generate: fromPopulations,
	},
	{
		Name: "faithful", About: "Old Faithful's eruptions, standardised (Azzalini and Bowman 1990; Härdle 1991)",
		Shape: Populations, Columns: []string{"eruptions", "waiting"}, N: 272, Recorded: true,
		Start:    []Component{{0.5, []float64{-1, 1}, []float64{1, 1}}, {0.5, []float64{1, -1}, []float64{1, 1}}},
		generate: standardisedFaithful,
	},
	{
		Name: "lines", About: "two straight lines in one cloud",
		Shape: SeveralCurves, Columns: []string{"x", "y"}, N: 200, Noise: 0.15, Degree: 1,
		Start:    []Component{line(1.6, -0.1, 0.6), line(1, 0.3, 0.6)},
		truth:    func(noise float64) []Component { return []Component{line(0, 3, noise), line(2, -1.5, noise)} },
		generate: fromLines,
	},
}

func normal(weight, mean, sd float64) Component {
	return Component{weight, []float64{mean}, []float64{sd}}
}

// line is one of an equal pair.
func line(intercept, slope, sd float64) Component {
	return Component{0.5, []float64{intercept, slope}, []float64{sd}}
}

// aroundCurve spaces x as numpy.linspace(0, 1, N) does.
func aroundCurve(d *Demo, draw Draw, random *randomState) [][]float64 {
	x, y := make([]float64, draw.N), make([]float64, draw.N)
	for i := range x {
		x[i] = float64(i) * (1 / float64(max(1, draw.N-1)))
		if i > 0 && i == draw.N-1 {
			x[i] = 1
		}
		y[i] = random.normal(d.Curve(x[i]), draw.Noise)
	}
	return [][]float64{x, y}
}

func withWildPoints(d *Demo, draw Draw, random *randomState) [][]float64 {
	columns := aroundCurve(d, draw, random)
	for i := 4; i < draw.N; i += 10 {
		jump := random.normal(0.5, 1)
		columns[1][i] += jump + math.Copysign(1, jump)
	}
	return columns
}

// pick spends one uniform draw on choosing a component.
func pick(components []Component, random *randomState) Component {
	u := random.uniform()
	for _, c := range components[:len(components)-1] {
		if u < c.Weight {
			return c
		}
		u -= c.Weight
	}
	return components[len(components)-1]
}

func fromPopulations(d *Demo, draw Draw, random *randomState) [][]float64 {
	truth, x := d.Truth(draw), make([]float64, draw.N)
	for i := range x {
		c := pick(truth, random)
		x[i] = random.normal(c.Mean[0], c.SD[0])
	}
	return [][]float64{x}
}

func fromLines(d *Demo, draw Draw, random *randomState) [][]float64 {
	truth, x, y := d.Truth(draw), make([]float64, draw.N), make([]float64, draw.N)
	for i := range x {
		x[i] = random.uniform()
		c := pick(truth, random)
		y[i] = random.normal(c.Mean[0]+float64(c.Mean[1]*x[i]), c.SD[0])
	}
	return [][]float64{x, y}
}

// faithfulCSV is as R's datasets package holds it (GPL-2 or GPL-3).
//
//go:embed faithful.csv
var faithfulCSV string

func standardisedFaithful(d *Demo, _ Draw, _ *randomState) [][]float64 {
	table, err := dataset.Read(context.Background(), d.Name, strings.NewReader(faithfulCSV), dataset.Options{})
	if err != nil {
		panic(err)
	}
	var columns [][]float64
	for _, column := range table.Columns {
		mean, sd := stat.PopMeanStdDev(column.Values, nil)
		scores := make([]float64, len(column.Values))
		for i, v := range column.Values {
			scores[i] = stat.StdScore(v, mean, sd)
		}
		columns = append(columns, scores)
	}
	return columns
}
