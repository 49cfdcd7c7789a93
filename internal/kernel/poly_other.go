//go:build !amd64 || purego

package kernel

// PolyBasis fills cols[1:] from cols[0] by cols[k+1] = cols[k]·(t−nodes[k])·scales[k].
func PolyBasis(cols []PolyColumn, t *PolyColumn, nodes, scales []float64, rows int) {
	polyBasisGo(cols, t, nodes, scales, rows)
}

// PolyDots sets dots[k] to the dot product of cols[k] and v.
func PolyDots(dots []float64, cols []PolyColumn, v *PolyColumn, rows int) {
	polyDotsGo(dots, cols, v, rows)
}

// PolyEliminate takes factors[k]·v from each cols[k], and replaces the factor by the dot product of
// the new cols[k] and cols[0].
func PolyEliminate(cols []PolyColumn, factors []float64, v *PolyColumn, rows int) {
	polyEliminateGo(cols, factors, v, rows)
}

// PolyCombine sets dst, which is none of cols, to Σ factors[k]·cols[k].
func PolyCombine(dst *PolyColumn, cols []PolyColumn, factors []float64, rows int) {
	polyCombineGo(dst, cols, factors, rows)
}

// PolyAddSquares adds v² to dst.
func PolyAddSquares(dst, v *PolyColumn, rows int) {
	polyAddSquaresGo(dst, v, rows)
}

// PolyGap sets gap to exactly (t−node)·scale. The scale must be a power of two.
func PolyGap(gap *PolyWide, t *PolyColumn, node, scale float64, rows int) {
	polyGapGo(gap, t, node, scale, rows)
}

// PolyStep sets v to v·gap + (addHi+addLo): one step of Horner's rule.
func PolyStep(v, gap *PolyWide, addHi, addLo float64, rows int) {
	polyStepGo(v, gap, addHi, addLo, rows)
}

// PolySum adds each row of v to the total, and then multiplies it by gap.
func PolySum(total *PolyTotal, v, gap *PolyWide, rows int) {
	polySumGo(total, v, gap, rows)
}

// PolyHorner sets dst to Σ coefficients[k]·((x−center)·gain)ᵏ. There must be a coefficient.
func PolyHorner(dst, x, coefficients []float64, center, gain float64) {
	polyHornerGo(dst, x, coefficients, center, gain)
}

// PolyRoots sets dst to √x·gain.
func PolyRoots(dst, x []float64, gain float64) {
	polyRootsGo(dst, x, gain)
}

// PolyAffine sets dst to (x·gain − offset)·w. The gain must be a power of two.
func PolyAffine(dst, x, w []float64, gain, offset float64) {
	polyAffineGo(dst, x, w, gain, offset)
}
