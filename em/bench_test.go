package em_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/likely/likely/em"
)

func benchmarkStep(b *testing.B, data em.Data, k int, options em.Options) {
	p := must(em.NewProblem(data, options))
	it := must(p.Evaluate(b.Context(), must(p.RandomStart(k, 0))))
	b.ReportAllocs()
	for b.Loop() {
		must(p.Step(b.Context(), it))
	}
}

func BenchmarkStep(b *testing.B) {
	for _, shape := range [][3]int{{1e3, 1, 2}, {1e6, 1, 2}, {1e6, 1, 8}, {1e6, 2, 4}, {2e5, 8, 8}, {1e5, 20, 3}, {2e4, 64, 4}} {
		n, d, k := shape[0], shape[1], shape[2]
		b.Run(fmt.Sprintf("n=%d/d=%d/k=%d", n, d, k), func(b *testing.B) {
			benchmarkStep(b, seeded(0).clusters(n, d, k, 5), k, em.Options{})
		})
	}
	b.Run("rounded", func(b *testing.B) {
		benchmarkStep(b, column(mapped(seeded(0).normal(1e6, 0, 9), math.Round)), 2, em.Options{Resolution: 1})
	})
	b.Run("curves", func(b *testing.B) { benchmarkStep(b, seeded(0).lines(1e6, 0.5), 2, em.Options{Degree: 1}) })
}

func benchmarkFit(b *testing.B, name string, data func() em.Data, options em.Options) {
	b.Run(name, func(b *testing.B) {
		data := data()
		var r *em.Result
		for b.Loop() {
			r = fitted(b, data, options)
		}
		b.ReportMetric(float64(len(r.Components)), "K")
	})
}

func BenchmarkFit(b *testing.B) {
	for _, n := range []int{1e2, 1e3, 1e4, 1e6} {
		for _, d := range []int{1, 2, 8} {
			benchmarkFit(b, fmt.Sprintf("n=%d/d=%d", n, d), func() em.Data { return seeded(0).clusters(n, d, 3, 5) }, em.Options{})
			benchmarkFit(b, fmt.Sprintf("n=%d/d=%d/rounded", n, d), func() em.Data {
				data := seeded(0).clusters(n, d, 3, 5)
				for j, values := range data.Columns {
					data.Columns[j] = mapped(values, func(v float64) float64 { return math.Round(v + 20) })
				}
				return data
			}, em.Options{})
		}
		benchmarkFit(b, fmt.Sprintf("n=%d/curves", n), func() em.Data { return seeded(0).lines(n, 0.5) }, em.Options{Degree: 1})
		benchmarkFit(b, fmt.Sprintf("n=%d/latencies", n), func() em.Data {
			return column(seeded(0).latencies(n, n/200, n/600, 3, 40, 250))
		}, em.Options{})
	}
	benchmarkFit(b, "overlapping", func() em.Data {
		s := seeded(0)
		return column(s.shuffled(column(s.normal(5e4, 0, 1), s.normal(3e4, 2, 0.7), s.normal(2e4, 4.5, 1.5)).Columns[0]))
	}, em.Options{K: 3})
	benchmarkFit(b, "faithful", func() em.Data { return readColumns("classic/faithful.csv", "eruptions", "waiting") }, em.Options{})
	benchmarkFit(b, "iris", func() em.Data {
		return readColumns("classic/iris.csv", "sepal_length", "sepal_width", "petal_length", "petal_width")
	}, em.Options{})
}
