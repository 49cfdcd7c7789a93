package ui

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/mattn/go-runewidth"
	"golang.org/x/text/unicode/norm"

	"github.com/likely/likely/internal/text"
)

// span is text in one ink.
type span struct {
	text string
	ink  ink
}

// widths takes ambiguous characters as narrow, as the charts do, whatever the server's locale.
var widths = runewidth.Condition{StrictEmojiNeutral: true}

// prepare makes any string safe to draw on this terminal.
func (t Terminal) prepare(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return s
	}
	if s = norm.NFC.String(text.Clean(s)); t.ASCII {
		return spell(s)
	}
	return s
}

func (t Terminal) runeWidth(r rune) int {
	if r < utf8.RuneSelf || t.ASCII {
		return 1
	}
	return widths.RuneWidth(r)
}

func (t Terminal) width(spans ...span) (width int) {
	for _, s := range spans {
		for _, r := range t.prepare(s.text) {
			width += t.runeWidth(r)
		}
	}
	return width
}

// pad adds spaces up to a width.
func (t Terminal) pad(s string, width int) string {
	return s + strings.Repeat(" ", max(0, width-t.width(span{text: s})))
}

// wrap breaks text into lines no wider than width.
func (t Terminal) wrap(s string, width int) []string {
	// ansi.Wrap breaks after any hyphen, which would part a number from its sign.
	const unbreakable = "\u2011"
	wrapped := ansi.Wrap(strings.ReplaceAll(t.prepare(s), "-", unbreakable), max(width, 1), "")
	return strings.Split(strings.ReplaceAll(wrapped, unbreakable, "-"), "\n")
}

// write draws spans from x up to limit, ending with an ellipsis if they are cut. It returns the
// column after them.
func (f *Frame) write(x, y, limit int, spans ...span) int {
	start, limit := x, min(limit, f.terminal.Width)
	for _, s := range spans {
		for _, r := range f.terminal.prepare(s.text) {
			width := f.terminal.runeWidth(r)
			if x+width > limit {
				return f.cut(start, x, y, s.ink)
			}
			if width > 0 {
				f.put(x, y, r, s.ink)
			}
			if width > 1 {
				f.put(x+1, y, 0, s.ink)
			}
			x += width
		}
	}
	return x
}

// cut turns the last character written into an ellipsis.
func (f *Frame) cut(start, end, y int, i ink) int {
	if end == start {
		return end
	}
	if f.at(end-1, y).glyph == 0 {
		f.put(end-1, y, ' ', i)
		end--
	}
	ellipsis := '…'
	if f.terminal.ASCII {
		ellipsis = '~'
	}
	f.put(end-1, y, ellipsis, i)
	return end
}

// writeRight draws spans so that they end at right, and start no earlier than left.
func (f *Frame) writeRight(left, y, right int, spans ...span) {
	f.write(max(left, right-f.terminal.width(spans...)), y, right, spans...)
}

// heading draws a title and a rule across the top of r, and returns the column after the title.
func (f *Frame) heading(r rect, spans ...span) int {
	end := f.write(r.x, r.y, r.right(), spans...)
	for x := end + 1; x < r.right(); x++ {
		f.put(x, r.y, '─', rule)
	}
	return end
}

// paragraph draws wrapped text at the top of r, and cuts those rows off it.
func (f *Frame) paragraph(r *rect, s string, i ink) {
	lines := f.terminal.wrap(s, r.width)
	for n, line := range lines {
		if r.empty() {
			return
		}
		if r.height == 1 {
			line = strings.Join(lines[n:], " ")
		}
		f.write(r.x, r.takeTop(1).y, r.right(), span{line, i})
	}
}

// centre draws wrapped text in the middle of r.
func (f *Frame) centre(r rect, s string, i ink) {
	lines := f.terminal.wrap(s, min(r.width, 70))
	lines = lines[:max(0, min(len(lines), r.height))]
	for n, line := range lines {
		left := r.x + max(0, r.width-f.terminal.width(span{text: line}))/2
		f.write(left, r.y+(r.height-len(lines))/2+n, r.right(), span{line, i})
	}
}
