package dataset

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"sort"
	"strings"

	"github.com/likely/likely/internal/text"
)

// origin finds the text of a table's rows again.
type origin struct {
	layout *layout
	open   opener
	pieces []piece
}

// opener gives access to the text until release is called.
type opener func() (text io.ReaderAt, release func(), err error)

// piece is where a block lies.
type piece struct {
	offset     int64
	size       int
	sum        uint32
	last       bool
	row, lines int // before it
}

func (o *origin) add(b *block, offset int64, row, lines int) {
	o.pieces = append(o.pieces, piece{offset, len(b.data), b.sum, b.last, row, lines})
}

func openFile(path string) opener {
	return func() (io.ReaderAt, func(), error) {
		file, err := os.Open(path)
		return file, func() { file.Close() }, err
	}
}

func alreadyOpen(text io.ReaderAt) opener {
	return func() (io.ReaderAt, func(), error) { return text, func() {}, nil }
}

var errChanged = errors.New("the file has changed since it was read")

// fetch reads a piece into a block.
func fetch(text io.ReaderAt, p piece, b *block) error {
	b.data, b.last = slices.Grow(b.data[:0], p.size)[:p.size], p.last
	n, err := text.ReadAt(b.data, p.offset)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case n < p.size || checksum(b.data) != p.sum:
		return errChanged
	}
	return nil
}

// reread splits pieces again and works on them on every core, then takes them in order.
func (o *origin) reread(ctx context.Context, pieces []piece, work func(*block) error, take func(*block, piece) error) error {
	text, release, err := o.open()
	if err != nil {
		return err
	}
	defer release()
	fetched, taken := 0, 0
	return inOrder(ctx,
		func(_ context.Context, b *block) error {
			if fetched++; fetched > len(pieces) {
				return io.EOF
			}
			return fetch(text, pieces[fetched-1], b)
		},
		func(b *block) error {
			if _, err := o.layout.split(&b.grid, b.data, b.last); err != nil || work == nil {
				return err
			}
			return work(b)
		},
		func(b *block) error {
			taken++
			return take(b, pieces[taken-1])
		})
}

// Sources returns the text of rows as the input has it, without the line end; a record of several
// lines is joined by spaces. A file is read again, and must not have changed where those rows lie.
func (t *Table) Sources(ctx context.Context, rows []int) ([]string, error) {
	sources := make([]string, len(rows))
	var pieces []piece
	wanted := map[int][]int{} // places in rows, by the first row of their piece
	for i, row := range rows {
		switch {
		case row < 0 || row >= t.Rows():
			return nil, fmt.Errorf("%s has no row %d", text.Clean(t.Name), row+1)
		case t.origin == nil:
			sources[i] = strings.Join(t.spell(row, nil), ",")
			continue
		}
		all := t.origin.pieces
		p := all[sort.Search(len(all), func(i int) bool { return all[i].row > row })-1]
		if wanted[p.row] == nil {
			pieces = append(pieces, p)
		}
		wanted[p.row] = append(wanted[p.row], i)
	}
	if pieces == nil {
		return sources, nil
	}
	err := t.origin.reread(ctx, pieces, nil, func(b *block, p piece) error {
		for _, i := range wanted[p.row] {
			source := b.source(b.rows[rows[i]-p.row])
			if countLines(source) > 0 {
				source = bytes.Join(bytes.Fields(source), []byte{' '})
			}
			sources[i] = string(source)
		}
		return nil
	})
	if err != nil {
		return nil, named(t.Name, err)
	}
	return sources, nil
}

// Records calls each, on the caller's goroutine, with the original cells of every row in order, one
// for each column. The slice is reused; its strings may be kept. An error from each is returned as
// it is.
func (t *Table) Records(ctx context.Context, each func(row int, cells []string) error) error {
	cells := make([]string, len(t.Columns))
	if t.origin == nil {
		for row := range t.Rows() {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := each(row, t.spell(row, cells[:0])); err != nil {
				return err
			}
		}
		return nil
	}
	source, release, err := t.origin.open()
	if err != nil {
		return named(t.Name, err)
	}
	defer release()
	var b block
	for _, p := range t.origin.pieces {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err = fetch(source, p, &b); err == nil {
			_, err = t.origin.layout.split(&b.grid, b.data, b.last)
		}
		if err != nil {
			return named(t.Name, err)
		}
		plain, decoded := string(b.text), string(b.decoded)
		for i, r := range b.rows {
			clear(cells)
			for _, c := range b.cellsOf(r) {
				switch {
				case int(c.column) >= len(cells): // a key that came too late for a stream
				case c.start < 0:
					cells[c.column] = decoded[^c.start:c.end]
				default:
					cells[c.column] = plain[c.start:c.end]
				}
			}
			if err := each(p.row+i, cells); err != nil {
				return err
			}
		}
	}
	return nil
}

// spell appends a row of a table that has no text of its own, with every digit.
func (t *Table) spell(row int, cells []string) []string {
	for _, c := range t.Columns {
		if v := c.Values[row]; math.IsNaN(v) {
			cells = append(cells, "")
		} else {
			cells = append(cells, text.Exact(v))
		}
	}
	return cells
}
