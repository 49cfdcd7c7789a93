package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// polyColumnBytes is the size of a PolyColumn.
const polyColumnBytes = 8 * (256 + 8)

func init() {
	kernels = append(kernels, polyBasis, polyDots, polyEliminate, polyCombine, polyAddSquares, polyGap,
		polyStep, polySum, polyHorner, polyRoots, polyAffine)
}

func pointerParam(name string) reg.Register { return Load(Param(name), GP64()) }

// eachPolyRow emits a loop over the parameter rows, a positive multiple of 32.
func eachPolyRow(width int, body func(span)) {
	index, rows, loop := GP64(), Load(Param("rows"), GP64()), newLabel("rows")
	XORQ(index, index)
	Label(loop)
	body(span{index: index, width: width})
	ADDQ(U8(4*width), index)
	CMPQ(index, rows)
	JL(LabelRef(loop))
}

// eachPolyColumn emits a loop over the columns from first on, one for each entry of a slice.
func eachPolyColumn(first reg.Register, slice string, body func(column reg.Register, entry Mem)) {
	column, entry := copyOf(first), sliceParam(slice)
	repeat(Load(Param(slice).Len(), GP64()), func() {
		body(column, Mem{Base: entry})
		ADDQ(U32(polyColumnBytes), column)
		ADDQ(U8(8), entry)
	})
}

func polyBasis() {
	function("polyBasis", "(cols, t *float64, nodes, scales []float64, rows int)")
	cols, t := pointerParam("cols"), pointerParam("t")
	eachPolyRow(4, func(s span) {
		value, at, second, scale := s.load(cols), s.load(t), copyOf(cols), sliceParam("scales")
		ADDQ(U32(polyColumnBytes), second)
		eachPolyColumn(second, "nodes", func(column reg.Register, node Mem) {
			gap := apply(VSUBPD, at, broadcast(node)).update(VMULPD, broadcast(Mem{Base: scale}))
			s.store(column, value.update(VMULPD, gap))
			ADDQ(U8(8), scale)
		})
	})
	finish()
}

// storeSum writes the sum of the lanes of four registers.
func storeSum(sums vec, to Mem) {
	sum := sums[:2].update(VADDPD, sums[2:])[:1].update(VADDPD, sums[1:2])[0].(reg.VecVirtual)
	high := XMM()
	VEXTRACTF128(U8(1), sum, high)
	VADDPD(sum.AsX(), high, high)
	VHADDPD(high, high, high)
	VMOVSD(high, to)
}

func polyDots() {
	function("polyDots", "(dots []float64, cols, v *float64, rows int)")
	v := pointerParam("v")
	eachPolyColumn(pointerParam("cols"), "dots", func(column reg.Register, dot Mem) {
		sums := constant(0).copies(4)
		eachPolyRow(4, func(s span) { sums.fused(VFMADD231PD, s.load(v), s.operand(column)) })
		storeSum(sums, dot)
	})
	finish()
}

func polyEliminate() {
	function("polyEliminate", "(cols *float64, factors []float64, v *float64, rows int)")
	first, v := pointerParam("cols"), pointerParam("v")
	eachPolyColumn(first, "factors", func(column reg.Register, entry Mem) {
		factor, sums := broadcast(entry), constant(0).copies(4)
		eachPolyRow(4, func(s span) {
			left := s.load(column).fused(VFNMADD231PD, factor, s.operand(v))
			s.store(column, left)
			sums.fused(VFMADD231PD, left, s.operand(first))
		})
		storeSum(sums, entry)
	})
	finish()
}

func polyCombine() {
	function("polyCombine", "(dst, cols *float64, factors []float64, rows int)")
	dst, cols := pointerParam("dst"), pointerParam("cols")
	eachPolyRow(8, func(s span) {
		sums := constant(0).copies(s.width)
		eachPolyColumn(cols, "factors", func(column reg.Register, factor Mem) {
			sums.fused(VFMADD231PD, broadcast(factor), s.operand(column))
		})
		s.store(dst, sums)
	})
	finish()
}

func polyAddSquares() {
	function("polyAddSquares", "(dst, v *float64, rows int)")
	dst, v := pointerParam("dst"), pointerParam("v")
	eachPolyRow(4, func(s span) {
		values := s.load(v)
		s.store(dst, s.load(dst).fused(VFMADD231PD, values, values))
	})
	finish()
}

// twoSum returns a+b and its rounding error. The last steps multiply by one, which is exact and
// moves them from the busy adders to the multipliers.
func twoSum(a, b, one vec) (sum, lost vec) {
	sum = apply(VADDPD, a, b)
	part := apply(VSUBPD, sum, a)
	lost = apply(VSUBPD, sum, part).fused(VFNMADD213PD, one, a)
	return sum, lost.update(VADDPD, part.fused(VFNMADD213PD, one, b))
}

// A wide is the two columns of a PolyWide.
type wide struct{ hi, lo reg.Register }

func wideParam(name string) wide {
	hi := pointerParam(name)
	lo := copyOf(hi)
	ADDQ(U32(polyColumnBytes), lo)
	return wide{hi, lo}
}

func (w wide) times(s span, other wide) (product, low vec) {
	a, b := s.load(w.hi), s.load(other.hi)
	product = apply(VMULPD, a, b)
	cross := apply(VMULPD, b, s.operand(w.lo)).fused(VFMADD231PD, a, s.operand(other.lo))
	return product, a.fused(VFMSUB213PD, b, product).update(VADDPD, cross)
}

func (w wide) store(s span, hi, lo vec) {
	s.store(w.hi, hi)
	s.store(w.lo, lo)
}

func polyGap() {
	function("polyGap", "(gap, t *float64, minusNode, scale float64, rows int)")
	gap, t := wideParam("gap"), pointerParam("t")
	minusNode, scale, one := scalarParam("minusNode"), scalarParam("scale"), constant(1).copies(1)
	eachPolyRow(2, func(s span) {
		hi, lo := twoSum(s.load(t), minusNode, one)
		gap.store(s, hi.update(VMULPD, scale), lo.update(VMULPD, scale))
	})
	finish()
}

func polyStep() {
	function("polyStep", "(v, gap *float64, addHi, addLo float64, rows int)")
	v, gap := wideParam("v"), wideParam("gap")
	addHi, addLo, one := scalarParam("addHi"), scalarParam("addLo"), constant(1).copies(1)
	eachPolyRow(2, func(s span) {
		product, low := v.times(s, gap)
		sum, lost := twoSum(product, addHi, one)
		v.store(s, sum, low.update(VADDPD, addLo).update(VADDPD, lost))
	})
	finish()
}

func polySum() {
	function("polySum", "(total, v, gap *float64, rows int)")
	total, v, gap := pointerParam("total"), wideParam("v"), wideParam("gap")
	lanes := vec{Mem{Base: total}, Mem{Base: total, Disp: 32}, Mem{Base: total, Disp: 64}, Mem{Base: total, Disp: 96}}
	held, one := lanes.copies(len(lanes)), constant(1).copies(1)
	high, low := held[:2], held[2:]
	eachPolyRow(2, func(s span) {
		sum, lost := twoSum(high, s.load(v.hi), one)
		low.update(VADDPD, lost.fused(VFMADD231PD, one, s.operand(v.lo)))
		for i := range high {
			VMOVUPD(sum[i], high[i])
		}
		product, rest := v.times(s, gap)
		v.store(s, product, rest)
	})
	for i, lane := range lanes {
		VMOVUPD(held[i], lane)
	}
	finish()
}

func polyHorner() {
	function("polyHorner", "(dst, x, coefficients []float64, center, gain float64)")
	dst, x, first := sliceParam("dst"), sliceParam("x"), sliceParam("coefficients")
	center, gain := scalarParam("center"), scalarParam("gain")
	last := Load(Param("coefficients").Len(), GP64())
	DECQ(last)
	eachSpan("x", 4, func(s span) {
		k := copyOf(last)
		coefficient := Mem{Base: first, Index: k, Scale: 8}
		u, sum := s.load(x).update(VSUBPD, center).update(VMULPD, gain), broadcast(coefficient).copies(s.width)
		repeat(last, func() {
			DECQ(k)
			sum.fused(VFMADD213PD, u, broadcast(coefficient))
		})
		s.store(dst, sum)
	})
	finish()
}

func polyRoots() {
	function("polyRoots", "(dst, x []float64, gain float64)")
	dst, x, gain := sliceParam("dst"), sliceParam("x"), scalarParam("gain")
	eachSpan("x", 1, func(s span) {
		root := s.load(x)
		VSQRTPD(root[0], root[0])
		s.store(dst, root.update(VMULPD, gain))
	})
	finish()
}

func polyAffine() {
	function("polyAffine", "(dst, x, w []float64, gain, offset float64)")
	dst, x, w := sliceParam("dst"), sliceParam("x"), sliceParam("w")
	gain, offset := scalarParam("gain"), scalarParam("offset")
	eachSpan("x", 4, func(s span) {
		for i := 0; i < s.width; i += 2 {
			PREFETCHT1(s.address(x, i).Offset(polyColumnBytes)) // the next block, while this one is worked on
		}
		s.store(dst, s.load(x).fused(VFMSUB213PD, gain, offset).update(VMULPD, s.operand(w)))
	})
	finish()
}
