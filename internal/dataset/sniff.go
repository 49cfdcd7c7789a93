package dataset

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	sampleLines = 400
	sampleBytes = 64 << 10
	fewestLines = 32 // in the sample, however long they are
)

// sniff works out the layout of a text from its start. Partial means that the input has paused.
func sniff(head []byte, partial bool, o Options) (*layout, error) {
	if err := refuseBinary(head); err != nil {
		return nil, err
	}
	if l, err := sniffJSON(head, partial); l != nil || err != nil {
		return l, err
	}
	separators := []byte{'\t', ';', '|', ',', blanks, oneColumn}
	start := 0
	if first := bytes.Trim(head[:lineEnd(head, 0)], "\"\r"); len(first) == 5 && first[4] < utf8.RuneSelf && first[4] != '"' && bytes.EqualFold(first[:4], []byte("sep=")) {
		separators, start = first[4:], min(lineEnd(head, 0)+1, len(head)) // Excel's declaration
	}
	sample := sampleOf(head[start:])
	best := bestTrial(sample, separators, o)
	if log := sniffLog(sample); log != nil && !best.plainlyTable() {
		return log, nil
	}
	l := best.layout(o)
	l.start += start
	return l, nil
}

// sampleOf is the first lines of head, not counting comments and empty lines.
func sampleOf(head []byte) []byte {
	size, lines, counted := 0, 0, 0
	for line := range bytes.Lines(head) {
		if lines >= sampleLines || lines >= fewestLines && counted >= sampleBytes {
			break
		}
		if size += len(line); line[0] != '#' && len(bytes.TrimSpace(line)) > 0 {
			lines, counted = lines+1, counted+len(line)
		}
	}
	return head[:size]
}

// refuseBinary names some formats that people may take for text, and refuses any other binary.
func refuseBinary(head []byte) error {
	for _, format := range []struct{ magic, refusal string }{
		{"\xD0\xCF\x11\xE0", "an old or password-protected Excel workbook; save it as .xlsx or CSV"},
		{"%PDF-", "a PDF document, not a table"},
		{"PAR1\x15", "a Parquet file; export it as CSV"},
		{"SQLite format 3", "an SQLite database; export a table as CSV"},
		{"\x93NUMPY", "a NumPy array; write it with numpy.savetxt"},
		{"\x28\xB5\x2F\xFD", "compressed with zstd; pipe it through zstdcat"},
		{"\xFD7zXZ", "compressed with xz; pipe it through xzcat"},
	} {
		if bytes.HasPrefix(head, []byte(format.magic)) {
			return errors.New("this is " + format.refusal)
		}
	}
	head = head[:min(len(head), 4096)]
	controls := 0
	for _, b := range head {
		if b < '\a' || b > '\r' && b < 0x1A {
			controls++
		}
	}
	switch zeros := bytes.Count(head, []byte{0}); {
	case controls < 2 || 50*controls < len(head):
		return nil
	case zeros == controls && 3*zeros > len(head) && 2*zeros <= len(head):
		return errors.New("this is a binary file, or UTF-16 without a byte-order mark, which needs --encoding utf-16le or utf-16be")
	}
	return errors.New("this is a binary file, not a table")
}

// trial is the sample, split one way.
type trial struct {
	grid
	syntax  delimited
	values  []value // one for each cell
	width   int     // the number of cells in the rows that hold the most values
	classes []class // what most cells of each column are
	heading heading
	score   float64
}

func bestTrial(sample []byte, separators []byte, o Options) *trial {
	var best *trial
	hashIsData := hashStartsRows(sample)
	for _, separator := range separators {
		ways := []delimited{{separator: separator}}
		switch {
		case len(separators) == 1 || separator == oneColumn:
		case separator == blanks && bytes.ContainsAny(sample, " \t"):
			ways = []delimited{{separator: blanks}, {separator: blanks, wideGaps: true}}
			if bytes.IndexByte(sample, ':') >= 0 {
				ways = slices.Insert(ways, 0, delimited{separator: blanks, timestamps: true})
			}
		case bytes.IndexByte(sample, separator) < 0:
			continue
		}
		for _, way := range ways {
			way.hashIsData = hashIsData
			if t := newTrial(sample, way, o); best == nil || t.score > best.score {
				best = t
			}
			if best.score >= topScore {
				return best
			}
		}
	}
	return best
}

// hashStartsRows reports that nearly every line starts like "#12" or "#ff8800", up to the last.
func hashStartsRows(sample []byte) bool {
	hashed, others, last := 0, 0, false
	for line := range bytes.Lines(sample) {
		if line = bytes.TrimSpace(line); len(line) > 1 && line[0] == '#' && line[1] > '#' {
			hashed, last = hashed+1, true
		} else if len(line) > 0 && line[0] != '#' {
			others, last = others+1, false
		}
	}
	return last && hashed > 1 && hashed >= 2*others
}

func newTrial(sample []byte, way delimited, o Options) *trial {
	t := &trial{syntax: way}
	t.reset(sample, false)
	broken := way.split(&t.grid) != nil // reading meets the error again, if this way is chosen
	if broken {
		t.cells = t.cells[:t.lastCell()]
	}
	t.values = make([]value, len(t.cells))
	var plain reading
	for i, c := range t.cells {
		t.values[i] = plain.parse(t.bytes(c))
	}
	t.measure()
	t.heading = t.findHeading()
	t.score = t.rate(o)
	if broken && len(t.rows) == 0 {
		t.score = 0.01 // too wide a table is refused as such, not read as one column of text
	}
	return t
}

func (t *trial) lastCell() int32 {
	if len(t.rows) == 0 {
		return 0
	}
	return t.rows[len(t.rows)-1].stop
}

func (t *trial) valuesOf(r row) []value { return t.values[r.first:r.stop] }

func (r row) width() int { return int(r.stop - r.first) }

func isValueClass(c class) bool { return c >= numeric }

func isValue(v value) bool { return isValueClass(v.class) }

// measure finds the table's width and what each column holds.
func (t *trial) measure() {
	votes := map[int]int{}
	for _, r := range t.rows {
		votes[r.width()]++
		for _, v := range t.valuesOf(r) {
			if isValue(v) {
				votes[r.width()] += len(t.rows)
			}
		}
	}
	for width, n := range votes {
		if cmp.Or(n-votes[t.width], width-t.width) > 0 {
			t.width = width
		}
	}
	counts := make([][instant + 1]int, t.width)
	started := false
	for _, r := range t.rows {
		// Titles and headers have no vote.
		if started = started || slices.ContainsFunc(t.valuesOf(r), isValue); started && r.width() == t.width {
			for column, v := range t.valuesOf(r) {
				counts[column][v.class]++
			}
		}
	}
	t.classes = make([]class, t.width)
	for column, n := range counts {
		for _, class := range []class{word, instant, numeric} {
			if n[class] > 0 && (t.classes[column] == missing || n[class] >= n[t.classes[column]]) {
				t.classes[column] = class
			}
		}
	}
}

// What a trial earns, beyond at most 1 for its share of readable text.
const (
	headerScore    = 0.3 // a header with as many cells as the rows
	separatorScore = 1   // and a separator that could not be there by chance
	topScore       = 1 + headerScore + separatorScore
)

func (t *trial) explicit() bool {
	return t.syntax.separator != blanks && t.syntax.separator != oneColumn
}

// rate scores a way of splitting by how much of the text it makes readable, and how evenly.
func (t *trial) rate(o Options) float64 {
	body := t.rows[t.heading.body:]
	var readable, all, even int
	for _, r := range body {
		for i, c := range t.cellsOf(r) {
			size := len(t.trimmed(c))
			if all += size; t.valuesOf(r)[i].class != word && !t.joinsColumns(c, t.valuesOf(r)[i]) {
				readable += size
			}
		}
		if r.width() == t.width {
			even++
		}
	}
	evenness := float64(even) / float64(max(1, len(body)))
	switch {
	case t.width < 2 && t.syntax.separator != oneColumn:
		return -1
	case !slices.ContainsFunc(t.values, isValue) && t.explicit():
		return 0.02
	case !slices.ContainsFunc(t.values, isValue):
		return 0
	}
	score := evenness * float64(readable) / float64(max(1, all))
	if t.syntax.separator == oneColumn && 2*readable < all {
		score /= 4 // mostly text, which any split that finds a column of numbers should beat
	}
	if t.heading.fits {
		if score += headerScore; t.explicit() && evenness >= 0.7 {
			score += separatorScore
		}
	}
	if t.syntax.separator == ',' && bytes.IndexByte(t.text, '"') < 0 && (o.Decimal == "comma" || !t.heading.fits && t.splitsNumbers()) {
		score *= 0.4
	}
	return score
}

// joinsColumns reports a whole line that reads as one value but is two: "100 200" under the name
// "x y", or "12 pears" where the last row has no pears.
func (t *trial) joinsColumns(c cell, v value) bool {
	if t.syntax.separator != oneColumn || v.class != numeric || bytes.IndexByte(t.trimmed(c), ' ') < 0 {
		return false
	}
	if v.unit != "" {
		return timeUnitNamed(v.unit) == nil && !isCurrency(v.unit) && len(v.unit) > 2 && v.unit != t.values[len(t.values)-1].unit
	}
	return len(t.heading.names) == 1 && len(bytes.Fields(t.bytes(c))) == 1+strings.Count(t.heading.names[0], " ")
}

// splitsNumbers reports a cell such as the 05 of "3,05", which was part of one number.
func (t *trial) splitsNumbers() bool {
	for i, c := range t.cells {
		if s := t.bytes(c); c.column > 0 && len(s) > 1 && s[0] == '0' && isDigit(s[1]) && t.values[i].class == numeric {
			return true
		}
	}
	return false
}

// plainlyTable reports a header and even rows, whatever key=value text some cells may hold.
func (t *trial) plainlyTable() bool {
	if t.heading.fits && t.width > 1 && t.heading.body < len(t.rows) && bytes.IndexByte(t.text[t.rows[t.heading.body-min(1, t.heading.body)].start:], '=') < 0 {
		return true // the fields are all above the table
	}
	return t.heading.fits && t.score > headerScore+separatorScore &&
		!slices.ContainsFunc(t.heading.names, func(name string) bool { return strings.Contains(name, "=") })
}
