package dataset

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// delimited is text with a record on each line and a separator between cells, which may be quoted
// as in RFC 4180. Empty rows, ruled lines and comments are not rows.
type delimited struct {
	separator  byte // blanks, oneColumn, or the byte itself
	wideGaps   bool // with blanks: a single space stays inside its cell
	timestamps bool // with blanks: so does the space between a date and its time
	hashIsData bool // lines that start with # are not comments
}

const (
	blanks    = ' '  // any run of spaces and tabs
	oneColumn = '\n' // no separator
)

func (d delimited) cut(data []byte) int {
	data = data[:wholeLines(data)]
	// Only a quoted cell can hold a line end, and not if the last quote visibly closes a cell.
	last := bytes.LastIndexByte(data, '"')
	if last < 0 || last > 0 && data[last-1] > ' ' && data[last-1] != d.separator && data[last-1] != '"' {
		return len(data)
	}
	g := grid{text: data}
	at := 0
	for at < len(data) {
		g.rows, g.cells, g.decoded = g.rows[:0], g.cells[:0], g.decoded[:0]
		next, err := d.record(&g, at)
		if err != nil && next == len(data) {
			break // the rest of the record is yet to come
		}
		at = next
	}
	return min(at, len(data))
}

func (d delimited) split(g *grid) (err error) {
	for at := 0; at < len(g.text) && err == nil; {
		at, err = d.record(g, at)
	}
	return err
}

// record adds the record that starts at start, and returns where the next does. A record that the
// end of the text cuts short is an error whose next is that end.
func (d delimited) record(g *grid, start int) (next int, err error) {
	data := g.text
	r := row{start: int32(start), first: int32(len(g.cells)), line: g.lines + 1}
	at := start
	if !isDigit(data[at]) && d.isComment(data[at:]) {
		at = lineEnd(data, at)
	} else if at, err = d.cells(g, at); err != nil {
		return at, err
	}
	g.lines++
	if at-start > maxRecord {
		return at + 1, tooLong(r.line)
	}
	r.end, r.stop = int32(at), int32(len(g.cells))
	if at > start && data[at-1] == '\r' {
		r.end--
		if n := r.stop - 1; n >= r.first && g.cells[n].start >= 0 && int(g.cells[n].end) == at {
			g.cells[n].end--
		}
	}
	// Most rows end in a digit, which rules out filler.
	if r.stop > r.first && r.end > r.start && (isDigit(data[r.end-1]) || !d.isFiller(g.source(r))) {
		g.rows = append(g.rows, r)
	} else {
		g.cells = g.cells[:r.first]
	}
	return at + 1, nil
}

// cells adds the cells of one record and returns the place of its line end.
func (d delimited) cells(g *grid, at int) (end int, err error) {
	data := g.text
	for column := int32(0); ; column++ {
		if d.separator == blanks {
			if at = skipBlanks(data, at); at == len(data) || data[at] == '\n' || column > 0 && bytes.HasPrefix(data[at:], []byte("# ")) {
				return lineEnd(data, at), nil
			}
		}
		if column == maxColumns+1 { // one more than the limit may be a trailing separator
			return lineEnd(data, at) + 1, tooManyColumns(int(g.lines) + 1)
		}
		open := at
		for open < len(data) && data[open] == ' ' {
			open++
		}
		var c cell
		switch {
		case open < len(data) && data[open] == '"':
			if c, at, err = d.quoted(g, open); err != nil {
				return at, err
			}
		case d.separator == blanks:
			c = span(at, d.wordsEnd(data, at))
			at = int(c.end)
		default:
			c = span(at, indexEither(data, at, d.separator))
			at = int(c.end)
		}
		c.column = column
		g.cells = append(g.cells, c)
		if at == len(data) || data[at] == '\n' {
			return at, nil
		}
		at++
	}
}

// indexEither is the place of the next separator or line feed, sought eight bytes at a time.
func indexEither(data []byte, at int, separator byte) int {
	separators := uint64(separator) * eachByte
	for ; at+8 <= len(data); at += 8 {
		word := binary.LittleEndian.Uint64(data[at : at+8])
		a, b := word^separators, word^'\n'*eachByte
		if zeros := ((a-eachByte)&^a | (b-eachByte)&^b) & (0x80 * eachByte); zeros != 0 {
			return at + bits.TrailingZeros64(zeros)>>3
		}
	}
	for at < len(data) && data[at] != separator && data[at] != '\n' {
		at++
	}
	return at
}

// wordsEnd is the end of an unquoted cell among blanks.
func (d delimited) wordsEnd(data []byte, start int) int {
	end := tokenEnd(data, start)
	for d.wideGaps && end+1 < len(data) && data[end] == ' ' && data[end+1] > ' ' {
		end = tokenEnd(data, end+1)
	}
	if d.timestamps && end+3 < len(data) && data[end] == ' ' && (data[end+2] == ':' || data[end+3] == ':') {
		clockEnd := tokenEnd(data, end+1)
		if _, n := new(reading).scanTime(data[start:clockEnd]); start+n == clockEnd {
			return clockEnd
		}
	}
	return end
}

// quoted reads the cell that a quote opens, and returns the place of the separator after it.
func (d delimited) quoted(g *grid, open int) (c cell, end int, err error) {
	data := g.text
	closing, doubled := open+1, false
	for {
		n := bytes.IndexByte(data[closing:], '"')
		if n < 0 {
			return c, len(data), faultAt(int(g.lines)+1, "opens a quote that is not closed")
		}
		if closing += n; closing+1 == len(data) || data[closing+1] != '"' {
			break
		}
		closing, doubled = closing+2, true
	}
	content := data[open+1 : closing]
	lines := countLines(content)
	if end = tokenEnd(data, closing+1); d.separator != blanks {
		end = indexEither(data, closing+1, d.separator)
	}
	switch stray := skipBlanks(data[:end], closing+1) < end; {
	case stray && lines > 0:
		return c, lineEnd(data, end) + 1, faultAt(int(g.lines)+1, "opens a quote that is not closed")
	case stray: // as in: "Big" Al
		c = span(open, end)
	case doubled || lines > 0:
		c = g.store(bytes.ReplaceAll(bytes.ReplaceAll(content, []byte(`""`), []byte(`"`)), []byte("\r\n"), []byte("\n")))
	default:
		c = span(open+1, closing)
	}
	g.lines += int32(lines)
	return c, end, nil
}

// isComment tells a comment from a row that starts with a spreadsheet's error value.
func (d delimited) isComment(rest []byte) bool {
	at := 0
	for at < len(rest) && rest[at] == ' ' {
		at++
	}
	if at == len(rest) || rest[at] != '#' || d.hashIsData {
		return false
	}
	first := rest[at:min(indexEither(rest, at, d.separator), tokenEnd(rest, at))]
	return !hasWord(" #N/A #DIV/0! #VALUE! #REF! #NUM! #NAME? #NULL! ", string(first))
}

// isFiller reports a row of empty cells, a ruled line or a Markdown fence.
func (d delimited) isFiller(line []byte) bool {
	for i, b := range line {
		switch {
		case b == d.separator || isBlank(b) || b == '"' && d.separator != oneColumn || b == 0x1A:
		case b == '`':
			return i == 0 && bytes.HasPrefix(line, []byte("```"))
		case b == '-' || b == '=' || b == '+' || b == ':':
			return len(bytes.Trim(line, "-=+:| \t"+string(d.separator))) == 0 && (bytes.Contains(line, []byte("---")) || bytes.Contains(line, []byte("===")))
		default:
			return false
		}
	}
	return true
}
