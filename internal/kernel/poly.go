package kernel

import "math"

const (
	// PolyRows is the most rows that a PolyColumn holds.
	PolyRows = 256
	// PolyLanes divides the row count given to every kernel that takes a PolyColumn.
	PolyLanes = 32
)

// PolyColumn is one column of a block of rows. The padding keeps neighbouring columns out of each
// other's cache sets.
type PolyColumn [PolyRows + 8]float64

func polyBasisGo(cols []PolyColumn, t *PolyColumn, nodes, scales []float64, rows int) {
	for k := 1; k < len(cols); k++ {
		from, to, node, scale := &cols[k-1], &cols[k], nodes[k-1], scales[k-1]
		for i, v := range t[:rows] {
			to[i] = from[i] * ((v - node) * scale)
		}
	}
}

func polyDotsGo(dots []float64, cols []PolyColumn, v *PolyColumn, rows int) {
	for k := range cols {
		var s0, s1, s2, s3 float64
		for i := 0; i < rows; i += 4 {
			a, b := (*[4]float64)(v[i:]), (*[4]float64)(cols[k][i:])
			s0 += a[0] * b[0]
			s1 += a[1] * b[1]
			s2 += a[2] * b[2]
			s3 += a[3] * b[3]
		}
		dots[k] = (s0 + s1) + (s2 + s3)
	}
}

func polyEliminateGo(cols []PolyColumn, factors []float64, v *PolyColumn, rows int) {
	for k := range cols {
		col, factor := &cols[k], factors[k]
		for i, a := range v[:rows] {
			col[i] -= factor * a
		}
		polyDotsGo(factors[k:], cols[k:k+1], &cols[0], rows)
	}
}

func polyCombineGo(dst *PolyColumn, cols []PolyColumn, factors []float64, rows int) {
	clear(dst[:rows])
	for k := range cols {
		factor := factors[k]
		for i, a := range cols[k][:rows] {
			dst[i] += factor * a
		}
	}
}

func polyAddSquaresGo(dst, v *PolyColumn, rows int) {
	for i, a := range v[:rows] {
		dst[i] += a * a
	}
}

// TwoSum returns a+b rounded, and the error of that rounding (Knuth).
func TwoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	part := sum - a
	return sum, (a - (sum - part)) + (b - part)
}

// PolyWide is a column of unevaluated sums Hi+Lo, which carry about 32 digits.
type PolyWide struct{ Hi, Lo PolyColumn }

// PolyTotal is a running sum with about 32 digits: the total of all its entries.
type PolyTotal struct{ Hi, Lo [8]float64 }

// TwoProduct returns (aHi+aLo)·(bHi+bLo) as an unevaluated sum.
func TwoProduct(aHi, aLo, bHi, bLo float64) (product, low float64) {
	product = float64(aHi * bHi) // the conversion forbids fusing, which would break the error term
	return product, math.FMA(aHi, bHi, -product) + math.FMA(aHi, bLo, aLo*bHi)
}

func polyGapGo(gap *PolyWide, t *PolyColumn, node, scale float64, rows int) {
	for i, v := range t[:rows] {
		hi, lo := TwoSum(v, -node)
		gap.Hi[i], gap.Lo[i] = hi*scale, lo*scale
	}
}

func polyStepGo(v, gap *PolyWide, addHi, addLo float64, rows int) {
	for i, hi := range v.Hi[:rows] {
		product, low := TwoProduct(hi, v.Lo[i], gap.Hi[i], gap.Lo[i])
		sum, lost := TwoSum(product, addHi)
		v.Hi[i], v.Lo[i] = sum, low+addLo+lost
	}
}

func polySumGo(total *PolyTotal, v, gap *PolyWide, rows int) {
	for i, hi := range v.Hi[:rows] {
		lane := i % len(total.Hi)
		sum, lost := TwoSum(total.Hi[lane], hi)
		total.Hi[lane] = sum
		total.Lo[lane] += lost + v.Lo[i]
		v.Hi[i], v.Lo[i] = TwoProduct(hi, v.Lo[i], gap.Hi[i], gap.Lo[i])
	}
}

func polyHornerGo(dst, x, coefficients []float64, center, gain float64) {
	last := len(coefficients) - 1
	for i, v := range x {
		u, sum := (v-center)*gain, coefficients[last]
		for k := last - 1; k >= 0; k-- {
			sum = math.FMA(sum, u, coefficients[k])
		}
		dst[i] = sum
	}
}

func polyRootsGo(dst, x []float64, gain float64) {
	for i, v := range x {
		dst[i] = math.Sqrt(v) * gain
	}
}

func polyAffineGo(dst, x, w []float64, gain, offset float64) {
	for i, v := range x {
		dst[i] = (v*gain - offset) * w[i]
	}
}
