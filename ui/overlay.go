package ui

import (
	"strings"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"
)

// page is an Overlay laid out in rows.
type page struct {
	rect        // where the rows go
	title, tail rect
	rows        []pageRow
	first       int // the top row in view
}

type pageRow struct {
	item  int // −1 for a blank row
	spans []span
}

func newPage(o *Overlay, t Terminal, r rect) page {
	width := min(r.width, 110)
	r.x, r.width = r.x+(r.width-width)/2, width
	p := page{title: r.takeTop(1)}
	r.takeTop(1)
	if o.Typed != nil {
		p.tail = r.takeTop(3)
	}
	p.rect = r
	var keys, texts int
	for _, item := range o.Items {
		if keys = max(keys, t.width(span{text: item.Key})); item.Detail != "" || item.Preview != nil {
			texts = max(texts, min(t.width(span{text: item.Text}), width/3))
		}
	}
	selected := 0
	for i, item := range o.Items {
		if item.Heading && i > 0 {
			p.rows = append(p.rows, pageRow{item: -1})
		}
		chosenOne := o.Choice && i == o.Cursor
		for _, spans := range itemRows(t, item, chosenOne, keys, texts, width) {
			p.rows = append(p.rows, pageRow{i, spans})
		}
		if chosenOne {
			selected = len(p.rows) - 1
		}
	}
	if p.first = o.Cursor; o.Choice {
		p.first = selected - p.height/2
	}
	p.first = max(0, min(p.first, len(p.rows)-p.height))
	return p
}

func itemRows(t Terminal, item Item, selected bool, keys, texts, width int) (rows [][]span) {
	if item.Heading {
		return [][]span{{{item.Text, chosen}}}
	}
	lead, body := []span{{"  ", plain}}, span{item.Text, plain}
	if selected {
		lead[0], body.ink = span{"› ", chosen}, chosen
	}
	if keys > 0 {
		lead = append(lead, span{t.pad(item.Key, keys+2), strong})
	}
	if item.Detail != "" || item.Preview != nil {
		lead = append(lead, span{t.pad(body.text, texts) + "  ", body.ink}, span{sparkline(item.Preview), accent})
		body = span{item.Detail, dim}
	}
	indent := min(t.width(lead...), width*2/3)
	for _, line := range t.wrap(body.text, width-indent) {
		rows = append(rows, append(lead, span{line, body.ink}))
		lead = []span{{strings.Repeat(" ", indent), plain}}
	}
	return rows
}

func sparkline(heights []float64) string {
	var line strings.Builder
	for _, height := range heights {
		if height > 0 {
			line.WriteRune(runes.LowerBlockElementFromFloat64(max(0.8*height, 0.125)))
		} else {
			line.WriteByte(' ')
		}
	}
	if line.Len() > 0 {
		line.WriteString("  ")
	}
	return line.String()
}

func (p page) itemAt(y int) (int, bool) {
	row := p.first + y - p.y
	if y < p.y || row >= len(p.rows) {
		return 0, false
	}
	return p.rows[row].item, p.rows[row].item >= 0
}

// ScrollLimit is the largest Cursor at which a page of text still moves.
func ScrollLimit(s *Scene, t Terminal) int {
	p := newPage(s.Overlay, t, arrange(s, t).area[Menu])
	return max(0, len(p.rows)-p.height)
}

func (f *Frame) overlay(o *Overlay, r rect) {
	p := newPage(o, f.terminal, r)
	end := f.heading(p.title, span{o.Title, strong})
	if below := len(p.rows) - p.first - p.height; below > 0 {
		f.writeRight(end+1, p.title.y, p.title.right()-1, span{" ▾ more below ", dim})
	}
	if o.Typed != nil {
		typed := []rune(*o.Typed)
		typed = typed[max(0, len(typed)-p.width+6):]
		f.write(p.x, p.tail.takeTop(1).y, p.right(), span{"› ", chosen}, span{string(typed), plain}, span{"█", accent})
		f.paragraph(&p.tail, o.Problem, warning)
	}
	for i, row := range p.rows[p.first:min(len(p.rows), p.first+p.height)] {
		f.write(p.x, p.y+i, p.right(), row.spans...)
	}
}
