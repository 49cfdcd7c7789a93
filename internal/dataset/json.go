package dataset

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/tidwall/gjson"
)

// jsonObjects is a series of JSON objects, one after another or in an array. Nested objects give
// columns such as "request.size".
type jsonObjects struct {
	array   bool // the text starts just inside an array
	wrapped bool // and more of an enclosing object may follow that array
}

func isJSONSpace(b byte) bool { return isBlank(b) || b == '\n' }

// skipBetween passes what may lie between objects: space, commas, comment lines and Markdown fences.
func skipBetween(data []byte, at int) int {
	for at < len(data) {
		switch {
		case isJSONSpace(data[at]) || data[at] == ',':
			at++
		case data[at] == '#' || data[at] == '`' || bytes.HasPrefix(data[at:], []byte("//")):
			at = lineEnd(data, at)
		default:
			return at
		}
	}
	return at
}

// objectEnd is the place after the bracket that closes the one at start, or 0 if there is none.
func objectEnd(data []byte, start int) (end, deepest int) {
	depth := 0
	for at := start; at < len(data); at++ {
		switch data[at] {
		case '"':
			for at++; at < len(data) && data[at] != '"'; at++ {
				if data[at] == '\\' {
					at++
				}
			}
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			if depth--; depth == 0 {
				return at + 1, deepest
			}
		}
	}
	return 0, deepest
}

func (j jsonObjects) cut(data []byte) int {
	whole := 0
	for {
		at := skipBetween(data, whole)
		switch {
		case at == len(data):
			return max(whole, wholeLines(data))
		case j.array && data[at] == ']':
			return whole // the last block checks the end
		case data[at] != '{':
			return max(whole, wholeLines(data)) // for split to refuse
		}
		end, _ := objectEnd(data, at)
		if end == 0 {
			return whole
		}
		whole = end
	}
}

// nonFinite matches the numbers that Python writes and JSON lacks.
var nonFinite = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`NaN|Infinity`) })

func (j jsonObjects) split(g *grid) error {
	data, copied := g.text, string(g.text)
	path := make([]byte, 0, 64)
	for end := 0; ; {
		start := skipBetween(data, end)
		g.lines += int32(countLines(data[end:start]))
		line := int(g.lines) + 1
		switch {
		case start == len(data) && j.array && g.last:
			return faultAt(line, "ends the file inside a JSON array: it has been cut short")
		case start == len(data):
			return nil
		case j.array && data[start] == ']' && (j.wrapped || skipBetween(data, start+1) == len(data)):
			return nil
		case data[start] != '{':
			return faultAt(line, "has %s where a JSON object should start", quote(copied[start:lineEnd(data, start)]))
		}
		var depth int
		switch end, depth = objectEnd(data, start); {
		case depth > maxDepth:
			return faultAt(line, "starts a JSON object that is not closed, or is nested more than %d deep, which is the limit", maxDepth)
		case end-start > maxRecord || end == 0 && len(data)-start > maxRecord:
			return faultAt(line, "starts a JSON object that is not closed within 1 MiB, which is the limit")
		case end == 0 || !gjson.Valid(copied[start:end]) && !gjson.Valid(nonFinite().ReplaceAllString(copied[start:end], "0")):
			return faultAt(line, "starts an object that is not valid JSON: %s", quote(copied[start:lineEnd(data, start)]))
		}
		first := len(g.cells)
		if err := addMembers(g, gjson.Result{Type: gjson.JSON, Raw: copied[start:end], Index: start}, path); err != nil {
			return err
		}
		g.addRow(start, end, first, int32(line))
		g.lines += int32(countLines(data[start:end]))
	}
}

func addMembers(g *grid, object gjson.Result, path []byte) (err error) {
	object.ForEach(func(key, member gjson.Result) bool {
		name := append(path, key.Str...) //nolint:gocritic // each member reuses the space after path
		c := span(member.Index, member.Index+len(member.Raw))
		switch {
		case member.IsObject() && len(name) <= maxKey:
			err = addMembers(g, member, append(name, '.'))
			return err == nil
		case member.Type == gjson.Null:
			c.end = c.start
		case member.Type == gjson.String && len(member.Str)+2 == len(member.Raw):
			c.start, c.end = c.start+1, c.end-1
		case member.Type == gjson.String:
			c = g.store([]byte(member.Str))
		}
		err = g.addField(name, c)
		return err == nil
	})
	return err
}

// sniffJSON recognises JSON and finds where its records start.
func sniffJSON(head []byte, partial bool) (l *layout, err error) {
	start := skipBetween(head, 0)
	if start == len(head) || head[start] != '{' && head[start] != '[' {
		return nil, nil
	}
	inside := bytes.TrimLeft(head[start+1:], " \t\r\n")
	opens := func(first string) bool { return len(inside) == 0 || bytes.IndexByte([]byte(first), inside[0]) >= 0 }
	end, depth := objectEnd(head, start)
	alone := end == 0 || skipBetween(head, end) == len(head)
	switch {
	case head[start] == '[' && opens("{]"):
		return &layout{syntax: jsonObjects{array: true}, start: start + 1}, nil
	case head[start] == '[' && (alone || opens("[") || depth <= maxDepth && gjson.ValidBytes(head[start:lineEnd(head, start)])):
		return nil, faultAt(countLines(head[:start])+1, `starts a JSON array that does not hold objects; write each row as {"x": 1, "y": 2}`)
	case head[start] == '[' || !opens(`"}'`):
		return nil, nil
	}
	l = &layout{syntax: jsonObjects{}}
	if alone && !partial {
		gjson.ParseBytes(head[start:]).ForEach(func(key, member gjson.Result) bool {
			if member.IsArray() && member.Get("0").IsObject() {
				l.syntax, l.start = jsonObjects{array: true, wrapped: true}, start+member.Index+1
				l.notes = []string{"Read the rows under " + quote(key.Str) + "."}
			}
			return l.start == 0
		})
	}
	return l, nil
}
