package dataset

import (
	"hash/crc32"
	"math"
	"slices"
)

// block is one piece of the input on its way to the columns. Its buffers are reused.
type block struct {
	grid
	data     []byte
	offset   int64
	progress int64 // bytes of the input used when it was cut
	sum      uint32
	footer   []row
	values   [][]float64 // by column; empty where the reading is Text
	tallies  []tally
	sinks    []sink
	err      error
}

func checksum(data []byte) uint32 { return crc32.ChecksumIEEE(data) }

// convert turns the cells into numbers. Columns beyond the readings are taken for numbers.
func (b *block) convert(readings []reading, o Options) error {
	columns := max(len(readings), len(b.known)+len(b.newKeys))
	readings = slices.Clip(readings)
	for _, key := range b.newKeys[:columns-len(readings)] {
		readings = append(readings, firstGuess(key, o))
	}
	if stored(readings)*len(b.rows) > o.maxValues() {
		return o.tooManyValues()
	}
	b.tallies = slices.Grow(b.tallies[:0], columns)[:columns]
	b.values = slices.Grow(b.values[:0], columns)[:columns]
	clear(b.tallies)
	for column := range b.values {
		if b.values[column] = b.values[column][:0]; readings[column].kind != Text {
			b.values[column] = padded(b.values[column], len(b.rows))
		}
	}
	b.sinks = b.sinks[:0]
	for column := range b.values {
		b.sinks = append(b.sinks, newSink(&readings[column], &b.tallies[column], b.values[column]))
	}
	b.pour()
	return nil
}

// sink is where the cells of one column go.
type sink struct {
	values  []float64
	tally   *tally
	reading *reading
	mark    byte
	// known has a bit for each hint that needs no further note. It stays empty unless the column
	// is of bare numbers, which then need nothing beyond their scan.
	known uint16
	bare  bool
}

func newSink(r *reading, t *tally, values []float64) sink {
	return sink{values: values, tally: t, reading: r, mark: r.mark(), bare: r.kind == Number && r.unit == "" && !r.compactDates}
}

func (b *block) pour() {
	for i := range b.rows {
		r := &b.rows[i]
		if r.torn {
			b.tear(i)
			continue
		}
		for _, c := range b.cells[r.first:r.stop] {
			s, cell := &b.sinks[c.column], b.bytes(c)
			v, n, h := scanDecimal(cell, s.mark, 0)
			if n == len(cell) && s.known>>(h&15)&1 != 0 {
				s.tally.countBare(v)
			} else if v = s.tally.read(s.reading, cell, r.line); s.bare && h != noHint && s.tally.saw(h) {
				s.known |= 1 << h
			}
			if i < len(s.values) {
				s.values[i] = v
			}
		}
	}
}

// tear makes every value of a row unreadable.
func (b *block) tear(i int) {
	for column, values := range b.values {
		if len(values) > 0 {
			values[i] = math.Float64frombits(unreadableBits)
			b.tallies[column].unreadable.keep(b.source(b.rows[i]), b.rows[i].line)
		}
	}
}

// padded extends values to that length with missing ones.
func padded(values []float64, length int) []float64 {
	from := len(values)
	values = slices.Grow(values, length-from)[:length]
	if tail := values[from:]; len(tail) > 0 {
		tail[0] = math.NaN()
		for n := 1; n < len(tail); n *= 2 {
			copy(tail[n:], tail[:n])
		}
	}
	return values
}

// stored is how many values a row counts for.
func stored(readings []reading) (n int) {
	for _, r := range readings {
		if r.kind != Text {
			n++
		}
	}
	return max(n, 1)
}

// firstGuess is the reading of a column of which only the name is known.
func firstGuess(name string, o Options) reading {
	return reading{
		kind:           Number,
		monthFirstDots: o.DateOrder == "mdy",
		compactDates:   mentions(name, " date day datum fecha yyyymmdd ymd "),
	}
}
