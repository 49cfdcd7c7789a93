// Package text words numbers and users' strings for people.
package text

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Undefined stands for a number that has no value.
const Undefined = "–"

// Clean makes s inert in a terminal: white space becomes a space, and control characters,
// direction overrides and invalid bytes become U+FFFD.
func Clean(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case Active(r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// Active reports whether a terminal would act on r rather than show it.
func Active(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}

// Count writes n with thousands separators.
func Count(n int) string { return humanize.Comma(int64(n)) }

// Plural writes "1 row" or "1,000 rows".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Exact writes the shortest text that reads back as v.
func Exact(v float64) string {
	if size := math.Abs(v); size >= 1e-4 && size < 1e15 {
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}

// Digits writes v to that many significant digits, keeping trailing zeros.
func Digits(v float64, digits int) string {
	if !Finite(v) {
		return Undefined
	}
	if v == 0 {
		return "0"
	}
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(v, 'e', digits-1, 64), "e")
	exponent, _ := strconv.Atoi(power)
	if exponent < -3 || exponent >= max(digits, 7) {
		return mantissa + "e" + strconv.Itoa(exponent)
	}
	return strconv.FormatFloat(v, 'f', max(0, digits-1-exponent), 64)
}

// Brief writes v to at most that many significant digits, for a sentence.
func Brief(v float64, digits int) string {
	mantissa, power, scientific := strings.Cut(Digits(v, digits), "e")
	if strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	if scientific {
		return mantissa + "e" + power
	}
	return mantissa
}

// Resolving is how many digits, at least the given ones, v needs to show a change of size spread.
func Resolving(v, spread float64, digits int) int {
	if ratio := math.Abs(v / spread); ratio > 1 && Finite(ratio) {
		return min(15, max(digits, int(math.Log10(ratio))+3))
	}
	return digits
}

// Fixed writes a log-likelihood or a like total, whose differences matter more than its size.
func Fixed(v float64) string {
	if size := math.Abs(v); size >= 10 && size < 1e12 {
		return strconv.FormatFloat(v, 'f', 2, 64)
	}
	return Digits(v, 4)
}

// Percent writes a probability as a percentage.
func Percent(p float64) string { return Brief(100*p, 4) + "%" }

// Finite reports whether v is neither NaN nor infinite.
func Finite(v float64) bool { return v-v == 0 }

// Power names a term of a polynomial: 1, x, x², …
func Power(variable string, n int) string {
	switch n {
	case 0:
		return "1"
	case 1:
		return variable
	}
	raised := []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")
	return variable + strings.Map(func(r rune) rune { return raised[r-'0'] }, strconv.Itoa(n))
}

// Letter names component k: A to Z, then AA onward.
func Letter(k int) string {
	if k >= 26 {
		return Letter(k/26-1) + Letter(k%26)
	}
	return string(rune('A' + k))
}

// List writes each item and joins them.
func List[T any](items []T, separator string, write func(T) string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = write(item)
	}
	return strings.Join(words, separator)
}

// AlignPoints pads numbers to one width with their decimal points in line.
func AlignPoints(numbers []string) []string {
	point := func(s string) int { return len([]rune(s[:strings.IndexAny(s+".", ".e")])) }
	var before, after int
	for _, s := range numbers {
		before, after = max(before, point(s)), max(after, len([]rune(s))-point(s))
	}
	aligned := make([]string, len(numbers))
	for i, s := range numbers {
		aligned[i] = strings.Repeat(" ", before-point(s)) + s + strings.Repeat(" ", after-len([]rune(s))+point(s))
	}
	return aligned
}

// Sentence gives a phrase a capital and a full stop, unless it starts with a flag or a file's name.
func Sentence(phrase string) string {
	if first, _, _ := strings.Cut(phrase, " "); first != "" && !strings.ContainsAny(first, "-.:,/") && len(first) > 1 && first[0] < 0x80 {
		phrase = strings.ToUpper(phrase[:1]) + phrase[1:]
	}
	return strings.TrimSuffix(phrase, ".") + "."
}

// Join lists words as "a, b and c".
func Join(words []string) string { return english.WordSeries(words, "and") }
