package dataset

import (
	"io"
	"runtime"
	"strings"
	"testing"
)

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

// allocated is all the memory that a function asks for, which bounds its peak.
func allocated(do func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestEndlessInputIsRefusedInLittleMemory(t *testing.T) {
	for name, c := range map[string]struct{ start, forever, want string }{
		"line":         {"x\n1\n", "1111", "line 3 is longer than 1 MiB"},
		"first line":   {"", "abcd", "line 1 is longer than 1 MiB"},
		"log line":     {"a=1\nb=", "1111", "line 2 is longer than 1 MiB"},
		"quote":        {"x,y\n1,2\n3,\"", "4,5\n", "line 3 opens a quote"},
		"cells":        {"", "1,", "line 1"},
		"columns":      {"", repeat("@,", 10_005) + "\n", "10,000 columns"},
		"keys":         {"{" + repeat(`"k@":1,`, 10_001) + `"z":1}`, " ", "10,000 columns"},
		"long key":     {`{"` + strings.Repeat("k", 2000) + `":1}`, " ", "1,000 bytes"},
		"nesting":      {"", `{"a":`, "64 deep"},
		"JSON object":  {`[{"a":"`, "text", "1 MiB"},
		"values":       {"", "1,2,3,4\n", "more than 100,000 values"},
		"sparse rows":  {"{" + repeat(`"k@":1,`, 9000) + `"z":1}`, "{}\n", "more than 100,000 values"},
		"zeros":        {"", "\x00", "binary"},
		"swollen gzip": {"", gzipped("#" + strings.Repeat(" ", 1<<19) + "\n"), "swells"},
	} {
		t.Run(name, func(t *testing.T) {
			in := io.MultiReader(strings.NewReader(c.start), &endless{text: strings.Repeat(c.forever, 1+4096/len(c.forever))})
			var err error
			used := allocated(func() { _, err = Read(t.Context(), "in", in, Options{valueLimit: 100_000}) })
			if wantError(t, err, c.want); used > 200<<20 {
				t.Errorf("allocated %d MiB", used>>20)
			}
		})
	}
}

func TestAFileThatOnlyLooksTooLargeIsRead(t *testing.T) {
	path := writeFile(t, "n,note\n"+repeat("@,\n", 30_000)+repeat("@,"+strings.Repeat("x", 2000)+"\n", 1000))
	table, err := Open(t.Context(), path, Options{valueLimit: 70_000})
	if err != nil {
		t.Fatal(err)
	}
	values := table.Columns[0].Values
	want(t, []float64{values[0], values[29_999], values[30_999]}, []float64{0, 29_999, 999})
	_, err = Open(t.Context(), path, Options{valueLimit: 30_999})
	wantError(t, err, "more than 30,999 values")
}

func TestTheWidestTableIsRead(t *testing.T) {
	table := mustRead(t, repeat("c@,", maxColumns)+"\n"+repeat(strings.Repeat("@.5,", maxColumns)+"\n", 3), Options{})
	want(t, len(table.Columns), maxColumns)
	want(t, table.Columns[maxColumns-1].Values, []float64{0.5, 1.5, 2.5})
}
