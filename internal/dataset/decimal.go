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
// the spelling says about the mark. It may load, but does not use, bytes up to the capacity of s.
func scanDecimal(s []byte, mark byte, shift int) (v float64, n int, h hint) {
	if len(s) == 0 {
		return 0, 0, noHint
	}
	start := 0
	if s[0] == '-' {
		start = 1
	}
	mantissa, n := appendDigits(0, s, start)
	count, power := n-start, shift
	h = wholeNumber
	if uint(n) < uint(len(s)) && s[n] == mark {
		n++
		from := n
		for ; n+8 <= len(s); n += 8 {
			word := binary.LittleEndian.Uint64(s[n:n+8]) ^ '0'*eachByte
			if !allDigits(word) {
				break
			}
			mantissa = mantissa*1e8 + eightDigits(word)
		}
		if left := uint(len(s) - n); left < 8 && n+8 <= cap(s) {
			if word := (binary.LittleEndian.Uint64(s[n:n+8]) ^ '0'*eachByte) << 8 << ((56 - 8*left) & 63); allDigits(word) {
				mantissa, n = mantissa*smallPowers[left]+eightDigits(word), len(s)
			}
		}
		mantissa, n = appendDigits(mantissa, s, n)
		if h = pointMark; mark == ',' {
			h = commaMark
		}
		if n-from == 3 && count >= 1 && count <= 3 && s[start] != '0' && n == len(s) {
			h += eitherPoint - pointMark
		}
		count, power = count+n-from, power-(n-from)
	}
	if n == len(s) && uint(count-1) < 19 {
		if count <= 12 && uint(-power) < uint(len(exactPowers)) { // a quotient of exact numbers is correctly rounded
			return math.Float64frombits(math.Float64bits(float64(int64(mantissa))/exactPowers[-power]) | uint64(start)<<63), n, h
		}
		if inReach(mantissa, power) {
			if rounded, ok := roundDecimal(mantissa, power); ok {
				return math.Float64frombits(rounded | uint64(start)<<63), n, h
			}
		}
	}
	if count == 0 {
		return 0, 0, noHint
	}
	v, used := finishDecimal(s[start:], n-start, mantissa, power, shift)
	if infinite(v) {
		h = noHint
	}
	return math.Float64frombits(math.Float64bits(v) | uint64(start)<<63), start + used, h
}

// finishDecimal takes in any exponent after the first n bytes of s, which spell mantissa·10^(power-shift)
// unless they are too many for it. Ties, long numbers and far powers go to strconv.
func finishDecimal(s []byte, n int, mantissa uint64, power, shift int) (v float64, used int) {
	exponent, used := scanExponent(s[n:])
	if fits := n <= 20 && !isDigit(s[min(1, n-1)]) || len(bytes.TrimLeft(s[:n], "0.,")) <= 19; fits && inReach(mantissa, power+exponent) {
		if rounded, ok := roundDecimal(mantissa, power+exponent); ok {
			return math.Float64frombits(rounded), n + used
		}
	}
	spelled := append(make([]byte, 0, 32), s[:n]...)
	if comma := bytes.IndexByte(spelled, ','); comma >= 0 {
		spelled[comma] = '.'
	}
	spelled = strconv.AppendInt(append(spelled, 'e'), int64(shift+exponent), 10)
	v, _ = strconv.ParseFloat(string(spelled), 64) // overflow gives Inf
	return v, n + used
}

var (
	smallPowers = [8]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}
	exactPowers = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12}
)

// appendDigits extends a mantissa by the digits from s[n], and returns where they end.
func appendDigits(mantissa uint64, s []byte, n int) (extended uint64, end int) {
	for ; uint(n) < uint(len(s)) && isDigit(s[n]); n++ {
		mantissa = mantissa*10 + uint64(s[n]-'0')
	}
	return mantissa, n
}

// allDigits reports whether every byte of a word is below 10.
func allDigits(word uint64) bool { return (word+0x76*eachByte|word)&(0x80*eachByte) == 0 }

// eightDigits is the number whose digits are the bytes of a word, lowest byte first.
func eightDigits(word uint64) uint64 {
	word = (word * (10<<8 + 1) >> 8) & 0x00FF00FF00FF00FF
	word = (word * (100<<16 + 1) >> 16) & 0x0000FFFF0000FFFF
	return word * (10000<<32 + 1) >> 32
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

// inReach reports whether roundDecimal may be given these.
func inReach(mantissa uint64, q int) bool { return mantissa != 0 && uint(q+maxPower) <= 2*maxPower }

// roundDecimal gives the bits of the float64 nearest to mantissa·10^q, by Eisel and Lemire's method
// with one product. That product is less than 2 short of the truth, so it declines that near a tie.
func roundDecimal(mantissa uint64, q int) (rounded uint64, ok bool) {
	zeros := bits.LeadingZeros64(mantissa | 1)
	product, _ := bits.Mul64(mantissa<<(zeros&63), powersOfTen[q+maxPower])
	top := product >> 63
	product >>= top & 1                                  // 53 bits to keep, and 10 to round by
	exponent := uint64(q*217706>>16+1023+62-zeros) + top // 217706/2^16 is log₂ 10; the leading bit adds 1
	return exponent<<52 + (product+0x200)>>10, (0x200-product)&0x3FF > 1
}
