package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"github.com/likely/likely/internal/text"
)

// The limits that docs/input.md states.
const (
	maxValues     = 200_000_000
	maxColumns    = 10_000
	maxRecord     = 1 << 20  // bytes in a line, a quoted row or a JSON object
	maxKey        = 1000     // bytes in the name of a JSON or log field
	maxDepth      = 64       // levels of JSON
	maxCopied     = 16 << 30 // bytes of text from a pipe or a decoder
	maxExpansion  = 500      // of gzip, once past freeExpansion bytes
	freeExpansion = 64 << 20
	maxWorkbook   = 1 << 30 // bytes, unpacked
)

func (o Options) maxValues() int { return cmp.Or(o.valueLimit, maxValues) }

func (o Options) tooManyValues() error {
	return fmt.Errorf("more than %s values, which is the limit; use fewer rows or columns", text.Count(o.maxValues()))
}

// lineError is a fault on one line. The line counts from the start of a block until shifted.
type lineError struct {
	line  int
	fault error
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d %v", e.line, e.fault) }

func (e *lineError) Unwrap() error { return e.fault }

func faultAt(line int, format string, args ...any) error {
	return &lineError{line, fmt.Errorf(format, args...)}
}

// shifted moves a lineError down by the lines that precede its block.
func shifted(err error, lines int) error {
	if fault, ok := errors.AsType[*lineError](err); ok {
		return &lineError{fault.line + lines, fault.fault}
	}
	return err
}

// named puts the input's name before an error.
func named(name string, err error) error {
	if err == nil {
		return nil
	}
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		err = fault.Err // its own text repeats the path, uncleaned
	}
	return fmt.Errorf("%s: %w", text.Clean(name), err)
}

// quote shows a piece of user's text in a message: short and inert.
func quote(s string) string {
	const longest = 40
	if runes := []rune(s[:min(len(s), 4*longest+4)]); len(runes) > longest {
		s = string(runes[:longest]) + "…"
	}
	return `"` + text.Clean(s) + `"`
}

// quoteAll lists the first few of many names.
func quoteAll(names []string) string {
	const most = 20
	list := text.List(names[:min(len(names), most)], ", ", quote)
	if len(names) > most {
		list += fmt.Sprintf(" and %s more", text.Count(len(names)-most))
	}
	return list
}
