package kernel

// PolyBasis fills cols[1:] from cols[0] by cols[k+1] = cols[k]·(t−nodes[k])·scales[k].
func PolyBasis(cols []PolyColumn, t *PolyColumn, nodes, scales []float64, rows int) {
	polyBasisGo(cols, t, nodes, scales, rows)
}

// PolyDots sets dots[k] to the dot product of cols[k] and v.
func PolyDots(dots []float64, cols []PolyColumn, v *PolyColumn, rows int) {
	polyDotsGo(dots, cols, v, rows)
}

// PolySubtract takes factors[k]·v from each cols[k].
func PolySubtract(cols []PolyColumn, factors []float64, v *PolyColumn, rows int) {
	polySubtractGo(cols, factors, v, rows)
}

// PolyCombine sets dst, which is none of cols, to Σ factors[k]·cols[k].
func PolyCombine(dst *PolyColumn, cols []PolyColumn, factors []float64, rows int) {
	polyCombineGo(dst, cols, factors, rows)
}

// PolyAddSquares adds v² to dst.
func PolyAddSquares(dst, v *PolyColumn, rows int) {
	polyAddSquaresGo(dst, v, rows)
}

// PolyStep applies PolyStepOne to each row of hi and lo.
func PolyStep(hi, lo, t *PolyColumn, node, scale, addHi, addLo float64, rows int) {
	polyStepGo(hi, lo, t, node, scale, addHi, addLo, rows)
}

// PolySum adds each row of hi and lo to the total.
func PolySum(total *PolyTotal, hi, lo *PolyColumn, rows int) {
	polySumGo(total, hi, lo, rows)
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
