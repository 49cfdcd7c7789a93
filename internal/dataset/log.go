package dataset

import (
	"bytes"
	"regexp"
	"sync"
	"unicode/utf8"
)

// logLines is a log with key=value fields. A timestamp that starts a line and the words outside any
// field get a column each.
type logLines struct{ timeKey, textKey []byte }

func (logLines) cut(data []byte) int { return wholeLines(data) }

var colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*m") })

func (l logLines) split(g *grid) error {
	if bytes.IndexByte(g.text, 0x1b) >= 0 {
		g.text = colourCode().ReplaceAll(g.text, nil)
	}
	var words []byte
	for start := 0; start < len(g.text); g.lines++ {
		end := lineEnd(g.text, start)
		if end-start > maxRecord {
			return tooLong(g.lines + 1)
		}
		data := bytes.TrimRight(g.text[:end], " \t\r")
		if at := skipBlanks(data, start); at < len(data) && data[at] != '#' {
			first := len(g.cells)
			var err error
			if words, err = l.fields(g, data, at, words[:0]); err != nil {
				return err
			}
			g.addRow(start, len(data), first, g.lines+1)
		}
		start = end + 1
	}
	return nil
}

// fields adds the cells of the line data[at:]. It collects the loose words in the given buffer.
func (l logLines) fields(g *grid, data []byte, at int, words []byte) ([]byte, error) {
	var err error
	stamp := at
	if data[at] == '[' {
		stamp++
	}
	if _, n := new(reading).scanTime(data[stamp:]); n > 0 && (stamp+n == len(data) || bytes.IndexByte([]byte(" \t]:,|"), data[stamp+n]) >= 0) {
		err, at = g.addField(l.timeKey, span(stamp, stamp+n)), min(stamp+n+1, len(data))
	}
	for at = skipBlanks(data, at); at < len(data) && err == nil; at = skipBlanks(data, at) {
		if key, start := fieldKey(data, at); key != nil {
			var c cell
			c, at = fieldValue(g, data, start)
			err = g.addField(key, c)
			continue
		}
		end := tokenEnd(data, at)
		words = append(append(words, ' '), data[at:end]...)
		at = end
	}
	if len(words) > 0 && err == nil {
		err = g.addField(l.textKey, g.store(words[1:]))
	}
	return words, err
}

func isKeyStart(b byte) bool { return (b|0x20)-'a' < 26 || b == '_' || b == '@' || b >= utf8.RuneSelf }

// fieldKey returns the key of the field at that place, if there is one, and where its value starts.
func fieldKey(data []byte, at int) (key []byte, value int) {
	if at < len(data) && (data[at] == '[' || data[at] == '(' || data[at] == '{') {
		at++
	}
	if at == len(data) || !isKeyStart(data[at]) {
		return nil, 0
	}
	end := at
	for end < len(data) && (isKeyStart(data[end]) || isDigit(data[end]) || data[end] == '.' || data[end] == '-' || data[end] == '/') {
		end++
	}
	switch {
	case end < len(data) && data[end] == '=':
		return data[at:end], end + 1
	case bytes.HasPrefix(data[end:], []byte(" = ")):
		return data[at:end], skipBlanks(data, end+3)
	}
	return nil, 0
}

// fieldValue reads a value and returns where the next field may start.
func fieldValue(g *grid, data []byte, start int) (c cell, next int) {
	if start < len(data) && data[start] == '"' {
		end := start + 1
		for ; end < len(data) && data[end] != '"'; end++ {
			if data[end] == '\\' {
				end++
			}
		}
		end = min(end, len(data))
		if c, next = span(start+1, end), min(end+1, len(data)); bytes.Contains(g.bytes(c), []byte(`\"`)) {
			c = g.store(bytes.ReplaceAll(g.bytes(c), []byte(`\"`), []byte(`"`)))
		}
		for next < len(data) && isFieldEnd(data[next]) {
			next++
		}
		return c, next
	}
	if padded := skipBlanks(data, start); padded < len(data) && isDigit(data[padded]) {
		start = padded // as in "loss=  0.25"
	}
	for next = start; next < len(data) && !isBlank(data[next]); next++ {
		if b := data[next]; b == ',' || b == ';' || b == '|' {
			if key, _ := fieldKey(data, next+1); key != nil {
				return span(start, next), next + 1
			}
		}
	}
	if next > start && next < len(data) && isDigit(data[next-1]) { // as in "time=12.3 ms"
		end := tokenEnd(data, next+1)
		if unit := trimFieldEnd(data[next+1 : end]); len(unit) < 8 && timeUnitNamed(string(unit)) != nil && !bytes.HasPrefix(data[end:], []byte(" = ")) {
			next = end
		}
	}
	return span(start, start+len(trimFieldEnd(data[start:next]))), next
}

func isFieldEnd(b byte) bool {
	return b == ',' || b == ';' || b == '|' || b == ')' || b == ']' || b == '}'
}

// trimFieldEnd removes the punctuation that follows a value, but not brackets of its own.
func trimFieldEnd(s []byte) []byte {
	if len(s) == 0 || !isFieldEnd(s[len(s)-1]) {
		return s
	}
	if bytes.ContainsAny(s, "([{") {
		return bytes.TrimRight(s, ",;|")
	}
	return bytes.TrimRight(s, ",;|)]}")
}

// sniffLog recognises a log: at least a third of its lines have a field.
func sniffLog(sample []byte) *layout {
	if bytes.IndexByte(sample, '=') < 0 {
		return nil
	}
	var g grid
	g.reset(sample, false)
	_ = logLines{timeKey: []byte(" time"), textKey: []byte(" text")}.split(&g) // reading meets any error again
	withFields := 0
	for _, r := range g.rows {
		for _, c := range g.cellsOf(r) {
			if g.newKeys[c.column][0] != ' ' {
				withFields++
				break
			}
		}
	}
	if withFields == 0 || 3*withFields < len(g.rows) {
		return nil
	}
	unused := func(key, otherwise string) []byte {
		if _, used := g.newIndex[key]; used {
			return []byte(otherwise)
		}
		return []byte(key)
	}
	return &layout{syntax: logLines{timeKey: unused("time", "logged"), textKey: unused("text", "words")}}
}
