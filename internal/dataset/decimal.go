package dataset

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// eachByte times a byte repeats it through a word.
const eachByte = 0x0101010101010101

func isDigit(b byte) bool { return b-'0' < 10 }

// scanDecimal reads the number that starts s, written with the given decimal mark and no grouping,
// times 10^shift, correctly rounded. It returns the bytes used, 0 if there is no number, and what
// the spelling says about the mark.
func scanDecimal(s []byte, mark byte, shift int) (v float64, n int, h hint) {
	if len(s) == 0 {
		return 0, 0, noHint
	}
	var start int
	var sign uint64
	if s[0] == '-' {
		start, sign = 1, 1<<63
	}
	var mantissa uint64
	for n = start; n < len(s) && isDigit(s[n]); n++ {
		mantissa = mantissa*10 + uint64(s[n]-'0')
	}
	whole, decimals := n-start, 0
	h = wholeNumber
	if n < len(s) && s[n] == mark {
		mantissa, decimals = appendDigits(mantissa, s[n+1:])
		n += 1 + decimals
		h = pointMark
		if decimals == 3 && whole >= 1 && whole <= 3 && s[start] != '0' && n == len(s) {
			h = eitherPoint
		}
		if mark == ',' {
			h += commaMark - pointMark
		}
	}
	if whole+decimals == 0 {
		return 0, 0, noHint
	}
	digits := s[start:n]
	if n < len(s) {
		exponent, used := scanExponent(s[n:])
		shift, n = shift+exponent, n+used
	}
	var ok bool
	if whole+decimals <= 19 || len(bytes.TrimLeft(digits, "0.,")) <= 19 {
		v, ok = roundDecimal(mantissa, shift-decimals)
	}
	if !ok {
		v = roundAnyDecimal(digits, shift)
	}
	return math.Float64frombits(math.Float64bits(v) | sign), n, h
}

var smallPowers = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// appendDigits extends a mantissa by the digits that start s, eight at a time. It may load, but
// does not use, bytes between the length and the capacity of s.
func appendDigits(mantissa uint64, s []byte) (extended uint64, n int) {
	for n+8 <= cap(s) {
		word := binary.LittleEndian.Uint64(s[n:n+8]) ^ '0'*eachByte
		count := min(bits.TrailingZeros64((word+0x76*eachByte|word)&(0x80*eachByte))>>3, len(s)-n)
		word <<= 64 - 8*uint(count)
		word = (word * (10<<8 + 1) >> 8) & 0x00FF00FF00FF00FF
		word = (word * (100<<16 + 1) >> 16) & 0x0000FFFF0000FFFF
		mantissa = mantissa*smallPowers[count] + word*(10000<<32+1)>>32
		if count < 8 {
			return mantissa, n + count
		}
		n += 8
	}
	for ; n < len(s) && isDigit(s[n]); n++ {
		mantissa = mantissa*10 + uint64(s[n]-'0')
	}
	return mantissa, n
}

// scanExponent reads "e-7", or Fortran's "D-07".
func scanExponent(s []byte) (exponent, n int) {
	if len(s) < 2 {
		return 0, 0
	}
	start := 1
	if s[1] == '-' || s[1] == '+' {
		start = 2
	}
	if s[0]|0x20 != 'e' && (s[0] != 'D' || start == 1) {
		return 0, 0
	}
	for n = start; n < len(s) && isDigit(s[n]); n++ {
		exponent = min(exponent*10+int(s[n]-'0'), 1e8)
	}
	if n == start {
		return 0, 0
	}
	if s[1] == '-' {
		return -exponent, n
	}
	return exponent, n
}

// maxPower is the greatest q for which 5^q fits in 63 bits.
const maxPower = 27

// powersOfTen holds, at q+maxPower, the leading 64 bits of 10^q, rounded down.
var powersOfTen = func() (table [2*maxPower + 1]uint64) {
	table[maxPower] = 1 << 63
	for q, five := 1, uint64(5); q <= maxPower; q, five = q+1, five*5 {
		leading := five << bits.LeadingZeros64(five)
		table[maxPower+q] = leading
		table[maxPower-q], _ = bits.Div64(1<<63, 0, leading)
	}
	return table
}()

// roundDecimal rounds mantissa·10^q to the nearest float64, by Eisel and Lemire's method with one
// product. That product is less than 2 short of the truth, so it declines within 2 of a tie.
func roundDecimal(mantissa uint64, q int) (v float64, ok bool) {
	if mantissa == 0 || q < -maxPower || q > maxPower {
		return 0, mantissa == 0
	}
	zeros := bits.LeadingZeros64(mantissa)
	product, _ := bits.Mul64(mantissa<<(zeros&63), powersOfTen[q+maxPower])
	top := product >> 63
	half := uint64(1) << (9 + top)
	exponent := uint64(q*217706>>16+1023+62-zeros) + top // 217706/2^16 is log₂ 10
	rounded := (product>>(9+top) + 1) >> 1               // its leading bit adds 1 to the exponent
	return math.Float64frombits(exponent<<52 + rounded), half-product&(2*half-1) > 1
}

// roundAnyDecimal leaves ties, long numbers and far exponents to strconv. Overflow gives Inf.
func roundAnyDecimal(digits []byte, exponent int) float64 {
	spelled := append(make([]byte, 0, 32), digits...)
	if comma := bytes.IndexByte(spelled, ','); comma >= 0 {
		spelled[comma] = '.'
	}
	v, _ := strconv.ParseFloat(string(strconv.AppendInt(append(spelled, 'e'), int64(exponent), 10)), 64)
	return v
}
