package dataset

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"time"
)

// patience is how long the rows of a slow pipe wait for company.
const patience = 100 * time.Millisecond

// Stream reads a table in batches of bounded size, and hands each to each on the caller's goroutine.
// Rows of a slow pipe are delivered as they come. An error from each is returned as it is.
//
// The head of the input fixes the columns, and a column's first values fix its kind and unit; until
// then it is a Number with every value missing. A batch's Notes are those not given before.
func Stream(ctx context.Context, name string, r io.Reader, o Options, each func(batch *Table) error) error {
	if err := o.Validate(); err != nil {
		return err
	}
	running, cancel := context.WithCancel(ctx)
	defer cancel()
	in := &input{ctx: running, options: o, open: func() (io.Reader, error) { return r, nil }}
	s := &streamer{reader: reader{Options: o, name: name, input: in}}
	err := s.start(running, newPipe(running, in, patience))
	for rows := 0; err == nil; {
		var batch *Table
		switch batch, err = s.next(running); {
		case errors.Is(err, io.EOF) && rows > 0:
			return nil
		case errors.Is(err, io.EOF):
			err = errNoRows
		case err == nil && batch.Rows() > 0:
			rows += batch.Rows()
			if err := each(batch); err != nil {
				return err
			}
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return named(name, err)
}

type streamer struct {
	reader
	block block
	told  []string
}

func (s *streamer) next(ctx context.Context) (*Table, error) {
	b := &s.block
	b.data = nil // the batch keeps it
	if err := s.cut(ctx, b); err != nil {
		return nil, err
	}
	if err := s.parse(b, s.layout, s.readings); err != nil {
		return nil, shifted(err, s.lines)
	}
	doubts, changed := s.revise(b)
	if changed {
		if err := b.convert(s.readings, s.Options); err != nil {
			return nil, err
		}
	}
	data := bytes.NewReader(b.data)
	t := &Table{Name: s.name, origin: &origin{layout: s.layout, open: alreadyOpen(data)}}
	t.origin.add(b, 0, 0, s.lines)
	t.lines.add(b.rows, s.lines)
	for i, f := range s.layout.fields {
		s.tallies[i].unreadable = sample{}
		s.tallies[i].unreadable.follow(b.tallies[i].unreadable, s.lines)
		c := s.column(i, f, doubts[i])
		if c.Kind != Text {
			c.Values, b.values[i] = b.values[i], nil
		}
		t.Columns = append(t.Columns, c)
	}
	s.pass(b)
	for _, note := range slices.Concat(s.notes, s.columnNotes(t.Columns)) {
		if t.Rows() > 0 && !slices.Contains(s.told, note) {
			t.notes, s.told = append(t.notes, note), append(s.told, note)
		}
	}
	return t, nil
}

// revise takes in what a block says about the columns, as far as rows already delivered allow.
func (s *streamer) revise(b *block) (doubts []error, changed bool) {
	fixed := make([]bool, len(s.tallies))
	for i := range s.tallies {
		t := &s.tallies[i]
		if fixed[i] = !t.empty(); !s.readings[i].comma {
			t.hints[pointMark].follow(t.hints[eitherPoint], 0) // 1.234 has gone out as less than 2
		}
		t.add(&b.tallies[i], s.lines)
	}
	readings, doubts := s.decide()
	for i, old := range s.readings {
		if fixed[i] && readings[i].kind != old.kind {
			readings[i] = old
		} else if fixed[i] {
			readings[i].unit = old.unit
		}
	}
	changed = !slices.Equal(readings, s.readings)
	s.readings = readings
	return doubts, changed
}
