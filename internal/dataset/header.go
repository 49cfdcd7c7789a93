package dataset

import (
	"bytes"
	"slices"
	"strings"
)

// heading is what stands above the data.
type heading struct {
	names, units []string
	titles       int  // rows above the header, or above the data if there is none
	body         int  // the first row of data
	fits         bool // the names match the rows in number
}

// census counts the cells of a row that are filled and, in columns of values, those that hold such
// a value and those that hold something else.
type census struct{ filled, values, labels int }

func (t *trial) census(i int) (n census) {
	r := t.rows[i]
	for column, c := range t.cellsOf(r) {
		if len(t.trimmed(c)) > 0 {
			n.filled++
		}
		switch class := t.valuesOf(r)[column].class; {
		case column >= t.width || t.classes[column] < numeric || class == missing:
		case class == t.classes[column]:
			n.values++
		default:
			n.labels++
		}
	}
	return n
}

func (t *trial) texts(i int) []string {
	var texts []string
	for _, c := range t.cellsOf(t.rows[i]) {
		texts = append(texts, strings.Join(strings.Fields(string(t.bytes(c))), " "))
	}
	return texts
}

// used is the number of columns with anything in them.
func (t *trial) used() (n int) {
	for _, class := range t.classes {
		if class != missing {
			n++
		}
	}
	return n
}

func (t *trial) adjacent(i int) bool {
	return i > 0 && countLines(t.text[t.rows[i-1].end:t.rows[i].start]) == 1
}

// findHeading takes for the header the last row of labels before the data.
func (t *trial) findHeading() heading {
	if len(t.rows) == 0 {
		return heading{}
	}
	if !slices.ContainsFunc(t.values, isValue) {
		return t.headingAt(0)
	}
	used, header, first := t.used(), -1, -1
	widest := 0 // of the rows with values so far, which may yet prove to be "Samples,10" above the header
	for i := 0; i < len(t.rows) && widest < max(used, 3); i++ {
		n := t.census(i)
		wide := 2*n.filled > used || used == 2 && t.lacksCorner(i)
		switch {
		case n.values > 0:
			if first < 0 && wide {
				first = i
			}
			if widest = max(widest, n.filled); (t.valuesOf(t.rows[i])[0].class != word || t.width == 1) && n.filled >= used {
				widest = used + 3
			}
		case n.labels == 0 || !wide, widest > 0 && slices.ContainsFunc(t.valuesOf(t.rows[i]), isValue):
		case widest == 0 || n.filled > widest || t.endsMetadata(i, header):
			header, first = i, -1
		}
	}
	return t.headingBefore(first, header)
}

// headingBefore chooses between the first row with values and the last row of labels; each is -1 if
// there is none.
func (t *trial) headingBefore(first, header int) heading {
	if first >= 0 && (header < 0 || t.census(header).filled < t.census(first).filled) && t.namesWithNumbers(first) {
		header = first
	}
	if header < 0 {
		return t.unheaded(max(first, 0))
	}
	return t.headingAt(header)
}

// endsMetadata reports whether a row of labels under lines such as "Gain,2" is the header, rather
// than a spoiled row of their table or a repeat of the labels in an earlier row.
func (t *trial) endsMetadata(i, earlier int) bool {
	const mostMetadata = 50
	if i > mostMetadata || t.spoiled(i) || earlier >= 0 && slices.Equal(t.texts(i), t.texts(earlier)) {
		return false
	}
	return !t.adjacent(i) || isValueClass(t.classes[0])
}

// lacksCorner reports a row as wide as the table whose first cell is empty, as above row names.
func (t *trial) lacksCorner(i int) bool {
	return t.rows[i].width() == t.width && len(t.trimmed(t.cellsOf(t.rows[i])[0])) == 0
}

// namesWithNumbers recognises a header that has numbers in it: "x,1,2", "name,2019,2020" or ",0,1".
func (t *trial) namesWithNumbers(i int) bool {
	if t.census(i).labels > 0 {
		return !t.spoiled(i)
	}
	steps := func(r row) (from float64, n int) {
		for _, v := range t.valuesOf(r)[1:] {
			if n == 0 {
				from = v.number
			}
			if v.hint != wholeNumber || v.number != from+float64(n) {
				return 0, 0
			}
			n++
		}
		return from, n
	}
	from, n := steps(t.rows[i])
	if n == 0 || i+1 == len(t.rows) {
		return false
	}
	_, below := steps(t.rows[i+1])
	return t.texts(i)[0] == "" && from == 0 || n > 1 && below == 0 && from >= 1800 && from <= 2100
}

// unheaded starts the data at a row, with any names from the comment just above it.
func (t *trial) unheaded(first int) heading {
	for first > 0 && t.census(first-1).labels == 0 {
		first--
	}
	if first > 0 && t.explicit() && t.adjacent(first) && t.census(first-1).filled > 1 {
		return t.headingAt(first - 1) // too narrow: reading says so
	}
	h := heading{titles: first, body: first}
	above := bytes.TrimSpace(t.text[:t.rows[first].start])
	comment, ok := bytes.CutPrefix(above[wholeLines(above):], []byte("#"))
	if names := t.fitNames(bytes.TrimLeft(comment, "# ")); ok && names != nil && (t.width > 1 || !strings.Contains(names[0], " ")) {
		h.names, h.fits = names, t.width > 1
	}
	return h
}

// fitNames splits a line into one name for each column, or returns nil. Among blanks a name may have
// several words, if wider gaps part the names or the further words are in brackets.
func (t *trial) fitNames(line []byte) []string {
	for _, wide := range []bool{t.syntax.wideGaps, true} {
		header := trial{syntax: delimited{separator: t.syntax.separator, wideGaps: wide, hashIsData: true}}
		header.reset(line, true)
		if header.syntax.split(&header.grid) != nil || len(header.rows) != 1 {
			return nil
		}
		names := header.texts(0)
		for i := len(names) - 1; i > 0 && t.syntax.separator == blanks && len(names) > t.width; i-- {
			if isBracketed(names[i]) {
				names = slices.Replace(names, i-1, i+1, names[i-1]+" "+names[i])
			}
		}
		if len(names) == t.width && slices.ContainsFunc(names, func(name string) bool { return new(reading).parse([]byte(name)).class == word }) {
			return names
		}
	}
	return nil
}

func isBracketed(s string) bool {
	return len(s) > 1 && (s[0] == '(' && s[len(s)-1] == ')' || s[0] == '[' && s[len(s)-1] == ']')
}

// headingAt makes the heading whose last row of labels is row i.
func (t *trial) headingAt(i int) heading {
	h := heading{names: t.texts(i), titles: i, body: i + 1}
	if t.adjacent(i) && t.census(i-1).values == 0 {
		t.joinAbove(&h, i)
	}
	if t.isUnits(h.body) && t.census(h.body).values == 0 {
		h.units, h.body = t.texts(h.body), h.body+1
	}
	h.fits = len(h.names) == t.width
	switch last := t.width - 1; {
	case h.fits:
		h.fits = t.width > 1 || strings.Trim(h.names[0], "0123456789.,- ") != "" // "1," is no name
	case t.syntax.separator == blanks && len(h.names) > 1 && len(h.names) <= last && !slices.ContainsFunc(t.classes[len(h.names)-1:], isValueClass):
		h.fits = true // the last column is text with spaces
	case t.syntax.separator == blanks && t.fitNames(t.source(t.rows[h.titles])) != nil:
		h.names, h.fits = t.fitNames(t.source(t.rows[h.titles])), true
	case len(h.names) == last && t.classes[last] == missing, t.explicit() && len(h.names) > t.width:
		h.fits = len(h.names) > 1 // the rows end in a separator, or stop short
	case len(h.names) == last && t.hasRowNames(h.body):
		h.names, h.fits = slices.Insert(h.names, 0, ""), true
	case !t.explicit():
		return heading{titles: h.body, body: h.body}
	}
	return h
}

// hasRowNames recognises the tables of R and pandas, whose first column has no name above it.
func (t *trial) hasRowNames(body int) bool {
	if t.syntax.separator == ',' || body == len(t.rows) {
		return false
	}
	first := t.texts(body)[0]
	return t.text[t.rows[body].start] == '"' || t.classes[0] == word || first == "0" || first == "1"
}

// joinAbove deals with two rows of labels: names over units, groups over names, or names over a
// first row of data that has no values.
func (t *trial) joinAbove(h *heading, i int) {
	upper, above, here := t.texts(i-1), t.census(i-1).filled, t.census(i).filled
	repeats := func(names []string) bool {
		return len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names)
	}
	switch {
	case above >= here && t.isUnits(i) && (t.width > 1 || isBracketed(h.names[0])):
		*h = heading{names: upper, titles: i - 1, body: i}
	case len(upper) != len(h.names):
	case above >= t.used() && t.spoiled(i):
		for i--; t.adjacent(i) && t.census(i-1).filled >= t.used() && t.spoiled(i); {
			i--
		}
		*h = heading{names: t.texts(i), titles: i, body: i + 1}
	case above > 1 && (repeats(h.names) || slices.Contains(h.names, "")):
		group := ""
		for column, name := range h.names {
			if upper[column] != "" {
				group = upper[column]
			}
			h.names[column] = strings.TrimSpace(group + " " + name)
		}
		h.titles--
	}
}

// spoiled recognises a row of data that has junk for values, such as "#DIV/0!", "<0.1" or a word
// that recurs below, where a row of names has none.
func (t *trial) spoiled(i int) bool {
	below := t.rows[i+1:]
	for column, c := range t.cellsOf(t.rows[i])[:min(t.width, t.rows[i].width())] {
		label := t.trimmed(c)
		if t.valuesOf(t.rows[i])[column].class != word {
			continue
		}
		words := bytes.Fields(label)
		junk := len(words) == 0 || len(label) > 1 && bytes.IndexByte([]byte("#<>~"), label[0]) >= 0 ||
			len(words) == 2 && label[0] >= 'a' && isValue(new(reading).parse(words[1])) ||
			hasWord(" pending absent failed unknown invalid tbd nd n.d. bdl ", strings.ToLower(string(label)))
		recurs := func(r row) bool {
			return column < r.width() && bytes.Equal(t.trimmed(t.cellsOf(r)[column]), label) &&
				(t.width == 1 || !bytes.Equal(t.source(r), t.source(t.rows[i])))
		}
		if junk && t.classes[column] >= numeric || slices.ContainsFunc(below, recurs) {
			return true
		}
	}
	return false
}

const commonUnits = " s ms µs us ns sec min h d m cm mm µm nm km in ft g kg mg lb t V mV A mA W kW J N K C F Hz kHz Pa kPa bar L l mL ml mol ppm dB deg rad mph unit units "

// isUnits reports a row in which at least half the labels are units.
func (t *trial) isUnits(i int) bool {
	if i >= len(t.rows) {
		return false
	}
	units := 0
	for _, label := range t.texts(i) {
		if isBracketed(label) || hasWord(commonUnits, label) || isCurrency(label) || len(label) <= 8 && strings.ContainsAny(label, "/%°²³") && label[0] != '#' && !isMissingMarker([]byte(label)) {
			units++
		}
	}
	return units > 0 && 2*units >= t.census(i).filled
}
