package ui

import (
	"fmt"
	"math"
	"strings"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/figure"
	"github.com/likely/likely/internal/text"
)

// Render draws a scene for a terminal.
func Render(s *Scene, t Terminal) *Frame {
	f := newFrame(t)
	if !t.usable() {
		f.centre(rect{0, 0, t.Width, t.Height}, fmt.Sprintf("Needs %dx%d; this window is %dx%d. q quits.", MinWidth, MinHeight, t.Width, t.Height), plain)
		return f
	}
	l := arrange(s, t)
	f.header(s, l.area[Tabs])
	switch {
	case s.Overlay != nil:
		f.overlay(s.Overlay, l.area[Menu])
	case s.Result == nil:
		f.centre(l.body, s.Problem, plain)
	default:
		f.panels(s, &l)
	}
	f.remarks(s, l.remarks)
	if !l.caption.empty() {
		f.heading(l.caption.takeTop(1), span{s.Caption.Title, chosen})
		f.paragraph(&l.caption, s.Caption.Text, plain)
	}
	f.footer(s.Keys, l.footer)
	return f
}

// RenderChart draws one chart at the terminal's size, for a command's output.
func RenderChart(chart *figure.Chart, t Terminal) *Frame {
	f := newFrame(t)
	var l layout
	l.area[MainChart] = rect{0, 0, t.Width - 1, t.Height}
	f.chart(chart, &l, MainChart, []span{{chart.Title, strong}})
	return f
}

func (f *Frame) panels(s *Scene, l *layout) {
	for area := MainChart; area <= ExtraChart; area++ {
		chart := s.Chart(area)
		if chart == nil || l.area[area].empty() {
			continue
		}
		title := []span{{chart.Title, strong}}
		if area == MainChart {
			title = append(title, controls(s.Result, l.area[area].width)...)
		}
		if c := f.chart(chart, l, area, title); area == MainChart && s.Cursor != nil {
			c.cursor(*s.Cursor)
		}
	}
	if r := l.area[Table]; !r.empty() {
		f.table(s, l.table, r)
	}
	if r := l.area[Timeline]; !r.empty() {
		f.timeline(s, r)
	}
}

// controls are the settings that the arrow keys and their kin change.
func controls(r *analysis.Result, width int) (spans []span) {
	add := func(name, value string, automatic bool) {
		if spans = append(spans, span{"  " + name + " ", plain}, span{"‹" + value + "›", chosen}); automatic {
			spans = append(spans, span{" auto", dim})
		}
	}
	if c := r.Curve; c != nil {
		add("degree", fmt.Sprint(c.Degree), r.Spec.Degree == analysis.Unset)
		if r.Spec.Ridge > 0 {
			add("ln λ", text.Brief(math.Log(r.Spec.Ridge), 3), false)
		} else if r.Spec.Bayes {
			spans = append(spans, span{"  Bayes", chosen})
		}
		return spans
	}
	m, components := r.Mixture, "components"
	if width < 36 {
		components = "K"
	}
	add(components, fmt.Sprint(len(m.Components)), r.Spec.K == 0 && m.Search != nil)
	if r.Spec.Kind == analysis.CurveMixture {
		add("degree", fmt.Sprint(len(m.Components[0].Curve.Coefficients)-1), false)
	} else if len(r.Data.X) > 1 || r.Spec.Covariance != 0 {
		spans = append(spans, span{"  " + r.Spec.Covariance.String(), accent})
	}
	return spans
}

// ScreenName is the title of a kind's tab.
func ScreenName(kind analysis.Kind) string {
	return [...]string{"Curve", "Mixture", "Curve mixture"}[kind]
}

func tab(kind, current analysis.Kind) span {
	if kind == current {
		return span{fmt.Sprintf("[%d %s]", kind+1, ScreenName(kind)), chosen}
	}
	return span{fmt.Sprintf(" %d %s ", kind+1, ScreenName(kind)), dim}
}

func (f *Frame) header(s *Scene, r rect) {
	x := r.x
	for kind := range analysis.Kinds {
		x = f.write(x, r.y, r.right(), tab(kind, s.Screen))
	}
	spans := []span{{s.Source, dim}}
	if s.Status != "" {
		if spans = append(spans, span{"  " + s.Status, warning}); f.terminal.width(spans...) > r.right()-x-1 {
			spans = []span{{s.Status, warning}}
		}
	}
	f.writeRight(x+1, r.y, r.right(), spans...)
}

func (f *Frame) remarks(s *Scene, r rect) {
	if p := s.Progress; p != nil {
		const length = 20
		spans := []span{{p.Task + "… ", warning}}
		if done := int(min(p.Done, 1) * length); p.Done > 1e-6 {
			spans = append(spans, span{strings.Repeat("━", done), accent}, span{strings.Repeat("─", length-done), rule}, span{fmt.Sprintf(" %.0f%%", 100*p.Done), dim})
		}
		f.write(r.x, r.takeTop(1).y, r.right(), append(spans, span{"  Esc cancels", dim})...)
	}
	for i, remark := range s.Remarks {
		// A later remark that would be cut in half waits for a larger window, unless it warns.
		if i > 0 && remark.Tone == Aside && len(f.terminal.wrap(remark.Text, r.width)) > r.height {
			continue
		}
		f.paragraph(&r, remark.Text, [...]ink{Telling: plain, Aside: dim, Warning: warning, Answer: accent}[remark.Tone])
	}
}

func (f *Frame) footer(keys []Hint, r rect) {
	hint := func(h Hint) []span { return []span{{h.Key, strong}, {" " + h.Does, dim}} }
	fixed := max(0, len(keys)-2)
	var last []span
	for _, h := range keys[fixed:] {
		last = append(append(last, span{"  ", plain}), hint(h)...)
	}
	f.writeRight(r.x, r.y, r.right(), last...)
	x, limit := r.x, r.right()-f.terminal.width(last...)
	for _, h := range keys[:fixed] {
		if x+f.terminal.width(hint(h)...) > limit {
			return
		}
		x = f.write(x, r.y, limit, hint(h)...) + 2 + min(1, r.width/100)
	}
}
