package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/likely/likely/em"
	"github.com/likely/likely/fit"
	"github.com/likely/likely/internal/dataset"
	"github.com/likely/likely/internal/text"
)

// Scorer is all of a result that is needed to score rows. It is stored whole in a saved result, so
// that rows scored later get the same bits.
type Scorer struct {
	X       []Variable     `json:"x"`
	Y       *Variable      `json:"y,omitempty"`
	SD      *Variable      `json:"sd,omitempty"`
	Count   *Variable      `json:"count,omitempty"`
	Level   float64        `json:"level,omitempty"`
	Curve   *fit.Predictor `json:"curve,omitempty"`
	Mixture *em.Mixture    `json:"mixture,omitempty"`
}

// Scorer returns the model of a result.
func (r *Result) Scorer() Scorer {
	variables := r.Data.Variables
	s := Scorer{X: variables[:len(r.Data.X)]}
	if r.Data.Y != nil {
		s.Y = &variables[1]
	}
	if last := &variables[len(variables)-1]; r.Data.SD != nil {
		s.SD = last
	} else if r.Data.Counts != nil {
		s.Count = last
	}
	if r.Curve != nil {
		s.Curve, s.Level = &r.Curve.Predictor, r.Spec.Level
	} else {
		s.Mixture = &r.Mixture.Mixture
	}
	return s
}

// Validate checks a Scorer that was read from a file.
func (s Scorer) Validate(kind Kind) error {
	switch {
	case len(s.X) == 0 || kind != Mixture && (len(s.X) > 1 || s.Y == nil) || kind == Mixture && s.Y != nil:
		return errors.New("it does not name its columns")
	case kind == Curve && s.Curve != nil && s.Mixture == nil && s.Level > 0 && s.Level < 1:
		return s.Curve.Validate()
	case kind != Curve && s.Mixture != nil && s.Curve == nil:
		return s.Mixture.Validate()
	}
	return errors.New("it holds no model")
}

// Inputs are the columns of a table that a Scorer uses, a value for each row and NaN for none.
// Those that the table lacks and the model can do without are nil.
type Inputs struct {
	X            [][]float64
	Y, SD, Count []float64
}

// Inputs finds the model's columns in a table whose first row is row firstRow of its file.
func (s Scorer) Inputs(table *dataset.Table, firstRow int) (in Inputs, err error) {
	read := func(v *Variable, needed bool) []float64 {
		if v == nil || err != nil {
			return nil
		}
		if v.RowNumber {
			return rowNumbers(table.Rows(), func(i int) int { return firstRow + i })
		}
		column, missing := v.find(table)
		if missing != nil {
			if needed {
				err = missing
			}
			return nil
		}
		var values []float64
		values, err = v.read(table, column)
		return values
	}
	for _, v := range s.X {
		in.X = append(in.X, read(&v, true))
	}
	in.Y, in.SD, in.Count = read(s.Y, s.Curve == nil), read(s.SD, false), read(s.Count, false)
	if row := slices.IndexFunc(in.SD, func(sd float64) bool { return sd <= 0 }); row >= 0 && err == nil {
		err = fmt.Errorf("%s, line %d: the sd is %g, but must be positive", table.Name, table.Line(row), in.SD[row])
	}
	return in, err
}

// find looks a column up by name; never by number, which a name such as "2" could pass for.
func (v Variable) find(table *dataset.Table) (*dataset.Column, error) {
	if i := slices.IndexFunc(table.Columns, func(c *dataset.Column) bool { return c.Name == v.Name }); i >= 0 {
		return table.Columns[i], nil
	}
	return table.Find(v.Name)
}

func (v Variable) read(table *dataset.Table, column *dataset.Column) ([]float64, error) {
	if _, err := table.Select(column); err != nil {
		return nil, err
	}
	switch {
	case !slices.ContainsFunc(column.Values, text.Finite):
		// A stream's column has no kind before its first value.
	case v.IsTime() != (column.Kind == dataset.Time):
		return nil, fmt.Errorf("%s: column %q holds dates in only one of this file and the fitted one", table.Name, column.Name)
	case column.Kind == dataset.Duration && v.Unit != "":
		return column.In(v.Unit)
	case column.Kind == dataset.Duration || column.Unit != v.Unit && column.Unit != "" && v.Unit != "" && !v.IsTime():
		return nil, fmt.Errorf("%s: column %q is in %s, but was fitted in %s", table.Name, column.Name, column.Unit, cmp.Or(v.Unit, "plain numbers"))
	}
	return v.convert(column.Values), nil
}

// Complete returns the rows in [from, to) that have every value, and says which those are.
func (in Inputs) Complete(from, to int) (kept Inputs, complete []bool) {
	complete = slices.Repeat([]bool{true}, to-from)
	for _, column := range append([][]float64{in.Y, in.SD, in.Count}, in.X...) {
		for i := 0; column != nil && i < len(complete); i++ {
			complete[i] = complete[i] && !math.IsNaN(column[from+i])
		}
	}
	keep := func(column []float64) (values []float64) {
		if column != nil && !slices.Contains(complete, false) {
			return column[from:to]
		}
		for i := 0; column != nil && i < len(complete); i++ {
			if complete[i] {
				values = append(values, column[from+i])
			}
		}
		return values
	}
	for _, column := range in.X {
		kept.X = append(kept.X, keep(column))
	}
	kept.Y, kept.SD = keep(in.Y), keep(in.SD)
	return kept, complete
}
