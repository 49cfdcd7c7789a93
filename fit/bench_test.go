package fit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/likely/likely/fit"
)

func scatteredSine(n int) fit.Data {
	random := rand.New(rand.NewPCG(0, 0))
	return tabulate(n, func(int) float64 { return random.Float64() },
		func(x float64) float64 { return math.Sin(2*math.Pi*x) + 0.2*random.NormFloat64() })
}

func eachSize(b *testing.B, sizes []int, run func(*testing.B, fit.Data)) {
	for _, n := range sizes {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			run(b, scatteredSine(n))
		})
	}
}

func BenchmarkDegrees0To20(b *testing.B) {
	eachSize(b, []int{1e3, 1e6}, func(b *testing.B, data fit.Data) {
		for b.Loop() {
			path := newPath(b, data, 20)
			for degree := range path.Scores() {
				must(path.Fit(degree))
			}
		}
	})
}

func BenchmarkFitAndDiagnoseDegree9(b *testing.B) {
	eachSize(b, []int{1e3, 1e6, 1e7}, func(b *testing.B, data fit.Data) {
		for b.Loop() {
			path := newPath(b, data, 9)
			must(path.Diagnose(b.Context(), must(path.Refine(b.Context(), must(path.Fit(9))))))
		}
	})
}

func BenchmarkLeaveOneOut(b *testing.B) {
	eachSize(b, []int{1e3, 1e6}, func(b *testing.B, data fit.Data) {
		path := newPath(b, data, fit.MaxDegree)
		for b.Loop() {
			must(path.LeaveOneOut(b.Context()))
		}
	})
}

func BenchmarkSums(b *testing.B) {
	eachSize(b, []int{1e3, 1e6}, func(b *testing.B, data fit.Data) {
		sums := must(fit.NewBasis(data.X, 1)).NewSums()
		for b.Loop() {
			sums.Reset()
			sums.Add(data.X, data.Y, data.X)
			if _, _, _, err := sums.Solve(); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkWithoutData times what does not read the rows, at the highest degree.
func BenchmarkWithoutData(b *testing.B) {
	path := newPath(b, scatteredSine(1e6), fit.MaxDegree)
	p := must(path.Fit(fit.MaxDegree))
	band := p.Band(0.9)
	for _, action := range []struct {
		name string
		run  func()
	}{
		{"Fit", func() { must(path.Fit(fit.MaxDegree)) }},
		{"Ridge", func() { must(path.Ridge(fit.MaxDegree, 1e-3)) }},
		{"Bayes", func() { must(path.Bayes(fit.MaxDegree)) }},
		{"Shift", func() { p.Shift(2, 0.1) }},
		{"Equation", func() { p.Equation(fit.Plain, "x") }},
		{"Solve", func() { p.Solve(0.5, 0.9) }},
		{"Band", func() { band.At(0.3) }},
	} {
		b.Run(action.name, func(b *testing.B) {
			for b.Loop() {
				action.run()
			}
		})
	}
}
