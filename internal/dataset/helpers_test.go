package dataset

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/likely/likely/internal/text"
)

func mustRead(t testing.TB, content string, o Options) *Table {
	t.Helper()
	table, err := Read(t.Context(), "in", strings.NewReader(content), o)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func writeFile(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "in")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustOpen(t testing.TB, path string) *Table {
	t.Helper()
	table, err := Open(t.Context(), path, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// describe writes a table as "x=1 2; dur[ms]=3 NaN; name", with times as dates.
func describe(table *Table) string {
	return text.List(table.Columns, "; ", func(c *Column) string {
		name, write := c.Name, text.Exact
		switch {
		case c.Kind == Text:
			return name
		case c.Kind == Time:
			write = c.Format
		case c.Unit != "":
			name += "[" + c.Unit + "]"
		}
		return name + "=" + text.List(c.Values, " ", write)
	})
}

// problem is the error from reading, or else that of the first column with one.
func problem(t testing.TB, content string, o Options) error {
	table, err := Read(t.Context(), "in", strings.NewReader(content), o)
	if err != nil {
		return err
	}
	for _, c := range table.Columns {
		if c.Err() != nil {
			return c.Err()
		}
	}
	return nil
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", parts)
	}
	if text.Clean(err.Error()) != err.Error() {
		t.Errorf("%q is not one inert line", err)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("%q lacks %q", err, part)
		}
	}
}

func want[T any](t testing.TB, got, expected T) {
	t.Helper()
	if g, e := fmt.Sprint(got), fmt.Sprint(expected); g != e {
		t.Errorf("got  %.300s\nwant %.300s", g, e)
	}
}

// repeat writes n lines, with the line's number from 0 for each @.
func repeat(line string, n int) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(line, "@", strconv.Itoa(i)))
	}
	return all.String()
}

func records(t testing.TB, table *Table) (all [][]string) {
	t.Helper()
	err := table.Records(t.Context(), func(row int, cells []string) error {
		if row != len(all) || len(cells) != len(table.Columns) {
			t.Fatalf("record %d came as row %d with %d cells", len(all), row, len(cells))
		}
		all = append(all, append([]string(nil), cells...))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}
