// Package dataset reads tables into immutable columns.
package dataset

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
)

func quote(s string) string { return strconv.Quote(s) }

// Kind is what a column holds.
type Kind int

// The kinds of column.
const (
	Text Kind = iota
	Number
	Duration
	Time
)

// Column is one column of a table.
type Column struct {
	Name   string
	Index  int // from 0
	Kind   Kind
	Unit   string
	Values []float64
}

// Err is an ambiguity in the column.
func (c *Column) Err() error { return nil }

// Parse reads a typed value.
func (c *Column) Parse(s string) (float64, error) { return strconv.ParseFloat(s, 64) }

// Format writes a value.
func (c *Column) Format(v float64) string { return strconv.FormatFloat(v, 'g', 6, 64) }

// In converts to a unit.
func (c *Column) In(_ string) ([]float64, error) { return c.Values, nil }

// Table is a set of columns.
type Table struct {
	Name, Path string
	Columns    []*Column
	cells      [][]string
}

// Rows counts data rows.
func (t *Table) Rows() int { return len(t.cells) }

// Line is a row's line.
func (t *Table) Line(row int) int { return row + 2 }

// RowAt is a line's row.
func (t *Table) RowAt(line int) (int, bool) { return line - 2, line >= 2 && line-2 < t.Rows() }

// Notes are remarks on the reading.
func (t *Table) Notes() []string { return nil }

// Sources are the original lines.
func (t *Table) Sources(_ context.Context, rows []int) (lines []string, err error) {
	for _, row := range rows {
		lines = append(lines, strings.Join(t.cells[row], ","))
	}
	return lines, nil
}

// Records visits the original cells.
func (t *Table) Records(_ context.Context, each func(row int, cells []string) error) error {
	for row, cells := range t.cells {
		if err := each(row, cells); err != nil {
			return err
		}
	}
	return nil
}

// Open reads a file.
func Open(ctx context.Context, path string, o Options) (*Table, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	t, err := Read(ctx, path, f, o)
	if err == nil {
		t.Path = path
	}
	return t, err
}

// Read reads a pipe.
func Read(_ context.Context, name string, r io.Reader, _ Options) (*Table, error) {
	all, err := csv.NewReader(r).ReadAll()
	if err != nil || len(all) < 2 {
		return nil, fmt.Errorf("%s holds no table", name)
	}
	t := &Table{Name: name, cells: all[1:]}
	for i, name := range all[0] {
		c := &Column{Name: name, Index: i}
		for _, cells := range t.cells {
			v, err := strconv.ParseFloat(cells[i], 64)
			if err != nil {
				v = math.NaN()
			} else {
				c.Kind = Number
			}
			c.Values = append(c.Values, v)
		}
		if c.Kind == Text {
			c.Values = nil
		}
		t.Columns = append(t.Columns, c)
	}
	return t, nil
}

// Stream reads in batches.
func Stream(ctx context.Context, name string, r io.Reader, o Options, each func(batch *Table) error) error {
	t, err := Read(ctx, name, r, o)
	if err != nil {
		return err
	}
	return each(t)
}

// FromColumns makes a table of numbers.
func FromColumns(name string, names []string, values [][]float64) *Table {
	t := &Table{Name: name, cells: make([][]string, len(values[0]))}
	for i, name := range names {
		t.Columns = append(t.Columns, &Column{Name: name, Index: i, Kind: Number, Values: values[i]})
		for row, v := range values[i] {
			t.cells[row] = append(t.cells[row], strconv.FormatFloat(v, 'g', -1, 64))
		}
	}
	return t
}

// Find looks a column up.
func (t *Table) Find(ref string) (*Column, error) {
	for _, c := range t.Columns {
		if strings.EqualFold(c.Name, ref) || strconv.Itoa(c.Index+1) == ref {
			return c, nil
		}
	}
	return nil, fmt.Errorf("%s has no column %q", t.Name, ref)
}

// Selection is the complete rows of some columns.
type Selection struct {
	Values       [][]float64
	Skipped      int
	SkippedLines []int
	Unreadable   int    // how many skipped rows held junk rather than a missing marker
	Example      string // the first such cell, quoted and safe to print
	ExampleLine  int
	rows         []int
}

// Row is the table row of selected row i.
func (s *Selection) Row(i int) int { return s.rows[i] }

// Select keeps the complete rows.
func (t *Table) Select(columns ...*Column) (*Selection, error) {
	s := &Selection{Values: make([][]float64, len(columns))}
rows:
	for row := range t.Rows() {
		for _, c := range columns {
			if c.Kind == Text {
				return nil, fmt.Errorf("column %q holds text", c.Name)
			}
			if math.IsNaN(c.Values[row]) {
				s.Skipped++
				s.SkippedLines = append(s.SkippedLines, t.Line(row))
				continue rows
			}
		}
		s.rows = append(s.rows, row)
		for i, c := range columns {
			s.Values[i] = append(s.Values[i], c.Values[row])
		}
	}
	return s, nil
}

// CurveColumns fills in x and y.
func (t *Table) CurveColumns(x, y *Column, taken ...*Column) (*Column, *Column, error) {
	free, err := t.MixtureColumns(append([]*Column{x, y}, taken...)...)
	if x == nil && (len(free) > 1 || y != nil && len(free) > 0) {
		x, free = free[0], free[1:]
	}
	if y == nil {
		if len(free) == 0 {
			return nil, nil, err
		}
		y = free[0]
	}
	return x, y, nil
}

// MixtureColumns chooses the measurements.
func (t *Table) MixtureColumns(taken ...*Column) (free []*Column, err error) {
columns:
	for _, c := range t.Columns {
		for _, other := range taken {
			if c == other {
				continue columns
			}
		}
		if c.Kind != Text {
			free = append(free, c)
		}
	}
	if free == nil {
		return nil, fmt.Errorf("%s has no numeric column", t.Name)
	}
	return free, nil
}
