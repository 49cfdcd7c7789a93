package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// horner returns Σ coefficients[i]·x^i.
func horner(x vec, coefficients []float64) vec {
	last := len(coefficients) - 1
	sum := constant(coefficients[last]).copies(len(x))
	for i := last - 1; i >= 0; i-- {
		sum.fused(VFMADD213PD, x, constant(coefficients[i]))
	}
	return sum
}

// exp returns e^x for x ≤ 0, and zero below negligible. It overwrites x.
// With x = n·ln 2 + r, e^x is 2^n times a Taylor series in |r| ≤ ½ ln 2.
func exp(x vec) vec {
	const (
		rounder = 0x1.8p52 + 1023 // leaves n, with the exponent's bias, in the low bits
		ln2High = 0x1.62e42fefa39efp-1
	)
	x.update(VMAXPD, constant(negligible-1))
	scale := constant(rounder).copies(len(x)).fused(VFMADD231PD, x, constant(math.Log2E))
	for i := range x {
		r, power := x[i:i+1], scale[i:i+1]
		n := apply(VSUBPD, power, constant(rounder))
		VPSLLQ(U8(52), power[0], power[0])
		power.update(VANDPD, apply(compare(greaterEqual), r, constant(negligible)))
		r.fused(VFNMADD231PD, n, constant(ln2High)).fused(VFNMADD231PD, n, constant(math.Ln2-ln2High))
	}
	taylor := []float64{1}
	for i := range 12 {
		taylor = append(taylor, taylor[i]/float64(i+1))
	}
	return horner(x, taylor).update(VMULPD, scale)
}

// log returns ln x for positive normal x. It overwrites x.
// With x = 2^n·m and √½ ≤ m < √2, ln m is the series of 2·atanh((m−1)/(m+1)).
func log(x vec) vec {
	one, rootHalf := math.Float64bits(1), math.Float64bits(math.Sqrt2/2)
	x.update(VPADDQ, bits(one-rootHalf))
	n := registers(len(x))
	for i := range x {
		VPSRLQ(U8(52), x[i], n[i])
	}
	n.update(VORPD, constant(0x1p52)).update(VSUBPD, constant(0x1p52+1023))
	x.update(VANDPD, bits(1<<52-1)).update(VPADDQ, bits(rootHalf))
	above := apply(VADDPD, x, constant(1))
	x.update(VSUBPD, constant(1)).update(VDIVPD, above)
	series := make([]float64, 10)
	for i := range series {
		series[i] = 2 / float64(2*i+1)
	}
	return x.update(VMULPD, horner(apply(VMULPD, x, x), series)).fused(VFMADD231PD, n, constant(math.Ln2))
}

// mills returns the normal tail probability beyond t ≥ 0 over the density at t. It overwrites t.
func mills(t vec) vec {
	inverse := constant(1).copies(len(t)).update(VDIVPD, t.update(VADDPD, constant(4)))
	u := constant(1).copies(len(t)).fused(VFNMADD231PD, inverse, constant(8))
	const terms = 24 // of the portable kernel's table
	coefficient := func(i int) vec { return broadcast(NewDataAddr(Symbol{Name: "·millsPolynomial"}, 8*i)) }
	sum := coefficient(terms - 1).copies(len(t))
	for i := terms - 2; i >= 0; i-- {
		sum.fused(VFMADD213PD, u, coefficient(i))
	}
	return sum.update(VMULPD, inverse)
}
