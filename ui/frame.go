package ui

import (
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
)

// cell is one column of one row. The cell after a wide character holds the rune 0.
type cell struct {
	glyph       rune
	ink, behind ink
	loose       bool // a line may take the cell for itself rather than add its dots
}

var blank = cell{glyph: ' '}

// Frame is a rendered screen.
type Frame struct {
	terminal Terminal
	cells    []cell
}

func newFrame(t Terminal) *Frame {
	t.Width, t.Height = max(t.Width, 0), max(t.Height, 0)
	f := &Frame{terminal: t, cells: make([]cell, t.Width*t.Height)}
	for i := range f.cells {
		f.cells[i] = blank
	}
	return f
}

// rect is a block of cells.
type rect struct{ x, y, width, height int }

func (r rect) right() int  { return r.x + r.width }
func (r rect) bottom() int { return r.y + r.height }
func (r rect) empty() bool { return r.width <= 0 || r.height <= 0 }

func (r rect) holds(x, y int) bool { return x >= r.x && x < r.right() && y >= r.y && y < r.bottom() }

// takeTop cuts rows off the top of r and returns them.
func (r *rect) takeTop(rows int) rect {
	rows = max(0, min(rows, r.height))
	r.y, r.height = r.y+rows, r.height-rows
	return rect{r.x, r.y - rows, r.width, rows}
}

// takeBottom cuts rows off the bottom of r and returns them.
func (r *rect) takeBottom(rows int) rect {
	rows = max(0, min(rows, r.height))
	r.height -= rows
	return rect{r.x, r.bottom(), r.width, rows}
}

// at returns a cell, or a spare one if the position is off the frame.
func (f *Frame) at(x, y int) *cell {
	if x < 0 || y < 0 || x >= f.terminal.Width || y >= f.terminal.Height {
		return &cell{}
	}
	return &f.cells[y*f.terminal.Width+x]
}

// put sets a glyph, keeping the colour behind it.
func (f *Frame) put(x, y int, glyph rune, i ink) {
	if glyph == ' ' {
		i = plain // so that blanks which look alike are equal
	}
	c := f.at(x, y)
	c.glyph, c.ink, c.loose = glyph, i, false
}

func (f *Frame) row(y int) []cell { return f.cells[y*f.terminal.Width : (y+1)*f.terminal.Width] }

func trimBlanks(cells []cell) []cell {
	for len(cells) > 0 && cells[len(cells)-1].glyph == ' ' && cells[len(cells)-1].behind == plain {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// String is the frame as lines of styled text.
func (f *Frame) String() string {
	p := f.newPrinter(3 * len(f.cells))
	for y := range f.terminal.Height {
		if y > 0 {
			p.out = append(p.out, '\n')
		}
		p.print(trimBlanks(f.row(y)))
		p.restyle(blank)
	}
	return string(p.out)
}

// Changes is the output that turns a terminal showing old, which may be nil, into one showing f.
func (f *Frame) Changes(old *Frame) []byte {
	// Moving the cursor costs about as much as reprinting this many cells.
	const worthAJump = 5
	p := f.newPrinter(len(f.cells) / 2)
	if old == nil || old.terminal != f.terminal {
		old, p.out = newFrame(f.terminal), append(p.out, ansi.EraseEntireScreen...)
	}
	for y := range f.terminal.Height {
		now, was := f.row(y), old.row(y)
		for x := 0; x < len(now); x++ {
			if now[x] == was[x] {
				continue
			}
			from, to := x, x
			for ; x < len(now) && x-to <= worthAJump; x++ {
				if now[x] != was[x] {
					to = x
				}
			}
			if x = to; now[from].glyph == 0 {
				from--
			}
			p.out = append(p.out, ansi.CursorPosition(from+1, y+1)...)
			p.print(now[from : to+1])
		}
	}
	p.restyle(blank)
	return p.out
}

// printer writes cells with one escape sequence for each run of a style.
type printer struct {
	*palette
	ascii, styled bool
	style         cell
	out           []byte
}

func (f *Frame) newPrinter(capacity int) *printer {
	t := f.terminal
	return &printer{palette: t.palette(), ascii: t.ASCII, styled: t.Colours != termenv.Ascii, out: make([]byte, 0, capacity)}
}

func (p *printer) print(cells []cell) {
	for _, c := range cells {
		if c.glyph == 0 {
			continue
		}
		if c.glyph == ' ' {
			c.ink = p.style.ink
		}
		if p.restyle(c); p.ascii {
			c.glyph = asciiOf(c.glyph)
		}
		p.out = utf8.AppendRune(p.out, c.glyph)
	}
}

func (p *printer) restyle(c cell) {
	was := p.style
	if !p.styled || c.ink == was.ink && c.behind == was.behind {
		return
	}
	if c.ink != was.ink && (p.text[c.ink] == "" || swatches[c.ink].bold || swatches[was.ink].bold) || c.behind != was.behind && c.behind == plain {
		p.out, was = append(p.out, ansi.ResetStyle...), blank
	}
	if c.ink != was.ink {
		p.out = append(p.out, p.text[c.ink]...)
	}
	if c.behind != was.behind {
		p.out = append(p.out, p.behind[c.behind]...)
	}
	p.style = c
}
