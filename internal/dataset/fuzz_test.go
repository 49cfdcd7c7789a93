package dataset

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type splitRow struct {
	Line  int
	Cells []string
}

// splitAll splits content in two blocks, the first cut from its first n bytes.
func splitAll(s syntax, content string, n int) (rows []splitRow, err error) {
	data, lines := []byte(content), 0
	n = s.cut(data[:n])
	for i, part := range [][]byte{data[:n], data[n:]} {
		var g grid
		if g.reset(part, i == 1); s.split(&g) != nil {
			return nil, fmt.Errorf("block %d is refused", i)
		}
		for _, r := range g.rows {
			row := splitRow{Line: lines + int(r.line)}
			for _, c := range g.cellsOf(r) {
				row.Cells = append(row.Cells, string(g.bytes(c)))
			}
			rows = append(rows, row)
		}
		lines += int(g.lines)
	}
	return rows, nil
}

// checkSplitter compares the splitter with encoding/csv on text that the latter accepts.
func checkSplitter(t interface{ Fatalf(string, ...any) }, content string, separator byte, cut int) {
	d := delimited{separator: separator, hashIsData: true}
	lines := strings.Split(content, "\n")
	reference := csv.NewReader(strings.NewReader(content))
	reference.Comma, reference.FieldsPerRecord = rune(separator), -1
	var expected []splitRow
	for from := int64(0); from < int64(len(content)); from = reference.InputOffset() {
		cells, err := reference.Read()
		if err != nil {
			if strings.Trim(content[from:], "\r\n") != "" {
				return
			}
			break
		}
		line, _ := reference.FieldPos(0)
		if spelled := strings.Trim(content[from:reference.InputOffset()], "\r\n"); strings.Contains(spelled, "\n") || !d.isFiller([]byte(lines[line-1])) {
			expected = append(expected, splitRow{line, cells})
		}
	}
	got, err := splitAll(d, content, cut)
	if err != nil || !slices.EqualFunc(got, expected, func(a, b splitRow) bool { return a.Line == b.Line && slices.Equal(a.Cells, b.Cells) }) {
		t.Fatalf("%q cut at %d: %v\ngot  %#v\nwant %#v", content, cut, err, got, expected)
	}
}

func TestSplitterAgreesWithEncodingCSV(t *testing.T) {
	table := rapid.SliceOfN(rapid.SliceOfN(rapid.StringMatching(`[a1é#,;|"\n\t -]{0,12}`), 1, 4), 1, 6)
	rapid.Check(t, func(t *rapid.T) {
		var content strings.Builder
		w := csv.NewWriter(&content)
		w.Comma, w.UseCRLF = rapid.SampledFrom([]rune(",;|\t")).Draw(t, "separator"), rapid.Bool().Draw(t, "CRLF")
		_ = w.WriteAll(table.Draw(t, "table"))
		for cut := range content.Len() + 1 {
			checkSplitter(t, content.String(), byte(w.Comma), cut)
		}
	})
}

func FuzzSplitter(f *testing.F) {
	f.Add("a,\"b\"\"\r\n,c\"\r\n\n,1\n2", uint(9))
	f.Fuzz(func(t *testing.T, content string, cut uint) {
		checkSplitter(t, content, ',', int(cut%uint(len(content)+1)))
	})
}

func FuzzDecimal(f *testing.F) {
	for _, s := range []string{"-0", "9007199254740993", "0.12345678901234567", "1.5e-27", "2.2250738585072011e-308", ".5"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) { checkDecimal(t, s) })
}

func FuzzValue(f *testing.F) {
	for _, s := range []string{"($1,234.50)", "1h 2m3.5s", "1:02:03 pm", "Fri, 1st Mar 2024 10:00 GMT+1", "2024年3月1日", "13/02/24", "１２％"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		for _, c := range []*Column{{Kind: Number}, {Kind: Duration, Unit: "ms"}, {Kind: Time}} {
			if v, err := c.Parse(s); err != nil {
				wantError(t, err)
			} else if math.IsNaN(v) || infinite(v) {
				t.Fatalf("%q parsed as %v", s, v)
			}
		}
	})
}

// FuzzJSON checks that a valid object's strings come out as encoding/json reads them.
func FuzzJSON(f *testing.F) {
	f.Add(`{"a":"x\"}\u00e9", "b" : "2"}`)
	f.Fuzz(func(t *testing.T, content string) {
		var members map[string]string
		if json.Unmarshal([]byte(content), &members) != nil || len(members) == 0 || strings.ContainsRune(fmt.Sprint(members), '\uFFFD') || len(content) > maxKey {
			return
		}
		rows, err := splitAll(jsonObjects{}, content, len(content)/2)
		for key, member := range members {
			if err != nil || len(rows) != 1 || member != "" && !slices.Contains(rows[0].Cells, member) {
				t.Fatalf("%q lacks %q: %v, %v", key, member, rows, err)
			}
		}
	})
}

// FuzzRead checks that any input gives one clean error or a table that holds together.
func FuzzRead(f *testing.F) {
	for _, name := range slices.Sorted(maps.Keys(twins)) {
		f.Add(twins[name], uint8(0))
	}
	f.Add("[2024-03-01 10:00:00] up a=\"x\\\"\" t=3 ms\n", uint8(1))
	f.Fuzz(func(t *testing.T, content string, flags uint8) {
		o := Options{Header: []string{"", "yes", "no"}[flags%3], Decimal: []string{"", "point", "comma"}[flags/3%3]}
		table, err := Read(t.Context(), "in", strings.NewReader(content), o)
		if err != nil {
			wantError(t, err)
			return
		}
		want(t, len(records(t, table)), table.Rows())
		_, err = table.Sources(t.Context(), []int{0, table.Rows() - 1})
		want(t, err, nil)
		for _, c := range table.Columns {
			if c.Kind != Text && (len(c.Values) != table.Rows() || slices.ContainsFunc(c.Values, infinite)) {
				t.Errorf("column %q is %v", c.Name, c.Values)
			}
		}
		if _, y, err := table.CurveColumns(nil, nil); err != nil {
			wantError(t, err)
		} else if s, err := table.Select(y); err == nil {
			want(t, len(s.Values[0])+s.Skipped, table.Rows())
		}
	})
}
