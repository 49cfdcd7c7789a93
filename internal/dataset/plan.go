package dataset

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/likely/likely/internal/text"
)

// layout turns the winning trial into the plan for the whole input.
func (t *trial) layout(o Options) *layout {
	h := t.heading
	switch {
	case o.Header == "no":
		h = heading{titles: h.titles, body: h.titles}
	case o.Header == "yes" && h.names == nil && h.body < len(t.rows):
		h.names, h.body = t.texts(h.body), h.body+1
	}
	l := &layout{syntax: t.syntax, headed: h.names != nil}
	if h.body > 0 {
		l.start = min(lineEnd(t.text, int(t.rows[h.body-1].end))+1, len(t.text))
	}
	if h.titles > 0 {
		l.notes = append(l.notes, fmt.Sprintf("Left out %s above the table, starting with %s.",
			text.Plural(h.titles, "line"), quote(string(t.source(t.rows[0])))))
	}
	if t.syntax.separator == ',' && !l.headed && o.Decimal == "" && t.mayBeOneColumn(h.body) {
		l.notes = append(l.notes, fmt.Sprintf("Read %s as two columns; --decimal comma makes it one number.", quote(string(t.source(t.rows[h.body])))))
	}
	t.nameColumns(l, h)
	return l
}

// mayBeOneColumn reports pairs of whole numbers, of which the first does not rise as an x would.
func (t *trial) mayBeOneColumn(body int) bool {
	rising := true
	for i := body; i < len(t.rows); i++ {
		v := t.valuesOf(t.rows[i])
		if len(v) != 2 || v[0].hint != wholeNumber || v[1].hint != wholeNumber || !isDigit(t.bytes(t.cellsOf(t.rows[i])[1])[0]) {
			return false
		}
		rising = rising && (i == body || v[0].number > t.valuesOf(t.rows[i-1])[0].number)
	}
	return !rising
}

// nameColumns gives every column a name of its own, leaving out empty margins.
func (t *trial) nameColumns(l *layout, h heading) {
	width := len(h.names)
	if !l.headed {
		width = t.width
	}
	names, units, filled := make([]string, width), make([]string, width), make([]bool, width)
	copy(names, h.names)
	copy(units, h.units)
	l.extents = make([]extent, width)
	for _, r := range t.rows[max(h.titles, h.body-1):] {
		for column, c := range t.cellsOf(r)[:min(width, r.width())] {
			filled[column] = filled[column] || len(t.trimmed(c)) > 0
			if r.width() == width && t.syntax.separator == blanks {
				l.extents[column].widen(t.extentOf(r, c))
			}
		}
	}
	for width > 1 && names[width-1] == "" && !filled[width-1] {
		width--
	}
	for l.margin < width-1 && names[l.margin] == "" && !filled[l.margin] {
		l.margin++
	}
	uses := map[string]int{}
	for column := l.margin; column < width; column++ {
		name := names[column]
		if name == "" {
			name = "column" + strconv.Itoa(column-l.margin+1)
		}
		for base := name; uses[name] > 0; name = base + "_" + strconv.Itoa(uses[base]) {
			uses[base]++
		}
		uses[name] = 1
		l.fields = append(l.fields, field{
			name:    name,
			unit:    strings.Trim(units[column], "()[]-"),
			textual: column >= t.width || t.classes[column] < numeric,
		})
	}
}
