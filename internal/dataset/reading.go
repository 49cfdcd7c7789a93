package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// reading is how the cells of one column become numbers.
type reading struct {
	kind           Kind
	unit           string
	comma          bool // the decimal mark
	dayFirst       bool
	ordered        bool // whether dayFirst is known
	monthFirstDots bool // 1.2.2024 is read as 1/2/2024 is
	compactDates   bool // 20240301 is a date
}

func (r *reading) mark() byte {
	if r.comma {
		return ','
	}
	return '.'
}

// accepts reports whether a value belongs in the column.
func (r *reading) accepts(v value) bool {
	switch {
	case r.kind == Text || math.IsNaN(v.number):
		return false
	case r.kind == Time || v.class != numeric:
		return r.kind == Time && v.class == instant
	case v.unit == "":
		return r.unit == "" || v.number == 0 || isCurrency(r.unit)
	case r.kind == Duration:
		return timeUnitNamed(v.unit) != nil
	}
	return v.unit == r.unit
}

// sample is one cell, kept for a message.
type sample struct {
	text string
	line int
}

func (s sample) seen() bool { return s.line != 0 }

func (s sample) String() string { return fmt.Sprintf("line %d has %s", s.line, quote(s.text)) }

// keep remembers the first cell offered.
func (s *sample) keep(cell []byte, line int32) {
	if s.line == 0 {
		s.set(cell, line)
	}
}

func (s *sample) set(cell []byte, line int32) {
	*s = sample{strings.TrimSpace(string(cell[:min(len(cell), 200)])), int(line)}
}

// follow keeps the earlier of s and a sample from a later block.
func (s *sample) follow(later sample, linesBefore int) {
	if !s.seen() && later.seen() {
		*s = sample{later.text, later.line + linesBefore}
	}
}

// tally is what the cells of a column have said about it.
type tally struct {
	bare, instants, words int
	zeros                 int // among the bare numbers; they suit any unit
	units                 []unitCount
	hints                 [hints]sample
	unreadable            sample
}

type unitCount struct {
	unit  string
	count int
	first sample
}

// maxUnits bounds a tally. A column with more different suffixes than this holds labels.
const maxUnits = 16

// read converts one cell and counts it.
func (t *tally) read(r *reading, cell []byte, line int32) float64 {
	v := r.parse(cell)
	switch {
	case v.class == missing:
		return math.NaN()
	case v.class == word:
		t.words++
	case v.class == instant:
		t.instants++
	case v.unit == "":
		t.countBare(v.number)
	default:
		if u := t.count(v.unit, 1); u != nil {
			u.first.keep(cell, line)
		}
	}
	t.hints[v.hint].keep(cell, line)
	if !r.accepts(v) {
		t.unreadable.keep(cell, line)
		return math.Float64frombits(unreadableBits)
	}
	return finiteOrMissing(v.number)
}

func (t *tally) countBare(v float64) {
	zero := 0
	if math.Float64bits(v) == 0 {
		zero = 1
	}
	t.bare, t.zeros = t.bare+1, t.zeros+zero
}

func (t *tally) count(unit string, n int) *unitCount {
	i := slices.IndexFunc(t.units, func(u unitCount) bool { return u.unit == unit })
	if i < 0 {
		if i = len(t.units); i == maxUnits {
			t.words += n
			return nil
		}
		t.units = append(t.units, unitCount{unit: unit})
	}
	t.units[i].count += n
	return &t.units[i]
}

// add takes in the tally of a block that follows that many lines.
func (t *tally) add(block *tally, linesBefore int) {
	t.bare, t.instants, t.words = t.bare+block.bare, t.instants+block.instants, t.words+block.words
	t.zeros += block.zeros
	for _, u := range block.units {
		if total := t.count(u.unit, u.count); total != nil {
			total.first.follow(u.first, linesBefore)
		}
	}
	for h := range t.hints {
		t.hints[h].follow(block.hints[h], linesBefore)
	}
	t.unreadable.follow(block.unreadable, linesBefore)
}

func (t *tally) empty() bool { return t.bare+t.instants+t.words+len(t.units) == 0 }

func (t *tally) saw(h hint) bool { return t.hints[h].seen() }

// kind goes by the majority of the cells, and takes their commonest unit.
func (t *tally) kind() (kind Kind, unit string, conflict error) {
	var durations, others []unitCount
	timed, suffixed := 0, 0
	isDuration := slices.ContainsFunc(t.units, func(u unitCount) bool { return u.unit != "m" && timeUnitNamed(u.unit) != nil })
	for _, u := range t.units {
		if isDuration && timeUnitNamed(u.unit) != nil {
			durations, timed = append(durations, u), timed+u.count
		} else {
			others, suffixed = append(others, u), suffixed+u.count
		}
	}
	commonFirst := func(a, b unitCount) int { return cmp.Or(b.count-a.count, cmp.Compare(a.unit, b.unit)) }
	slices.SortFunc(durations, commonFirst)
	slices.SortFunc(others, commonFirst)
	bare, numbers := t.bare-t.zeros, t.bare+suffixed
	if timed > 0 && timed >= bare+suffixed {
		timed += t.zeros
	}
	switch most := max(numbers, timed, t.instants); {
	case most == 0 || most < t.words:
		return Text, "", nil
	case most == t.instants:
		return Time, "", nil
	case most == timed && durations[0].unit == minuteOrMetre.name:
		return Duration, minute.name, nil
	case most == timed:
		return Duration, durations[0].unit, nil
	case len(others) == 0 || bare >= suffixed && !isCurrency(others[0].unit):
		return Number, "", nil
	case len(others) > 4 && !isCurrency(others[0].unit):
		return Text, "", nil
	case len(others) > 1:
		conflict = fmt.Errorf("mixes units: %s and %s; bring it to one unit", others[0].first, others[1].first)
	}
	return Number, others[0].unit, conflict
}

// conventions is what the flags, the format and the other columns say about a column.
type conventions struct {
	Options
	native    bool // the format writes its own numbers, with a point
	semicolon bool
	seen      [hints]bool
}

// decide settles the reading of a column. The error completes a sentence about the column.
func (c *conventions) decide(t *tally, r reading) (reading, error) {
	var conflict, doubt error
	r.kind, r.unit, conflict = t.kind()
	r.comma, r.dayFirst, r.ordered = false, false, false
	switch r.kind {
	case Time:
		r.dayFirst, doubt = c.dayFirst(t)
		r.ordered = c.DateOrder != "" || t.saw(dayFirst) || t.saw(monthFirst) || t.saw(eitherOrder)
	case Number, Duration:
		r.comma, doubt = c.decimalComma(t)
	}
	return r, cmp.Or(conflict, doubt)
}

const sayMark = "say which with --decimal comma or --decimal point"

func (c *conventions) decimalComma(t *tally) (bool, error) {
	point, comma := t.hints[pointMark], t.hints[commaMark]
	native := c.native && !c.seen[commaMark]
	if native {
		point.follow(t.hints[eitherPoint], 0)
	}
	doubtful := t.saw(eitherComma) || t.saw(eitherPoint) && !native
	switch {
	case c.Decimal != "" && (doubtful || point.seen() && comma.seen()):
		return c.Decimal == "comma", nil
	case point.seen() && comma.seen():
		return false, fmt.Errorf("mixes decimal marks: %s and %s; %s", point, comma, sayMark)
	case point.seen() || comma.seen() || !doubtful:
		return comma.seen(), nil
	}
	return c.decimalCommaOfOthers(t)
}

// decimalCommaOfOthers goes by the other columns, for one whose cells all read both ways.
func (c *conventions) decimalCommaOfOthers(t *tally) (bool, error) {
	othersComma, othersPoint := c.seen[commaMark] && !c.seen[pointMark], c.seen[pointMark] && !c.seen[commaMark]
	switch {
	case t.saw(eitherComma) && !t.saw(eitherPoint) && (othersComma || othersPoint):
		return othersComma, nil
	case t.saw(eitherComma):
		return false, fmt.Errorf("is ambiguous: %s, whose comma may mark decimals or thousands; %s", t.hints[eitherComma], sayMark)
	case othersComma && c.semicolon:
		return true, nil
	case othersComma || c.semicolon && !othersPoint && t.saw(wholeNumber):
		return false, fmt.Errorf("is ambiguous: %s, whose point may mark decimals or thousands; %s", t.hints[eitherPoint], sayMark)
	}
	return false, nil
}

func (c *conventions) dayFirst(t *tally) (bool, error) {
	const remedy = "say which with --dates dmy or --dates mdy"
	day, month := t.hints[dayFirst], t.hints[monthFirst]
	switch {
	case day.seen() && month.seen() && c.DateOrder == "":
		return false, fmt.Errorf("mixes dates with the day and the month first: %s and %s; %s", day, month, remedy)
	case day.seen() && !month.seen() && c.DateOrder == "mdy", month.seen() && !day.seen() && c.DateOrder == "dmy":
		return false, fmt.Errorf("does not follow --dates %s: %s", c.DateOrder, cmp.Or(day, month))
	case c.DateOrder != "":
		return c.DateOrder == "dmy", nil
	case day.seen() || month.seen() || !t.saw(eitherOrder):
		return day.seen(), nil
	case c.seen[dayFirst] != c.seen[monthFirst]:
		return c.seen[dayFirst], nil
	}
	return false, fmt.Errorf("is ambiguous: %s, which may have the day or the month first; %s", t.hints[eitherOrder], remedy)
}
