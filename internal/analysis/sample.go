package analysis

import (
	"context"
	"fmt"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/likely/likely/em"
	"github.com/likely/likely/fit"
	"github.com/likely/likely/internal/dataset"
	"github.com/likely/likely/internal/text"
)

// Sample is the rows and columns that a fit uses, with the edits applied. It is immutable, and
// remembers the slow work done on it.
type Sample struct {
	Table     *dataset.Table
	Variables []Variable // the X columns, then Y, then SD or Counts
	X         [][]float64
	Y, SD     []float64
	Counts    []float64
	Excluded  []Point

	columns      []*dataset.Column
	selection    *dataset.Selection
	values       [][]float64
	edits        Edits
	observations float64
	dropped      []int // indexes into the selection, ascending

	paths     memo[*fit.Path]
	errors    memo[ErrorCurve]
	curves    memo[*CurveFit]
	coverages memo[Coverage]
	searches  memo[*em.Result]
	problems  memo[*em.Problem]
	walks     memo[*walk]
	anomalies memo[Anomalies]
	sketches  memo[*Sketch]
	extents   memo[Extent]
	tallies   memo[*Tally]
}

func newSample(table *dataset.Table, s Spec) (*Sample, error) {
	columns, err := chooseColumns(table, s)
	if err != nil {
		return nil, err
	}
	selection, err := table.Select(slices.DeleteFunc(slices.Clone(columns), func(c *dataset.Column) bool { return c == nil })...)
	if err != nil {
		return nil, err
	}
	if columns[0] == nil {
		selection.Values = slices.Insert(selection.Values, 0, rowNumbers(len(selection.Values[0]), selection.Row))
	}
	sample := &Sample{Table: table, columns: columns, selection: selection}
	// These hold whole histories, or copies of the data.
	sample.walks.size, sample.searches.size, sample.problems.size = 8, 16, 4
	for c, column := range columns {
		v := newVariable(column)
		sample.Variables = append(sample.Variables, v)
		selection.Values[c] = v.convert(selection.Values[c])
	}
	if err := sample.applyEdits(s.Edits); err != nil {
		return nil, err
	}
	if sample.Rows() == 0 {
		return nil, fmt.Errorf("%s: no row has a number in %s", table.Name, sample.columnNames())
	}
	sample.X = sample.values
	takeLast := func() (last []float64) {
		last, sample.X = sample.X[len(sample.X)-1], sample.X[:len(sample.X)-1]
		return last
	}
	if sample.observations = float64(sample.Rows()); s.SD != "" {
		sample.SD = takeLast()
	} else if s.Count != "" {
		sample.Counts = takeLast()
		sample.observations = floats.Sum(sample.Counts)
	}
	if s.Kind != Mixture {
		sample.Y = takeLast()
	}
	return sample, nil
}

// Rows is the number of rows fitted.
func (s *Sample) Rows() int { return len(s.values[0]) }

// Observations is the number of rows, each as often as it was counted.
func (s *Sample) Observations() float64 { return s.observations }

// Skipped is the number of rows that lack a value.
func (s *Sample) Skipped() int { return s.selection.Skipped }

// Column is the values of one of the Variables.
func (s *Sample) Column(variable int) []float64 { return s.values[variable] }

// Reference is what -x or -y would call one of the Variables; empty for the row number.
func (s *Sample) Reference(variable int) string { return Reference(s.Table, s.columns[variable]) }

// Reference names a column, by number if its name would find another or none.
func Reference(table *dataset.Table, column *dataset.Column) string {
	if column == nil {
		return ""
	}
	if found, _ := table.Find(column.Name); found != column || column.Name != text.Clean(column.Name) {
		return fmt.Sprint(slices.Index(table.Columns, column) + 1)
	}
	return column.Name
}

// Point returns fitted row i.
func (s *Sample) Point(i int) Point { return Point{s.line(i), s.row(i)} }

// Find returns the point on a line, be it fitted or excluded.
func (s *Sample) Find(line int) (Point, bool) {
	if at, found := slices.BinarySearch(s.edits.Excluded, line); found {
		return s.Excluded[at], true
	}
	if line < 0 && -line <= len(s.edits.Added) {
		return Point{line, s.edits.Added[-line-1]}, true
	}
	i, err := s.selected(line)
	if err != nil {
		return Point{}, false
	}
	before, _ := slices.BinarySearch(s.dropped, i)
	return s.Point(i - before), true
}

func (s *Sample) row(i int) []float64 {
	values := make([]float64, len(s.values))
	for c, column := range s.values {
		values[c] = column[i]
	}
	return values
}

func (s *Sample) line(i int) int {
	if fromFile := s.Rows() - len(s.edits.Added); i >= fromFile {
		return fromFile - i - 1
	}
	i += sort.Search(len(s.dropped), func(j int) bool { return s.dropped[j]-j > i })
	return s.Table.Line(s.selection.Row(i))
}

// selected finds a line among the rows that have every value.
func (s *Sample) selected(line int) (int, error) {
	i, found := sort.Find(len(s.selection.Values[0]), func(i int) int { return line - s.Table.Line(s.selection.Row(i)) })
	if !found {
		return 0, fmt.Errorf("%s: line %d holds no row that is fitted", s.Table.Name, line)
	}
	return i, nil
}

func (s *Sample) columnNames() string {
	return text.List(s.Variables, ", ", func(v Variable) string { return text.Clean(v.Name) })
}

// gappyColumns names the first few of several columns in which rows lack a value.
func (s *Sample) gappyColumns() (names []string) {
	if len(s.Variables) == 1 {
		return nil
	}
	for _, column := range s.selection.Gappy[:min(len(s.selection.Gappy), 3)] {
		names = append(names, text.Clean(column.Name))
	}
	return names
}

func (s *Sample) decimalComma(variable int) bool {
	return s.columns[variable] != nil && s.columns[variable].DecimalComma()
}

// parse reads values as typed for one of the Variables.
func (s *Sample) parse(variable int, typed []string) (values []float64, _ error) {
	column := s.columns[variable]
	if column == nil {
		column = &dataset.Column{Name: "row", Kind: dataset.Number}
	}
	for ; len(typed) > 0; typed = typed[1:] {
		value, err := column.Parse(typed[0])
		// The list was split at commas, and so was a date such as "Mar 1, 2026".
		if err != nil && column.Kind == dataset.Time && len(typed) > 1 {
			value, err = column.Parse(typed[0] + ", " + typed[1])
			typed = typed[1:]
		}
		if err != nil {
			return nil, err
		}
		values = append(values, s.Variables[variable].FromSeconds(value))
	}
	return values, nil
}

// mixtureData arranges columns that follow Variables for the em package.
func (s *Sample) mixtureData(columns [][]float64) em.Data {
	data := em.Data{Columns: columns[:len(s.X)]}
	if s.Y != nil {
		data.Y = columns[len(s.X)]
	}
	if s.Counts != nil {
		data.Counts = columns[len(columns)-1]
	}
	return data
}

// MixtureData arranges points for scoring.
func (s *Sample) MixtureData(points ...Point) em.Data {
	columns := make([][]float64, len(s.Variables))
	for c := range columns {
		columns[c] = make([]float64, len(points))
		for i, p := range points {
			columns[c][i] = p.Values[c]
		}
	}
	data := s.mixtureData(columns)
	data.Counts = nil
	return data
}

// Lines returns the points' original lines.
func (s *Sample) Lines(ctx context.Context, points []Point) ([]string, error) {
	var rows []int
	for _, p := range points {
		if row, found := s.Table.RowAt(p.Line); found {
			rows = append(rows, row)
		}
	}
	lines, err := s.Table.Sources(ctx, rows)
	for i, p := range points {
		if p.Line < 0 && err == nil {
			lines = slices.Insert(lines, i, "added by hand: "+writeNumbers(p.Values))
		}
	}
	return lines, err
}

// References names the first Variables as -x would.
func (s *Sample) References(count int) (references []string) {
	for i := range count {
		if reference := s.Reference(i); reference != "" {
			references = append(references, reference)
		}
	}
	return references
}
