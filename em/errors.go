package em

import "fmt"

// Cause is the kind of an [Error].
type Cause int

// The causes of errors.
const (
	BadData     Cause = iota // columns of unequal length, or a value or count out of range
	BadOptions               // an option out of range
	BadStart                 // an explicit start that is no mixture, or does not fit the data
	BadMixture               // a mixture that is damaged, or belongs to other columns
	TooFewRows               // fewer rows, or distinct rows, than the model needs
	NoSpread                 // all values are equal
	NotPositive              // the log scale was asked for, and no column allows it
	NoOptimum                // every fit with that many components is degenerate
)

// Error is every error of this package but a context's. Its text is written for the user.
type Error struct {
	Cause   Cause
	Message string
}

func (e *Error) Error() string { return e.Message }

// RowError is an [Error] about one row.
type RowError struct {
	Row int // from 0
	Err error
}

func (e *RowError) Error() string { return fmt.Sprintf("row %d: %v", e.Row+1, e.Err) }

// Unwrap returns the error without its row.
func (e *RowError) Unwrap() error { return e.Err }

func errorf(cause Cause, format string, args ...any) error {
	return &Error{Cause: cause, Message: fmt.Sprintf(format, args...)}
}
