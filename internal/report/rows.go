package report

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/likely/likely/em"
	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/dataset"
	"github.com/likely/likely/internal/parallel"
	"github.com/likely/likely/internal/text"
)

// Rows are scored and formatted a window at a time, its chunks in parallel.
const chunkRows, windowChunks = 1024, 16

// RowWriter writes rows of input with their results added, for --out and apply alike.
type RowWriter struct {
	out    io.Writer
	model  analysis.Scorer
	edits  analysis.Edits
	added  []string // the headings
	chunks [windowChunks]chunk
	rows   int

	Skipped      int
	SkippedLines []int // the first few
}

// chunk is some rows on their way out.
type chunk struct {
	first    int      // row of the table
	cells    []string // of every row, as read
	text     bytes.Buffer
	complete []bool // by row: whether it has every value
	err      error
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
	return &RowWriter{out: w, model: model, added: added}
}

// WriteRows writes every row of a result's input. If rows were excluded or moved, a last column
// says which.
func WriteRows(ctx context.Context, w io.Writer, r *analysis.Result) error {
	writer := NewRowWriter(w, r.Scorer())
	writer.edits = r.Spec.Edits
	return writer.Write(ctx, r.Data.Table)
}

func (w *RowWriter) marksEdits() bool { return len(w.edits.Excluded)+len(w.edits.Moved) > 0 }

// Write takes the next rows of the input.
func (w *RowWriter) Write(ctx context.Context, table *dataset.Table) error {
	in, err := w.model.Inputs(table, w.rows)
	if err != nil {
		return err
	}
	if w.rows == 0 {
		headings := slices.Concat(mapped(table.Columns, func(c *dataset.Column) string { return asText(c.Name) }), w.added)
		if w.marksEdits() {
			headings = append(headings, "edit")
		}
		if err := csv.NewWriter(w.out).WriteAll([][]string{headings}); err != nil {
			return err
		}
	}
	w.rows += table.Rows()
	return table.Records(ctx, func(row int, cells []string) error {
		at := row / chunkRows % windowChunks
		c := &w.chunks[at]
		if row%chunkRows == 0 {
			c.first, c.cells = row, c.cells[:0]
		}
		if c.cells = append(c.cells, cells...); (row+1)%(chunkRows*windowChunks) == 0 || row+1 == table.Rows() {
			return w.flush(ctx, table, in, w.chunks[:at+1])
		}
		return nil
	})
}

func (w *RowWriter) flush(ctx context.Context, table *dataset.Table, in analysis.Inputs, window []chunk) error {
	if err := parallel.For(ctx, len(window), func(_, i int) { window[i].err = w.format(ctx, table, in, &window[i]) }); err != nil {
		return err
	}
	for i := range window {
		c := &window[i]
		if c.err != nil {
			return c.err
		}
		if _, err := c.text.WriteTo(w.out); err != nil {
			return err
		}
		for row, complete := range c.complete {
			if !complete {
				w.skip(table.Line(c.first + row))
			}
		}
	}
	return nil
}

func (w *RowWriter) skip(line int) {
	if w.Skipped++; len(w.SkippedLines) < 5 {
		w.SkippedLines = append(w.SkippedLines, line)
	}
}

// format scores a chunk's rows and writes them into its text.
func (w *RowWriter) format(ctx context.Context, table *dataset.Table, in analysis.Inputs, c *chunk) (err error) {
	columns := len(table.Columns)
	in, c.complete = in.Complete(c.first, c.first+len(c.cells)/columns)
	var add func(text []byte, i int) []byte
	if w.model.Curve != nil {
		add = w.curveCells(in)
	} else if add, err = w.mixtureCells(ctx, in); err != nil {
		return err
	}
	// Only the input's cells can need quotes, so only they pass through the CSV writer.
	quoting, scored := csv.NewWriter(&c.text), 0
	for row, complete := range c.complete {
		record := c.cells[row*columns:][:columns]
		for i, cell := range record {
			record[i] = asText(cell)
		}
		_ = quoting.Write(record)
		quoting.Flush()
		c.text.Truncate(c.text.Len() - len("\n"))
		rest := append(c.text.AvailableBuffer(), ',')
		if complete {
			rest, scored = add(rest, scored), scored+1
		} else {
			rest = append(rest, strings.Repeat(",", len(w.added))...)
		}
		if w.marksEdits() {
			rest = append(rest, w.edits.Mark(table.Line(c.first+row))+","...)
		}
		rest[len(rest)-1] = '\n'
		c.text.Write(rest)
	}
	return nil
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
