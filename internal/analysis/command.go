package analysis

import (
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/likely/likely/internal/text"
)

// ScreenNames are the values of --screen, by kind.
var ScreenNames = []string{"curve", "mixture", "curves"}

// Command is the shell command that prints the result.
func (r *Result) Command() string {
	s := r.Spec
	if s.Kind == Curve {
		return commandLine(s, "fit")
	}
	// To em, it is -y that asks for curves, unless the demo does.
	if s.Kind == CurveMixture && s.Y == "" && (s.Demo == nil || DemoKind(s.Demo) != s.Kind) {
		s.Y = r.Data.Reference(1)
	}
	if s.Kind == Mixture && len(s.X) == 0 && s.Demo != nil && DemoKind(s.Demo) != s.Kind {
		s.X = r.Data.References(len(r.Data.X))
	}
	return commandLine(s, "em")
}

// ExplorerCommand is the shell command that opens the explorer on the result.
func (r *Result) ExplorerCommand() string {
	return commandLine(r.Spec, "--screen", ScreenNames[r.Spec.Kind])
}

// robustCommand leaves out the file's path, as notes are saved with a result and passed on.
func (r *Result) robustCommand() string {
	s := r.Robust()
	if s.Table == nil {
		return commandLine(s, "em")
	}
	s.Table = nil
	return commandLine(s, "em", "FILE")
}

func commandLine(s Spec, first ...string) string {
	words := append([]string{"likely"}, first...)
	switch {
	case s.Table == nil:
	case s.Table.Path == "":
		words = append(words, "-")
	case strings.HasPrefix(s.Table.Path, "-"):
		words = append(words, "./"+s.Table.Path)
	default:
		words = append(words, s.Table.Path)
	}
	return text.List(slices.Concat(words, s.Arguments()), " ", quote)
}

// quote writes a word with control characters in the $'…' form, so that the command is safe to show.
func quote(word string) string {
	if text.Clean(word) == word {
		return shellescape.Quote(word)
	}
	var escaped strings.Builder
	for _, b := range []byte(word) {
		if b < ' ' || b > '~' || b == '\'' || b == '\\' {
			fmt.Fprintf(&escaped, `\x%02x`, b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return "$'" + escaped.String() + "'"
}
