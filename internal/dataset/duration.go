package dataset

import (
	"bytes"
	"math"
)

// timeUnit is factor·10^power seconds.
type timeUnit struct {
	name   string
	power  int
	factor float64
}

var (
	nanosecond  = &timeUnit{"ns", -9, 1}
	microsecond = &timeUnit{"µs", -6, 1}
	millisecond = &timeUnit{"ms", -3, 1}
	second      = &timeUnit{"s", 0, 1}
	minute      = &timeUnit{"min", 0, 60}
	hour        = &timeUnit{"h", 0, 3600}
	day         = &timeUnit{"d", 0, 86400}
	// minuteOrMetre is a minute only in a column with other durations.
	minuteOrMetre = &timeUnit{"m", 0, 60}
)

func timeUnitNamed(name string) *timeUnit {
	switch name {
	case "ns", "nsec":
		return nanosecond
	case "µs", "us", "usec", "µsec":
		return microsecond
	case "ms", "msec", "msecs", "millis":
		return millisecond
	case "s", "sec", "secs", "second", "seconds":
		return second
	case "m":
		return minuteOrMetre
	case "min", "mins", "minute", "minutes":
		return minute
	case "h", "hr", "hrs", "hour", "hours":
		return hour
	case "d", "day", "days":
		return day
	}
	return nil
}

// parseDuration reads "12ms", "1h 30m" or "1:02:03", given as its first numeral and the rest. The
// value's unit is the last one written, but its number is in the reading's unit if that is a time.
func (r *reading) parseDuration(numeral, rest []byte, v *value) bool {
	var previous *timeUnit
	total := value{class: numeric}
	to := timeUnitNamed(r.unit)
	if to == nil {
		to = second
	}
	add := func(numeral []byte, unit *timeUnit) bool {
		part := r.parseNumeral(numeral, unit.power-to.power)
		total.number += part.number * unit.factor / to.factor
		total.unit, total.hint = unit.name, max(total.hint, part.hint)
		descends := previous == nil || unit.power < previous.power || unit.factor < previous.factor
		previous = unit
		return part.class == numeric && descends
	}
	for len(rest) > 0 && rest[0] != ':' {
		end := 0
		for end < len(rest) && rest[end] >= 'a' {
			end++
		}
		unit := timeUnitNamed(string(rest[:end]))
		if unit == minuteOrMetre && previous != nil {
			unit = minute
		}
		if unit == nil || !add(numeral, unit) {
			return false
		}
		if numeral, rest = cutNumeral(bytes.TrimLeft(rest[end:], " ,")); len(numeral) > 0 && len(rest) == 0 {
			return false
		}
	}
	if len(rest) > 0 {
		clock, ok := parseStopwatch(numeral, rest)
		if !ok {
			return false
		}
		total.number += clock.number * math.Pow10(-to.power) / to.factor
		total.unit, total.hint = clock.unit, clock.hint
	}
	*v = total
	return total.unit != ""
}

// parseStopwatch reads h:mm:ss, h:mm or m:ss.f, or a time of day, as seconds.
func parseStopwatch(numeral, rest []byte) (value, bool) {
	c := cursor{text: append(append(make([]byte, 0, 32), numeral...), rest...)}
	clock, ok := c.clock()
	v := value{number: float64(clock.seconds) + clock.fraction, unit: second.name}
	switch {
	case clock.fields == 2 && c.fraction(&clock.fraction):
		v.number = float64(clock.seconds/60) + clock.fraction
	case clock.fields == 2:
		v.unit = minute.name
		if !clock.meridiem {
			v.hint = hoursOrMinutes
		}
	}
	return v, ok && c.at == len(c.text)
}
