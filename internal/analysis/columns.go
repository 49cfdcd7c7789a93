package analysis

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/likely/likely/internal/dataset"
)

// chooseColumns lists the columns of a fit: x (one or more), then y, then the sds or counts.
// A nil x is the row number.
func chooseColumns(table *dataset.Table, s Spec) ([]*dataset.Column, error) {
	x, err := findColumns(table, splitReferences(table, s.X)...)
	if err != nil {
		return nil, err
	}
	if s.Kind != Mixture && len(x) > 1 {
		return nil, Usagef("a curve takes one -x column")
	}
	extra, err := findColumns(table, s.SD, s.Count)
	if err != nil {
		return nil, err
	}
	if s.Kind == Mixture {
		if len(x) == 0 {
			x, err = table.MixtureColumns(extra...)
		}
		return append(x, extra...), err
	}
	y, err := findColumns(table, s.Y)
	if err != nil {
		return nil, err
	}
	xColumn, yColumn, err := table.CurveColumns(append(x, nil)[0], append(y, nil)[0], extra...)
	return append([]*dataset.Column{xColumn, yColumn}, extra...), err
}

// splitReferences reads a,b as two columns, unless one column has that name.
func splitReferences(table *dataset.Table, references []string) (split []string) {
	for _, reference := range references {
		if _, err := table.Find(reference); err == nil {
			split = append(split, reference)
		} else {
			split = append(split, strings.Split(reference, ",")...)
		}
	}
	return split
}

// findColumns looks up the references that are not empty.
func findColumns(table *dataset.Table, references ...string) ([]*dataset.Column, error) {
	var columns []*dataset.Column
	for _, reference := range references {
		if reference == "" {
			continue
		}
		column, err := table.Find(reference)
		if err != nil {
			return nil, err
		}
		if slices.Contains(columns, column) {
			return nil, Usagef("column %q is named twice", column.Name)
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// NaturalKind is the model that a person would try first on a table: a curve if it has an x and a
// y, and a mixture for one column of measurements or for a log.
func NaturalKind(table *dataset.Table) Kind {
	if x, _, err := table.CurveColumns(nil, nil); err != nil || x == nil || table.IsLog() {
		return Mixture
	}
	return Curve
}

// Roles returns the columns that s uses in a table, as far as they can be told.
func (s Spec) Roles(table *dataset.Table) (x []*dataset.Column, y, extra *dataset.Column) {
	columns, err := chooseColumns(table, s)
	if err != nil {
		return nil, nil, nil
	}
	if s.SD != "" || s.Count != "" {
		columns, extra = columns[:len(columns)-1], columns[len(columns)-1]
	}
	if s.Kind != Mixture {
		columns, y = columns[:1], columns[1]
	}
	return slices.DeleteFunc(columns, func(c *dataset.Column) bool { return c == nil }), y, extra
}

// Check fails on what no key in the explorer could put right: a column or a line that does not
// exist, a value or a start that does not suit the data, or data with no numbers at all.
func (e *Engine) Check(ctx context.Context, s Spec) error {
	if len(s.At)+len(s.Solve)+len(s.Nudges) > 0 || !s.Edits.None() || s.Start.Given() || s.Shift.By != 0 {
		_, err := e.Run(ctx, s, Observer{})
		return err
	}
	if s.Demo != nil && len(s.X) == 0 && s.Y+s.SD+s.Count == "" {
		return nil
	}
	table, err := e.Table(ctx, s.Source)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(table.Columns, func(c *dataset.Column) bool { return c.Kind != dataset.Text }) {
		return fmt.Errorf("%s has no column of numbers", table.Name)
	}
	_, err = findColumns(table, append(splitReferences(table, s.X), s.Y, s.SD, s.Count)...)
	return err
}
