package kernel

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/integrate/quad"
	"pgregory.net/rapid"
)

func drawRows(t *rapid.T) int { return rapid.IntRange(1, Block).Draw(t, "rows") }

func drawValues(t *rapid.T, n int, low, high float64) []float64 {
	return rapid.SliceOfN(rapid.Float64Range(low, high), n, n).Draw(t, "values")
}

// drawMatrix fills the rows past n with NaN, which shows if a kernel reads or writes them.
func drawMatrix(t *rapid.T, n, columns int, low, high float64) []float64 {
	matrix := slices.Repeat([]float64{math.NaN()}, columns*Block)
	for j := range columns {
		copy(Column(matrix, j, n), drawValues(t, n, low, high))
	}
	return matrix
}

func wantClose(t rapid.TB, got, want []float64, tolerance float64) {
	t.Helper()
	for i := range want {
		if !scalar.Same(got[i], want[i]) && !scalar.EqualWithinAbsOrRel(got[i], want[i], tolerance, tolerance) {
			t.Fatalf("value %d is %v, want %v", i, got[i], want[i])
		}
	}
}

func TestStandardizeMatchesPortable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := drawRows(t)
		x, got, want := drawValues(t, n, -1e300, 1e300), make([]float64, n+4), make([]float64, n+4)
		center, inverse := rapid.Float64Range(-9, 9).Draw(t, "center"), rapid.Float64Range(0, 1e300).Draw(t, "inverse")
		Standardize(got[:n], x, center, inverse)
		standardizeGo(want[:n], x, center, inverse)
		wantClose(t, got, want, 0)
		if slices.Max(got) > far || slices.Min(got) < -far {
			t.Fatal("a value is past the limit")
		}
	})
}

func TestLogNormalMatchesPortable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, d := drawRows(t), rapid.IntRange(1, 6).Draw(t, "columns")
		z, got, want := drawMatrix(t, n, d, -9, 9), make([]float64, n+4), make([]float64, n+4)
		for _, lower := range [][]float64{nil, drawValues(t, d*(d-1)/2, -2, 2)} {
			LogNormal(got[:n], z, d, lower, -3)
			logNormalGo(want[:n], z, d, lower, -3)
			wantClose(t, got, want, 1e-13)
		}
	})
}

func TestSoftmaxMatchesPortable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, k := drawRows(t), rapid.IntRange(1, 5).Draw(t, "columns")
		lowest := rapid.SampledFrom([]float64{-1, -40, -599, -1e4, -1e200}).Draw(t, "lowest")
		got, counts := drawMatrix(t, n, k, lowest, 0), drawValues(t, n, 1, 9)
		want, gotSum, wantSum := slices.Clone(got), make([]float64, n), make([]float64, n)
		Softmax(gotSum, got, k, counts, make([]float64, n))
		softmaxGo(wantSum, want, k, counts, make([]float64, n))
		wantClose(t, gotSum, wantSum, 2e-15)
		for i := range want {
			if !scalar.Same(got[i], want[i]) && !scalar.EqualWithinRel(got[i], want[i], 3e-15) {
				t.Fatalf("share %d is %v, want %v", i, got[i], want[i])
			}
		}
	})
}

func TestPortableExpAndLogMatchMath(t *testing.T) {
	for x := 0.0; x > negligible; x -= 0.0137 {
		if got := expOrZero(x); !scalar.EqualWithinRel(got, math.Exp(x), 1e-15) {
			t.Fatalf("e^%v is %v, want %v", x, got, math.Exp(x))
		}
		if y := math.Exp(3 + x); !scalar.EqualWithinRel(logOfNormal(y), math.Log(y), 1e-15) {
			t.Fatalf("ln %v is %v, want %v", y, logOfNormal(y), math.Log(y))
		}
	}
}

func TestMillsMatchesErfc(t *testing.T) {
	for x := 0.0; x < 8; x += 0.0625 {
		if want := sqrtTwoPi / 2 * math.Erfc(x/math.Sqrt2) * math.Exp(x*x/2); !scalar.EqualWithinRel(mills(x), want, 3e-14) {
			t.Fatalf("at %v the ratio is %v, want %v", x, mills(x), want)
		}
	}
}

func TestSumsMatchPortable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, d := drawRows(t), rapid.IntRange(1, 6).Draw(t, "columns")
		w, z := drawValues(t, n, 0, 1), drawMatrix(t, n, d, -3, 3)
		var got, want [3]float64
		got[0], got[1], got[2] = Moments(w, z)
		want[0], want[1], want[2] = momentsGo(w, z)
		wantClose(t, got[:], want[:], 1e-12)

		gotCross, wantCross := make([]float64, d), make([]float64, d)
		Cross(gotCross, w, z, z)
		for j := range d {
			column := Column(z, j, n)
			_, _, _, wantCross[j] = crossGo(w, z, column, column, column, column)
		}
		wantClose(t, gotCross, wantCross, 1e-12)
	})
}

func TestIntervalMatchesPortable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := drawRows(t)
		center, half := drawValues(t, n, -40, 40), drawValues(t, n, 1e-3, 50)
		got, want := make([]float64, 3*n), make([]float64, 3*n)
		Interval(got[:n], got[n:], got[2*n:], center, half, make([]float64, n))
		intervalGo(want[:n], want[n:], want[2*n:], center, half)
		wantClose(t, got, want, 1e-8)
	})
}

func TestIntervalMatchesQuadrature(t *testing.T) {
	for _, center := range []float64{0, 0.1, -1, 3, -8, 30} {
		for _, half := range []float64{0, 1e-4, 0.05, 0.5, 4} {
			width := max(half, narrowest)
			moment := func(power float64) float64 {
				return quad.Fixed(func(u float64) float64 {
					return math.Pow(u, power) * math.Exp(-u*(center+u/2))
				}, -width, width, 200, nil, 0)
			}
			shift := moment(1) / moment(0)
			want := []float64{
				math.Log(moment(0)/(2*width)) + shift*(center+shift/2), shift, moment(2)/moment(0) - shift*shift,
			}
			got := make([]float64, 3)
			Interval(got[:1], got[1:], got[2:], []float64{center}, []float64{half}, []float64{0})
			wantClose(t, got, want, 1e-7)
		}
	}
}

func TestIntervalIsFiniteInFarTails(t *testing.T) {
	for _, center := range []float64{0, 1e3, -1e9, far} {
		for _, half := range []float64{0, 1, 1e9, far} {
			got := make([]float64, 3)
			Interval(got[:1], got[1:], got[2:], []float64{center}, []float64{half}, []float64{0})
			if sum := got[0] + got[1] + got[2]; math.IsNaN(sum) || math.IsInf(sum, 0) {
				t.Errorf("%g ± %g gives %v", center, half, got)
			}
		}
	}
}

func BenchmarkMixtureKernels(b *testing.B) {
	const d = 8
	z, p, out := make([]float64, d*Block), make([]float64, d*Block), make([]float64, 4*Block)
	for i := range z {
		z[i] = 3 * math.Sin(float64(i))
	}
	ones, dst := slices.Repeat([]float64{1}, Block), out[:Block]
	for name, run := range map[string]func(){
		"Standardize": func() { Standardize(dst, z, 1, 2) },
		"LogNormal":   func() { LogNormal(dst, z, d, ones, 0) },
		"Softmax":     func() { copy(p, z); Softmax(dst, p, d, ones, out[Block:]) },
		"Moments":     func() { Moments(ones, z) },
		"Cross":       func() { Cross(out[:d], ones, z, z) },
		"Interval":    func() { Interval(dst, out[Block:], out[2*Block:], z, ones, out[3*Block:]) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
		})
	}
}
