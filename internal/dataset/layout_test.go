package dataset

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

func encoded(e encoding.Encoding, s string) string {
	s, _ = e.NewEncoder().String(s)
	return s
}

func gzipped(s string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(s))
	w.Close()
	return packed.String()
}

const cleanTwin = "x,y\n1,2.5\n2,-3\n3,1200.25\n"

var twins = map[string]string{
	"no final newline":   strings.TrimSpace(cleanTwin),
	"CRLF":               strings.ReplaceAll(cleanTwin, "\n", "\r\n"),
	"CR":                 strings.ReplaceAll(cleanTwin, "\n", "\r"),
	"byte-order mark":    "\uFEFF" + cleanTwin,
	"UTF-16LE":           encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), cleanTwin),
	"UTF-16BE":           encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), cleanTwin),
	"gzip":               gzipped(cleanTwin),
	"tabs":               strings.ReplaceAll(cleanTwin, ",", "\t"),
	"padded":             strings.ReplaceAll(cleanTwin, ",", " , "),
	"spaces":             strings.ReplaceAll(cleanTwin, ",", " "),
	"trailing separator": strings.ReplaceAll(cleanTwin, "\n", ",\n"),
	"rows end in one":    "x;y\n1;2.5;\n2;-3;\n3;1200.25;\n",
	"uneven tabs":        "x\ty\n1\t\t2.5\n2\t\t-3\n3\t1200.25\n",
	"aligned":            "  x        y\n---  -------\n  1      2.5\n  2       -3  # odd\n  3  1200.25 \n",
	"quoted":             "\"x\",\"y\"\n\"1\", \"2.5\"\n\"2\",\"-3\"\n\"3\",\"1,200.25\"\n",
	"German":             "x;y\n1;2,5\n2;−3\n3;1.200,25\n",
	"French":             "x\ty\n1\t2,5\n2\t-3\n3\t1\u202f200,25\n",
	"Swiss":              "x;y\n1;2.5\n2;3-\n3;1'200.25\n",
	"commas and spaces":  "x y\n1 2,5\n2 -3,0\n3 1200,25\n",
	"sep line":           "sep=|\nx|y\n1|2.5\n2|(3)\n3|1200.25\n",
	"Markdown":           "```\n| x | y |\n|---|--:|\n| 1 | 2.5 |\n| 2 | -3 |\n| 3 | 1200.25 |\n```\n",
	"psql":               " x |    y\n---+--------\n 1 |     2.5\n 2 |      -3\n 3 | 1200.25\n(3 rows)\n\n",
	"titles":             "Run 7, second try\n2026-03-01\n\n" + cleanTwin,
	"metadata":           "Operator,Ann\nSamples,3\n\n" + cleanTwin,
	"offset":             ",,\n,Results,\n,x,y\n,1,2.5\n,,\n,2,-3\n,3,1200.25\n",
	"group titles":       "Input,Output\n" + cleanTwin,
	"comments":           "# it's \"raw\nx,y\n1,2.5\n#9,9\n\n2,-3\n  \n3,1200.25\n# end\n",
	"savetxt":            "# x y\n1.0e+00 2.5e+00\n2.0e+00 -3.0e+00\n3.0e+00 1.20025D+03\n",
	"total":              cleanTwin + "Total,1199.75\n",
	"footer":             cleanTwin + "\nSource: the lab, Oslo, Norway\n",
	"JSON Lines":         "{\"x\":1,\"y\":2.5}\n\n{\"y\":\"-3\",\"x\":2}\r\n{\"x\":3,\"y\":1200.25}",
	"JSON array":         "[\n {\n \"x\": 1,\n \"y\": 2.5\n },{\"x\":2,\"y\":-3},{\"x\":3,\"y\":1.20025e3}\n]\n",
	"wrapped JSON":       `{"n":3,"data":[{"x":1,"y":2.5},{"x":2,"y":-3},{"x":3,"y":1200.25}],"next":null}`,
	"log":                "x=1 y=2.5\nx=2, y=\"-3\"\n\x1b[32mx\x1b[0m=3,y=1200.25\n",
}

func TestEverySpellingGivesTheCleanTwin(t *testing.T) {
	for name, content := range twins {
		t.Run(name, func(t *testing.T) {
			for _, table := range []*Table{mustRead(t, content, Options{}), mustOpen(t, writeFile(t, content))} {
				want(t, describe(table), "x=1 2 3; y=2.5 -3 1200.25")
				want(t, strings.TrimSpace(records(t, table)[2][0])[:1], "3")
			}
		})
	}
}

func TestLayouts(t *testing.T) {
	for _, c := range []struct{ content, want string }{
		{"5\n6.5\n", "column1=5 6.5"},
		{"5", "column1=5"},
		{"1,2\n2,4\n", "column1=1 2; column2=2 4"},
		{"100 200\n300 400\n", "column1=100 300; column2=200 400"},
		{"3,05\n2,5\n", "column1=3.05 2.5"},
		{"mass\n1,5\n2,25\n", "mass=1.5 2.25"},
		{"1,5;2,5\n3,5;4,5\n", "column1=1.5 3.5; column2=2.5 4.5"},
		{"reaction time\n12 ms\n1.5 s\n14 ms\n", "reaction time[ms]=12 1500 14"},
		{"Survey\nage\n31\n45\n", "age=31 45"},
		{"v\n#DIV/0!\n1\n2\nERR\n3\n", "v=NaN 1 2 NaN 3"},
		{"name,score\nann,absent\nbob,3\ncy,4\n", "name; score=NaN 3 4"},
		{"room name,v\nRoom 101,5\nRoom 102,6\n", "room name; v=5 6"},
		{"t,h\ns,m\n1,2\n", "t[s]=1; h[m]=2"},
		{"time (s) height (m)\n1 2\n3 4\n", "time (s)=1 3; height (m)=2 4"},
		{"wave length   counts\n400 2\n500 4\n", "wave length=400 500; counts=2 4"},
		{"A,,B,\nmean,sd,mean,sd\n1,2,3,4\n", "A mean=1; A sd=2; B mean=3; B sd=4"},
		{"x,x,\n1,2,3\n", "x=1; x_2=2; column3=3"},
		{"2theta,Na\n10,1\n20,2\n", "2theta=10 20; Na=1 2"},
		{"Na\n1\n2\n", "Na=1 2"},
		{"land,2019,2020\nfr,5,9\nde,7,6\n", "land; 2019=5 7; 2020=9 6"},
		{",0,1\n0,1.5,2\n1,2.5,3\n", "column1=0 1; 0=1.5 2.5; 1=2 3"},
		{"\"a\" \"b\"\n\"1\" 5 6\n\"2\" 7 8\n", "column1=1 2; a=5 7; b=6 8"},
		{"#,v\n1,5\n2,6\n", "column1=1 2; v=5 6"},
		{"colour,v\n#ff0000,5\n#00ff00,6\n", "colour; v=5 6"},
		{"a,b,c\n1,2,3\n4,5\n6,7,8\n", "a=1 4 6; b=2 5 7; c=3 NaN 8"},
		{"  a    b    c\n  1    2    3\n  4         5\n  6    7    8\n", "a=1 4 6; b=2 NaN 7; c=3 5 8"},
		{"a b c\n100 200 300\n4 5\n600 700 800\n", "a=100 NaN 600; b=200 NaN 700; c=300 NaN 800"},
		{"city v\nOslo 1\nNew York 2\nRome 3\n", "city; v=1 2 3"},
		{"time v\n2024-03-01 10:00 1\n2024-03-01 11:00 2\n", "time=2024-03-01 10:00:00 2024-03-01 11:00:00; v=1 2"},
		{"size,note\n1,5\" pipe\n2,\"a\nb, \"\"c\"\"\"\n3,\"Big\" Al\n", "size=1 2 3; note"},
		{"v,query\n1,a=1 b=2\n2,a=3 b=4\n", "v=1 2; query"},
		{"name,v\nann,1\nbob,2\ncy,\n", "name; v=1 2 NaN"},
		{"film,v\nUp,1\nTotal Recall,2\n", "film; v=1 2"},
		{"ip,v\n192.168.100.200,1.234\n192.168.100.201,2.345\n", "ip; v=1.234 2.345"},
		{"x,y\n1,2\nx,y\n3,4\n", "x=1 NaN 3; y=2 NaN 4"},
		{"a,b\nx,y\n", "a; b"},
		{"city a b\nOslo 1 2\nRome 3 4 odd\nBern 5 6\n", "city; a=1 NaN 5; b=2 NaN 6"},
		{"1,\n2,3\n4,5\n", "column1=1 2 4; column2=NaN 3 5"},
		{"name,v\nA,1\nB,2\n\nC,n.d.\nD,4\n", "name; v=1 2 NaN 4"},
		{"Gain,2\nRate,100\nx,y\n0,1\n1,2.5\n2,3\n", "x=0 1 2; y=1 2.5 3"},
		{"Gain 2\nRate 100\nWidth 7\nt a b\n0 1 2\n1 2 3.5\n", "t=0 1; a=1 2; b=2 3.5"},
		{"gain=2\nrate=100\nx y\n0 1\n1 2.5\n", "x=0 1; y=1 2.5"},
		{"Results\nSensor 1\n1.5\n3\n", "Sensor 1=1.5 3"},
		{"     12 foo\n      3 bar baz\n      7 qux\n", "column1=12 3 7; column2"},
		{"USER PID COMMAND\nroot 1 init splash\nbob 22 vim a\nbob 23 top\nbob 24 sleep long\n", "USER; PID=1 22 23 24; COMMAND"},
		{`{"a":{"b":1,"c":[1]},"s":"\u00e9"}` + "\n" + `{"a":{"b":NaN},"late":2}`, "a.b=1 NaN; a.c; s; late=NaN 2"},
		{"[2024-03-01 10:00:00,250] INFO done (took=1m30s)\n[2024-03-01 10:00:01,000] WARN msg=\"a b=1\" took=2s\n",
			"time=2024-03-01 10:00:00.25 2024-03-01 10:00:01; took[s]=90 2; text; msg"},
		{"PING a\n64 bytes from a: seq=1 time=12.3 ms\n64 bytes from a: seq=2 time=9 ms\n", "text; seq=NaN 1 2; time[ms]=NaN 12.3 9"},
	} {
		t.Run(c.content, func(t *testing.T) { want(t, describe(mustRead(t, c.content, Options{})), c.want) })
	}
}

func TestFlagsSettleWhatTheFileCannot(t *testing.T) {
	for _, c := range []struct {
		content string
		options Options
		want    string
	}{
		{"v\n1,234\n", Options{Decimal: "comma"}, "v=1.234"},
		{"v\n1,234\n", Options{Decimal: "point"}, "v=1234"},
		{"v\n1.234\n", Options{Decimal: "comma"}, "v=1234"},
		{"3,5\n1,25\n", Options{Decimal: "comma"}, "column1=3.5 1.25"},
		{`{"a":1.234,"b":"1,234"}`, Options{Decimal: "comma"}, "a=1.234; b=1.234"},
		{"d\n01/02/2024\n", Options{DateOrder: "dmy"}, "d=2024-02-01"},
		{"d\n01/02/2024\n", Options{DateOrder: "mdy"}, "d=2024-01-02"},
		{"10,20\n1,2.5\n", Options{Header: "yes"}, "10=1; 20=2.5"},
		{"oops,2\n3,4\n5,6\n", Options{Header: "no"}, "column1=NaN 3 5; column2=2 4 6"},
		{encoded(japanese.ShiftJIS, "表示,値\n1,2\n"), Options{Encoding: "Shift_JIS"}, "表示=1; 値=2"},
	} {
		t.Run(c.content, func(t *testing.T) { want(t, describe(mustRead(t, c.content, c.options)), c.want) })
	}
}

func TestProblemsNameTheirCause(t *testing.T) {
	long := "x,y\n" + repeat("@,1.5\n", 40_000)
	for name, c := range map[string]struct {
		content string
		options Options
		parts   []string
	}{
		"empty":          {parts: []string{"in: the input is empty"}},
		"header only":    {content: "x,y\n", parts: []string{"no rows"}},
		"comma":          {content: "v\n980\n1,234\n", parts: []string{`"v"`, `line 3 has "1,234"`, "--decimal"}},
		"point":          {content: "a;v\n1;980\n2;1.200\n", parts: []string{`line 3 has "1.200"`, "--decimal"}},
		"both marks":     {content: "a;v\n1;1.5\n2;2,5\n", parts: []string{`line 2 has "1.5" and line 3 has "2,5"`, "--decimal"}},
		"date order":     {content: "d\n01/02/2024\n", parts: []string{`line 2 has "01/02/2024"`, "--dates"}},
		"both orders":    {content: "d\n13/02/2024\n02/13/2024\n", parts: []string{"line 2", "line 3", "--dates"}},
		"wrong order":    {"d\n01/02/2024\n13/02/2024\n", Options{DateOrder: "mdy"}, []string{"--dates mdy", "line 3"}},
		"currencies":     {content: "p\n$5\n€6\n", parts: []string{"mixes units", `"$5"`, `"€6"`}},
		"extra cell":     {content: long + "1,2,3\n4,5\n", parts: []string{"line 40002 has 3 cells"}},
		"extra cells":    {content: "x,y\n1,5,2,5\n3,5,4,5\n", parts: []string{"line 2 has 4 cells"}},
		"open quote":     {content: long + "1,\"2\n3,4\n", parts: []string{"line 40002 opens a quote"}},
		"stray quotes":   {content: "x,n\n1,a\n2,\"b\n3,\"c\n", parts: []string{"line 3 opens a quote"}},
		"Latin-1":        {content: long + "1,2 \xb5m\n", parts: []string{"line 40002 is not UTF-8", "--encoding"}},
		"Latin-1 header": {content: "x,\xb5m\n1,2\n", parts: []string{"line 1 is not UTF-8", "--encoding"}},
		"bare UTF-16":    {content: "x\x00\n\x001\x00\n\x00", parts: []string{"--encoding utf-16le"}},
		"PNG":            {content: "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01\x02", parts: []string{"in: this is a binary file"}},
		"zip":            {content: "PK\x03\x04junk", parts: []string{"zip archive"}},
		"cut gzip":       {content: gzipped(long)[:5000], parts: []string{"cut short"}},
		"cut JSON":       {content: "[{\"x\":1},\n{\"x\":2}", parts: []string{"line 2", "cut short"}},
		"bad JSON":       {content: "{\"x\":1}\n{\"x\":\x1b}\n", parts: []string{"line 2", "not valid JSON"}},
		"JSON numbers":   {content: "[1, 2, 3]\n", parts: []string{"does not hold objects"}},
		"sheet of a CSV": {"x\n1\n", Options{Sheet: "a"}, []string{"--sheet"}},
		"bad flag":       {"x\n1\n", Options{Decimal: "dot"}, []string{"--decimal must be point or comma"}},
		"bad encoding":   {"x\n1\n", Options{Encoding: "klingon"}, []string{`unknown --encoding "klingon"`}},
	} {
		t.Run(name, func(t *testing.T) { wantError(t, problem(t, c.content, c.options), c.parts...) })
	}
}

func TestNotesTellWhatWasLeftOutOrAssumed(t *testing.T) {
	for content, note := range map[string]string{
		twins["titles"]:             `Left out 2 lines above the table, starting with "Run 7, second try".`,
		twins["total"]:              `Left out the footer: line 5 has "Total,1199.75".`,
		twins["wrapped JSON"]:       `Read the rows under "data".`,
		"3,5\n1,25\n":               `Read "3,5" as two columns; --decimal comma makes it one number.`,
		"t\n2024-03-01T10:00+02:00": `Times in "t" are converted to UTC.`,
		"t\n10:30\n":                `Read "10:30" in "t" as hours and minutes.`,
		cleanTwin + "# a comment\n": "",
	} {
		want(t, strings.Join(mustRead(t, content, Options{}).Notes(), "|"), note)
	}
}

// The last cell of a long file may be the one that says how to read the first.
func TestLateCellsDecideTheReading(t *testing.T) {
	for _, c := range []struct{ header, early, late, want string }{
		{"n\tv\n", "@\t1,234\n", "0\t2,5\n", "1.234"},
		{"n\tv\n", "@\t1,234\n", "0\t1,234,567\n", "1234"},
		{"n\tv\n", "@\t1.234\n", "0\t2,5\n", "1234"},
		{"n,v\n", "@,01/02/2024\n", "0,13/02/2024\n", "2024-02-01"},
		{"n,v\n", "@,1.1s\n", repeat("@,5ms\n", 30_001), "1100"},
		{"n,v\n", "@,7\n", "0,7\nTotal,9\n", "7"},
	} {
		table := mustOpen(t, writeFile(t, c.header+repeat(c.early, 30_000)+c.late))
		v := table.Columns[1]
		s, err := table.Select(v)
		if err != nil || s.Skipped > 0 || s.ExampleLine > 0 {
			t.Fatal(c.early, err, s.Skipped, s.Example)
		}
		want(t, []string{v.Format(v.Values[0]), v.Format(v.Values[29_999])}, []string{c.want, c.want})
	}
	for _, line := range []string{`{"n":@}` + "\n", "n=@\n"} {
		late := strings.Replace(strings.Replace(line, "@}", `0,"v":"3ms"}`, 1), "@", "0 v=3ms", 1)
		table := mustRead(t, repeat(line, 30_000)+late+repeat(line, 30_000), Options{})
		s, err := table.Select(table.Columns...)
		if err != nil {
			t.Fatal(err)
		}
		want(t, s.Values, [][]float64{{0}, {3}})
		want(t, records(t, table)[s.Row(0)], []string{"0", "3ms"})
	}
}
