package cli

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

var savedKinds = map[string][2]string{
	"curve":         {"fit", "cases/calibration.csv --sd err"},
	"mixture":       {"em", "classic/faithful.csv"},
	"log-mixture":   {"em", "cases/latency.log -x dur"},
	"curve-mixture": {"em", "classic/tonedata.csv -y tuned -k 2"},
}

func TestApplyAgreesWithOut(t *testing.T) {
	for name, c := range savedKinds {
		line, file := c[0]+" "+testdata+c[1], testdata+strings.Fields(c[1])[0]
		saved, want := saveAs(t, "saved.json", succeed(t, "", line+" --json").out), succeed(t, "", line+" --out -").out
		if succeed(t, "", "apply "+saved+" "+file).out != want || succeed(t, contentOf(t, file), "apply "+saved).out != want {
			t.Errorf("%s: apply differs from --out", name)
		}
	}
}

// The files in testdata/format1 were saved in format 1 and must open in every later version.
func TestFormat1StillOpens(t *testing.T) {
	for _, name := range append(slices.Collect(maps.Keys(savedKinds)), "piled-mixture") {
		stem := "testdata/format1/" + name
		want := records(t, contentOf(t, stem+".csv"))
		added := max(slices.Index(want[0], "fitted"), slices.Index(want[0], "component"))
		var input strings.Builder
		for _, row := range want {
			input.WriteString(strings.Join(row[:added], "\t") + "\n")
		}
		got := records(t, succeed(t, input.String(), "apply "+stem+".json").out)
		if !slices.EqualFunc(got, want, func(a, b []string) bool { return slices.EqualFunc(a, b, sameCell) }) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

// sameCell allows for the last bits, which differ between processors.
func sameCell(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return a == b || errX == nil && errY == nil && max(x-y, y-x) < 1e-11
}

func TestApplyTakesRowsAsTheyCome(t *testing.T) {
	rows := records(t, succeed(t, "note,CONC\nblank,50\n", "apply testdata/format1/curve.json").out)
	if got := rows[1]; !strings.HasPrefix(got[2], "0.52833") || got[3] != "" {
		t.Errorf("without y: got %q", got)
	}
	rows = records(t, succeed(t, "dur\n0.04s\n30s\n", "apply testdata/format1/log-mixture.json").out)
	if rows[1][1] != "2" || rows[2][7] != "true" {
		t.Errorf("in seconds: got %q", rows)
	}
}

func TestDamagedResultsAreRefusedByName(t *testing.T) {
	good := contentOf(t, "testdata/format1/mixture.json")
	for says, content := range map[string]string{
		"newer":           strings.Replace(good, `"format": 1`, `"format": 2`, 1),
		"unexpected EOF":  good[:len(good)/2],
		"more follows":    good + good,
		"no format":       "{}",
		"its kind":        strings.Replace(good, `"kind": "mixture"`, `"kind": "soup"`, 1),
		"name its column": strings.Replace(good, `"model"`, `"modem"`, 1),
		"damaged":         strings.ReplaceAll(good, `"cholesky"`, `"c"`),
	} {
		o := likely(t, "eruptions,waiting\n1,2\n", "apply", saveAs(t, "old.json", content))
		if contains(t, o.err, "old.json", says); o.status != 1 || o.out != "" {
			t.Errorf("%s: got %+v", says, o)
		}
	}
}

func TestExclusionsCarryIntoRows(t *testing.T) {
	rows := records(t, succeed(t, "x,y\n0,1\n1,3\n2,50\n3,7\n", "fit --degree 1 --exclude 4 --out -").out)
	if got := strings.Join(rows[3], ","); !strings.HasPrefix(got, "2,50,5,45,") || !strings.HasSuffix(got, ",excluded") {
		t.Errorf("got %q", rows)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	path := saveAs(t, "a\x1b[31m.csv", "\"=x\x1b[2J<b>&\u009b\",速度,note\n1,-2,=1+1\n2,-3.5e0,@sum\n3,-5,-2+3\n4,-6,\x1b]0;t\a\n5,-9,-5%\n")
	figure := filepath.Join(t.TempDir(), "f.svg")
	for _, line := range []string{"fit --at 2 --plot " + figure, "fit --json", "fit --out -", "em", "fit -y nothing"} {
		if o := likely(t, "", append(strings.Fields(line), path)...); strings.ContainsAny(o.out+o.err, "\x1b\a\u009b") {
			t.Errorf("%s printed a control character: %+v", line, o)
		}
	}
	rows := records(t, likely(t, "", "fit", path, "--out", "-").out)
	if got := []string{rows[0][0][:3], rows[1][1], rows[1][2], rows[2][1], rows[2][2], rows[3][2], rows[5][2]}; !slices.Equal(got, []string{"'=x", "-2", "'=1+1", "-3.5e0", "'@sum", "'-2+3", "-5%"}) {
		t.Errorf("got %q", got)
	}
	for decoder := xml.NewDecoder(strings.NewReader(contentOf(t, figure))); ; {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
	}
}

func TestWideCharactersKeepTablesAligned(t *testing.T) {
	lines := strings.Split(succeed(t, "速度,b\n1,2\n2,1\n4,5\n3,7\n9,3\n", "em -x 1,2 -k 1 --textbook").out, "\n")
	if at := func(line string) int { return ansi.StringWidth(line[:strings.LastIndex(line, ".")]) }; at(lines[3]) != at(lines[4]) {
		t.Errorf("the points are out of line:\n%s\n%s", lines[3], lines[4])
	}
}

func TestFigures(t *testing.T) {
	for name, opening := range map[string]string{"f.svg": "<?xml", "f.PNG": "\x89PNG", "f.pdf": "%PDF"} {
		for _, line := range []string{"fit --demo sine --n 200000", "em --demo signal", "em --demo faithful", "em --demo lines"} {
			path := filepath.Join(t.TempDir(), name)
			succeed(t, "", line+" --plot "+path)
			if content := contentOf(t, path); !strings.HasPrefix(content, opening) || len(content) > 1<<20 {
				t.Errorf("%s, %s: %d bytes starting %.8q", line, name, len(content), content)
			}
		}
	}
}

func TestInputsAreNeverOverwritten(t *testing.T) {
	const data = "x,y\n1,2\n2,3\n3,5\n"
	path := saveAs(t, "data.csv", data)
	link := filepath.Join(t.TempDir(), "link.svg")
	if err := os.Symlink(path, link); err != nil {
		t.Skip(err)
	}
	saved := saveAs(t, "saved.json", succeed(t, data, "fit --json").out)
	for _, line := range []string{"fit " + path + " --out " + path, "fit " + path + " --plot " + link, "apply " + saved + " " + path + " --out " + link, "apply " + saved + " " + path + " --out " + saved} {
		if o := likely(t, "", strings.Fields(line)...); o.status != 1 || !strings.Contains(o.err, "never overwritten") || contentOf(t, path) != data {
			t.Errorf("%s: got %+v", line, o)
		}
	}
}

func TestFailedWriteLosesNothing(t *testing.T) {
	path := saveAs(t, "rows.csv", "precious")
	err := new(files).Write(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return syscall.ENOSPC
	})
	if left, _ := os.ReadDir(filepath.Dir(path)); !errors.Is(err, syscall.ENOSPC) || contentOf(t, path) != "precious" || len(left) != 1 {
		t.Errorf("got %v and %d files", err, len(left))
	}
}

type failingWriter struct{ error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.error }

func TestClosedPipeIsQuietAndFullDiskIsNot(t *testing.T) {
	for _, line := range []string{"sample sine", "fit --demo sine", "em --demo signal --out -", "apply testdata/format1/mixture.json " + testdata + "classic/faithful.csv"} {
		for failure, status := range map[error]int{syscall.EPIPE: 0, syscall.ENOSPC: 1} {
			var said strings.Builder
			got := Console{Out: failingWriter{failure}, Err: &said}.Run(t.Context(), strings.Fields(line))
			if got != status || strings.Count(said.String(), "\n") != status {
				t.Errorf("%s, %v: status %d, saying %q", line, failure, got, said.String())
			}
		}
	}
}

func TestRowsKeepTheirOrderAcrossChunks(t *testing.T) {
	var input strings.Builder
	input.WriteString("x,y\n")
	for x := range 40_000 {
		if x%1000 == 999 {
			fmt.Fprintf(&input, "%d,NA\n", x)
		} else {
			fmt.Fprintf(&input, "%d,%d\n", x, 2*x+1)
		}
	}
	rows := records(t, succeed(t, input.String(), "fit --out -").out)[1:]
	for x, row := range rows {
		if row[0] != strconv.Itoa(x) || row[2] != strings.Replace(row[1], "NA", "", 1) || len(rows) != 40_000 {
			t.Fatalf("row %d of %d is %q", x, len(rows), row)
		}
	}
}
