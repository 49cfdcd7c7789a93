package dataset

import (
	"fmt"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// Options settle what a file cannot say about itself. The zero value suits most files.
type Options struct {
	Encoding  string // a WHATWG label such as "shift_jis"; "" is UTF-8, or UTF-16 after a byte-order mark
	Sheet     string // a workbook's sheet, by name or by number from 1
	Decimal   string // "", "point" or "comma"
	DateOrder string // "", "dmy" or "mdy"
	Header    string // "", "yes" or "no"

	// Progress, if not nil, is told the bytes read so far; total is 0 if unknown. Calls never overlap.
	Progress func(read, total int64)

	valueLimit int // replaces maxValues when not 0
}

// Validate reports the first option with an unknown value.
func (o Options) Validate() error {
	for _, choice := range []struct{ flag, value, a, b string }{
		{"--decimal", o.Decimal, "point", "comma"},
		{"--dates", o.DateOrder, "dmy", "mdy"},
		{"--header", o.Header, "yes", "no"},
	} {
		if choice.value != "" && choice.value != choice.a && choice.value != choice.b {
			return fmt.Errorf("%s must be %s or %s, not %s", choice.flag, choice.a, choice.b, quote(choice.value))
		}
	}
	_, err := o.encoding()
	return err
}

// encoding is nil when none was named.
func (o Options) encoding() (encoding.Encoding, error) {
	if o.Encoding == "" {
		return nil, nil
	}
	found, err := htmlindex.Get(o.Encoding)
	if err != nil {
		return nil, fmt.Errorf("unknown --encoding %s; try windows-1252, latin1, shift_jis, gbk, euc-kr or utf-16le", quote(o.Encoding))
	}
	return found, nil
}
