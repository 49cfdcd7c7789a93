package ui

import (
	"flag"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/muesli/termenv"
	"pgregory.net/rapid"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/figure"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

func TestEnvironment(t *testing.T) {
	for settings, want := range map[string]Terminal{
		"TERM=xterm-256color":                       {Colours: termenv.ANSI256},
		"TERM=xterm-256color NO_COLOR=1":            {Colours: termenv.Ascii},
		"TERM=xterm-256color COLORFGBG=0;15":        {Colours: termenv.ANSI256, Light: true},
		"TERM=xterm-256color LANG=C":                {Colours: termenv.ANSI256, ASCII: true},
		"TERM=xterm-256color LANG=C LC_ALL=C.UTF-8": {Colours: termenv.ANSI256},
		"TERM=screen":                               {Colours: termenv.ANSI256},
		"TERM=foot":                                 {Colours: termenv.ANSI256},
		"TERM=putty":                                {Colours: termenv.ANSI},
		"TERM=xterm NO_COLOR=yes":                   {Colours: termenv.Ascii},
		"TERM=vt100":                                {Colours: termenv.Ascii, ASCII: true},
		"TERM=linux":                                {Colours: termenv.ANSI, ASCII: true},
	} {
		if got := Environment(strings.Fields(settings)).Terminal(); got != want {
			t.Errorf("%s: got %+v, want %+v", settings, got, want)
		}
	}
}

func TestEverySymbolHasAStandIn(t *testing.T) {
	if len([]rune(symbols)) != len(standIns) {
		t.Fatalf("%d symbols and %d stand-ins", len([]rune(symbols)), len(standIns))
	}
	var glyphs []rune
	for k := range componentGlyphs {
		glyphs = append(glyphs, asciiOf(glyphOf(figure.Pen(k))))
	}
	if slices.Sort(glyphs); len(slices.Compact(glyphs)) != len(componentGlyphs) {
		t.Errorf("components share an ASCII glyph: %q", glyphs)
	}
}

func TestWrapKeepsSigns(t *testing.T) {
	if got := (Terminal{}).wrap("log L is -543 now", 10); !slices.Equal(got, []string{"log L is", "-543 now"}) {
		t.Errorf("got %q", got)
	}
}

func TestWideTextIsCutOnACharacter(t *testing.T) {
	f := newFrame(Terminal{Width: 6, Height: 1, Colours: termenv.Ascii})
	if f.write(0, 0, 6, span{"a速度速度", plain}); f.String() != "a速…" {
		t.Errorf("got %q", f.String())
	}
}

func TestLinesAreClipped(t *testing.T) {
	value := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-1, 2), rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}))
	unit := figure.Axis{Span: analysis.Span{Max: 1}}
	rapid.Check(t, func(t *rapid.T) {
		f := newFrame(Terminal{Width: 12, Height: 8})
		c := canvas{f, rect{3, 2, 6, 4}, &figure.Chart{X: unit, Y: unit}}
		c.line(figure.Line{Points: rapid.SliceOf(rapid.Custom(func(t *rapid.T) figure.XY {
			return figure.XY{X: value.Draw(t, "x"), Y: value.Draw(t, "y")}
		})).Draw(t, "points")})
		for i, cell := range f.cells {
			if cell != blank && !c.holds(i%12, i/12) {
				t.Fatalf("drawn outside:\n%s", f)
			}
		}
	})
}
