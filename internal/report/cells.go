package report

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/likely/likely/internal/text"
)

// signedValue matches a number as people write it, with any currency or unit, or a lone dash.
var signedValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(-|-(?i:inf|infinity)|[-+][\pZ\p{Sc}]*[.,]?\d[\d.,'’\pZ]*([eE][-+]?\d+)?[\pZ\p{Sc}%a-zµμ]*)$`)
})

// asText keeps a cell from acting as a formula in a spreadsheet or as a command in a terminal.
func asText(cell string) string {
	cell = strings.Map(func(r rune) rune {
		if (r < ' ' || r > '~') && text.Active(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(cell, "\r\n", "\n"))
	trimmed := strings.TrimSpace(cell)
	if trimmed == "" || !strings.ContainsAny(trimmed[:1], "=+-@") {
		return cell
	}
	digits := len(trimmed) > 1 && trimmed[0] == '-' && !strings.ContainsFunc(trimmed[1:], func(r rune) bool { return r != '.' && (r < '0' || r > '9') })
	if digits || signedValue().MatchString(trimmed) {
		return cell
	}
	return "'" + cell
}
