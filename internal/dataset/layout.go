package dataset

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// layout is how the text of one input becomes rows and columns. It is immutable once reading starts.
type layout struct {
	syntax syntax
	start  int // the bytes before the data
	fields []field
	known  map[string]int32 // the columns by key; nil for delimited text
	native bool             // numbers are the format's own, with a decimal point
	notes  []string

	headed  bool
	margin  int      // empty columns left of the table
	extents []extent // where the columns lie, among blanks
}

// field is a column as the start of the input shows it.
type field struct {
	name, unit string
	textual    bool
}

// withKeys is the layout with further columns, for a syntax that has keys.
func (l *layout) withKeys(keys []string) *layout {
	wider := *l
	wider.fields = slices.Clone(l.fields)
	for _, key := range keys {
		wider.fields = append(wider.fields, field{name: key})
	}
	wider.known = make(map[string]int32, len(wider.fields))
	for column, f := range wider.fields {
		wider.known[f.name] = int32(column)
	}
	return &wider
}

// split fills g with the rows of a block, each cell in its column, and returns any footer rows.
func (l *layout) split(g *grid, data []byte, last bool) (footer []row, err error) {
	g.reset(data, last)
	g.known = l.known
	if err := cmp.Or(l.syntax.split(g), checkUnicode(data)); err != nil {
		return nil, err
	}
	d, ok := l.syntax.(delimited)
	if !ok {
		return nil, nil
	}
	if last {
		keep := len(g.rows)
		for keep > 0 && len(g.rows)-keep < maxFooter && l.isFooter(g, g.rows[keep-1]) {
			keep--
		}
		g.rows, footer = g.rows[:keep], g.rows[keep:]
	}
	for i := range g.rows {
		if r := &g.rows[i]; int(r.stop-r.first) != len(l.fields) || l.margin > 0 {
			if d.separator == blanks && l.align(g, r) {
				continue
			}
			if err := l.trim(g, r); err != nil {
				return nil, err
			}
		}
	}
	return footer, nil
}

// trim drops the empty cells of the margins, and refuses a row with values outside the table.
func (l *layout) trim(g *grid, r *row) error {
	cells := g.cellsOf(*r)
	from, to := min(l.margin, len(cells)), min(l.margin+len(l.fields), len(cells))
	filled := func(c cell) bool { return len(g.trimmed(c)) > 0 }
	if slices.ContainsFunc(cells[:from], filled) || slices.ContainsFunc(cells[to:], filled) {
		if r.torn = !hasValue(g, cells); !r.torn {
			remedy := "quote any cell that holds the separator"
			if l.headed && r.line == 1 {
				remedy += ", or use --header no"
			}
			return faultAt(int(r.line), "has %d cells where the table has %d: %s; %s", len(cells), len(l.fields), quote(string(g.source(*r))), remedy)
		}
	}
	for i := from; i < to; i++ {
		cells[i].column -= int32(l.margin)
	}
	r.first, r.stop = r.first+int32(from), r.first+int32(to)
	return nil
}

func hasValue(g *grid, cells []cell) bool {
	return slices.ContainsFunc(cells, func(c cell) bool { return isValue(new(reading).parse(g.bytes(c))) })
}

// extent is a range of characters in a line.
type extent struct{ from, to int }

func (e *extent) widen(by extent) {
	if *e == (extent{}) {
		*e = by
	} else if by != (extent{}) {
		*e = extent{min(e.from, by.from), max(e.to, by.to)}
	}
}

// extentOf is where a cell lies in its line; it is empty for lines too long to be aligned by eye.
func (g *grid) extentOf(r row, c cell) extent {
	if c.start < 0 || r.end-r.start > 1000 {
		return extent{}
	}
	from := utf8.RuneCount(g.text[r.start:c.start])
	return extent{from, from + utf8.RuneCount(g.bytes(c))}
}

// align finds the columns of a row among blanks that has too many or too few cells. Spare words
// belong to a column of text; a gap is found by where the cells stand.
func (l *layout) align(g *grid, r *row) bool {
	cells := g.cellsOf(*r)
	if spare := len(cells) - len(l.fields); spare > 0 {
		at := l.wordyColumn(g, cells)
		if at < 0 || cells[at].start < 0 || cells[at+spare].start < 0 {
			return false
		}
		cells[at].end = cells[at+spare].end
		for i := range slices.Delete(cells, at+1, at+1+spare) {
			cells[i].column = int32(i)
			// A word among the values means that the spare one was elsewhere.
			r.torn = r.torn || !l.fields[i].textual && new(reading).parse(g.bytes(cells[i])).class == word
		}
		r.stop -= int32(spare)
		return true
	}
	columns := make([]int32, 0, len(cells))
	for _, c := range cells {
		place := g.extentOf(*r, c)
		overlaps := func(e extent) bool { return e.from < place.to && place.from < e.to }
		at := slices.IndexFunc(l.extents[:min(len(l.extents), 500)], overlaps)
		if at < 0 || at >= len(l.fields) || at+1 < len(l.extents) && overlaps(l.extents[at+1]) || len(columns) > 0 && int32(at) <= columns[len(columns)-1] {
			r.torn = slices.ContainsFunc(l.fields[len(cells):], func(f field) bool { return !f.textual })
			return true
		}
		columns = append(columns, int32(at))
	}
	for i, column := range columns {
		cells[i].column = column
	}
	return true
}

// wordyColumn is the last column of text that can take the spare cells of a row and leave no word in
// a column of values before it, or -1.
func (l *layout) wordyColumn(g *grid, cells []cell) int {
	wordy := -1
	for column, f := range l.fields {
		if f.textual {
			wordy = column
		} else if new(reading).parse(g.bytes(cells[column])).class == word {
			break
		}
	}
	return wordy
}

const (
	maxFooter    = 20
	summaryWords = " total totals subtotal sum mean average avg median min max minimum maximum count sd std stdev summe gesamt mittelwert moyenne somme suma totale totaal 合計 合计 平均 "
)

// isFooter reports a row of totals, or a remark, under the table.
func (l *layout) isFooter(g *grid, r row) bool {
	cells := g.cellsOf(r)
	at := slices.IndexFunc(cells, func(c cell) bool { return len(g.trimmed(c)) > 0 })
	if at < 0 || !slices.ContainsFunc(l.fields, func(f field) bool { return !f.textual }) {
		return false
	}
	label := g.trimmed(cells[at])
	if bytes.HasSuffix(g.source(r), []byte(" rows)")) {
		return true // psql's count
	}
	if new(reading).parse(label).class != word {
		return false
	}
	words := nameWords(strings.TrimPrefix(strings.ToLower(string(label[:min(len(label), 100)])), "grand "))
	summary := len(words) > 0 && hasWord(summaryWords, words[0])
	alone := !slices.ContainsFunc(cells[at+1:], func(c cell) bool { return len(g.trimmed(c)) > 0 })
	if column := at - l.margin; column >= 0 && column < len(l.fields) && l.fields[column].textual {
		return summary && len(words) == 1 || alone && (len(cells) < len(l.fields) || bytes.Contains(label, []byte(": ")) || len(words) > 3)
	}
	if len(l.fields) == 1 {
		return summary || len(words) > 1
	}
	return summary || !hasValue(g, cells) || len(cells) > l.margin+len(l.fields)+1
}

func footerNote(g *grid, footer []row, linesBefore int) string {
	first := sample{string(g.source(footer[0])), linesBefore + int(footer[0].line)}
	if len(footer) == 1 {
		return fmt.Sprintf("Left out the footer: %s.", first)
	}
	return fmt.Sprintf("Left out a footer of %d rows: %s.", len(footer), first)
}
