package report

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/likely/likely/em"
	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/dataset"
	"github.com/likely/likely/internal/parallel"
	"github.com/likely/likely/internal/text"
)

// Rows are scored a window at a time, its chunks in parallel.
const chunkRows, windowChunks = 1024, 16

// RowWriter writes rows of input with their results added, for --out and apply alike.
type RowWriter struct {
	csv     *csv.Writer
	model   analysis.Scorer
	edits   analysis.Edits
	added   []string // the headings
	started bool
	rows    int

	Skipped      int
	SkippedLines []int // the first few
}

// NewRowWriter returns a writer that scores rows with a model.
func NewRowWriter(w io.Writer, model analysis.Scorer) *RowWriter {
	added := []string{"fitted", "residual", "low", "high"}
	if model.Mixture != nil {
		added = []string{"component"}
		for k := range model.Mixture.Components {
			added = append(added, fmt.Sprint("p_", k+1))
		}
		added = append(added, "p_background", "score", "anomaly")
	}
	return &RowWriter{csv: csv.NewWriter(w), model: model, added: added}
}

// WriteRows writes every row of a result's input. If rows were excluded or moved, a last column
// says which.
func WriteRows(ctx context.Context, w io.Writer, r *analysis.Result) error {
	writer := NewRowWriter(w, r.Scorer())
	writer.edits = r.Spec.Edits
	return writer.Write(ctx, r.Data.Table)
}

// Write takes the next rows of the input.
func (w *RowWriter) Write(ctx context.Context, table *dataset.Table) error {
	in, err := w.model.Inputs(table, w.rows)
	if err != nil {
		return err
	}
	w.rows += table.Rows()
	marked := len(w.edits.Excluded)+len(w.edits.Moved) > 0
	if !w.started {
		headings := slices.Concat(mapped(table.Columns, func(c *dataset.Column) string { return asText(c.Name) }), w.added)
		if w.started = true; marked {
			headings = append(headings, "edit")
		}
		_ = w.csv.Write(headings)
	}
	var (
		window [windowChunks][]string
		record []string
	)
	err = table.Records(ctx, func(row int, cells []string) error {
		if row%(chunkRows*windowChunks) == 0 {
			if err := w.score(ctx, in, row, window[:]); err != nil {
				return err
			}
		}
		record = record[:0]
		for _, cell := range cells {
			record = append(record, asText(cell))
		}
		results := window[row/chunkRows%windowChunks][row%chunkRows*len(w.added):][:len(w.added)]
		if record = append(record, results...); results[0] == "" {
			w.skip(table.Line(row))
		}
		if marked {
			record = append(record, w.edits.Mark(table.Line(row)))
		}
		return w.csv.Write(record)
	})
	if w.csv.Flush(); err != nil {
		return err
	}
	return w.csv.Error()
}

func (w *RowWriter) skip(line int) {
	if w.Skipped++; len(w.SkippedLines) < 5 {
		w.SkippedLines = append(w.SkippedLines, line)
	}
}

// score fills each chunk of the window with its rows' added cells.
func (w *RowWriter) score(ctx context.Context, in analysis.Inputs, first int, window [][]string) error {
	rows, failures := len(in.X[0]), make([]error, len(window))
	chunks := min(len(window), (rows-first+chunkRows-1)/chunkRows)
	err := parallel.For(ctx, chunks, func(_, chunk int) {
		from := first + chunk*chunkRows
		kept, complete := in.Complete(from, min(from+chunkRows, rows))
		var add func(cells []byte, i int) []byte
		if w.model.Curve != nil {
			add = w.curveCells(kept)
		} else if add, failures[chunk] = w.mixtureCells(ctx, kept); failures[chunk] != nil {
			return
		}
		var cells []byte
		for i, next := 0, 0; i < len(complete); i++ {
			if complete[i] {
				cells, next = add(cells, next), next+1
			} else {
				cells = append(cells, strings.Repeat(",", len(w.added))...)
			}
		}
		window[chunk] = strings.Split(string(cells), ",")
	})
	for _, failure := range failures {
		if failure != nil {
			return failure
		}
	}
	return err
}

// appendCell ends each cell with a comma, and leaves it empty for an undefined number.
func appendCell(cells []byte, v float64) []byte {
	if text.Finite(v) {
		cells = strconv.AppendFloat(cells, v, 'g', -1, 64)
	}
	return append(cells, ',')
}

func (w *RowWriter) curveCells(in analysis.Inputs) func([]byte, int) []byte {
	band := w.model.Curve.Band(w.model.Level)
	return func(cells []byte, i int) []byte {
		p := band.At(in.X[0][i])
		if in.SD != nil {
			p = band.AtSD(p.X, in.SD[i])
		}
		if cells = appendCell(cells, p.Mean); in.Y != nil {
			cells = appendCell(cells, in.Y[i]-p.Mean)
		} else {
			cells = append(cells, ',')
		}
		return appendCell(appendCell(cells, p.Prediction[0]), p.Prediction[1])
	}
}

func (w *RowWriter) mixtureCells(ctx context.Context, in analysis.Inputs) (func([]byte, int) []byte, error) {
	if len(in.X[0]) == 0 {
		return nil, nil
	}
	scores, err := w.model.Mixture.Score(ctx, em.Data{Columns: in.X, Y: in.Y})
	return func(cells []byte, i int) []byte {
		cells = appendCell(cells, float64(scores.Owner[i]+1))
		for _, p := range scores.P {
			cells = appendCell(cells, p[i])
		}
		cells = appendCell(appendCell(cells, scores.Background[i]), scores.Score[i])
		return append(strconv.AppendBool(cells, scores.Anomaly[i]), ',')
	}, err
}

// signedValue matches a number as people write it, with any currency or unit, or a lone dash.
var signedValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(-|[-+][\pZ\p{Sc}]*[.,]?\d[\d.,'’\pZ]*([eE][-+]?\d+)?[\pZ\p{Sc}%a-zµμ]*)$`)
})

// asText keeps a cell from acting as a formula in a spreadsheet or as a command in a terminal.
func asText(cell string) string {
	cell = strings.Map(func(r rune) rune {
		if (r < ' ' || r > '~') && text.Active(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(cell, "\r\n", "\n"))
	trimmed := strings.TrimSpace(cell)
	if trimmed == "" || !strings.ContainsAny(trimmed[:1], "=+-@") {
		return cell
	}
	if _, err := strconv.ParseFloat(trimmed, 64); err == nil || signedValue().MatchString(trimmed) {
		return cell
	}
	return "'" + cell
}
