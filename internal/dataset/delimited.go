package dataset

import (
	"bytes"
	"encoding/binary"
	"errors"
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
	if bytes.IndexByte(data, '"') < 0 {
		return len(data)
	}
	if last := bytes.LastIndexByte(data, '"'); last > 0 && data[last-1] > ' ' && data[last-1] != d.separator && data[last-1] != '"' {
		return len(data)
	}
	// After any other error there is no need to wait for more: splitting the block will meet it.
	if whole, err := d.records(&grid{text: data}); errors.Is(err, errOpenQuote) {
		return whole
	}
	return len(data)
}

var errOpenQuote = errors.New("opens a quote that is not closed")

func (d delimited) split(g *grid) error {
	_, err := d.records(g)
	return err
}

// records splits g.text, and returns where the first record that has an error starts. A quote left
// open by the end of the text is such an error.
func (d delimited) records(g *grid) (whole int, err error) {
	data, separators := g.text, uint64(d.separator)*eachByte
	// Before the last line end that has a word's bytes after it, skipWords alone finds a cell's end.
	plainUntil := 0
	if d.separator != blanks {
		plainUntil = wholeLines(data[:max(0, len(data)-8)])
	}
	for start, at := 0, 0; at < len(data); start = at {
		first, line := len(g.cells), g.lines+1
		if b := data[at]; (b == '#' || b == ' ') && d.isComment(data[at:]) {
			at = lineEnd(data, at)
		} else {
			for column := int32(0); ; at, column = at+1, column+1 {
				if at < plainUntil && data[at] > '#' { // no quote or padding
					from := at
					at = skipWords(data, at, separators)
					g.cells = append(g.cells, cell{int32(from), int32(at), column})
				} else if at, err = d.cell(g, at, column); err != nil {
					return start, err
				}
				if uint(at) >= uint(len(data)) || data[at] == '\n' {
					break
				}
				if column == maxColumns { // one more than the limit may follow a trailing separator
					return start, tooManyColumns(int(line))
				}
			}
		}
		if at-start > maxRecord {
			return start, tooLong(line)
		}
		if len(g.cells) > first {
			g.addRow(start, at, first, line)
			if at == start || !isDigit(data[at-1]) { // a final digit leaves nothing to tidy
				d.tidy(g)
			}
		}
		g.lines++
		at++
	}
	return len(data), nil
}

// tidy takes the carriage return off the last row, and drops the row if it is filler.
func (d delimited) tidy(g *grid) {
	r := &g.rows[len(g.rows)-1]
	if last := &g.cells[r.stop-1]; r.end > r.start && g.text[r.end-1] == '\r' {
		if last.start >= 0 && last.start < last.end && last.end == r.end {
			last.end--
		}
		r.end--
	}
	if r.end == r.start || !isDigit(g.text[r.end-1]) && d.isFiller(g.text[r.start:r.end]) {
		g.cells, g.rows = g.cells[:r.first], g.rows[:len(g.rows)-1]
	}
}

// cell adds a cell that may be quoted or padded, and returns the place of the separator after it.
func (d delimited) cell(g *grid, at int, column int32) (end int, err error) {
	var c cell
	data, open := g.text, at
	for open < len(data) && (data[open] == ' ' || d.separator == blanks && isBlank(data[open])) {
		open++
	}
	switch {
	case open < len(data) && data[open] == '"':
		c, end, err = d.quoted(g, open)
	case d.separator == blanks:
		end = d.wordsEnd(data, open)
		c = span(open, end)
	default:
		end = indexEither(data, at, d.separator)
		c = span(at, end)
	}
	if d.separator == blanks && err == nil {
		// Blanks and a remark at the end of a line make no further cell.
		if next := skipBlanks(data, end); next == len(data) || data[next] == '\n' {
			end = next
		} else if data[next] == '#' && next+1 < len(data) && data[next+1] == ' ' {
			end = lineEnd(data, next)
		}
	}
	c.column = column
	g.cells = append(g.cells, c)
	return end, err
}

// skipWords seeks a separator or line feed eight bytes at a time, until fewer are left.
func skipWords(data []byte, at int, separators uint64) int {
	for ; at+8 <= len(data); at += 8 {
		word := binary.LittleEndian.Uint64(data[at : at+8])
		if zeros := ((word ^ separators - eachByte) | (word ^ '\n'*eachByte - eachByte)) &^ word & (0x80 * eachByte); zeros != 0 {
			return at + bits.TrailingZeros64(zeros)>>3
		}
	}
	return at
}

// indexEither is the place of the next separator or line feed, or the end of data.
func indexEither(data []byte, at int, separator byte) int {
	at = skipWords(data, at, uint64(separator)*eachByte)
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
			return c, 0, &lineError{int(g.lines) + 1, errOpenQuote}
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
		return c, 0, faultAt(int(g.lines)+1, "opens a quote that is not closed before another opens")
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
