package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/likely/likely/internal/text"
)

// role is what a person would take a numeric column for. Earlier roles are likelier to be modelled.
type role int

const (
	measurement role = iota
	sparse           // mostly missing
	code             // a status, a flag or a class
	timeline         // dates, years, timestamps
	counter          // 1, 2, 3…
	identifier
	constant
)

// Words of column names, each list padded with spaces for hasWord.
const (
	identifierWords = " id ids uuid pid tid uid index idx row rowid rownames rownum # no nr seq serial obs unnamed zip port "
	codeWords       = " status code class label group cluster category type flag species level "
	timelineWords   = " time timestamp ts date datetime year yr epoch "
	predictorWords  = " x t time year month week day days hour hours minute minutes second seconds step epoch iteration age dose conc concentration "
	errorWords      = " err error sd std stdev stderr sigma sem se uncertainty dy yerr fehler unsicherheit standardabweichung incertitude erreur écarttype "
)

func hasWord(list, word string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
}

// mentions reports whether the last word of a name, or its only word beside numbers, is in the list.
func mentions(name, list string) bool {
	words := slices.DeleteFunc(nameWords(name), func(word string) bool { return isDigit(word[0]) })
	return len(words) > 0 && hasWord(list, words[len(words)-1])
}

func namesError(name string) bool {
	return mentions(name, errorWords) || hasWord(errorWords, bareName(name)) || strings.Contains(name, "±")
}

// pattern is what a column's values look like, judged from at most a few thousand of them.
type pattern struct {
	present, missing int
	whole, rising    bool
	counts, statuses bool
	distinct         []float64 // at most 3
}

func patternOf(values []float64) pattern {
	p := pattern{whole: true, rising: true, counts: true, statuses: true}
	first, previous := math.NaN(), math.Inf(-1)
	for row := 0; row < len(values); row += 1 + len(values)/4096 {
		v := values[row]
		if math.IsNaN(v) {
			p.missing++
			continue
		}
		if p.present++; p.present == 1 {
			first = v - float64(row)
		}
		p.whole = p.whole && v == math.Trunc(v)
		p.rising = p.rising && v >= previous
		// Deleted and blank rows leave a count a little ahead of or behind the row.
		p.counts = p.counts && v > previous && math.Abs(v-first-float64(row)) <= float64(len(values)/20)
		p.statuses = p.statuses && v >= 200 && v < 600 && math.Mod(v, 100) < 30
		if len(p.distinct) < 3 && !slices.Contains(p.distinct, v) {
			p.distinct = append(p.distinct, v)
		}
		previous = v
	}
	p.counts = p.counts && p.whole && p.present > 2
	p.statuses = p.statuses && p.whole && p.present >= 20 && slices.Contains(p.distinct, 200)
	return p
}

func roleOf(c *Column, p pattern) role {
	plain := c.Kind == Number && c.Unit == "" && c.err == nil
	switch {
	case len(p.distinct) == 1 && len(c.Values) > 1 && !slices.ContainsFunc(c.Values, func(v float64) bool { return math.Abs(v-p.distinct[0]) > 0 }):
		return constant
	case c.Kind == Time:
		return timeline
	case p.missing > p.present:
		return sparse
	case plain && p.whole:
		if r, ok := wholeRole(c.Name, p); ok {
			return r
		}
	}
	if p.rising && mentions(c.Name, timelineWords) {
		return timeline
	}
	return measurement
}

// wholeRole recognises whole numbers that are not amounts.
func wholeRole(name string, p pattern) (role, bool) {
	years := p.present > 0 && p.distinct[0] >= 1800 && p.distinct[0] <= 2100
	switch {
	case years && (p.counts || mentions(name, " year yr ")):
		return timeline, true
	case p.counts && (p.distinct[0] <= 1 || p.present >= 20):
		return counter, true
	case mentions(name, identifierWords) || strings.HasSuffix(name, "Id") || strings.HasSuffix(name, "ID"):
		return identifier, true
	case mentions(name, codeWords) && (!mentions(name, " level ") || len(p.distinct) < 3), p.statuses, len(p.distinct) == 2 && p.present >= 10:
		return code, true
	}
	return measurement, false
}

type candidate struct {
	*Column
	role    role
	missing float64 // the share of its rows
}

// candidates are the numeric columns that are not taken, likeliest first.
func (t *Table) candidates(taken []*Column) []candidate {
	var free []candidate
	for _, c := range t.Columns {
		if c.Kind != Text && !slices.Contains(taken, c) {
			p := patternOf(c.Values)
			free = append(free, candidate{c, roleOf(c, p), float64(p.missing) / float64(p.missing+p.present)})
		}
	}
	slices.SortStableFunc(free, func(a, b candidate) int { return cmp.Compare(a.role, b.role) })
	return free
}

func (t *Table) noNumbers() error {
	if slices.ContainsFunc(t.Columns, func(c *Column) bool { return c.Kind != Text }) {
		return fmt.Errorf("%s has no other column of numbers; it has %s", text.Clean(t.Name), quoteNames(t.Columns))
	}
	for _, c := range t.Columns {
		if c.unreadable.seen() {
			return fmt.Errorf("%s has no column of numbers: in %s, %s", text.Clean(t.Name), quote(c.Name), c.unreadable)
		}
	}
	return fmt.Errorf("%s has no column of numbers; it has %s", text.Clean(t.Name), quoteNames(t.Columns))
}

// IsLog reports a table of events: it has a time and a duration, or an HTTP status.
func (t *Table) IsLog() bool {
	has := func(kind Kind) bool {
		return slices.ContainsFunc(t.Columns, func(c *Column) bool { return c.Kind == kind })
	}
	return has(Duration) && has(Time) ||
		has(Text) && slices.ContainsFunc(t.Columns, func(c *Column) bool { return c.Kind == Number && patternOf(c.Values).statuses })
}

// ErrorBars returns a column that is not taken and is named like error bars, or nil.
func (t *Table) ErrorBars(taken ...*Column) *Column {
	for _, c := range t.Columns {
		if c.Kind != Text && !slices.Contains(taken, c) && namesError(c.Name) {
			return c
		}
	}
	return nil
}

// MixtureColumns are the columns that a person would model: the measurements, or failing those
// the one likeliest column. One that would cost a tenth of the rows is not worth having.
func (t *Table) MixtureColumns(taken ...*Column) ([]*Column, error) {
	const affordable = 0.1
	free := t.candidates(taken)
	if len(free) > 0 && free[0].role != measurement {
		return []*Column{free[0].Column}, nil
	}
	free = slices.DeleteFunc(free, func(c candidate) bool { return c.role != measurement })
	least := 1.0
	for _, c := range free {
		least = min(least, c.missing)
	}
	var chosen []*Column
	for _, c := range free {
		if c.missing <= least+affordable || t.Rows() < 100 {
			chosen = append(chosen, c.Column)
		}
	}
	if chosen == nil {
		return nil, t.noNumbers()
	}
	return chosen, nil
}

// CurveColumns fills in whichever of x and y is nil, as a person would, leaving the taken columns
// alone. A nil x in the result stands for the row number.
func (t *Table) CurveColumns(x, y *Column, taken ...*Column) (*Column, *Column, error) {
	if x != nil && y != nil {
		return x, y, nil
	}
	free := t.candidates(append([]*Column{x, y}, taken...))
	// take removes and returns the first free column that passes the earliest test.
	take := func(tests ...func(candidate) bool) *Column {
		for _, test := range tests {
			if i := slices.IndexFunc(free, test); i >= 0 {
				found := free[i].Column
				free = slices.Delete(free, i, i+1)
				return found
			}
		}
		return nil
	}
	called := func(name string) func(candidate) bool {
		return func(c candidate) bool { return bareName(c.Name) == name }
	}
	amount := func(c candidate) bool { return c.role == measurement && !namesError(c.Name) }
	if y == nil {
		y = take(called("y"))
	}
	if x == nil && (y != nil || len(free) > 1) {
		spare := 0 // amounts beyond the one that y needs
		if y == nil {
			spare--
		}
		for _, c := range free {
			if amount(c) {
				spare++
			}
		}
		x = take(called("x"),
			func(c candidate) bool { return c.Kind == Time && c.role == timeline },
			func(c candidate) bool {
				return c.role == timeline || c.role == counter && mentions(c.Name, predictorWords)
			},
			func(c candidate) bool { return spare > 0 && amount(c) },
			func(c candidate) bool { return c.role == counter },
			func(c candidate) bool {
				return c.Index == 0 && (c.role != identifier || len(t.Columns) == 2) && len(free) <= 2
			})
	}
	if y == nil {
		y = take(func(c candidate) bool { return amount(c) && x != nil && c.Index > x.Index }, amount, func(candidate) bool { return true })
	}
	if y == nil {
		return nil, nil, t.noNumbers()
	}
	return x, y, nil
}
