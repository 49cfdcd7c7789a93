package ui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/muesli/termenv"
)

// Terminal is the size and the abilities of one viewer's window.
type Terminal struct {
	Width, Height int
	Colours       termenv.Profile
	Light, ASCII  bool
}

// Environment is a list of NAME=value, as from os.Environ or an SSH client.
type Environment []string

// Getenv returns the last value given to a name.
func (e Environment) Getenv(name string) string {
	for _, entry := range slices.Backward(e) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

// Terminal reads a terminal's abilities from its environment, without asking it anything.
func (e Environment) Terminal() Terminal {
	t := Terminal{Colours: termenv.Ascii}
	switch colours := colorprofile.Env(e); {
	case e.Getenv("NO_COLOR") != "", strings.HasPrefix(e.Getenv("TERM"), "vt"):
	case colours >= colorprofile.ANSI256:
		t.Colours = termenv.ANSI256
	case colours == colorprofile.ANSI:
		t.Colours = termenv.ANSI
	}
	t.Light, _ = e.background()
	// SSH clients often send no locale, and then their terminals nearly always speak UTF-8.
	locale := strings.ToLower(cmp.Or(e.Getenv("LC_ALL"), e.Getenv("LC_CTYPE"), e.Getenv("LANG"), "utf-8"))
	t.ASCII = e.plain() || !strings.Contains(strings.ReplaceAll(locale, "-", ""), "utf8")
	return t
}

// MayAskBackground reports whether the background is unknown and the terminal could tell.
func (e Environment) MayAskBackground() bool {
	_, known := e.background()
	return !known && !e.plain() && e.Terminal().Colours != termenv.Ascii
}

// plain reports a terminal whose font has no braille.
func (e Environment) plain() bool {
	term := e.Getenv("TERM")
	return term == "linux" || term == "dumb" || strings.HasPrefix(term, "vt1") || strings.HasPrefix(term, "vt2")
}

// background reads COLORFGBG, whose last field is an ANSI colour: 7 and 9 to 15 are light.
func (e Environment) background() (light, known bool) {
	colours := e.Getenv("COLORFGBG")
	colour, err := strconv.Atoi(colours[strings.LastIndex(colours, ";")+1:])
	return colour == 7 || colour > 8, err == nil
}

// shades reports whether the terminal has the greys and muted colours that fills need.
func (t Terminal) shades() bool { return t.Colours <= termenv.ANSI256 }
