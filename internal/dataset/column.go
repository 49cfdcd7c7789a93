package dataset

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/likely/likely/internal/text"
)

// Kind is what a column holds.
type Kind int

// The kinds of column.
const (
	Text Kind = iota
	Number
	Duration
	Time
)

// String names the kind in lower case.
func (k Kind) String() string { return [...]string{"text", "number", "duration", "time"}[k] }

// Column is one column of a Table.
type Column struct {
	Name   string // as the input has it: clean it before showing it
	Index  int    // from 0
	Kind   Kind
	Unit   string    // such as "ms", "%" or "€"
	Values []float64 // NaN where missing or unreadable; nil for Text; Time in Unix seconds

	reading    reading
	err        error
	unreadable sample // the first cell that is neither a value nor a missing marker
}

// Err is an ambiguity or conflict that makes Values unfit for use.
func (c *Column) Err() error { return c.err }

// DecimalComma reports whether the column's numbers are written with a decimal comma.
func (c *Column) DecimalComma() bool { return c.reading.comma }

// Example is the first cell of a column of text, safe to print. It is empty if there is none.
func (c *Column) Example() string {
	if !c.unreadable.seen() {
		return ""
	}
	return quote(c.unreadable.text)
}

// Parse reads a value typed by the user, in the column's unit.
func (c *Column) Parse(s string) (float64, error) {
	r := reading{kind: c.Kind, unit: c.Unit, dayFirst: c.reading.dayFirst, compactDates: c.Kind == Time}
	if year, err := strconv.Atoi(strings.TrimSpace(s)); c.Kind == Time && err == nil && year >= 1000 && year <= 9999 {
		return float64(time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC).Unix()), nil
	}
	v := r.parse([]byte(s))
	switch {
	case v.hint == commaMark, v.hint == dayFirst, v.hint == eitherComma && c.reading.comma:
		r.comma, r.dayFirst = true, true
	case v.hint == monthFirst:
		r.dayFirst = false
	case v.hint == eitherComma:
		return 0, fmt.Errorf("the comma in %s could mark decimals or thousands; write the number without it", quote(s))
	case v.hint == eitherOrder && !c.reading.ordered:
		return 0, fmt.Errorf("%s could have the day or the month first; write it as year-month-day", quote(s))
	}
	v = r.parse([]byte(s))
	if (r.accepts(v) || c.Kind != Time && v.class == numeric && v.unit == "") && text.Finite(v.number) {
		return v.number, nil
	}
	want := "a number"
	switch {
	case c.Kind == Time:
		want = "a date, such as 2026-03-01 or 2026-03-01T14:30"
	case c.Kind == Duration:
		want = "a duration, such as 250ms or 1.5s"
	case c.Unit != "":
		want += " in " + text.Clean(c.Unit)
	}
	return 0, errors.New(quote(s) + " is not " + want)
}

// Format writes a value for people, without the unit. Times are ISO 8601, in UTC.
func (c *Column) Format(v float64) string {
	const firstSecond, lastSecond = -62135596800, 253402300799 // of the years 1 to 9999
	if c.Kind == Time && v >= firstSecond && v <= lastSecond {
		moment := time.UnixMilli(int64(math.Round(v * 1000))).UTC()
		if moment.Equal(moment.Truncate(24 * time.Hour)) {
			return moment.Format(time.DateOnly)
		}
		return moment.Format(time.DateTime + ".999")
	}
	if size := math.Abs(v); size >= 1e6 && size < 1e15 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return text.Brief(v, 6)
}

// In returns the values in a unit. Durations are converted; a column without a unit, or a request
// without one, is taken as it is.
func (c *Column) In(unit string) ([]float64, error) {
	if c.Unit == unit || c.Unit == "" || unit == "" {
		return c.Values, nil
	}
	from, to := timeUnitNamed(c.Unit), timeUnitNamed(unit)
	if from == nil || to == nil {
		return nil, fmt.Errorf("column %s is in %s, which cannot be converted to %s", quote(c.Name), text.Clean(c.Unit), text.Clean(unit))
	}
	// Shifting the decimal digits gives what reading the cell in that unit would: 1.1 s is 1100 ms.
	converted := make([]float64, len(c.Values))
	var digits []byte
	for i, v := range c.Values {
		converted[i] = v
		if !math.IsNaN(v) {
			digits = strconv.AppendFloat(digits[:0], v, 'e', -1, 64)
			v, _, _ = scanDecimal(digits, '.', from.power-to.power)
			converted[i] = finiteOrMissing(v * from.factor / to.factor)
		}
	}
	return converted, nil
}

// unreadableBits is the NaN that stands for junk, as against math.NaN() for a missing marker.
const unreadableBits = 0x7FF8_0000_0000_0BAD

func finiteOrMissing(v float64) float64 {
	if infinite(v) {
		return math.NaN()
	}
	return v
}
