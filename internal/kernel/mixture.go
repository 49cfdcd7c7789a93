package kernel

import "math"

// Block is the most rows that a matrix argument holds. Column j of such a matrix starts at j*Block.
// With a power of two, the same row of every column would compete for one set of the cache.
const Block = 288

const (
	far        = 1e100   // Standardize stops here, so that squares stay finite
	negligible = -600    // exp of anything lower counts as zero, which keeps subnormals out
	narrowest  = 0x1p-17 // Interval widens to this half-width, where cancellation equals the change
	sqrtTwoPi  = math.Sqrt2 * math.SqrtPi
)

// Column is the first n rows of column j of a matrix.
func Column(matrix []float64, j, n int) []float64 {
	return matrix[j*Block:][:n]
}

// Standardize sets dst to (x − center)·inverse, limited to ±1e100.
func Standardize(dst, x []float64, center, inverse float64) {
	standardize(dst, x[:len(dst)], center, inverse)
}

func standardizeGo(dst, x []float64, center, inverse float64) {
	for i, v := range x[:len(dst)] {
		z := (v - center) * inverse
		if !(math.Abs(z) <= far) {
			z = math.Copysign(far, z)
		}
		dst[i] = z
	}
}

// LogNormal sets dst to peak − ½|Wz|² for each row of the d-column matrix z. W is unit lower
// triangular: lower lists what lies below its diagonal, row by row, and is empty for the identity.
func LogNormal(dst, z []float64, d int, lower []float64, peak float64) {
	if len(lower) > 0 {
		lower = lower[:d*(d-1)/2]
	}
	logNormal(dst, z[:(d-1)*Block+len(dst)], d, lower, peak)
}

func logNormalGo(dst, z []float64, d int, lower []float64, peak float64) {
	for i := range dst {
		dst[i] = peak
	}
	var buffer [Block]float64
	for j := range d {
		white := Column(z, j, len(dst))
		if j > 0 && len(lower) > 0 {
			white = buffer[:copy(buffer[:], white)]
			addColumns(white, z, lower[:j])
			lower = lower[j:]
		}
		for i, w := range white {
			dst[i] -= 0.5 * w * w
		}
	}
}

// addColumns adds Σ weights[j]·(column j of z) to dst, two columns to a sweep.
func addColumns(dst, z, weights []float64) {
	for j := 0; j < len(weights); j += 2 {
		a, u := Column(z, j, len(dst)), weights[j]
		b, v := a, 0.0
		if j+1 < len(weights) {
			b, v = Column(z, j+1, len(dst)), weights[j+1]
		}
		b = b[:len(dst)]
		for i := range dst {
			dst[i] += u*a[i] + v*b[i]
		}
	}
}

// Softmax replaces each row of the k-column matrix p with counts·exp(p)/Σexp(p), and sets logSum to
// ln Σexp(p). The values must be finite. Scratch is as long as logSum.
func Softmax(logSum, p []float64, k int, counts, scratch []float64) {
	n := len(logSum)
	softmax(logSum, p[:(k-1)*Block+n], k, counts[:n], scratch[:n])
}

func softmaxGo(top, p []float64, k int, counts, total []float64) {
	n := len(top)
	counts, total = counts[:n], total[:n]
	copy(top, p)
	for j := 1; j < k; j++ {
		for i, v := range Column(p, j, n) {
			top[i] = max(top[i], v)
		}
	}
	clear(total)
	for j := range k {
		column := Column(p, j, n)
		for i, v := range column {
			column[i] = expOrZero(v - top[i])
			total[i] += column[i]
		}
	}
	for i, sum := range total {
		top[i] += logOfNormal(sum)
		total[i] = counts[i] / sum
	}
	for j := range k {
		column := Column(p, j, n)
		for i, scale := range total {
			column[i] *= scale
		}
	}
}

// expOrZero is e^x for x ≤ 0, as 2^n times a Taylor series in x − n·ln 2. Sparing the special cases
// makes it several times as fast as math.Exp.
func expOrZero(x float64) float64 {
	const ln2High = 0x1.62e42feep-1 // n times this is exact
	if x < negligible {
		return 0
	}
	n := int64(x*math.Log2E - 0.5)
	r := x - float64(n)*ln2High - float64(n)*(math.Ln2-ln2High)
	r2 := r * r
	r4 := r2 * r2
	low := r + r2*(1.0/2+r*(1.0/6))
	middle := 1.0/24 + r*(1.0/120) + r2*(1.0/720+r*(1.0/5040))
	high := 1.0/40320 + r*(1.0/362880) + r2*(1.0/3628800+r*(1.0/39916800)) + r4*(1.0/479001600)
	return (1 + (low + r4*(middle+r4*high))) * math.Float64frombits(uint64(n+1023)<<52)
}

// logOfNormal is ln x for positive normal x. With x = 2^n·m and √½ ≤ m < √2, ln m is the series of
// 2·atanh((m−1)/(m+1)).
func logOfNormal(x float64) float64 {
	const one, rootHalf, fraction = 0x3ff0000000000000, 0x3fe6a09e667f3bcd, 1<<52 - 1
	bits := math.Float64bits(x) + (one - rootHalf)
	m := math.Float64frombits(bits&fraction + rootHalf)
	f := (m - 1) / (m + 1)
	s := f * f
	s2 := s * s
	even := 2 + s2*(2.0/5+s2*(2.0/9+s2*(2.0/13+s2*(2.0/17))))
	odd := 2.0/3 + s2*(2.0/7+s2*(2.0/11+s2*(2.0/15+s2*(2.0/19))))
	return float64(int(bits>>52)-1023)*math.Ln2 + f*(even+s*odd)
}

// Moments returns Σw, Σwz and Σwz².
func Moments(w, z []float64) (s0, s1, s2 float64) {
	return moments(w, z[:len(w)])
}

func momentsGo(w, z []float64) (s0, s1, s2 float64) {
	for i, v := range z[:len(w)] {
		wz := w[i] * v
		s0 += w[i]
		s1 += wz
		s2 += wz * v
	}
	return s0, s1, s2
}

// Cross adds Σ w·x·(column j of z) to each sums[j].
func Cross(sums, w, x, z []float64) {
	n := len(w)
	for j := 0; j < len(sums); j += 4 {
		group := sums[j:min(j+4, len(sums))]
		column := func(i int) []float64 { return Column(z, j+min(i, len(group)-1), n) }
		var dots [4]float64
		dots[0], dots[1], dots[2], dots[3] = cross(w, x[:n], column(0), column(1), column(2), column(3))
		for i := range group {
			group[i] += dots[i]
		}
	}
}

func crossGo(w, x, a, b, c, d []float64) (sa, sb, sc, sd float64) {
	n := len(w)
	a, b, c, d = a[:n], b[:n], c[:n], d[:n]
	for i, v := range x[:n] {
		wx := w[i] * v
		sa += wx * a[i]
		sb += wx * b[i]
		sc += wx * c[i]
		sd += wx * d[i]
	}
	return sa, sb, sc, sd
}

// Interval describes a standard normal restricted to center ± half. Its mean is center + shift, and
// gain is the log of its mean density over the interval, less the log density at its mean.
// Scratch is as long as gain.
func Interval(gain, shift, variance, center, half, scratch []float64) {
	n := len(gain)
	interval(gain, shift[:n], variance[:n], center[:n], half[:n], scratch[:n])
}

func intervalGo(gain, shift, variance, center, half []float64) {
	for i := range gain {
		// Reflect to s ≥ 0, and measure densities against the highest one, which is at near.
		s, h := math.Abs(center[i]), max(half[i], narrowest)
		a, b := s-h, s+h
		near := max(a, 0)
		atA := expOrZero(-0.5 * (a - near) * (a - near))
		atB := expOrZero(-0.5 * min(2*h, b) * (b + near))
		mass := atA * mills(math.Abs(a))
		if a < 0 {
			mass = sqrtTwoPi - mass
		}
		mass -= atB * mills(b)
		first := (atA - atB) / mass
		second := 1 + (a*atA-b*atB)/mass
		inward := min(max(s-first, 0), h)
		mean := s - inward
		gain[i] = logOfNormal(mass/(2*h)) + 0.5*(mean-near)*(mean+near)
		shift[i] = -math.Copysign(inward, center[i])
		variance[i] = min(max(second-first*first, 0), h*h, 1)
	}
}

// millsPolynomial interpolates (t+4)·mills(t) at the 24 Chebyshev nodes of u = (t−4)/(t+4).
var millsPolynomial = [24]float64{
	1.8932190633084853, -1.523770910819983, 0.9704095548676185, -0.46754096299837045,
	0.15139176231101523, -0.01890045086073445, -0.008722295247696894, 0.004087855669592027,
	0.00033424436090694754, -0.000579269227909388, -4.781815834111735e-06, 8.809542096224811e-05,
	1.7911870822522725e-06, -1.4842471487746988e-05, -1.5664275229520689e-06, 2.567381170594176e-06,
	6.634658051244073e-07, -3.989659701092375e-07, -1.9738931713497465e-07, 4.366327169416852e-08,
	4.023625296905201e-08, -1.0471399141324121e-09, -4.225794749133924e-09, -3.744020186309977e-10,
}

// mills is the normal tail probability beyond t ≥ 0 over the density at t.
func mills(t float64) float64 {
	inverse := 1 / (t + 4)
	u := 1 - 8*inverse
	u2 := u * u
	u4, sum := u2*u2, 0.0
	for i := len(millsPolynomial) - 4; i >= 0; i -= 4 {
		c := millsPolynomial[i : i+4]
		sum = sum*u4 + (c[0] + c[1]*u + u2*(c[2]+c[3]*u))
	}
	return sum * inverse
}
