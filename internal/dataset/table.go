// Package dataset reads tables, as people save them, into immutable columns.
//
// Input becomes UTF-8 text (input.go), whose first lines decide its layout (sniff.go, header.go).
// The text is cut into blocks of whole records (cutter.go). On every core, a syntax splits a block
// into a grid of cells, which become numbers (block.go). What the cells say about their column is
// tallied on the way (reading.go); if the whole file overturns the first guess, it is read again.
package dataset

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/likely/likely/internal/text"
)

// Table is a set of columns of one length. It is immutable and safe for concurrent use.
type Table struct {
	Name    string // for messages
	Path    string // as given to Open; empty otherwise
	Columns []*Column

	lines  lineIndex
	notes  []string
	origin *origin // nil for a table made by FromColumns
}

// FromColumns makes a table of numbers that behaves as a CSV file with a header. It keeps the
// slices, which must be of one length and must not change.
func FromColumns(name string, names []string, values [][]float64) *Table {
	t := &Table{Name: name, lines: lineIndex{runs: []lineRun{{line: 2, stride: 1}}}}
	for i, column := range values {
		if slices.ContainsFunc(column, infinite) {
			column = slices.Clone(column)
			for row, v := range column {
				column[row] = finiteOrMissing(v)
			}
		}
		t.Columns = append(t.Columns, &Column{Name: names[i], Index: i, Kind: Number, Values: column})
		t.lines.rows = len(column)
	}
	return t
}

func infinite(v float64) bool { return math.IsInf(v, 0) }

// Rows is the number of data rows.
func (t *Table) Rows() int { return t.lines.rows }

// Line is the line of the input, from 1, on which a row starts.
func (t *Table) Line(row int) int { return t.lines.line(row) }

// RowAt is the first row that starts on a line.
func (t *Table) RowAt(line int) (row int, ok bool) {
	row = sort.Search(t.Rows(), func(row int) bool { return t.Line(row) >= line })
	if row == t.Rows() || t.Line(row) != line {
		return 0, false
	}
	return row, true
}

// Notes are the decisions made in reading that the user should be told, a sentence each.
func (t *Table) Notes() []string { return slices.Clone(t.notes) }

// Find returns the column with a name, or with a number from 1. Where nothing matches more closely,
// letter case, word separators and a unit in brackets are ignored, and then the keys above a nested one.
func (t *Table) Find(ref string) (*Column, error) {
	alike := func(simplify func(string) string) func(string) bool {
		want := simplify(ref)
		return func(name string) bool { return want != "" && simplify(name) == want }
	}
	nested := func(name string) bool { return ref != "" && strings.HasSuffix(foldName(name), "."+foldName(ref)) }
	for _, matches := range []func(string) bool{alike(strings.TrimSpace), alike(foldName), alike(bareName), nested} {
		var found []*Column
		for _, c := range t.Columns {
			if matches(c.Name) {
				found = append(found, c)
			}
		}
		switch n, err := strconv.Atoi(strings.TrimSpace(ref)); {
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			return nil, named(t.Name, fmt.Errorf("%s could be any of the columns %s", quote(ref), quoteNames(found)))
		case err == nil && n >= 1 && n <= len(t.Columns):
			return t.Columns[n-1], nil
		}
	}
	return nil, fmt.Errorf("%s has no column %s; it has %s", text.Clean(t.Name), quote(ref), quoteNames(t.Columns))
}

func foldName(name string) string { return strings.ToLower(norm.NFKC.String(strings.TrimSpace(name))) }

// bareName reduces "Reaction time (ms)" to "reactiontime".
func bareName(name string) string { return strings.Join(nameWords(name), "") }

// nameWords are the lower-case words of a name, up to any unit in brackets.
func nameWords(name string) []string {
	name = foldName(name)
	if bracket := strings.IndexAny(name, "(["); bracket > 0 {
		name = name[:bracket]
	}
	return strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("_-.:±", r) })
}

func quoteNames(columns []*Column) string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return quoteAll(names)
}

// lineIndex maps rows to lines, as runs of evenly spaced lines.
type lineIndex struct {
	runs []lineRun
	rows int
}

type lineRun struct{ row, line, stride int }

func (r lineRun) at(row int) int { return r.line + (row-r.row)*r.stride }

func (x *lineIndex) line(row int) int {
	after := sort.Search(len(x.runs), func(i int) bool { return x.runs[i].row > row })
	if after == 0 {
		return 0
	}
	return x.runs[after-1].at(row)
}

// add appends the rows of a block that follows that many lines.
func (x *lineIndex) add(rows []row, before int) {
	for i := 0; i < len(rows); {
		if n := len(x.runs); n > 0 {
			run := &x.runs[n-1]
			if x.rows == run.row+1 {
				run.stride = before + int(rows[i].line) - run.line
			}
			from := i
			for next := run.at(x.rows) - before; i < len(rows) && int(rows[i].line) == next; next += run.stride {
				i++
			}
			x.rows += i - from
		}
		if i < len(rows) {
			x.runs = append(x.runs, lineRun{row: x.rows, line: before + int(rows[i].line)})
			x.rows++
			i++
		}
	}
}
