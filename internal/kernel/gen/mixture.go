package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These match the portable kernels, as the tests check.
const (
	columnBytes = 8 * 288
	far         = 1e100
	negligible  = -600
	narrowest   = 0x1p-17
	signBit     = 1 << 63
)

func init() {
	kernels = append(kernels, standardize, logNormal, softmax, moments, cross, interval)
}

func function(name, signature string) {
	TEXT(name+"AVX2", NOSPLIT, "func"+signature)
	Pragma("noescape")
}

// eachColumn emits a loop over the first count columns of a matrix.
func eachColumn(matrix reg.Register, count Op, body func(column reg.Register)) {
	column := copyOf(matrix)
	repeat(count, func() {
		body(column)
		ADDQ(U32(columnBytes), column)
	})
}

func standardize() {
	function("standardize", "(dst, x []float64, center, inverse float64)")
	dst, x := sliceParam("dst"), sliceParam("x")
	center, inverse := scalarParam("center"), scalarParam("inverse")
	high, low := constant(far).copies(1), constant(-far).copies(1)
	eachSpan("dst", 4, func(s span) {
		// The next block's rows: with many columns, the processor loses track of the streams.
		for line := 0; line < s.width; line += 2 {
			PREFETCHT1(s.address(x, line).Offset(columnBytes))
		}
		z := s.load(x).update(VSUBPD, center).update(VMULPD, inverse)
		s.store(dst, z.update(VMINPD, high).update(VMAXPD, low))
	})
	finish()
}

func logNormal() {
	function("logNormal", "(dst, z []float64, d int, lower []float64, peak float64)")
	dst, z, d := sliceParam("dst"), sliceParam("z"), Load(Param("d"), GP64())
	peak := scalarParam("peak")
	growth := GP64() // of W's rows: 1, or 0 for the identity
	XORQ(growth, growth)
	CMPQ(Load(Param("lower").Len(), GP64()), U8(0))
	SETNE(growth.As8())
	eachSpan("dst", 6, func(s span) {
		squares := constant(0).copies(s.width)
		entry, entries := sliceParam("lower"), GP64()
		XORQ(entries, entries)
		eachColumn(z, d, func(column reg.Register) {
			white := s.load(column)
			eachColumn(z, entries, func(earlier reg.Register) {
				white.fused(VFMADD231PD, broadcast(Mem{Base: entry}), s.operand(earlier))
				ADDQ(U8(8), entry)
			})
			squares.fused(VFMADD231PD, white, white)
			ADDQ(growth, entries)
		})
		s.store(dst, squares.fused(VFMADD132PD, peak, constant(-0.5)))
	})
	finish()
}

func softmax() {
	function("softmax", "(top, p []float64, k int, counts, total []float64)")
	top, p, k := sliceParam("top"), sliceParam("p"), Load(Param("k"), GP64())
	counts, total := sliceParam("counts"), sliceParam("total")
	eachSpan("top", 4, func(s span) {
		highest := s.load(p)
		eachColumn(p, k, func(column reg.Register) { highest.update(VMAXPD, s.operand(column)) })
		s.store(top, highest)
		s.store(total, constant(0).copies(1))
	})
	eachColumn(p, k, func(column reg.Register) {
		eachSpan("top", 4, func(s span) {
			power := exp(s.load(column).update(VSUBPD, s.operand(top)))
			s.store(column, power)
			s.store(total, power.update(VADDPD, s.operand(total)))
		})
	})
	eachSpan("top", 4, func(s span) {
		scale := s.load(counts).update(VDIVPD, s.operand(total))
		eachColumn(p, k, func(column reg.Register) { s.store(column, apply(VMULPD, scale, s.operand(column))) })
		s.store(top, log(s.load(total)).update(VADDPD, s.operand(top)))
	})
	finish()
}

func moments() {
	function("moments", "(w, z []float64) (s0, s1, s2 float64)")
	w, z := sliceParam("w"), sliceParam("z")
	const width = 2
	s0, s1, s2 := constant(0).copies(width), constant(0).copies(width), constant(0).copies(width)
	eachSpan("w", width, func(s span) {
		weight, value := s.load(w), s.load(z)
		s0[:s.width].update(VADDPD, weight)
		s1[:s.width].update(VADDPD, weight.update(VMULPD, value))
		s2[:s.width].fused(VFMADD231PD, weight, value)
	})
	for i, sum := range []vec{s0, s1, s2} {
		returnSum(sum, i)
	}
	finish()
}

func cross() {
	function("cross", "(w, x, a, b, c, d []float64) (sa, sb, sc, sd float64)")
	w, x := sliceParam("w"), sliceParam("x")
	const width = 2
	var columns []reg.Register
	var sums []vec
	for _, name := range []string{"a", "b", "c", "d"} {
		columns = append(columns, sliceParam(name))
		sums = append(sums, constant(0).copies(width))
	}
	eachSpan("w", width, func(s span) {
		weighted := s.load(w).update(VMULPD, s.operand(x))
		for j, column := range columns {
			sums[j][:s.width].fused(VFMADD231PD, weighted, s.operand(column))
		}
	})
	for i, sum := range sums {
		returnSum(sum, i)
	}
	finish()
}

// interval follows intervalGo. Each special function has a loop of its own, so that four registers
// can share its latency, and waits in an output slice for its turn.
func interval() {
	function("interval", "(gain, shift, variance, center, half, scratch []float64)")
	gain, shift, variance := sliceParam("gain"), sliceParam("shift"), sliceParam("variance")
	center, half, scratch := sliceParam("center"), sliceParam("half"), sliceParam("scratch")
	abs := func(v vec) vec { return v.update(VANDPD, bits(signBit-1)) }
	reflected := func(rows span) (s, h vec) {
		return abs(rows.load(center)), rows.load(half).update(VMAXPD, constant(narrowest))
	}
	eachSpan("gain", 2, func(rows span) {
		s, h := reflected(rows)
		tails := mills(append(abs(apply(VSUBPD, s, h)), apply(VADDPD, s, h)...))
		rows.store(gain, tails[:rows.width])
		rows.store(shift, tails[rows.width:])
	})
	eachSpan("gain", 2, func(rows span) {
		s, h := reflected(rows)
		a, b := apply(VSUBPD, s, h), s.update(VADDPD, h)
		dropB := h.update(VADDPD, h).update(VMINPD, b).update(VMULPD, apply(VMAXPD, a, constant(0)).update(VADDPD, b))
		dropA := a.update(VMINPD, constant(0)).update(VMULPD, a)
		at := exp(append(dropA, dropB...).update(VMULPD, constant(-0.5)))
		rows.store(variance, at[:rows.width])
		rows.store(scratch, at[rows.width:])
	})
	eachSpan("gain", 1, func(rows span) {
		s, h := reflected(rows)
		a, b, atA, atB := apply(VSUBPD, s, h), apply(VADDPD, s, h), rows.load(variance), rows.load(scratch)
		near := apply(VMAXPD, a, constant(0))
		mass := apply(VMULPD, atA, rows.operand(gain))
		rest := constant(math.Sqrt2*math.SqrtPi).copies(1).update(VSUBPD, mass)
		VBLENDVPD(apply(compare(less), a, constant(0))[0], rest[0], mass[0], mass[0])
		mass.fused(VFNMADD231PD, atB, rows.operand(shift))
		rows.store(scratch, apply(VDIVPD, mass, apply(VADDPD, h, h)))

		inverse := constant(1).copies(1).update(VDIVPD, mass)
		first := apply(VSUBPD, atA, atB).update(VMULPD, inverse)
		second := a.update(VMULPD, atA).fused(VFNMADD231PD, b, atB).fused(VFMADD213PD, inverse, constant(1))
		second.fused(VFNMADD231PD, first, first).update(VMAXPD, constant(0))
		rows.store(variance, second.update(VMINPD, apply(VMULPD, h, h)).update(VMINPD, constant(1)))

		inward := apply(VSUBPD, s, first).update(VMAXPD, constant(0)).update(VMINPD, h)
		rows.store(shift, rows.load(center).update(VANDNPD, bits(signBit)).update(VXORPD, inward))
		mean := s.update(VSUBPD, inward)
		rows.store(gain, apply(VSUBPD, mean, near).update(VMULPD, apply(VADDPD, mean, near)).update(VMULPD, constant(0.5)))
	})
	eachSpan("gain", 4, func(rows span) {
		rows.store(gain, log(rows.load(scratch)).update(VADDPD, rows.operand(gain)))
	})
	finish()
}
