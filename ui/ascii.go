package ui

import (
	"math/bits"
	"regexp"
	"strings"
	"sync"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"
)

var spellings = strings.NewReplacer(
	"←→", "left/right", "↑↓", "up/down", "←", "left", "→", "right",
	"α", "alpha", "β", "beta", "σ", "sd", "μ", "mean", "πk", "pi_k", "πl", "pi_l", "π", "pi", "λ", "lambda", "χ", "chi",
	"Σ", "sum ", "√", "sqrt ", "±", "+-", "…", "...", "‖", "||", "ä", "a", "µ", "u",
	"⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9",
)

var raised = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[⁰¹²³⁴⁵⁶⁷⁸⁹]+`) })

// spell writes out the symbols that no single ASCII character stands for.
func spell(s string) string { return spellings.Replace(raised().ReplaceAllString(s, "^$0")) }

// Spell rewrites text for the terminal, if that shows only ASCII.
func (t Terminal) Spell(s string) string {
	if !t.ASCII {
		return s
	}
	return strings.Map(func(r rune) rune {
		// Users' own text passes, as their terminal may well have an encoding for it.
		if standIn, found := standInFor()[r]; found {
			return standIn
		}
		return r
	}, spell(s))
}

const (
	symbols  = "─━┄│┤└┬•·●▲■◆▼○△□◉×‹›▴▾◂▸↑↓−–░▒█▇▆▅▄▃▂▁▀"
	standIns = "-=-|+++o.o^#%v0A&@x<>^v<>^v--.:###==___."
)

var standInFor = sync.OnceValue(func() map[rune]rune {
	table := map[rune]rune{}
	for i, symbol := range []rune(symbols) {
		table[symbol] = rune(standIns[i])
	}
	return table
})

// asciiOf is the ASCII character that looks most like r.
func asciiOf(r rune) rune {
	switch {
	case r < 0x80:
		return r
	case runes.IsBraillePattern(r):
		return strokeOf(r)
	}
	if standIn, found := standInFor()[r]; found {
		return standIn
	}
	return '?'
}

// strokeOf reads the height and slope of the line that a braille pattern holds.
func strokeOf(pattern rune) rune {
	var rows [2]uint8 // a bit for each row with a dot, by column
	for x := range rows {
		for y := range 4 {
			if pattern&brailleDots[x][y] != 0 {
				rows[x] |= 1 << y
			}
		}
	}
	all := rows[0] | rows[1]
	switch {
	case bits.OnesCount8(all) < 3:
		return []rune("'--._")[min(4, bits.Len8(all)-1+bits.TrailingZeros8(all)/3)]
	case rows[0] == 0 || rows[1] == 0 || rows[0] == rows[1]:
		return '|'
	case rows[0] > rows[1]:
		return '/'
	}
	return '\\'
}
