package dataset

import (
	"bytes"
	"cmp"
	"math"
	"strings"
	"time"
)

// cursor walks the text of a date. The time package wants one layout known in advance, and cannot
// say whether a date would also read with its day and month exchanged.
type cursor struct {
	text []byte
	at   int
}

func (c *cursor) peek() byte {
	if c.at < len(c.text) {
		return c.text[c.at]
	}
	return 0
}

func (c *cursor) take(b byte) bool {
	ok := c.at < len(c.text) && c.text[c.at] == b
	if ok {
		c.at++
	}
	return ok
}

func (c *cursor) takeText(s string) bool {
	ok := bytes.HasPrefix(c.text[c.at:], []byte(s))
	if ok {
		c.at += len(s)
	}
	return ok
}

// skipGap passes what may stand between the words of a date.
func (c *cursor) skipGap() {
	for n := 0; n < 3 && (c.take(' ') || c.take(',') || c.take('-') || c.take('/') || c.take('.')); {
		n++
	}
}

// number reads at most that many digits.
func (c *cursor) number(most int) (v, digits int) {
	for rest := c.text[c.at:]; digits < min(most, len(rest)) && isDigit(rest[digits]); digits++ {
		v = v*10 + int(rest[digits]-'0')
	}
	c.at += digits
	return v, digits
}

// letters returns the word at the cursor, without passing it.
func (c *cursor) letters() []byte {
	end := c.at
	for end < len(c.text) && (c.text[end]|0x20)-'a' < 26 {
		end++
	}
	return c.text[c.at:end]
}

var (
	monthNames = []string{"january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december"}
	dayNames   = []string{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}
)

// name passes one of the names, or three or more of its first letters, and returns its place from 1.
func (c *cursor) name(names []string) int {
	if letters := c.letters(); len(letters) >= 3 && len(letters) <= 9 {
		lower := string(appendLower(make([]byte, 0, 9), letters))
		for i, name := range names {
			if strings.HasPrefix(name, lower) {
				c.at += len(letters)
				c.skipGap()
				return i + 1
			}
		}
	}
	return 0
}

func (c *cursor) skipOrdinal() {
	_ = c.takeText("st") || c.takeText("nd") || c.takeText("rd") || c.takeText("th")
}

// year reads four digits, or two for 1969 to 2068; it is 0 for anything else.
func (c *cursor) year() int {
	switch year, digits := c.number(5); digits {
	case 4:
		return year
	case 2:
		return 1969 + (year+31)%100
	}
	return 0
}

type date struct {
	year, month, day int
	hint             hint
	clock            clock // read already, where it precedes the year
}

// scanTime reads the date, with any time and zone, that starts s. It returns the bytes used.
func (r *reading) scanTime(s []byte) (v value, n int) {
	c := cursor{text: s}
	if !isDigit(c.peek()) {
		c.name(dayNames)
	}
	d := r.scanDate(&c)
	if d.year == 0 || d.month < 1 || d.month > 12 || d.day < 1 || d.day > daysIn(d.year, d.month) {
		return value{}, 0
	}
	v = value{class: instant, hint: d.hint}
	offset := 0
	if d.clock.fields == 0 {
		d.clock = c.clockAfterDate()
	}
	if d.clock.fields > 0 {
		offset = c.zone()
	}
	if offset != 0 && v.hint == noHint {
		v.hint = offsetTime
	}
	midnight := time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC).Unix()
	v.number = float64(midnight+int64(d.clock.seconds-offset)) + d.clock.fraction
	if d.hint == dayFirst && !r.dayFirst || d.hint == monthFirst && r.dayFirst {
		v.number = math.NaN()
	}
	return v, c.at
}

func daysIn(year, month int) int {
	if month == 2 && year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		return 29
	}
	return [...]int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month-1]
}

func (r *reading) scanDate(c *cursor) date {
	switch first, digits := c.number(9); {
	case digits == 0:
		if month := c.name(monthNames); month > 0 {
			return c.dateAfterMonth(month)
		}
	case digits == 8 && (r.compactDates || c.peek() == 'T') && first >= 1800_00_00 && first < 2200_00_00:
		return date{year: first / 10000, month: first / 100 % 100, day: first % 100}
	case digits == 4:
		return c.dateAfterYear(first)
	case digits == 1 || digits == 2:
		return r.dateAfterNumber(c, first)
	}
	return date{}
}

// dateAfterMonth reads the rest of "Mar 1, 2024", "March 2024" or "Mar 1 10:00:00 UTC 2024".
func (c *cursor) dateAfterMonth(month int) date {
	day, digits := c.number(5)
	if digits == 4 {
		return date{year: day, month: month, day: 1}
	}
	d := date{month: month, day: day}
	c.skipOrdinal()
	c.skipGap()
	if c.at+2 < len(c.text) && c.text[c.at+2] == ':' {
		d.clock, _ = c.clock()
		d.clock.seconds -= c.zone()
		c.skipGap()
	}
	d.year = c.year()
	return d
}

// dateAfterYear reads the rest of 2024-03-01, 2024-Mar-01, 2024-03, 2024-Q1 or 2024年3月1日.
func (c *cursor) dateAfterYear(year int) date {
	d := date{year: year, day: 1}
	separator := c.peek()
	switch {
	case c.takeText("年"):
		if d.month, _ = c.number(2); !c.takeText("月") {
			return date{}
		}
		if isDigit(c.peek()) {
			d.day, _ = c.number(2)
			c.takeText("日")
		}
	case c.take('Q') || c.takeText("-Q") || c.takeText(" Q"):
		quarter, _ := c.number(1)
		d.month = 3*quarter - 2
	case c.take('-') || c.take('/') || c.take('.'):
		if d.month = c.name(monthNames); d.month > 0 {
			if isDigit(c.peek()) {
				d.day, _ = c.number(2)
			}
			break
		}
		var digits int
		if d.month, digits = c.number(3); c.take(separator) {
			d.day, _ = c.number(3)
		} else if separator == '.' || digits != 2 || year < 1800 || year > 2200 {
			return date{}
		}
	}
	return d
}

// dateAfterNumber reads the rest of "1 Mar 2024", 01/03/2024, 1.3.2024 or 03/2024.
func (r *reading) dateAfterNumber(c *cursor, first int) date {
	c.skipOrdinal()
	separator, start := c.peek(), c.at
	c.skipGap()
	if month := c.name(monthNames); month > 0 {
		return date{year: c.year(), month: month, day: first}
	}
	if c.at != start+1 || separator != '/' && separator != '-' && separator != '.' {
		return date{}
	}
	middle, digits := c.number(4)
	if digits == 4 && separator == '/' && middle >= 1800 && middle <= 2200 {
		return date{year: middle, month: first, day: 1}
	}
	if digits > 2 || !c.take(separator) {
		return date{}
	}
	d := date{year: c.year(), month: middle, day: first}
	switch {
	case separator == '.' && !r.monthFirstDots, first == middle: // with points, the day comes first
	case first > 12:
		d.hint = dayFirst
	case middle > 12:
		d.hint, d.month, d.day = monthFirst, first, middle
	case r.dayFirst:
		d.hint = eitherOrder
	default:
		d.hint, d.month, d.day = eitherOrder, first, middle
	}
	return d
}

type clock struct {
	seconds  int
	fraction float64
	fields   int
	meridiem bool
}

// clockAfterDate passes a time of day, if one follows.
func (c *cursor) clockAfterDate() clock {
	ahead := *c
	iso := ahead.take('T')
	_ = iso || ahead.take(':') || ahead.take('_') || ahead.takeText(" at ") || ahead.takeText(", ") || ahead.takeText("  ") || ahead.take(' ')
	compact := ahead
	found, ok := ahead.clock()
	if !ok && iso {
		n, digits := compact.number(7)
		found, ok, ahead = clock{seconds: n/10000*3600 + n/100%100*60 + n%100, fields: 3}, digits == 6, compact
		ahead.fraction(&found.fraction)
	}
	if !ok || found.seconds > 24*3600 {
		return clock{}
	}
	*c = ahead
	return found
}

// clock reads h:mm or h:mm:ss.f, with any AM or PM.
func (c *cursor) clock() (clock, bool) {
	hours, digits := c.number(4)
	if digits == 0 || !c.take(':') {
		return clock{}, false
	}
	minutes, digits := c.number(3)
	found, ok := clock{seconds: 60 * minutes, fields: 2}, digits == 2 && minutes < 60
	if c.take(':') {
		seconds, digits := c.number(3)
		found.seconds, found.fields, ok = found.seconds+seconds, 3, ok && digits == 2 && seconds <= 60
		c.fraction(&found.fraction)
	}
	ahead := *c
	ahead.take(' ')
	if half := ahead.letters(); len(half) == 2 && half[1]|0x20 == 'm' && (half[0]|0x20 == 'a' || half[0]|0x20 == 'p') {
		c.at, found.meridiem, ok = ahead.at+2, true, ok && hours <= 12
		if hours %= 12; half[0]|0x20 == 'p' {
			hours += 12
		}
	}
	found.seconds += 3600 * hours
	return found, ok
}

// fraction passes the decimals of a second.
func (c *cursor) fraction(to *float64) bool {
	mark, end := c.peek(), c.at+1
	for end < len(c.text) && isDigit(c.text[end]) {
		end++
	}
	if mark != '.' && mark != ',' || end == c.at+1 {
		return false
	}
	*to, _, _ = scanDecimal(c.text[c.at:end], mark, 0)
	c.at = end
	return true
}

// zone passes a time zone, if one follows, and returns its seconds east of UTC.
func (c *cursor) zone() int {
	offset := 0
	for n := 0; n < 3 && c.at < len(c.text); n++ { // as in "+0100 CET" and "GMT+1"
		ahead := *c
		ahead.take(' ')
		letters, sign := ahead.letters(), ahead.peek()
		if hours, ok := zoneHours(letters); ok {
			ahead.at += len(letters)
			offset = cmp.Or(offset, 3600*hours)
		} else if seconds, ok := ahead.offset(); !ok {
			break
		} else if offset = seconds; sign == '-' {
			offset = -seconds
		}
		*c = ahead
	}
	return offset
}

// offset reads +hh, +hhmm or +hh:mm, without the sign.
func (c *cursor) offset() (seconds int, ok bool) {
	if !c.take('+') && !c.take('-') {
		return 0, false
	}
	hours, digits := c.number(2)
	c.take(':')
	minutes, more := c.number(3)
	return 3600*hours + 60*minutes, digits > 0 && hours <= 14 && more%2 == 0 && minutes < 60 && c.peek() != '.'
}

// zoneHours knows the common abbreviations that have one meaning.
func zoneHours(name []byte) (hours int, ok bool) {
	switch string(name) {
	case "Z", "z", "UTC", "GMT":
		return 0, true
	case "CET":
		return 1, true
	case "CEST", "EET":
		return 2, true
	case "EEST":
		return 3, true
	case "JST", "KST":
		return 9, true
	case "EDT":
		return -4, true
	case "EST", "CDT":
		return -5, true
	case "MDT":
		return -6, true
	case "MST", "PDT":
		return -7, true
	case "PST":
		return -8, true
	}
	return 0, false
}
