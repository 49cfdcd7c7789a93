package analysis

import (
	"fmt"
	"math"
	"time"

	"github.com/likely/likely/internal/dataset"
	"github.com/likely/likely/internal/text"
)

// Variable is a column as the model sees it. Dates count in Units from Origin.
type Variable struct {
	Name      string  `json:"name"`
	Unit      string  `json:"unit,omitempty"`
	Origin    float64 `json:"origin,omitempty"`       // Unix seconds
	Seconds   float64 `json:"unit_seconds,omitempty"` // the length of Unit; 0 unless the column holds dates
	RowNumber bool    `json:"row_number,omitempty"`
}

// newVariable describes a column. A nil column stands for the row number.
func newVariable(column *dataset.Column) Variable {
	if column == nil {
		return Variable{Name: "row", RowNumber: true}
	}
	v := Variable{Name: column.Name, Unit: column.Unit}
	if column.Kind != dataset.Time {
		return v
	}
	first, last := math.Inf(1), math.Inf(-1)
	for _, t := range column.Values {
		if text.Finite(t) {
			first, last = min(first, t), max(last, t)
		}
	}
	v.Origin, v.Unit, v.Seconds = math.Floor(first), "seconds", 1
	for _, unit := range []Variable{{Unit: "minutes", Seconds: 60}, {Unit: "hours", Seconds: 3600}, {Unit: "days", Seconds: 86400}} {
		if last-first >= 3*unit.Seconds {
			v.Unit, v.Seconds = unit.Unit, unit.Seconds
		}
	}
	return v
}

// IsTime reports whether the column holds dates.
func (v Variable) IsTime() bool { return v.Seconds != 0 }

// Time is the instant that a value stands for.
func (v Variable) Time(value float64) time.Time {
	return time.UnixMilli(int64(math.Round((v.Origin + value*v.Seconds) * 1000))).UTC()
}

// FromSeconds turns Unix seconds into the variable's unit. Other values pass through.
func (v Variable) FromSeconds(value float64) float64 {
	if !v.IsTime() {
		return value
	}
	return (value - v.Origin) / v.Seconds
}

// Label is the name with its unit, safe for a terminal.
func (v Variable) Label() string {
	if v.Unit == "" || v.IsTime() {
		return text.Clean(v.Name)
	}
	return text.Clean(v.Name + " (" + v.Unit + ")")
}

// Meaning says what the number in an equation counts.
func (v Variable) Meaning() string {
	if v.IsTime() {
		return fmt.Sprintf("%s in %s since %s UTC", v.Label(), v.Unit, v.Format(0, 0))
	}
	return v.Label()
}

// Format writes a value for people: a date, or a number of at most that many digits.
func (v Variable) Format(value float64, digits int) string {
	if !v.IsTime() || !text.Finite(value) {
		return text.Brief(value, digits)
	}
	t := v.Time(value).Round(time.Second)
	if t.Truncate(24 * time.Hour).Equal(t) {
		return t.Format(time.DateOnly)
	}
	return t.Format(time.DateTime)
}

// convert brings a column's values to the variable's unit, copying only if they change.
func (v Variable) convert(values []float64) []float64 {
	if !v.IsTime() {
		return values
	}
	converted := make([]float64, len(values))
	for i, t := range values {
		converted[i] = v.FromSeconds(t)
	}
	return converted
}

func rowNumbers(n int, row func(int) int) []float64 {
	numbers := make([]float64, n)
	for i := range numbers {
		numbers[i] = float64(row(i) + 1)
	}
	return numbers
}
