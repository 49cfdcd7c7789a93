package em

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

func TestSortedMatchesSlicesSort(t *testing.T) {
	value := rapid.OneOf(rapid.Float64(), rapid.Float64Range(1e9, 1e9+1), rapid.Float64Range(-1, 1))
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOf(value).Draw(t, "values")
		if got := sorted(values); !slices.Equal(got, slices.Sorted(slices.Values(values))) {
			t.Fatalf("got %v", got)
		}
	})
}

func TestBinsKeepMomentsAndOutliers(t *testing.T) {
	random, values := rand.New(rand.NewPCG(0, 0)), []float64{-40, 55}
	for range 100_000 {
		values = append(values, random.NormFloat64()+random.ExpFloat64())
	}
	bins := binned(tallyColumn(values, nil), 64).data
	points := bins.Columns[0]
	if len(points) > 400 || !slices.IsSorted(points) || points[0] != -40 || points[len(points)-1] != 55 {
		t.Errorf("got %d points from %g to %g", len(points), points[0], points[len(points)-1])
	}
	for order := 1.0; order <= 3; order++ {
		got, want := stat.MomentAbout(order, points, 0, bins.Counts), stat.MomentAbout(order, values, 0, nil)
		if !scalar.EqualWithinRel(got, want, 1e-10) {
			t.Errorf("moment %g is %v, want %v", order, got, want)
		}
	}
}

func TestDetectStep(t *testing.T) {
	for _, c := range []struct {
		name   string
		values []float64
		want   float64
	}{
		{"no ties", []float64{1, 2, 3, 4}, 0},
		{"no gap of one step", []float64{0, 0, 0, 0.2, 0.5, 0.9}, 0.1},
		{"an offset", []float64{2.5, 7.5, 7.5, 7.5, 17.5}, 5},
		{"printed thirds", []float64{0, 0.333, 0.667, 0.667, 0.667, 1}, 1.0 / 3},
		{"arithmetic twins", []float64{0.1, 0.2, 0.3, 0.3, 0.3, math.Nextafter(0.3, 1), 0.4}, 0.1},
		{"a stray value", append(slices.Repeat([]float64{4, 6, 8}, 20), 5.0137), 2},
		{"no lattice", []float64{1, 1, 1, math.Sqrt2, math.E, math.Pi, 2 * math.Phi}, 0},
	} {
		if got := detectStep(tallyColumn(c.values, nil)); !scalar.EqualWithinRel(got, c.want, 1e-9) {
			t.Errorf("%s: the step is %v, want %v", c.name, got, c.want)
		}
	}
}
