package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
)

// reader is what Open, Read and Stream share: the input, cut into blocks, and what is known so far
// of its columns.
type reader struct {
	Options
	name   string
	input  *input
	cutter cutter
	layout *layout

	readings []reading
	tallies  []tally
	lines    int // before the next block
	notes    []string
}

// start works out the layout from the head of the text, and guesses how to read each column.
func (r *reader) start(ctx context.Context, text io.Reader) error {
	r.cutter.in = text
	for {
		head, paused, err := r.cutter.head(ctx)
		if err != nil {
			return err
		}
		if len(head) == 0 && paused {
			continue
		}
		if len(head) == 0 {
			return errors.New("the input is empty")
		}
		if r.input.workbook {
			r.layout = bestTrial(sampleOf(head), []byte{','}, Options{}).layout(r.Options)
		} else if r.layout, err = sniff(head, paused, r.Options); err != nil {
			return err
		}
		r.lines = countLines(head[:r.layout.start])
		if err := cmp.Or(checkUnicode(head[:r.layout.start]), r.guess(head[r.layout.start:])); err != nil {
			return err
		}
		// A slow pipe may have sent only titles so far.
		if !paused || slices.ContainsFunc(r.tallies, func(t tally) bool { kind, _, _ := t.kind(); return kind != Text }) {
			break
		}
	}
	r.tallies = make([]tally, len(r.readings))
	r.notes = slices.Concat(r.input.notes, r.layout.notes)
	r.cutter.syntax = r.layout.syntax
	r.cutter.size = min(max(blockSize, len(r.readings)<<10), 2*maxRecord) // a wide table needs enough rows
	r.cutter.skip(r.layout.start)
	return nil
}

// guess reads the first records, for their keys and for what they say of each column.
func (r *reader) guess(body []byte) error {
	l := r.layout
	_, json := l.syntax.(jsonObjects)
	l.native = json || r.input.workbook
	if len(l.fields) > maxColumns {
		return tooManyColumns(max(1, r.lines))
	}
	var b block
	_, positional := l.syntax.(delimited)
	sample := body
	if positional {
		sample = sampleOf(body)
	} else if !r.cutter.ended || len(body) > maxRecord {
		sample = body[:l.syntax.cut(body[:min(len(body), maxRecord+1)])]
	}
	if _, err := l.split(&b.grid, sample, false); err != nil {
		b.rows = nil // reading meets the error again, unless it is a footer or the sample's end
	}
	if !positional {
		r.layout = l.withKeys(b.newKeys)
	}
	r.readings = r.readings[:0]
	for _, f := range r.layout.fields {
		r.readings = append(r.readings, firstGuess(f.name, r.Options))
	}
	if err := b.convert(r.readings, r.Options); err != nil {
		return err
	}
	r.tallies = b.tallies
	r.readings, _ = r.decide()
	return nil
}

// decide settles how to read each column, by the tallies so far.
func (r *reader) decide() (readings []reading, doubts []error) {
	d, _ := r.layout.syntax.(delimited)
	c := conventions{Options: r.Options, native: r.layout.native, semicolon: d.separator == ';'}
	for i := range r.tallies {
		if kind, _, _ := r.tallies[i].kind(); kind != Text {
			for h := range hints {
				c.seen[h] = c.seen[h] || r.tallies[i].saw(h)
			}
		}
	}
	readings, doubts = slices.Clone(r.readings), make([]error, len(r.readings))
	for i := range readings {
		if !r.tallies[i].empty() {
			readings[i], doubts[i] = c.decide(&r.tallies[i], readings[i])
		}
	}
	return readings, doubts
}

// cut takes the next block from the input. It returns io.EOF after the last.
func (r *reader) cut(ctx context.Context, b *block) (err error) {
	b.data, b.offset, b.last, err = r.cutter.next(ctx, b.data)
	// The input has been read further, by the text that is pending.
	used := float64(r.cutter.offset+1) / float64(r.cutter.offset+1+int64(len(r.cutter.pending)))
	b.progress = int64(used * float64(r.input.raw.bytes.Load()))
	return err
}

// parse splits and converts a block. It is safe for concurrent use.
func (r *reader) parse(b *block, l *layout, readings []reading) (err error) {
	b.sum = checksum(b.data)
	if b.footer, err = l.split(&b.grid, b.data, b.last); err != nil {
		return err
	}
	return b.convert(readings, r.Options)
}

// pass moves on from a block that has been taken in.
func (r *reader) pass(b *block) {
	if len(b.footer) > 0 {
		r.notes = append(r.notes, footerNote(&b.grid, b.footer, r.lines))
	}
	r.lines += int(b.lines)
	if r.Progress != nil {
		r.Progress(b.progress, r.input.size)
	}
}

// column describes column i under its current reading.
func (r *reader) column(i int, f field, doubt error) *Column {
	how := r.readings[i]
	c := &Column{Name: f.name, Index: i, Kind: how.kind, Unit: how.unit, reading: how, unreadable: r.tallies[i].unreadable}
	if c.Kind == Number && c.Unit == "" {
		c.Unit = f.unit
	}
	if doubt != nil {
		c.err = named(r.name, fmt.Errorf("column %s %w", quote(f.name), doubt))
	}
	return c
}

// columnNotes states the conventions that a column's cells leave open.
func (r *reader) columnNotes(columns []*Column) (notes []string) {
	for i, c := range columns {
		switch t := &r.tallies[i]; {
		case c.Kind == Time && t.saw(offsetTime):
			notes = append(notes, fmt.Sprintf("Times in %s are converted to UTC.", quote(c.Name)))
		case c.Kind == Duration && t.saw(hoursOrMinutes):
			notes = append(notes, fmt.Sprintf("Read %s in %s as hours and minutes.", quote(t.hints[hoursOrMinutes].text), quote(c.Name)))
		}
	}
	return notes
}

var errNoRows = errors.New("there are no rows of data")
