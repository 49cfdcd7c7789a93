package analysis

import (
	"fmt"
	"maps"
	"slices"
)

// Point is a row of the data as fitted. Line is its line in the file; added points count down
// from −1. Values follow Sample.Variables.
type Point struct {
	Line   int
	Values []float64
}

// Label names the point for people.
func (p Point) Label() string {
	if p.Line < 0 {
		return fmt.Sprintf("added point %d", -p.Line)
	}
	return fmt.Sprintf("line %d", p.Line)
}

// Edits are changes laid over the data. The file itself is never changed.
type Edits struct {
	Excluded []int             // lines, ascending
	Moved    map[int][]float64 // by line
	Added    [][]float64
}

// None reports whether the data is as it was read.
func (e Edits) None() bool { return len(e.Excluded)+len(e.Moved)+len(e.Added) == 0 }

// Excludes reports whether a line is left out.
func (e Edits) Excludes(line int) bool {
	_, found := slices.BinarySearch(e.Excluded, line)
	return found
}

// Mark is "excluded" or "moved" for a line that is, and otherwise empty.
func (e Edits) Mark(line int) string {
	switch {
	case e.Excludes(line):
		return "excluded"
	case e.Moved[line] != nil:
		return "moved"
	}
	return ""
}

// Toggle leaves a line out or takes it back. It removes an added point.
func (e Edits) Toggle(line int) Edits {
	at, found := slices.BinarySearch(e.Excluded, line)
	switch {
	case line < 0:
		e.Added = slices.Delete(slices.Clone(e.Added), -line-1, -line)
	case found:
		e.Excluded = slices.Delete(slices.Clone(e.Excluded), at, at+1)
	default:
		e.Excluded = slices.Insert(slices.Clone(e.Excluded), at, line)
	}
	return e
}

// Move gives a point new values.
func (e Edits) Move(p Point) Edits {
	if p.Line < 0 {
		e.Added = slices.Clone(e.Added)
		e.Added[-p.Line-1] = p.Values
		return e
	}
	moved := map[int][]float64{}
	maps.Copy(moved, e.Moved)
	moved[p.Line] = p.Values
	e.Moved = moved
	return e
}

// Add appends a point, and returns the line that stands for it.
func (e Edits) Add(values []float64) (Edits, int) {
	e.Added = append(slices.Clip(e.Added), values)
	return e, -len(e.Added)
}

// applyEdits fills in values, Excluded and the lookup from fitted rows to lines.
func (s *Sample) applyEdits(e Edits) error {
	s.values = s.selection.Values
	s.edits = e
	if e.None() {
		return nil
	}
	for _, values := range slices.Concat(e.Added, slices.Collect(maps.Values(e.Moved))) {
		if len(values) != len(s.Variables) {
			return Usagef("--add and --move need one value for each of %s", s.columnNames())
		}
	}
	s.values = make([][]float64, len(s.Variables))
	for c, column := range s.selection.Values {
		s.values[c] = append(make([]float64, 0, len(column)+len(e.Added)), column...)
	}
	for line, values := range e.Moved {
		i, err := s.selected(line)
		if err != nil {
			return err
		}
		for c, v := range values {
			s.values[c][i] = v
		}
	}
	for _, line := range e.Excluded {
		i, err := s.selected(line)
		if err != nil {
			return err
		}
		s.dropped = append(s.dropped, i)
		s.Excluded = append(s.Excluded, Point{line, s.row(i)})
	}
	for c, column := range s.values {
		kept, from := column[:0], 0
		for _, i := range s.dropped {
			kept, from = append(kept, column[from:i]...), i+1
		}
		kept = append(kept, column[from:]...)
		for _, values := range e.Added {
			kept = append(kept, values[c])
		}
		s.values[c] = kept
	}
	return nil
}
