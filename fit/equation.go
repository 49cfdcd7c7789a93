package fit

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// Syntax is a language to write an equation in.
type Syntax int

// The languages of [Polynomial.Equation].
const (
	Plain       Syntax = iota // + - * / ^ and brackets
	Spreadsheet               // the same as a formula, starting with =
	Python                    // nested, with float constants, so that integer arrays do not overflow
	Go                        // nested, with float constants, and needing no import
)

const (
	// equationError is the share of y's range by which a written curve may miss the fitted one.
	equationError = 1e-7
	// The digits of a written coefficient: the fewest, the most before centring is easier to read,
	// and the most that a float64 has.
	fewestDigits, plainDigits, allDigits = 6, 12, 17
)

// Equation returns the right-hand side of the curve in the given variable, which may be a cell such
// as "A2". It has the digits needed to reproduce the curve over the data to a millionth of y's range.
// It is in plain powers if those can do that, else in powers of a centred variable, and else (for a
// high degree on very uneven x) a nested product of differences from points of the data.
func (p *Polynomial) Equation(syntax Syntax, variable string) string {
	w := writer{syntax, variable}
	center, scale := roundCentering(p.Centered.Center, p.Centered.Scale)
	var text string
	if c, ok := p.rounded(0, 1, plainDigits); ok {
		text = w.series(c, variable)
	} else if c, ok := p.rounded(center, scale, allDigits); ok {
		text = w.series(c, w.scaled(center, scale))
	} else {
		text = w.newton(&p.Predictor)
	}
	if syntax == Spreadsheet {
		return "=" + text
	}
	return text
}

// roundCentering shortens a centre and scale to about two digits of the scale.
func roundCentering(center, scale float64) (float64, float64) {
	digits := 2
	if math.Abs(center) < scale/100 {
		center = 0
	} else {
		digits += int(math.Floor(math.Log10(math.Abs(center))) - math.Floor(math.Log10(scale)))
	}
	return roundTo(center, max(digits, 1)), roundTo(scale, 2)
}

func roundTo(v float64, digits int) float64 {
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits-1, 64), 64)
	if err != nil { // rounded up past the largest float64
		return v
	}
	return rounded
}

// rounded returns the coefficients in powers of (x−center)/scale with the fewest digits that keep
// the curve, and whether maxDigits were enough.
func (p *Polynomial) rounded(center, scale float64, maxDigits int) ([]float64, bool) {
	const noiseShare = 1e-13 // a smaller term comes from the rounding of y
	path, exact := p.solution.path, p.solution.centered(center, scale, noiseShare)
	xs := floats.Span(make([]float64, 4*p.Degree+2), p.Lo/2, p.Hi/2)
	floats.Scale(2, xs)
	xs = append(xs, path.subset(path.pivots[:p.Degree+1]).X...)
	ys := make([]float64, len(xs))
	for i, x := range xs {
		ys[i] = p.At(x)
	}
	tolerance := equationError*path.yHi - equationError*path.yLo
	keeps := func(c []float64) bool {
		for i, x := range xs {
			var sum, size float64
			for k, power := 0, 1.0; k < len(c); k, power = k+1, power*((x-center)/scale) {
				sum += c[k] * power
				size += float64(k) * math.Abs(c[k]*power) // other orders of evaluation round differently
			}
			beyond := max(0, ys[i]-path.yHi, path.yLo-ys[i])
			miss := math.Abs(sum-ys[i]) + epsilon*size
			if !finite(miss) || miss > tolerance+equationError*beyond+2*epsilon*math.Abs(ys[i]) {
				return false
			}
		}
		return true
	}
	if p.Degree == 0 {
		maxDigits = allDigits
	}
	c := make([]float64, len(exact))
	for digits := fewestDigits; digits <= maxDigits; digits++ {
		for k, v := range exact {
			c[k] = roundTo(v, digits)
		}
		if keeps(c) {
			return c, true
		}
	}
	return nil, false
}

type writer struct {
	syntax   Syntax
	variable string
}

func (w writer) nested() bool { return w.syntax == Python || w.syntax == Go }

func (w writer) number(v float64) string {
	format := byte('g')
	if size := math.Abs(v); size >= 1e-4 && size < 1e15 {
		format = 'f'
	}
	text := strconv.FormatFloat(v, format, -1, 64)
	if w.nested() && !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}

// scaled writes (x−center)/scale as one factor.
func (w writer) scaled(center, scale float64) string {
	text := w.variable
	switch {
	case center > 0:
		text = "(" + text + " - " + w.number(center) + ")"
	case center < 0:
		text = "(" + text + " + " + w.number(-center) + ")"
	}
	if scale == 1 {
		return text
	}
	return "(" + text + "/" + w.number(scale) + ")"
}

// series writes Σ c[k]·uᵏ.
func (w writer) series(c []float64, u string) string {
	for len(c) > 1 && c[len(c)-1] == 0 {
		c = c[:len(c)-1]
	}
	if w.nested() || len(c) == 1 {
		return w.horner(c, func(int) string { return u })
	}
	var text strings.Builder
	for k, v := range c {
		switch {
		case v == 0:
			continue
		case text.Len() > 0 && v < 0:
			text.WriteString(" - ")
			v = -v
		case text.Len() > 0:
			text.WriteString(" + ")
		}
		// A leading −1 is written out, because a spreadsheet reads −x^2 as (−x)².
		switch {
		case k == 0:
			text.WriteString(w.number(v))
		case v == 1:
			text.WriteString(u)
		default:
			text.WriteString(w.number(v) + "*" + u)
		}
		if k > 1 {
			text.WriteString("^" + strconv.Itoa(k))
		}
	}
	return text.String()
}

// horner writes c[0] + factor(0)·(c[1] + factor(1)·(…)).
func (w writer) horner(c []float64, factor func(k int) string) string {
	last := len(c) - 1
	text := w.number(c[last])
	for k := last - 1; k >= 0; k-- {
		if strings.HasPrefix(text, "-") || k < last-1 && c[k+1] != 0 {
			text = "(" + text + ")"
		}
		text = factor(k) + "*" + text
		if c[k] != 0 {
			text = w.number(c[k]) + " + " + text
		}
	}
	return text
}

func (w writer) newton(p *Predictor) string {
	c := make([]float64, len(p.Terms))
	floats.ScaleTo(c, 1/p.YUnit, p.Terms)
	return w.horner(c, func(k int) string { return w.scaled(p.Nodes[k]/p.XUnit, 1/p.Scales[k]/p.XUnit) })
}
