package dataset

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// class is what a cell holds.
type class uint8

const (
	missing class = iota
	word
	numeric
	instant
)

// hint is what the spelling of a cell says about its column's conventions.
type hint uint8

const (
	noHint         hint = iota
	wholeNumber         // 12
	pointMark           // 1.5 or 1,234,567
	eitherPoint         // 1.234
	commaMark           // 1,5 or 1.234.567
	eitherComma         // 1,234
	dayFirst            // 13/02/2024
	monthFirst          // 02/13/2024
	eitherOrder         // 01/02/2024
	offsetTime          // 10:00+02:00
	hoursOrMinutes      // 10:30
	hints
)

// value is one cell under some reading. Its number is NaN if the cell needs the other decimal mark
// or date order; all else is the same under any reading.
type value struct {
	number float64
	unit   string
	class  class
	hint   hint
}

// parse reads any cell.
func (r *reading) parse(cell []byte) value {
	cell = bytes.TrimSpace(cell)
	digit, ascii := false, true
	for _, b := range cell {
		digit, ascii = digit || isDigit(b), ascii && b < utf8.RuneSelf
	}
	if !ascii && len(cell) <= longestValue {
		cell = plainSpelling(cell)
		digit = slices.ContainsFunc(cell, isDigit)
	}
	switch {
	case len(cell) <= longestMarker && isMissingMarker(cell):
		return value{class: missing}
	case !digit || len(cell) > longestValue:
		return value{class: word}
	}
	if len(cell) >= shortestDate {
		if v, n := r.scanTime(cell); n == len(cell) {
			return v
		}
	}
	if v, ok := r.parseAmount(cell); ok {
		return v
	}
	return value{class: word}
}

const longestValue, longestMarker, shortestDate = 400, 10, 6

func isMissingMarker(cell []byte) bool {
	if len(cell) > 1 && isDigit(cell[0]) {
		return false
	}
	var lower [longestMarker]byte
	switch string(appendLower(lower[:0], cell)) {
	case "na":
		return string(cell) != "Na" // sodium
	case "", "-", "--", "---", ".", "..", "...", "?", "n/a", "n.a.", "<na>", "nan", "-nan", "nat", "null", "none", "nil", "<nil>",
		`\n`, "missing", "undefined", "inf", "+inf", "-inf", "infinity", "+infinity", "-infinity", "∞", "+∞", "-∞", "#n/a":
		return true
	}
	return false
}

func appendLower(to, s []byte) []byte {
	for _, b := range s {
		if b-'A' < 26 {
			b |= 0x20
		}
		to = append(to, b)
	}
	return to
}

// plainSpelling replaces typographic minus signs, spaces and apostrophes, and full-width forms.
func plainSpelling(cell []byte) []byte {
	return bytes.TrimSpace(bytes.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
			return r
		case r == '−' || r >= '‐' && r <= '—':
			return '-'
		case r == '’':
			return '\''
		case r == 'μ':
			return 'µ'
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Cf, r):
			return -1
		case r >= '！' && r <= '￦' && width.LookupRune(r).Narrow() != 0:
			return width.LookupRune(r).Narrow()
		}
		return r
	}, cell))
}

// parseAmount reads a number with its sign and its currency, percent sign or unit.
func (r *reading) parseAmount(s []byte) (value, bool) {
	s, negative := cutSign(s)
	var unit []byte
	start := 0
	for start < len(s) && !isDigit(s[start]) && (s[start] < '(' || s[start] > '.') { // short of ( + , - .
		start++
	}
	if start > 0 {
		var negated bool
		unit = bytes.TrimSpace(s[:start])
		if s, negated = cutSign(s[start:]); negated && negative || len(unit) > 0 && !isCurrency(string(unit)) {
			return value{}, false
		}
		negative = negative || negated
	}
	numeral, suffix := cutNumeral(s)
	var v value
	switch {
	case len(unit) == 0 && r.parseDuration(numeral, suffix, &v):
	case len(suffix) > 0 && (len(unit) > 0 || !isUnit(suffix)):
		return value{}, false
	default:
		v = r.parseNumeral(numeral, 0)
		if len(unit) == 0 {
			unit = suffix
		}
		if v.unit = r.unit; string(unit) != r.unit { // most cells need no new string
			v.unit = string(unit)
		}
		if v.hint == eitherComma && (v.unit == "$" || v.unit == "£" || v.unit == "¥") {
			v.hint = pointMark
		}
	}
	if negative {
		v.number = -v.number
	}
	return v, v.class == numeric
}

// cutSign removes a sign, in the usual or an accountant's spelling: -5, 5-, (5).
func cutSign(s []byte) (rest []byte, negative bool) {
	switch last := len(s) - 1; {
	case last < 1:
	case s[0] == '-' || s[0] == '+':
		return s[1:], s[0] == '-'
	case s[0] == '(' && s[last] == ')':
		return bytes.TrimSpace(s[1:last]), true
	case s[last] == '-' && isDigit(s[last-1]):
		return s[:last], true
	}
	return s, false
}

func isGrouping(b byte) bool { return b == '.' || b == ',' || b == ' ' || b == '\'' }

// cutNumeral parts the digits, marks and exponent that start s from what follows.
func cutNumeral(s []byte) (numeral, rest []byte) {
	n := 0
	for n < len(s) && (isDigit(s[n]) || s[n] == '.' || isGrouping(s[n]) && n+1 < len(s) && isDigit(s[n+1])) {
		n++
	}
	_, exponent := scanExponent(s[n:])
	return s[:n+exponent], bytes.TrimLeft(s[n+exponent:], " ")
}

// parseNumeral reads unsigned digits, perhaps grouped, times 10^shift.
func (r *reading) parseNumeral(s []byte, shift int) value {
	mark, other := r.mark(), '.'+','-r.mark()
	if number, n, h := scanDecimal(s, mark, shift); n == len(s) && n > 0 {
		return value{number: number, class: numeric, hint: h}
	}
	number, ok := parseGrouped(s, mark, shift)
	_, otherOK := parseGrouped(s, other, shift)
	v := value{number: number, class: numeric}
	switch {
	case !ok && (!otherOK || !r.comma && bytes.Count(s, []byte(".")) == 3 && !bytes.Contains(s, []byte(","))): // an IP address
		v.class = word
	case ok && otherOK && bytes.IndexByte(s, ',') >= 0:
		v.hint = eitherComma
	case ok && otherOK && bytes.IndexByte(s, '.') >= 0:
		v.hint = eitherPoint
	case ok && otherOK:
		v.hint = wholeNumber
	case ok == r.comma:
		v.hint = commaMark
	default:
		v.hint = pointMark
	}
	return v
}

// parseGrouped reads digits that may be grouped in threes, or in the Indian way, by one separator.
func parseGrouped(s []byte, mark byte, shift int) (float64, bool) {
	digits := make([]byte, 0, 40)
	var separator byte
	n, run := 0, 0
	for ; n < len(s) && (isDigit(s[n]) || s[n] != mark && isGrouping(s[n])); n++ {
		if isDigit(s[n]) {
			digits, run = append(digits, s[n]), run+1
			continue
		}
		if run == 0 || run > 3 || s[0] == '0' || separator != 0 && (s[n] != separator || run == 1 || run == 2 && separator != ',') {
			return math.NaN(), false
		}
		separator, run = s[n], 0
	}
	digits = append(digits, s[n:]...)
	v, used, _ := scanDecimal(digits, mark, shift)
	if used == 0 || used < len(digits) || separator != 0 && run != 3 {
		return math.NaN(), false
	}
	return v, true
}

// isCurrency accepts a currency sign, with letters as in "R$", or a common code.
func isCurrency(s string) bool {
	switch s {
	case "$", "USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "CNY", "INR", "SEK", "NOK", "DKK", "PLN", "kr", "zł", "Rs", "円":
		return true
	}
	return len(s) <= 5 && strings.ContainsFunc(s, func(r rune) bool { return r == '$' || r >= utf8.RuneSelf && unicode.Is(unicode.Sc, r) })
}

// isUnit accepts what may follow a number: "%", "€", "kg", "°C", "m/s²".
func isUnit(s []byte) bool {
	return len(s) <= 10 && s[0] != '/' && !bytes.ContainsFunc(s, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Sc) && !strings.ContainsRune("%‰°℃℉/²³·", r)
	})
}
