package analysis

import (
	"fmt"
	"strings"
	"testing"
)

func TestNotesNameTheirCause(t *testing.T) {
	const german = "Masse;Spannung;Fehler ±\n0,0;1,1;0,2\n1,5;4,1;0,2\n3,0;6,8;0,2\n4,5;10,2;0,2\n6,0;13,0;0,2\n"
	const wild = "t,mean v\n0,0.1\n1,1\n2,1.9\n3,9\n4,4.1\n5,5\n6,5.9\n7,7.1\n8,8\n"
	for _, c := range []struct {
		content, flags string
		code           Code
		want           string
	}{
		{german, "", NoteErrorBars, "Left out Fehler ±, which may hold error bars. Use it with --sd 'Fehler ±'."},
		{german, "--sd fehler", NoteErrorBars, ""},
		{german, "--at 2,5", NoteTwoValues, "Read 2,5 as two values. For one, write 2.5."},
		{german, "--solve 1.5,3", NoteTwoValues, ""},
		{wild, "--at 2,5", NoteTwoValues, ""},
		{wild, "--degree 1", NoteOutlier, "--exclude 5, or fit robustly: likely em FILE -x t -y 'mean v' --degree 1 -k 1 --background on"},
		{"a,b\n0,1\n1,\n2,5\n3,7.5\n", "", NoteSkipped, "Skipped 1 row without a number in b (line 3)."},
	} {
		note, _ := fitted(t, Curve, c.content, c.flags).Note(c.code)
		if got := note.String(); !strings.HasSuffix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s with %q: got %q, want %q", c.code, c.flags, got, c.want)
		}
	}
}

func TestAccessLogOpensOnItsCompleteColumns(t *testing.T) {
	var log strings.Builder
	for i := range 200 {
		upstream := fmt.Sprint(0.01 * float64(1+i*i%37))
		if i%3 == 0 {
			upstream = "-"
		}
		fmt.Fprintf(&log, `{"path": "/a", "status": %d, "http": {"seconds": %g, "upstream": "%s"}}`+"\n", 200+i%7/6*204, 0.001*float64(1+i*i%89), upstream)
	}
	r := fitted(t, Mixture, log.String(), "-k 1")
	if r.Data.Skipped() > 0 || len(r.Data.X) != 1 || NaturalKind(r.Data.Table) != Mixture {
		t.Errorf("took %v for a %v, skipping %d rows", r.Data.Variables, NaturalKind(r.Data.Table), r.Data.Skipped())
	}
	if name := fitted(t, Mixture, log.String(), "-k 1 -x upstream").Data.Variables[0].Name; name != "http.upstream" {
		t.Errorf("upstream finds %s", name)
	}
}

func TestConstantExplainsNothing(t *testing.T) {
	if got := fitted(t, Curve, "", "--demo sine --n 30 --degree 0").Curve.RSquared; got != 0 {
		t.Errorf("R² is %g", got)
	}
}
