package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A vec is several registers of four rows each. An operation on it emits one instruction for each,
// so that their latencies overlap. A vec of one operand stands for that operand everywhere.
type vec []Op

func (v vec) at(i int) Op { return v[i%len(v)] }

func registers(n int) vec {
	v := make(vec, n)
	for i := range v {
		v[i] = YMM()
	}
	return v
}

// apply returns op(a, b) in new registers. Only b may be in memory.
func apply(op func(...Op), a, b vec) vec {
	out := registers(max(len(a), len(b)))
	for i := range out {
		op(b.at(i), a.at(i), out[i])
	}
	return out
}

// update sets v to op(v, b).
func (v vec) update(op func(...Op), b vec) vec {
	for i := range v {
		op(b.at(i), v[i], v[i])
	}
	return v
}

// fused applies a three-operand multiply-add to v. Only b may be in memory.
func (v vec) fused(op func(...Op), a, b vec) vec {
	for i := range v {
		op(b.at(i), a.at(i), v[i])
	}
	return v
}

// copies returns n registers that hold v.
func (v vec) copies(n int) vec {
	out := registers(n)
	for i := range out {
		VMOVUPD(v.at(i), out[i])
	}
	return out
}

// The comparison predicates of VCMPPD.
const (
	less         = 1
	greaterEqual = 13
)

func compare(predicate uint8) func(...Op) {
	return func(ops ...Op) { VCMPPD(append([]Op{U8(predicate)}, ops...)...) }
}

var constants = map[uint64]Mem{}

// bits is a memory operand that holds the pattern in all four lanes.
func bits(pattern uint64) vec {
	if _, ok := constants[pattern]; !ok {
		constants[pattern] = GLOBL(fmt.Sprintf("c%016x", pattern), RODATA|NOPTR)
		for lane := range 4 {
			DATA(8*lane, U64(pattern))
		}
	}
	return vec{constants[pattern]}
}

func constant(x float64) vec { return bits(math.Float64bits(x)) }

func broadcast(from Op) vec {
	v := YMM()
	VBROADCASTSD(from, v)
	return vec{v}
}

// scalarParam reads straight from the frame: Load would use an SSE move, which is slow amid AVX.
func scalarParam(name string) vec { return broadcast(addressOf(Param(name))) }

func addressOf(c gotypes.Component) Mem {
	resolved, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

func sliceParam(name string) reg.Register { return Load(Param(name).Base(), GP64()) }

func copyOf(r reg.Register) reg.Register {
	out := GP64()
	MOVQ(r, out)
	return out
}

// returnSum returns the sum of all of v's lanes as the result with that index.
func returnSum(v vec, index int) {
	for _, other := range v[1:] {
		VADDPD(other, v[0], v[0])
	}
	low, high := v[0].(reg.VecVirtual).AsX(), XMM()
	VEXTRACTF128(U8(1), v[0], high)
	VADDPD(high, low, low)
	VHADDPD(low, low, low)
	VMOVSD(low, addressOf(ReturnIndex(index)))
}

func finish() {
	VZEROUPPER()
	RET()
}

var labels int

func newLabel(name string) string {
	labels++
	return fmt.Sprintf("%s%d", name, labels)
}

// repeat emits a loop that runs body count times, which may be none.
func repeat(count Op, body func()) {
	left, loop, done := GP64(), newLabel("repeat"), newLabel("done")
	MOVQ(count, left)
	TESTQ(left, left)
	JZ(LabelRef(done))
	Label(loop)
	body()
	DECQ(left)
	JNZ(LabelRef(loop))
	Label(done)
}

// A span is the rows that one turn of a loop handles: width registers of them, from index on.
type span struct {
	index reg.Register
	width int
	mask  *Mem // the live lanes of the last, partial register; the others load as zero
}

func (s span) address(base reg.Register, i int) Mem {
	return Mem{Base: base, Index: s.index, Scale: 8, Disp: 32 * i}
}

func (s span) liveLanes() Op { return vec{*s.mask}.copies(1)[0] }

// operand is the span's part of a slice, left in memory where that is possible.
func (s span) operand(base reg.Register) vec {
	v := make(vec, s.width)
	for i := range v {
		v[i] = s.address(base, i)
	}
	if s.mask != nil {
		loaded := YMM()
		VMASKMOVPD(v[0], s.liveLanes(), loaded)
		return vec{loaded}
	}
	return v
}

func (s span) load(base reg.Register) vec { return s.operand(base).copies(s.width) }

func (s span) store(base reg.Register, v vec) {
	if s.mask != nil {
		VMASKMOVPD(v[0], s.liveLanes(), s.address(base, 0))
		return
	}
	for i := range s.width {
		VMOVUPD(v.at(i), s.address(base, i))
	}
}

var laneMasks *Mem

// eachSpan emits loops over the rows of the named slice: width registers at a time, then one, then a
// masked remainder. The same body serves all three, so a row's result does not depend on its place.
func eachSpan(slice string, width int, body func(span)) {
	index, left := GP64(), Load(Param(slice).Len(), GP64())
	XORQ(index, index)
	for _, w := range []int{width, 1}[:min(width, 2)] {
		loop, done := newLabel("rows"), newLabel("done")
		Label(loop)
		CMPQ(left, U8(4*w))
		JL(LabelRef(done))
		body(span{index: index, width: w})
		ADDQ(U8(4*w), index)
		SUBQ(U8(4*w), left)
		JMP(LabelRef(loop))
		Label(done)
	}
	if laneMasks == nil {
		laneMasks = new(GLOBL("laneMasks", RODATA|NOPTR))
		for lane := range 8 {
			DATA(8*lane, U64(math.MaxUint64*uint64(1-lane/4)))
		}
	}
	done, table := newLabel("done"), GP64()
	NEGQ(left)
	JZ(LabelRef(done))
	LEAQ(*laneMasks, table)
	body(span{index: index, width: 1, mask: &Mem{Base: table, Index: left, Scale: 8, Disp: 32}})
	Label(done)
}
