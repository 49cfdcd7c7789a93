package analysis

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/likely/likely/internal/text"
)

// Code names a kind of note. Scripts may rely on the codes.
type Code string

// The codes of the notes.
const (
	NoteReading       Code = "reading"
	NoteColumns       Code = "columns"
	NoteErrorBars     Code = "error-bars"
	NoteTime          Code = "time"
	NoteSkipped       Code = "skipped"
	NoteEdited        Code = "edited"
	NoteDegree        Code = "degree"
	NoteInterpolates  Code = "interpolates"
	NoteExact         Code = "exact"
	NotePenalty       Code = "penalty"
	NoteShifted       Code = "shifted"
	NoteMisfit        Code = "misfit"
	NoteOutlier       Code = "outlier"
	NoteLeverage      Code = "leverage"
	NotePattern       Code = "pattern"
	NoteUneven        Code = "uneven"
	NoteExtrapolation Code = "extrapolation"
	NoteTwoValues     Code = "two-values"
	NoteNoSolution    Code = "no-solution"
	NoteCoverage      Code = "coverage"
	NoteComponents    Code = "components"
	NoteScale         Code = "scale"
	NoteBackground    Code = "background"
	NoteResolution    Code = "resolution"
	NotePile          Code = "pile"
	NoteDropped       Code = "dropped-column"
	NoteCollapse      Code = "collapse"
	NoteLimit         Code = "iteration-limit"
	NoteAnomalies     Code = "anomalies"
)

// Note is something that the user should know about a result.
type Note struct {
	Code    Code
	Message string
	Remedy  string // the flag that overrides or deals with it
	Warning bool   // it casts doubt on the fit, rather than explaining it
}

// String is the note as a command prints it.
func (n Note) String() string { return strings.TrimSpace(n.Message + " " + n.Remedy) }

// notebook collects notes.
type notebook []Note

func (b *notebook) tell(code Code, remedy, format string, args ...any) {
	*b = append(*b, Note{Code: code, Message: fmt.Sprintf(format, args...), Remedy: remedy})
}

func (b *notebook) warn(code Code, remedy, format string, args ...any) {
	b.tell(code, remedy, format, args...)
	(*b)[len(*b)-1].Warning = true
}

func (r *Result) notes() []Note {
	var b notebook
	b.onData(r)
	if r.Curve != nil {
		b.onCurve(r)
		b.onResiduals(r)
		b.onQuestions(r)
	} else {
		b.onChoices(r)
		b.onMixture(r)
	}
	return b
}

// Note returns the first note with a code.
func (r *Result) Note(code Code) (Note, bool) {
	if i := slices.IndexFunc(r.Notes, func(n Note) bool { return n.Code == code }); i >= 0 {
		return r.Notes[i], true
	}
	return Note{}, false
}

func (b *notebook) onData(r *Result) {
	s, data := r.Spec, r.Data
	for _, remark := range data.Table.Notes() {
		b.tell(NoteReading, "", "%s", text.Sentence(remark))
	}
	switch {
	case s.Demo != nil:
	case s.Kind != Mixture && (len(s.X) == 0 || s.Y == ""):
		b.tell(NoteColumns, "Choose others with -x and -y.", "Took %s as x and %s as y.", data.Variables[0].Label(), data.Variables[1].Label())
		if bars := data.Table.ErrorBars(data.columns...); bars != nil && s.Kind == Curve && s.SD == "" {
			b.tell(NoteErrorBars, "Use it with --sd "+quote(Reference(data.Table, bars))+".", "Left out %s, which may hold error bars.", text.Clean(bars.Name))
		}
	case len(s.X) == 0:
		b.tell(NoteColumns, "Choose others with -x.", "Took %s.", text.List(data.Variables[:len(data.X)], ", ", Variable.Label))
	}
	for _, v := range data.Variables {
		if v.IsTime() {
			b.tell(NoteTime, "", "The fit counts %s.", v.Meaning())
		}
	}
	if skipped := data.selection; skipped.Skipped > 0 {
		b.warn(NoteSkipped, "", "%s", SkippedMessage(skipped.Skipped, skipped.SkippedLines, data.gappyColumns()))
		if skipped.Unreadable > 0 {
			(*b)[len(*b)-1].Message += fmt.Sprintf(" %s could not be read, such as %s on line %d.",
				text.Plural(skipped.Unreadable, "value"), skipped.Example, skipped.ExampleLine)
		}
	}
	if !s.Edits.None() {
		b.tell(NoteEdited, "", "Edited by hand: %s. The file is unchanged.", s.Edits.Summary())
	}
}

// SkippedMessage reports rows that lack a value, given the first of their lines and, if that is
// not plain, the columns that they lack it in.
func SkippedMessage(count int, lines []int, columns []string) string {
	lines = lines[:min(len(lines), 5)]
	where := "line " + text.List(lines, ", ", strconv.Itoa)
	if count > 1 {
		where = "lines" + where[len("line"):]
	}
	if count > len(lines) {
		where += ", …"
	}
	lacking := "a number"
	if columns != nil {
		lacking += " in " + strings.Join(columns, " or ")
	}
	return fmt.Sprintf("Skipped %s without %s (%s).", text.Plural(count, "row"), lacking, where)
}

// Summary counts the edits: "2 excluded, 1 added".
func (e Edits) Summary() string {
	var parts []string
	for i, count := range []int{len(e.Excluded), len(e.Moved), len(e.Added)} {
		if count > 0 {
			parts = append(parts, text.Count(count)+" "+[]string{"excluded", "moved", "added"}[i])
		}
	}
	return strings.Join(parts, ", ")
}
