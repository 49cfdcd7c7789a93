package ui

import (
	"io"
	"strings"
	"sync"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"github.com/likely/likely/internal/figure"
)

// ink is a style of text, or the colour behind it.
type ink uint8

const hues = 7

const (
	plain ink = iota
	strong
	dim
	rule
	accent
	chosen
	warning
	alert
	truth
	ghost
	outerBand
	innerBand
	greyFill
	firstHue
	firstFill = firstHue + hues
	inks      = firstFill + hues
)

// swatch is a colour of the 256 on a dark and on a light background, and its stand-in among the 16.
type swatch struct {
	dark, light, basic string
	bold               bool
}

// The hues follow Okabe and Ito's colour-blind-safe set.
var swatches = [inks]swatch{
	strong:    {bold: true},
	dim:       {"246", "242", "", false},
	rule:      {"240", "249", "", false},
	accent:    {"81", "26", "6", false},
	chosen:    {"81", "26", "6", true},
	warning:   {"221", "130", "3", false},
	alert:     {"203", "160", "1", true},
	truth:     {"114", "29", "2", false},
	ghost:     {"182", "133", "5", false},
	outerBand: {dark: "236", light: "254"},
	innerBand: {dark: "238", light: "252"},
	greyFill:  {dark: "240", light: "251"},

	firstHue: {"75", "26", "6", false},
	{"214", "166", "3", false}, {"43", "29", "2", false}, {"211", "162", "5", false},
	{"227", "100", "4", false}, {"147", "92", "1", false}, {"180", "94", "", false},

	firstFill: {"24", "153", "6", false},
	{"94", "223", "3", false}, {"23", "158", "2", false}, {"95", "218", "5", false},
	{"58", "229", "4", false}, {"60", "183", "1", false}, {"101", "187", "", false},
}

// palette holds the escape sequence of each ink, so that a frame costs no styling calls.
type palette struct{ text, behind [inks]string }

var palettes sync.Map // by Terminal, without its size

func (t Terminal) palette() *palette {
	key := Terminal{Colours: t.Colours, Light: t.Light}
	if known, found := palettes.Load(key); found {
		return known.(*palette)
	}
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(t.Colours)
	opening := func(style lipgloss.Style) string {
		sequence, _, _ := strings.Cut(style.Render("x"), "x")
		return sequence
	}
	p := &palette{}
	for i, s := range swatches {
		colour := s.dark
		if !t.shades() {
			colour = s.basic
		} else if t.Light {
			colour = s.light
		}
		p.text[i] = opening(renderer.NewStyle().Foreground(lipgloss.Color(colour)).Bold(s.bold))
		if t.Colours <= termenv.ANSI256 {
			p.behind[i] = opening(renderer.NewStyle().Background(lipgloss.Color(colour)))
		}
	}
	palettes.Store(key, p)
	return p
}

func inkOf(pen figure.Pen) ink {
	switch pen {
	case figure.Data, figure.Sum:
		return plain
	case figure.Fit:
		return accent
	case figure.Chosen:
		return strong
	case figure.Truth:
		return truth
	case figure.Ghost:
		return ghost
	case figure.Alert:
		return alert
	case figure.Unseen:
		return firstHue + 1
	case figure.Guide, figure.Seen, figure.Excluded, figure.Background:
		return dim
	}
	return firstHue + ink(pen)%hues
}

func fillOf(pen figure.Pen) ink {
	if pen < 0 {
		return greyFill
	}
	return firstFill + ink(pen)%hues
}

// With 7 hues and 8 glyphs, no two of 32 components look alike.
var componentGlyphs = []rune("●▲■◆▼○△□")

func glyphOf(pen figure.Pen) rune {
	switch pen {
	case figure.Data:
		return '•'
	case figure.Excluded:
		return '×'
	case figure.Alert:
		return '!'
	case figure.Chosen:
		return '◉'
	}
	if pen < 0 {
		return '·'
	}
	return componentGlyphs[int(pen)%len(componentGlyphs)]
}
