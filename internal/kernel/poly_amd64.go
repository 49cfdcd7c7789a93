//go:build !purego

package kernel

// polyChecked keeps the assembly, which checks no bounds, inside its columns.
func polyChecked(rows int) int {
	if rows <= 0 || rows > PolyRows || rows%PolyLanes != 0 {
		panic("kernel: bad row count")
	}
	return rows
}

// PolyBasis fills cols[1:] from cols[0] by cols[k+1] = cols[k]·(t−nodes[k])·scales[k].
func PolyBasis(cols []PolyColumn, t *PolyColumn, nodes, scales []float64, rows int) {
	if vectorized {
		polyBasisAVX2(&cols[0][0], &t[0], nodes[:len(cols)-1], scales[:len(cols)-1], polyChecked(rows))
		return
	}
	polyBasisGo(cols, t, nodes, scales, rows)
}

// PolyDots sets dots[k] to the dot product of cols[k] and v.
func PolyDots(dots []float64, cols []PolyColumn, v *PolyColumn, rows int) {
	if vectorized {
		polyDotsAVX2(dots[:len(cols)], &cols[0][0], &v[0], polyChecked(rows))
		return
	}
	polyDotsGo(dots, cols, v, rows)
}

// PolyEliminate takes factors[k]·v from each cols[k], and replaces the factor by the dot product of
// the new cols[k] and cols[0].
func PolyEliminate(cols []PolyColumn, factors []float64, v *PolyColumn, rows int) {
	if vectorized {
		polyEliminateAVX2(&cols[0][0], factors[:len(cols)], &v[0], polyChecked(rows))
		return
	}
	polyEliminateGo(cols, factors, v, rows)
}

// PolyCombine sets dst, which is none of cols, to Σ factors[k]·cols[k].
func PolyCombine(dst *PolyColumn, cols []PolyColumn, factors []float64, rows int) {
	if vectorized {
		polyCombineAVX2(&dst[0], &cols[0][0], factors[:len(cols)], polyChecked(rows))
		return
	}
	polyCombineGo(dst, cols, factors, rows)
}

// PolyAddSquares adds v² to dst.
func PolyAddSquares(dst, v *PolyColumn, rows int) {
	if vectorized {
		polyAddSquaresAVX2(&dst[0], &v[0], polyChecked(rows))
		return
	}
	polyAddSquaresGo(dst, v, rows)
}

// PolyGap sets gap to exactly (t−node)·scale. The scale must be a power of two.
func PolyGap(gap *PolyWide, t *PolyColumn, node, scale float64, rows int) {
	if vectorized {
		polyGapAVX2(&gap.Hi[0], &t[0], -node, scale, polyChecked(rows))
		return
	}
	polyGapGo(gap, t, node, scale, rows)
}

// PolyStep sets v to v·gap + (addHi+addLo): one step of Horner's rule.
func PolyStep(v, gap *PolyWide, addHi, addLo float64, rows int) {
	if vectorized {
		polyStepAVX2(&v.Hi[0], &gap.Hi[0], addHi, addLo, polyChecked(rows))
		return
	}
	polyStepGo(v, gap, addHi, addLo, rows)
}

// PolySum adds each row of v to the total, and then multiplies it by gap.
func PolySum(total *PolyTotal, v, gap *PolyWide, rows int) {
	if vectorized {
		polySumAVX2(&total.Hi[0], &v.Hi[0], &gap.Hi[0], polyChecked(rows))
		return
	}
	polySumGo(total, v, gap, rows)
}

// PolyHorner sets dst to Σ coefficients[k]·((x−center)·gain)ᵏ. There must be a coefficient.
func PolyHorner(dst, x, coefficients []float64, center, gain float64) {
	if vectorized && len(coefficients) > 0 {
		polyHornerAVX2(dst[:len(x)], x, coefficients, center, gain)
		return
	}
	polyHornerGo(dst, x, coefficients, center, gain)
}

// PolyRoots sets dst to √x·gain.
func PolyRoots(dst, x []float64, gain float64) {
	if vectorized {
		polyRootsAVX2(dst[:len(x)], x, gain)
		return
	}
	polyRootsGo(dst, x, gain)
}

// PolyAffine sets dst to (x·gain − offset)·w. The gain must be a power of two.
func PolyAffine(dst, x, w []float64, gain, offset float64) {
	if vectorized {
		polyAffineAVX2(dst[:len(x)], x, w[:len(x)], gain, offset)
		return
	}
	polyAffineGo(dst, x, w, gain, offset)
}
