package em

import (
	"math"
	"slices"

	"github.com/likely/likely/fit"
)

// Limits of the model.
const (
	MaxComponents = 32
	MaxColumns    = 64
	// MaxMagnitude bounds the values, so that their differences and the background's box are finite.
	MaxMagnitude = 1e306
)

// Data is a table of finite values, by column. It is never modified, and a [Problem] or [Result]
// may keep its slices, so the caller must not modify them either.
type Data struct {
	Columns [][]float64
	// Y, if not nil, makes the model a mixture of curves: Y is normal about one of several
	// polynomials in Columns[0].
	Y []float64
	// Counts tells how many times each row occurred. Nil means once.
	Counts []float64
}

// Covariance is the constraint on the components' covariance matrices.
type Covariance int

// The covariance types. For curves, Tied shares one σ and the others are alike.
const (
	Full      Covariance = iota // each component has its own matrix
	Diagonal                    // its own, without correlations
	Tied                        // all share one matrix
	Spherical                   // its own single variance
)

// String returns full, diag, tied or spherical.
func (c Covariance) String() string {
	if c < Full || c > Spherical {
		return "unknown"
	}
	return [...]string{"full", "diag", "tied", "spherical"}[c]
}

func (c Covariance) correlated() bool { return c == Full || c == Tied }

// Choice turns a part of the model on or off, or leaves that to [Fit].
type Choice int

// The choices.
const (
	Auto Choice = iota
	On
	Off
)

// Options select the model. The zero value leaves every choice to [Fit].
type Options struct {
	// K is the number of components, or 0 to choose it by BIC.
	K          int
	Covariance Covariance
	// Degree is the degree of the polynomials in a mixture of curves.
	Degree int
	// Log fits the logarithms of the values: with On, in every column that allows it; with Auto, in
	// the columns where that clearly fits better. Negative values bar it, unless Auto finds them to be
	// strays or the background is On too. Curves are always fitted on the linear scale.
	Log Choice
	// Background adds a flat density, which takes the outliers.
	Background Choice
	// Resolution is the step to which every column (for curves, Y) was rounded, or 0 to detect it.
	Resolution float64
	// Exact takes the values as unrounded, whatever Resolution says.
	Exact bool
	// Seed selects the random starts of the search.
	Seed uint64
	// Progress, if not nil, is told the share of the work that is done, on Fit's own goroutine.
	Progress func(done float64)
}

func (o Options) validate(curves bool) error {
	switch {
	case o.K < 0 || o.K > MaxComponents:
		return errorf(BadOptions, "the number of components must be from 1 to %d, not %d", MaxComponents, o.K)
	case o.Covariance < Full || o.Covariance > Spherical:
		return errorf(BadOptions, "the covariance type must be full, diag, tied or spherical")
	case min(o.Log, o.Background) < Auto || max(o.Log, o.Background) > Off:
		return errorf(BadOptions, "the log scale and the background must each be auto, on or off")
	case !inRange(o.Resolution) || o.Resolution < 0:
		return errorf(BadOptions, "the resolution must be a positive number, not %g", o.Resolution)
	case curves && (o.Degree < 0 || o.Degree > fit.MaxDegree):
		return errorf(BadOptions, "the degree must be from 0 to %d, not %d", fit.MaxDegree, o.Degree)
	case curves && o.Log == On:
		return errorf(BadOptions, "a mixture of curves cannot be fitted on the log scale")
	}
	return nil
}

// forColumn leaves every choice open but the rounding, to judge one column on its own.
func (o Options) forColumn() Options {
	return Options{Resolution: o.Resolution, Exact: o.Exact, Seed: o.Seed}
}

// inRange is false for NaN too.
func inRange(v float64) bool { return math.Abs(v) <= MaxMagnitude }

func allInRange(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !inRange(v) })
}

// modelled is the columns whose density the mixture describes.
func (d Data) modelled() [][]float64 {
	if d.Y != nil {
		return [][]float64{d.Y}
	}
	return d.Columns
}

func (d Data) rows() int { return len(d.Columns[0]) }

func (d Data) count(row int) float64 {
	if d.Counts == nil {
		return 1
	}
	return d.Counts[row]
}

// countWhere is how often the rows occur whose value in a modelled column passes a test.
func (d Data) countWhere(column int, passes func(float64) bool) (count float64) {
	for i, v := range d.modelled()[column] {
		if passes(v) {
			count += d.count(i)
		}
	}
	return count
}

// row returns the values of a row, Y last, in the memory of buffer.
func (d Data) row(i int, buffer []float64) []float64 {
	buffer = buffer[:0]
	for _, column := range d.Columns {
		buffer = append(buffer, column[i])
	}
	if d.Y != nil {
		buffer = append(buffer, d.Y[i])
	}
	return buffer
}

func (d Data) validate() error {
	switch {
	case len(d.Columns) == 0 || len(d.Columns) > MaxColumns:
		return errorf(BadData, "a mixture takes from 1 to %d columns, not %d", MaxColumns, len(d.Columns))
	case d.Y != nil && len(d.Columns) != 1:
		return errorf(BadData, "a mixture of curves takes one x column, not %d", len(d.Columns))
	}
	for _, column := range append([][]float64{d.Y, d.Counts}, d.Columns...) {
		if column != nil && len(column) != d.rows() {
			return errorf(BadData, "the columns differ in length: %d and %d", d.rows(), len(column))
		}
		for i, v := range column {
			if !inRange(v) {
				return &RowError{i, errorf(BadData, "the value %g is not within ±%g", v, MaxMagnitude)}
			}
		}
	}
	if d.rows() > 0 && slices.ContainsFunc(d.Columns, func(c []float64) bool { return c == nil }) {
		return errorf(BadData, "the columns differ in length: %d and 0", d.rows())
	}
	const mostCount = 1e18
	for i, count := range d.Counts {
		if count < 0 || count > mostCount {
			return &RowError{i, errorf(BadData, "the count is %g, but a count must be from 0 to %g", count, mostCount)}
		}
	}
	return nil
}

// pick returns a copy of the given rows.
func (d Data) pick(rows []int) Data {
	picked := Data{Y: pick(d.Y, rows), Counts: pick(d.Counts, rows)}
	for _, column := range d.Columns {
		picked.Columns = append(picked.Columns, pick(column, rows))
	}
	return picked
}

// window returns a view of some consecutive rows.
func (d Data) window(from, to int) Data {
	cut := func(column []float64) []float64 {
		if column == nil {
			return nil
		}
		return column[from:to]
	}
	view := Data{Y: cut(d.Y), Counts: cut(d.Counts)}
	for _, column := range d.Columns {
		view.Columns = append(view.Columns, cut(column))
	}
	return view
}

// occurring leaves out the rows whose count is zero.
func (d Data) occurring() Data {
	if !slices.Contains(d.Counts, 0) {
		return d
	}
	return d.pick(indices(d.rows(), func(i int) bool { return d.Counts[i] > 0 }))
}

// pick returns the values at the given places, or nil for nil.
func pick[T any](values []T, places []int) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = values[place]
	}
	return picked
}

// indices returns those of 0…n−1 that satisfy keep.
func indices(n int, keep func(i int) bool) []int {
	var kept []int
	for i := range n {
		if keep(i) {
			kept = append(kept, i)
		}
	}
	return kept
}

func every(int) bool { return true }
