package dataset

import (
	"fmt"
	"math"
	"slices"
	"sort"
)

// Selection is the rows in which some columns all have a value.
type Selection struct {
	Values       [][]float64 // the columns' own slices when nothing is skipped
	Skipped      int
	SkippedLines []int     // the first few
	Gappy        []*Column // those that lack a value somewhere
	Unreadable   int       // how many skipped rows held junk rather than a missing marker
	Example      string    // the first such cell, quoted and safe to print
	ExampleLine  int

	gaps []gap
}

// gap says that from this selected row on, that many table rows have been skipped.
type gap struct{ from, skipped int }

const listedLines = 5

// Row is the table row of selected row i.
func (s *Selection) Row(i int) int {
	after := sort.Search(len(s.gaps), func(g int) bool { return s.gaps[g].from > i })
	if after == 0 {
		return i
	}
	return i + s.gaps[after-1].skipped
}

// Select keeps the rows that have a value in each of the columns.
func (t *Table) Select(columns ...*Column) (*Selection, error) {
	s := &Selection{Values: make([][]float64, len(columns))}
	for i, c := range columns {
		if err := t.usable(c); err != nil {
			return nil, err
		}
		s.Values[i] = c.Values
		if hasNaN(c.Values) {
			s.Gappy = append(s.Gappy, c)
		}
		if bad := c.unreadable; bad.seen() && (s.ExampleLine == 0 || bad.line < s.ExampleLine) {
			s.Example, s.ExampleLine = quote(bad.text), bad.line
		}
	}
	if s.Gappy == nil {
		return s, nil
	}
	for row := range t.Rows() {
		var missing, unreadable bool
		for _, values := range s.Values {
			if v := values[row]; math.IsNaN(v) {
				missing, unreadable = true, unreadable || math.Float64bits(v) == unreadableBits
			}
		}
		if unreadable {
			s.Unreadable++
		}
		if missing {
			s.skip(t, row)
		}
	}
	for i, values := range s.Values {
		kept, skipped := make([]float64, 0, len(values)-s.Skipped), 0
		for _, g := range s.gaps {
			kept = append(kept, values[len(kept)+skipped:g.from+skipped]...)
			skipped = g.skipped
		}
		s.Values[i] = append(kept, values[len(kept)+skipped:]...)
	}
	s.gaps = slices.Clip(s.gaps)
	return s, nil
}

func hasNaN(values []float64) bool {
	for _, v := range values {
		if math.IsNaN(v) {
			return true
		}
	}
	return false
}

func (s *Selection) skip(t *Table, row int) {
	from := row - s.Skipped
	s.Skipped++
	if n := len(s.gaps); n > 0 && s.gaps[n-1].from == from {
		s.gaps = s.gaps[:n-1]
	}
	s.gaps = append(s.gaps, gap{from, s.Skipped})
	if s.Skipped <= listedLines {
		s.SkippedLines = append(s.SkippedLines, t.Line(row))
	}
}

func (t *Table) usable(c *Column) error {
	switch {
	case c.Kind != Text:
		return c.err
	case c.unreadable.seen():
		return named(t.Name, fmt.Errorf("column %s holds text, not numbers: %s", quote(c.Name), c.unreadable))
	}
	return named(t.Name, fmt.Errorf("column %s has no values", quote(c.Name)))
}
