package fit_test

import (
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/likely/likely/fit"
)

func TestSumsMatchTheWeightedFit(t *testing.T) {
	random := seeded(14)
	data := tabulate(1000, grid(1900, 0.1), func(x float64) float64 { return math.Sin(x/10) + random.NormFloat64() })
	data.Weights = mapped(data.X, func(x float64) float64 { return math.Exp(-(x - 1920) * (x - 1920) / 2) }) // most are 0 or tiny
	for degree := range 5 {
		basis := must(fit.NewBasis(data.X, degree))
		sums, rest := basis.NewSums(), basis.NewSums()
		sums.Add(data.X, data.X, nil)
		sums.Reset()
		sums.Add(data.X[:201], data.Y[:201], data.Weights[:201])
		rest.Add(data.X[201:], data.Y[201:], data.Weights[201:])
		sums.Merge(rest)
		curve, rss, weight, err := sums.Solve()
		if err != nil {
			t.Fatal(err)
		}
		want, values := fitted(t, data, degree), make([]float64, 21)
		agree(t, "RSS and weight", list(rss, weight), list(want.RSS, floats.Sum(data.Weights)), 10)
		agree(t, "coefficients", curve.Powers(), want.Coefficients, 8)
		curve.Eval(values, data.X[190:211])
		agree(t, "Eval against At", values, mapped(data.X[190:211], curve.At), 16)
		agree(t, "values", values, mapped(data.X[190:211], want.At), 7)
	}
}

func TestSumsRefuseAnUnfixedCurve(t *testing.T) {
	x := list(0.1, 0.7, 0.7, 1.3, 2.9)
	for _, w := range [][]float64{list(0, 0, 0, 0, 0), list(0, 1, 0.3, 0, 0), list(0, 0, 0, 0.2, 0)} {
		sums := must(fit.NewBasis(x, 1)).NewSums()
		sums.Add(x, list(1, 2, 3, 4, 5), w)
		if _, _, _, err := sums.Solve(); !errors.Is(err, fit.ErrSingular) {
			t.Errorf("weights %v: got %v", w, err)
		}
	}
	var tooHigh *fit.DegreeError
	if _, err := fit.NewBasis(x, 4); !errors.As(err, &tooHigh) || tooHigh.Distinct != 4 {
		t.Errorf("got %v", err)
	}
}
