package fit

import (
	"errors"
	"fmt"
)

// The reasons for which no fit exists. See also [RowError] and [DegreeError].
var (
	ErrTooFewRows  = errors.New("too few rows: a curve needs at least 2")
	ErrConstantX   = errors.New("x is constant: a curve needs at least 2 distinct x values")
	ErrLength      = errors.New("the columns differ in length")
	ErrWeightsSD   = errors.New("give either weights or standard deviations, not both")
	ErrDegreeRange = errors.New("the degree is out of range")
	ErrPenalty     = errors.New("the ridge penalty must be a finite number, 0 or more")
	ErrSingular    = errors.New("too few distinct x values carry weight to fix the curve")
	ErrForeign     = errors.New("the polynomial was not fitted by this path")
	ErrPredictor   = errors.New("the saved curve is damaged")
)

// RowError reports the first value that cannot be used.
type RowError struct {
	Row    int    // index into the columns, from 0
	Column string // "x", "y", "weight" or "sd"
	Value  float64
}

// Error names the row, counting from 1, and what is wrong with it.
func (e *RowError) Error() string {
	return fmt.Sprintf("row %d: %s", e.Row+1, e.Reason())
}

// Reason says what is wrong without naming the row, for callers that know its line in a file.
func (e *RowError) Reason() string {
	switch {
	case !finite(e.Value):
		return e.Column + " is not a finite number"
	case e.Column == "sd":
		return fmt.Sprintf("sd is %g, but a standard deviation must be positive", e.Value)
	default:
		return fmt.Sprintf("weight is %g, but a weight cannot be negative", e.Value)
	}
}

// DegreeError reports a degree that the data has too few distinct x values to fix.
type DegreeError struct{ Degree, Distinct int }

// Error says how many distinct values there are and how many are needed.
func (e *DegreeError) Error() string {
	return fmt.Sprintf("degree %d needs %d distinct x values, but there are only %d: use degree %d or less",
		e.Degree, e.Degree+1, e.Distinct, e.Distinct-1)
}

func checkDegree(degree, limit int) error {
	if degree < 0 || degree > limit {
		return fmt.Errorf("%w: %d is not between 0 and %d", ErrDegreeRange, degree, limit)
	}
	return nil
}
