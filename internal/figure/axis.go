package figure

import (
	"math"
	"slices"
	"strconv"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/text"
)

// Axis is a span of coordinates and how to label it. On a Log axis the coordinates are natural logs.
type Axis struct {
	analysis.Span
	Label      string
	Log, Whole bool
	Variable   analysis.Variable
}

// Name is the label, and says if the axis is logarithmic.
func (a Axis) Name() string {
	if a.Log && a.Label != "" {
		return a.Label + ", log"
	}
	return a.Label
}

// Tick is a labelled coordinate.
type Tick struct {
	At    float64
	Label string
}

// Ticks returns at most that many round, distinct ticks with labels no longer than width. What the
// labels leave out, such as a date or an offset, is in the note.
func (a Axis) Ticks(most, width int) (ticks []Tick, note string) {
	if !(a.Size() > 0) || most < 1 {
		return nil, ""
	}
	switch {
	case a.Log:
		if ticks = decadeTicks(a.Span, most, width); len(ticks) >= min(2, most) {
			return ticks, ""
		}
		ticks, note = numberTicks(analysis.Span{Min: math.Exp(a.Min), Max: math.Exp(a.Max)}, most, width, false)
		for i := range ticks {
			ticks[i].At = math.Log(ticks[i].At)
		}
		return slices.DeleteFunc(ticks, func(t Tick) bool { return !text.Finite(t.At) }), note
	case a.Variable.IsTime():
		if ticks, note = timeTicks(a, most); len(ticks) > 0 && fits(ticks, width) {
			return ticks, note
		}
	}
	return numberTicks(a.Span, most, width, a.Whole)
}

func fits(ticks []Tick, width int) bool {
	return !slices.ContainsFunc(ticks, func(t Tick) bool { return len(t.Label) > width })
}

// roundValues are the multiples of the finest step of 1, 2 or 5 times a power of ten that has at
// most that many in the span.
func roundValues(span analysis.Span, most int, whole bool) (values []float64, step float64) {
	rough := (span.Max/2 - span.Min/2) / float64(most+1) * 2
	if rough = max(rough, 1e-14*max(-span.Min, span.Max), 1e-306); whole {
		rough = max(rough, 1)
	}
	for _, factor := range []float64{1, 2, 5, 10, 20, 50} {
		step = factor * math.Pow(10, math.Floor(math.Log10(rough)))
		first, last := math.Ceil(span.Min/step-1e-9), math.Floor(span.Max/step+1e-9)
		if last-first < float64(most) {
			for n := first; n <= last; n++ {
				values = append(values, n*step+0)
			}
			break
		}
	}
	return values, step
}

// numberTicks tries plain labels, then exponents, then a common factor, and then each again after
// taking off a common offset.
func numberTicks(span analysis.Span, most, width int, whole bool) ([]Tick, string) {
	values, step := roundValues(span, most, whole)
	if len(values) == 0 {
		return nil, ""
	}
	power := math.Floor(math.Log10(step) + 1e-9)
	coarse := math.Pow(10, math.Ceil(math.Log10(values[len(values)-1]-values[0]+step)))
	for _, offset := range []float64{0, math.Floor(values[0]/coarse) * coarse} {
		note := ""
		if offset != 0 {
			note = text.Brief(offset, text.Resolving(offset, 100*coarse, 1)) + " +"
		}
		forms := []func(float64) string{
			func(v float64) string { return strconv.FormatFloat(v, 'f', int(max(0, -power)), 64) },
			func(v float64) string { return scientific(v, power) },
			func(v float64) string { return strconv.FormatFloat(v/math.Pow(10, power), 'f', 0, 64) },
		}
		for i, form := range forms {
			ticks := make([]Tick, len(values))
			for j, v := range values {
				if ticks[j] = (Tick{v, form(v - offset)}); math.Abs(v-offset) < step/2 {
					ticks[j].Label = "0"
				}
			}
			if !fits(ticks, width) {
				continue
			}
			if i == len(forms)-1 {
				note += " 1e" + strconv.Itoa(int(power)) + " ×"
			}
			return ticks, note
		}
	}
	return nil, ""
}

// scientific writes v, a multiple of 10^power, as a mantissa and an exponent.
func scientific(v, power float64) string {
	exponent := math.Floor(math.Log10(math.Abs(v)) + 1e-9)
	if !text.Finite(exponent) {
		return "0"
	}
	return text.Brief(v/math.Pow(10, exponent), int(max(0, exponent-power))+1) + "e" + strconv.Itoa(int(exponent))
}

// decadeTicks labels a log axis in the data's units.
func decadeTicks(span analysis.Span, most, width int) (ticks []Tick) {
	first, last := math.Floor(max(span.Min/math.Ln10, -320)), math.Ceil(min(span.Max/math.Ln10, 308))
	collect := func(every float64, factors ...float64) bool {
		ticks = nil
		for power := math.Floor(first/every) * every; power <= last; power += every {
			for _, factor := range factors {
				value := factor * math.Pow(10, power)
				if at := math.Log(value); span.Holds(at) {
					label := text.Brief(value, 1)
					if len(label) > width {
						label = scientific(value, power)
					}
					ticks = append(ticks, Tick{at, label})
				}
			}
		}
		return len(ticks) <= most
	}
	if !collect(1, 1, 2, 5) && !collect(1, 1, 3) {
		for every := 1.0; !collect(every, 1); {
			every++
		}
	}
	return ticks
}
