package dataset

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Open reads the table in a file, which may also be a named pipe or a device.
func Open(ctx context.Context, path string, o Options) (*Table, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		err = errors.New("this is a folder, not a file")
	}
	if err != nil {
		return nil, named(path, err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	in := &input{options: o, open: func() (io.Reader, error) {
		file, err := os.Open(path) // a named pipe waits here for its writer
		if err == nil {
			context.AfterFunc(ctx, func() { file.Close() })
		}
		return file, err
	}}
	var again string
	// A workbook is unpacked in one long call, so it is waited for as a pipe is.
	if info.Mode().IsRegular() && info.Size() > 0 && !strings.EqualFold(filepath.Ext(path), ".xlsx") {
		in.size = info.Size()
		again, _ = filepath.Abs(path) // without it, the text is copied as a pipe's is
	}
	t, err := load(ctx, path, in, again)
	if err != nil {
		return nil, err
	}
	t.Path = path
	return t, nil
}

// Read reads the table in a stream, to its end. The name is for messages.
func Read(ctx context.Context, name string, r io.Reader, o Options) (*Table, error) {
	return load(ctx, name, &input{options: o, open: func() (io.Reader, error) { return r, nil }}, "")
}

// loader gathers the blocks of an input into whole columns.
type loader struct {
	reader
	keys     []string // those that the head of the input lacks
	keyIndex map[string]int
	values   [][]float64
	counting bool // the input looks too large, so values are not kept until it proves otherwise
	index    lineIndex
	origin   origin
	copied   *spool // nil if the file itself can be read again
}

// load reads an input. The path, if any, is where to find its bytes again.
func load(ctx context.Context, name string, in *input, path string) (*Table, error) {
	if err := in.options.Validate(); err != nil {
		return nil, err
	}
	running, cancel := context.WithCancel(ctx)
	defer cancel()
	in.ctx = running
	l := &loader{reader: reader{Options: in.options, name: name, input: in}, keyIndex: map[string]int{}}
	t, err := l.load(running, path)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return t, named(name, err)
}

func (l *loader) load(ctx context.Context, path string) (*Table, error) {
	var text io.Reader = l.input
	if path == "" {
		text = newPipe(ctx, text, 0)
	}
	if err := l.start(ctx, text); err != nil {
		return nil, err
	}
	if l.origin.open = openFile(path); path == "" || !l.input.verbatim || l.cutter.in != text {
		l.copied = new(spool)
		l.origin.open = l.copied.open
	}
	l.values = make([][]float64, len(l.readings))
	layout, guessed := l.layout, slices.Clone(l.readings)
	err := inOrder(ctx, l.cut, func(b *block) error { return l.parse(b, layout, guessed) }, l.take)
	if err != nil {
		return nil, shifted(err, l.lines)
	}
	if l.index.rows == 0 || len(l.readings) == 0 {
		return nil, errNoRows
	}
	if l.origin.layout = layout; len(l.keys) > 0 {
		l.origin.layout = layout.withKeys(l.keys)
	}
	doubts, err := l.settle(ctx)
	if err != nil {
		return nil, err
	}
	origin := l.origin
	t := &Table{Name: l.name, lines: l.index, origin: &origin}
	for i, f := range origin.layout.fields {
		c := l.column(i, f, doubts[i])
		if c.Kind != Text {
			c.Values = slices.Clip(l.values[i])
		}
		t.Columns = append(t.Columns, c)
	}
	t.notes = slices.Concat(l.notes, l.columnNotes(t.Columns))
	return t, nil
}

// take appends a block to the columns.
func (l *loader) take(b *block) error {
	columns, err := l.columnsOf(b)
	if err != nil {
		return err
	}
	from, width := l.index.rows, stored(l.readings)
	rows := from + len(b.rows)
	if rows*width > l.maxValues() {
		return l.tooManyValues()
	}
	room := 4 * rows
	if l.input.size > 0 && !l.input.workbook {
		expected := int(float64(rows) * float64(l.input.size) / float64(b.progress+1))
		room = max(expected+expected/8, rows+rows/2) // spare room is never touched, so it costs nothing
		l.counting = l.counting || expected*width > l.maxValues()
	}
	if room = min(room, l.maxValues()/width); b.last {
		room = rows
	}
	for i, column := range columns {
		l.tallies[column].add(&b.tallies[i], l.lines)
		if len(b.values[i]) > 0 && !l.counting {
			values := l.values[column]
			if cap(values) < rows {
				values = append(newValues(room), values...)
			}
			l.values[column] = append(padded(values, from), b.values[i]...)
		}
	}
	if len(b.rows) > 0 {
		offset := b.offset + l.input.skipped
		if l.copied != nil {
			if offset, err = l.copied.add(b.data); err != nil {
				return err
			}
		}
		l.origin.add(b, offset, from, l.lines)
	}
	l.index.add(b.rows, l.lines)
	l.pass(b)
	return nil
}

// columnsOf finds the table's column for each of a block's, adding those that are new.
func (l *loader) columnsOf(b *block) ([]int, error) {
	columns := make([]int, len(l.layout.fields), len(b.tallies))
	for i := range columns {
		columns[i] = i
	}
	for _, key := range b.newKeys {
		column, ok := l.keyIndex[key]
		if !ok {
			if column = len(l.readings); column == maxColumns {
				usesKey := func(r row) bool {
					return slices.ContainsFunc(b.cellsOf(r), func(c cell) bool { return int(c.column) == len(columns) })
				}
				return nil, tooManyColumns(int(b.rows[slices.IndexFunc(b.rows, usesKey)].line))
			}
			l.keys, l.keyIndex[key] = append(l.keys, key), column
			l.readings, l.tallies, l.values = append(l.readings, firstGuess(key, l.Options)), append(l.tallies, tally{}), append(l.values, nil)
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// settle decides each column's reading on all its cells, and reads again the columns that need it.
func (l *loader) settle(ctx context.Context) (doubts []error, err error) {
	guessed, rows := l.readings, l.index.rows
	l.readings, doubts = l.decide()
	var stale []int
	for i := range l.readings {
		if l.tallies[i].empty() {
			l.readings[i].kind = Text
		}
		if l.readings[i].kind != Text && (l.readings[i] != guessed[i] || l.counting) {
			stale = append(stale, i)
		}
	}
	if rows*stored(l.readings) > l.maxValues() {
		return nil, l.tooManyValues()
	}
	for i, r := range l.readings {
		if r.kind != Text {
			l.values[i] = padded(l.values[i], rows)
		}
	}
	if stale == nil {
		return doubts, nil
	}
	for _, i := range stale {
		l.tallies[i].unreadable = sample{}
	}
	return doubts, l.origin.reread(ctx, l.origin.pieces,
		func(b *block) error { return b.convert(l.readings, l.Options) },
		func(b *block, p piece) error {
			for _, i := range stale {
				copy(l.values[i][p.row:], b.values[i])
				l.tallies[i].unreadable.follow(b.tallies[i].unreadable, p.lines)
			}
			return nil
		})
}
