package dataset

import (
	"context"
	"errors"
	"math"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/likely/likely/internal/text"
)

func TestFind(t *testing.T) {
	table := mustRead(t, "Reaction Time (ms),v,V,1,caf\u0065\u0301,\x1b[2Jx\n1,2,3.5,4,5,6\n", Options{})
	for ref, index := range map[string]int{"reaction_time": 0, "REACTION TIME (MS)": 0, "v": 1, "V": 2, "1": 3, "2": 1, "CAFÉ": 4} {
		c, err := table.Find(ref)
		if err != nil || c.Index != index {
			t.Errorf("%s: %v, %v", ref, c, err)
		}
	}
	_, err := table.Find("7")
	wantError(t, err, `in has no column "7"`, `"v", "V"`)
}

func TestSelectSkipsOnlyForTheColumnsUsed(t *testing.T) {
	table := mustRead(t, "x,y,name\n1,,a\n2,5,b\n\n3,oops,c\n4,NA,d\n5,6,e\n6,7,f\n", Options{})
	x, y := table.Columns[0], table.Columns[1]
	if s, _ := table.Select(x); s.Skipped != 0 || &s.Values[0][0] != &x.Values[0] || s.Row(3) != 3 {
		t.Errorf("x alone: %+v", s)
	}
	s, _ := table.Select(x, y)
	want(t, s.Values, [][]float64{{2, 5, 6}, {5, 6, 7}})
	want(t, []int{s.Skipped, s.Unreadable, s.ExampleLine, s.Row(0), s.Row(1), s.Row(2)}, []int{3, 1, 5, 1, 4, 5})
	want(t, s.SkippedLines, []int{2, 5, 6})
	want(t, s.Example, `"oops"`)
	_, err := table.Select(table.Columns[2])
	wantError(t, err, `column "name" holds text`, `line 2 has "a"`)
}

func TestLatencyLog(t *testing.T) {
	table := mustOpen(t, "../testdata/cases/latency.log")
	dur, _ := table.Find("dur")
	s, _ := table.Select(dur)
	want(t, []int{table.Rows(), s.Skipped, s.Unreadable, s.SkippedLines[0]}, []int{3000, 10, 0, 379})
	want(t, dur.Kind.String()+" "+dur.Unit, "duration ms")
	want(t, records(t, table)[1], []string{"2026-03-01T10:00:01Z", "200", "33ms", "GET /api/1"})
}

func TestColumnsAreChosenAsAPersonWould(t *testing.T) {
	name := func(c *Column) string {
		if c == nil {
			return "row"
		}
		return c.Name
	}
	for content, expected := range map[string]string{
		"classic/faithful.csv":  "eruptions waiting | eruptions waiting",
		"classic/iris.csv":      "sepal_length sepal_width | sepal_length sepal_width petal_length petal_width",
		"classic/nodata.csv":    "no equivalence | no equivalence",
		"classic/galaxies.csv":  "row velocity | velocity",
		"cases/latency.log":     "time dur | dur",
		"cases/calibration.csv": "conc abs | conc abs err",

		"id,h,w\n1,1.7,70\n2,1.6,65\n3,1.9,81\n":               "h w | h w",
		",h,w\n0,1.7,70\n1,1.6,65\n2,1.9,81\n":                 "h w | h w",
		"user_id,v\n907,1.5\n13,2.5\n55,2\n":                   "user_id v | v",
		"n,v\n0,1.5\n1,2.5\n2,2\n":                             "n v | v",
		"when,v\n2001,1.5\n2002,2.5\n2003,2\n":                 "when v | v",
		"dose,effect,weight\n0,1.5,7\n1,2.5,9\n2,2,8\n":        "dose effect | effect weight",
		"k,effect,sd\n0,1.5,0.1\n1,2.5,0.2\n2,2,0.1\n":         "k effect | effect sd",
		"y,z,x\n1.5,2,3.5\n2,1,0\n":                            "x y | y z x",
		"v,on,c\n5,2024-01-01,1\n7,2024-01-02,1\n":             "on v | v",
		"status,a,b\n200,1.5,3\n500,2,1.5\n404,4,2\n":          "a b | a b",
		"ts,v\n1700000000,1.5\n1700000060,3\n1700000090,2.5\n": "ts v | v",
	} {
		t.Run(content, func(t *testing.T) {
			path := "../testdata/" + content
			if strings.Contains(content, "\n") {
				path = writeFile(t, content)
			}
			table := mustOpen(t, path)
			x, y, _ := table.CurveColumns(nil, nil)
			mixture, _ := table.MixtureColumns()
			want(t, name(x)+" "+name(y)+" | "+text.List(mixture, " ", name), expected)
		})
	}
	table := mustRead(t, "a,b,c\n1.5,2,3\n2,7,1.5\n", Options{})
	a, b, c := table.Columns[0], table.Columns[1], table.Columns[2]
	for _, given := range [][5]*Column{{nil, a, nil, b, a}, {b, nil, nil, b, c}, {nil, nil, b, a, c}} {
		x, y, _ := table.CurveColumns(given[0], given[1], given[2])
		want(t, name(x)+name(y), name(given[3])+name(given[4]))
	}
	_, _, err := table.CurveColumns(a, nil, b, c)
	wantError(t, err, "no other column")
	_, err = mustRead(t, "a,b\nx,y\n", Options{}).MixtureColumns()
	wantError(t, err, "no column of numbers", `line 2 has "x"`)
}

func TestRowsLeadBackToTheirLines(t *testing.T) {
	content := "title\n\nn,note\n" + repeat("@,plain\r\n", 20_000) + repeat("# gap\n@,\"two\nlines\"\n", 20_000)
	for _, table := range []*Table{
		mustOpen(t, writeFile(t, "\uFEFF"+content)), mustOpen(t, writeFile(t, gzipped(content))), mustRead(t, content, Options{}),
	} {
		want(t, []int{table.Rows(), table.Line(0), table.Line(19_999), table.Line(39_999), len(table.lines.runs)}, []int{40_000, 4, 20_003, 80_002, 2})
		row, ok := table.RowAt(20_008)
		if _, comment := table.RowAt(20_007); row != 20_001 || !ok || comment {
			t.Errorf("RowAt gave %d, %v, %v", row, ok, comment)
		}
		sources, err := table.Sources(t.Context(), []int{39_999, 0, 19_999, 0})
		want(t, err, nil)
		want(t, sources, []string{`19999,"two lines"`, "0,plain", "19999,plain", "0,plain"})
		want(t, records(t, table)[39_999], []string{"19999", "two\nlines"})
	}
}

func TestALongPipeCanBeReadAgain(t *testing.T) {
	table := mustRead(t, "n,note\n"+repeat("@,"+strings.Repeat("x", 1000)+"\n", 2*spoolInMemory/1000), Options{})
	runtime.GC()
	sources, err := table.Sources(t.Context(), []int{1, 16_000})
	if err != nil || !strings.HasPrefix(sources[0], "1,x") || !strings.HasPrefix(sources[1], "16000,x") {
		t.Errorf("%.20q, %v", sources, err)
	}
}

func TestAChangedFileIsAnErrorButAGrownOneIsNot(t *testing.T) {
	path := writeFile(t, cleanTwin)
	table := mustOpen(t, path)
	want(t, os.WriteFile(path, []byte(cleanTwin+"4,5\n"), 0o600), nil)
	want(t, len(records(t, table)), 3)
	want(t, os.WriteFile(path, []byte(strings.Replace(cleanTwin, "2.5", "2.6", 1)), 0o600), nil)
	_, err := table.Sources(t.Context(), []int{0})
	wantError(t, err, "has changed")
	wantError(t, table.Records(t.Context(), func(int, []string) error { return nil }), "has changed")
}

func TestOpenNamesWhatItCannotRead(t *testing.T) {
	_, err := Open(t.Context(), "no\x1bsuch.csv", Options{})
	if wantError(t, err, "such.csv"); !errors.Is(err, os.ErrNotExist) {
		t.Error(err)
	}
	_, err = Open(t.Context(), t.TempDir(), Options{})
	wantError(t, err, "folder")
}

func TestProgressEndsAtTheSizeAndCanCancel(t *testing.T) {
	content := repeat("@,1.5\n", 100_000)
	var last [2]int64
	path := writeFile(t, content)
	_, err := Open(t.Context(), path, Options{Progress: func(read, total int64) { last = [2]int64{read, total} }})
	want(t, err, nil)
	want(t, last, [2]int64{int64(len(content)), int64(len(content))})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = Open(ctx, path, Options{Progress: func(_, _ int64) { cancel() }})
	want(t, err, context.Canceled)
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() { want(t, recover(), "from progress") }()
	mustRead(t, repeat("@,1.5\n", 200_000), Options{Progress: func(_, _ int64) { panic("from progress") }})
}

func TestFromColumnsIsACSVWithAHeader(t *testing.T) {
	table := FromColumns("demo", []string{"x", "y"}, [][]float64{{1, 2}, {math.Pi, math.Inf(1)}})
	want(t, records(t, table), [][]string{{"1", "3.141592653589793"}, {"2", ""}})
	sources, _ := table.Sources(t.Context(), []int{0})
	want(t, sources, []string{"1,3.141592653589793"})
	s, _ := table.Select(table.Columns...)
	want(t, s.SkippedLines, []int{3})
}
