package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/likely/likely/internal/text"
)

// table is the parameter panel, laid out in rows of spans.
type table struct {
	rows      []tableRow
	header    int // rows that stay at the top when the rest scrolls
	footer    int // rows that stay at the bottom
	essential int // rows without which the table is incomplete; the rest go first
	extra     int // rows after those that show together or not at all
}

type tableRow struct {
	spans []span
	knobs []*Knob // by span
}

// entry is one number of a grid.
type entry struct {
	value string
	ink   ink
	trend string // an arrow, if it just changed
	knob  *Knob
}

// gridRow is a label and a number for each column. Empty entries stay blank.
type gridRow struct {
	label   span
	entries []entry
	long    bool // the label runs on through the first column
}

// addGrid sets numbers under headings with their points in line. It drops columns from the right
// while they do not fit, down to the given number, and then gives up the alignment.
func (tb *table) addGrid(t Terminal, width, keep int, tuning *Knob, headings []string, rows []gridRow) {
	rows = slices.Insert(rows, 0, gridRow{})
	columns := make([][]string, len(headings))
	labels := 0
	for _, row := range rows {
		if !row.long {
			labels = max(labels, t.width(row.label))
		}
	}
	measure := func(aligned bool) int {
		total := labels
		for c := range columns {
			columns[c] = gridColumn(t, headings[c], rows[1:], c, aligned)
			total += t.width(span{text: columns[c][0]}) + 1
		}
		return total
	}
	for len(columns) > keep && measure(true) > width {
		columns = columns[:len(columns)-1]
	}
	used := measure(true)
	if used > width {
		used = measure(false)
	}
	gap := strings.Repeat(" ", max(0, min(2, (width-used)/len(columns))))
	for r, row := range rows {
		out, room := tableRow{knobs: []*Knob{nil}}, labels
		for c, column := range columns {
			e := entry{ink: dim}
			if c < len(row.entries) {
				e = row.entries[c]
			}
			written := decorate(gap+column[r], " ", cmp.Or(e.trend, " "))
			if tuning != nil && e.knob != nil && *tuning == *e.knob {
				written, e.ink = decorate(gap+column[r], "‹", "›"), chosen
			}
			if row.long && c == 0 {
				room += len(written)
				continue
			}
			out.spans, out.knobs = append(out.spans, span{written, e.ink}), append(out.knobs, e.knob)
		}
		label := span{ansi.Truncate(t.prepare(row.label.text), room, "…"), row.label.ink}
		label.text += strings.Repeat(" ", max(0, room-t.width(label)))
		out.spans = slices.Insert(out.spans, 0, label)
		tb.rows = append(tb.rows, out)
	}
}

// gridColumn is a column's heading and then its numbers, all of one width.
func gridColumn(t Terminal, heading string, rows []gridRow, c int, aligned bool) []string {
	values := make([]string, len(rows))
	for r, row := range rows {
		if c < len(row.entries) {
			values[r] = row.entries[c].value
		}
	}
	if aligned {
		values = text.AlignPoints(values)
	}
	values = slices.Insert(values, 0, heading)
	width := 0
	for _, v := range values {
		width = max(width, t.width(span{text: v}))
	}
	for r, v := range values {
		values[r] = strings.Repeat(" ", width+1-t.width(span{text: v})) + v
	}
	return values
}

// decorate puts a mark on each side of a padded number, making it one column wider.
func decorate(padded, left, right string) string {
	number := strings.TrimSpace(padded)
	if number == "" {
		return padded + " "
	}
	before, after, _ := strings.Cut(padded, number)
	return before[1:] + left + number + right + after
}

// addFacts sets name-value pairs in two columns, or one where two do not fit.
func (tb *table) addFacts(t Terminal, width int, facts ...[2]string) {
	facts = slices.DeleteFunc(facts, func(fact [2]string) bool { return fact[1] == text.Undefined })
	var names, values [2]int
	for i, fact := range facts {
		names[i%2], values[i%2] = max(names[i%2], t.width(span{text: fact[0]})), max(values[i%2], len(fact[1]))
	}
	across := 2
	if names[0]+values[0]+names[1]+values[1]+4 > width {
		across, names[0] = 1, max(names[0], names[1])
	}
	for row := range slices.Chunk(facts, across) {
		var spans []span
		for i, fact := range row {
			spans = append(spans, span{t.pad(fact[0], names[i]+1), dim}, span{t.pad(fact[1], (values[i]+2+width/40)*(len(row)-1-i)), plain})
		}
		tb.addLine(spans...)
	}
}

func (tb *table) addLine(spans ...span) { tb.rows = append(tb.rows, tableRow{spans: spans}) }

func (tb table) width(t Terminal) (widest int) {
	for _, row := range tb.rows {
		widest = max(widest, t.width(row.spans...))
	}
	return widest
}

// visible is the rows that fit in that height, scrolled so that a knob being turned is in view.
func (tb table) visible(tuning *Knob, height int) []tableRow {
	if tb.essential <= height {
		if height < tb.essential+tb.extra {
			height = tb.essential
		}
		return tb.rows[:min(height, len(tb.rows))]
	}
	middle := tb.rows[tb.header : tb.essential-tb.footer]
	room := max(0, height-tb.header-tb.footer-1)
	turned := slices.IndexFunc(middle, func(row tableRow) bool {
		return tuning != nil && slices.ContainsFunc(row.knobs, func(k *Knob) bool { return k != nil && *k == *tuning })
	})
	first := min(max(0, turned-room+1), len(middle)-room)
	more := tableRow{spans: []span{{fmt.Sprintf("… %d more rows", len(middle)-room), dim}}}
	rows := slices.Concat(tb.rows[:tb.header], middle[first:first+room], []tableRow{more}, tb.rows[tb.essential-tb.footer:tb.essential])
	return rows[:min(height, len(rows))]
}

func (f *Frame) table(s *Scene, tb table, r rect) {
	f.heading(r.takeTop(1), span{"Parameters", strong})
	for i, row := range tb.visible(s.Tuning, r.height) {
		f.write(r.x, r.y+i, r.right()+1, row.spans...)
	}
}

func (tb table) knobAt(s *Scene, r rect, x, y int) (knob *Knob) {
	r.takeTop(1)
	rows := tb.visible(s.Tuning, r.height)
	if y < r.y || y-r.y >= len(rows) {
		return nil
	}
	row := rows[y-r.y]
	for i, k := range row.knobs {
		if k != nil && (knob == nil || x >= r.x) {
			knob = k
		}
		r.x += Terminal{}.width(row.spans[i])
	}
	return knob
}
