package dataset

import (
	"bytes"
	"unicode/utf8"

	"github.com/likely/likely/internal/text"
)

// syntax is a way of writing records.
type syntax interface {
	// cut is the length of the longest run of whole records that starts data.
	cut(data []byte) int
	// split finds the rows and cells of g.text. After an error, g holds the rows before it.
	split(g *grid) error
}

// grid is a block of text with the places of its rows and cells. Lines count from its start.
type grid struct {
	text    []byte
	last    bool   // the input ends here
	decoded []byte // cells that differ from their spelling in text
	rows    []row
	cells   []cell
	lines   int32 // line ends passed

	known    map[string]int32 // the columns of keys seen before; shared and never written
	newKeys  []string         // other keys, whose columns follow
	newIndex map[string]int32
}

type row struct {
	start, end  int32 // in text, without the line end
	first, stop int32 // in cells
	line        int32 // from 1
	torn        bool  // there is no telling which columns its cells belong to
}

// cell is text[start:end], or decoded[^start:end] if start is negative.
type cell struct{ start, end, column int32 }

func (g *grid) reset(data []byte, last bool) {
	g.text, g.last, g.lines = data, last, 0
	g.decoded, g.rows, g.cells, g.newKeys = g.decoded[:0], g.rows[:0], g.cells[:0], g.newKeys[:0]
	clear(g.newIndex)
}

func (g *grid) cellsOf(r row) []cell { return g.cells[r.first:r.stop] }

func (g *grid) source(r row) []byte { return g.text[r.start:r.end] }

func (g *grid) bytes(c cell) []byte {
	if c.start < 0 {
		return g.decoded[^c.start:c.end]
	}
	return g.text[c.start:c.end]
}

func (g *grid) trimmed(c cell) []byte { return bytes.TrimSpace(g.bytes(c)) }

func span(start, end int) cell { return cell{start: int32(start), end: int32(end)} }

// store makes a cell of text that is not in the block as it stands.
func (g *grid) store(content []byte) cell {
	start := len(g.decoded)
	g.decoded = append(g.decoded, content...)
	return span(^start, len(g.decoded))
}

// addRow makes a row of the cells from first on. Setting its fields in place spares a slow copy.
func (g *grid) addRow(start, end, first int, line int32) {
	g.rows = append(g.rows, row{})
	r := &g.rows[len(g.rows)-1]
	r.start, r.end, r.first, r.stop, r.line = int32(start), int32(end), int32(first), int32(len(g.cells)), line
}

// addField appends a cell to the column with that key.
func (g *grid) addField(key []byte, c cell) error {
	column, ok := g.known[string(key)]
	if !ok {
		column, ok = g.newIndex[string(key)]
	}
	if !ok {
		column = int32(len(g.known) + len(g.newKeys))
		switch {
		case column >= maxColumns:
			return tooManyColumns(int(g.lines) + 1)
		case len(key) > maxKey:
			return faultAt(int(g.lines)+1, "has a field name longer than %s bytes, which is the limit", text.Count(maxKey))
		case g.newIndex == nil:
			g.newIndex = map[string]int32{}
		}
		g.newKeys = append(g.newKeys, string(key))
		g.newIndex[string(key)] = column
	}
	c.column = column
	g.cells = append(g.cells, c)
	return nil
}

func tooManyColumns(line int) error {
	return faultAt(line, "takes the table past %s columns, which is the limit", text.Count(maxColumns))
}

func tooLong(line int32) error { return faultAt(int(line), "is longer than 1 MiB, which is the limit") }

// checkUnicode refuses text in another encoding.
func checkUnicode(data []byte) error {
	if utf8.Valid(data) {
		return nil
	}
	number := 0
	for line := range bytes.Lines(data) {
		if number++; !utf8.Valid(line) {
			break
		}
	}
	return faultAt(number, "is not UTF-8 text; name the encoding, as in --encoding windows-1252 or --encoding shift_jis")
}

// lineEnd is the place of the next line feed, or the end of data.
func lineEnd(data []byte, at int) int {
	if n := bytes.IndexByte(data[at:], '\n'); n >= 0 {
		return at + n
	}
	return len(data)
}

func wholeLines(data []byte) int { return bytes.LastIndexByte(data, '\n') + 1 }

func countLines(data []byte) int { return bytes.Count(data, []byte{'\n'}) }

func isBlank(b byte) bool { return b == ' ' || b == '\t' || b == '\r' }

func skipBlanks(data []byte, at int) int {
	for at < len(data) && isBlank(data[at]) {
		at++
	}
	return at
}

// tokenEnd is the place of the next blank or line feed.
func tokenEnd(data []byte, at int) int {
	for at < len(data) && (data[at] > ' ' || !isBlank(data[at]) && data[at] != '\n') {
		at++
	}
	return at
}
