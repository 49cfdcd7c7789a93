package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestSineMatchesItsReference(t *testing.T) {
	r := fitJSON(t, "", "fit --demo sine --at 0.25")
	if r.Format != 1 || r.Kind != "curve" || r.N != 10 || r.Degree != 3 {
		t.Errorf("got %+v", r)
	}
	near(t, "w", 1e-7, r.Coefficients, 0.18106302, 11.3901447, -34.34938915, 22.88651559)
	near(t, "β, σ, AIC, BIC, LOO", 1e-6, []float64{*r.Beta, r.Sigma, r.AIC, r.BIC, r.LOORMSE}, 22.178340, 0.212342, 7.387609, 8.900535, 0.421560)
	near(t, "plug-in", 1e-12, r.Predictions[0].Plugin, 0.8900930131665118, 1.5886353529253194)
	near(t, "prediction", 1e-12, r.Predictions[0].Prediction, 0.6247469218902859, 1.8539814442015454)
	near(t, "confidence", 1e-12, r.Predictions[0].Confidence, 0.9327735395500213, 1.54595482654181)
	near(t, "the sample, piped", 0, fitJSON(t, succeed(t, "", "sample sine").out, "fit").Coefficients, r.Coefficients...)

	if r = fitJSON(t, "", "fit --demo sine --degree 9"); r.Beta != nil || r.LogLikelihood != nil || r.note("interpolates") == "" {
		t.Errorf("the interpolating fit is %+v", r)
	}
}

func TestSignalMatchesItsReference(t *testing.T) {
	var reference struct {
		Iterations []struct {
			Weights, Means, SDs []float64
			LogLikelihood       float64 `json:"log_likelihood"`
		}
	}
	if err := json.Unmarshal([]byte(contentOf(t, testdata+"seeds/signal.json")), &reference); err != nil {
		t.Fatal(err)
	}
	for _, from := range []string{"--demo signal", testdata + "seeds/signal.csv --weights .5,.5 --means 5,-5 --sds 1,5"} {
		r := fitJSON(t, "", "em --steps 12 --trace "+from)
		if len(r.Trace) != len(reference.Iterations) || r.Iterations != 12 {
			t.Fatalf("%d iterations traced", len(r.Trace))
		}
		for i, want := range reference.Iterations {
			for k, c := range r.Trace[i].Components {
				var sd []float64
				_ = json.Unmarshal(c.SD, &sd)
				near(t, fmt.Sprint("iteration ", i), 1e-9, []float64{*r.Trace[i].LogLikelihood, c.Weight, c.Mean[0], sd[0]}, want.LogLikelihood, want.Weights[k], want.Means[k], want.SDs[k])
			}
		}
	}
}

func TestCalibration(t *testing.T) {
	line := "fit " + testdata + "cases/calibration.csv --sd err --level .95 "
	r := fitJSON(t, "", line+"--at 50,200 --solve 0.5,-1")
	if r.Degree != 2 || len(r.Solutions) != 1 || r.note("no-solution") == "" || r.note("extrapolation") == "" {
		t.Fatalf("got %+v", r)
	}
	near(t, "χ²", 0.05, []float64{r.Chi2}, 11.6)
	near(t, "y", 5e-4, r.Predictions[0].Prediction, 0.511, 0.546)
	near(t, "x", 5e-3, append(r.Solutions[0].Interval, r.Solutions[0].X), 45.08, 48.76, 46.86)
	contains(t, fitJSON(t, "", line+"--degree 1").note("misfit"), "123", "8 degrees")
	contains(t, succeed(t, "", line+"--solve 0.5").out, "y = 0.01242", "46.863", "45.076 to 48.765")
}

func TestMissingCell(t *testing.T) {
	const data = "x,y\n0,1\n1,3\n2,\n3,7\n4,9\n"
	r := fitJSON(t, data, "fit")
	near(t, "w", 0, r.Coefficients, 1, 2)
	if contains(t, r.note("skipped"), "line 4"); r.Skipped != 1 || r.N != 4 {
		t.Errorf("got %+v", r)
	}
	if rows := records(t, succeed(t, data, "fit --out -").out); len(rows) != 6 || strings.Join(rows[3], ",") != "2,,,,," || rows[4][2] != "7" {
		t.Errorf("got %q", rows)
	}
}

func TestLatencyLog(t *testing.T) {
	line := "em " + testdata + "cases/latency.log -x dur"
	r := fitJSON(t, "", line)
	if r.K != 3 || r.Scale != "log" || r.Skipped != 10 || r.Background == 0 || !r.Converged {
		t.Fatalf("got %+v", r)
	}
	near(t, "medians", 0.05, []float64{r.Components[0].Center[0] / 3, r.Components[1].Center[0] / 40, r.Components[2].Center[0] / 250}, 1, 1, 1)
	for code, flag := range map[string]string{"components": "-k", "scale": "--scale", "background": "--background", "resolution": "--resolution", "pile": "15 rows are exactly 30000"} {
		contains(t, r.note(code), flag)
	}
	slow, others := 0, 0
	for _, row := range records(t, succeed(t, "", line+" --out -").out) {
		if row[len(row)-1] == "true" && len(row[2]) >= len("2000ms") {
			slow++
		} else if row[len(row)-1] == "true" {
			others++
		}
	}
	if slow != 20 || others > 4 || r.Anomalies != slow+others {
		t.Errorf("flagged %d slow rows and %d others, and counted %d", slow, others, r.Anomalies)
	}
	contains(t, succeed(t, "", line).out, "line 543", "dur=12000ms")
}

func TestStartsAndIterations(t *testing.T) {
	file := testdata + "classic/faithful.csv"
	r := fitJSON(t, "", "em "+file+" --means 4,80;2,50 --sds 1,10;1,10")
	near(t, "from an explicit start", 1e-3, []float64{*r.LogLikelihood, r.Components[0].Mean[1]}, -1130.264, 79.968)
	near(t, "across the plateau", 0.05, []float64{*fitJSON(t, "", "em --demo faithful --means -1,1;1,-1 --sds 1,1").LogLikelihood}, -385.5)
	searched := fitJSON(t, "", "em "+file+" --textbook -k 2 --trace")
	near(t, "--iteration", 0, []float64{*fitJSON(t, "", "em "+file+" --textbook -k 2 --iteration 2").LogLikelihood}, *searched.Trace[2].LogLikelihood)
	curves := fitJSON(t, "", "em "+testdata+"classic/tonedata.csv -x stretchratio -y tuned -k 2 --textbook")
	if near(t, "curves", 0.01, []float64{*curves.LogLikelihood}, 145.4168); curves.Kind != "curve-mixture" || curves.Components[0].SD[0] == '[' {
		t.Errorf("got %+v", curves)
	}
}

func TestCountsEqualExpandedRows(t *testing.T) {
	counted, expanded := "value,count\n", "value\n"
	for value, count := range []int{3, 20, 65, 90, 60, 22, 4} {
		counted += fmt.Sprintf("%d,%d\n", value+7, count)
		expanded += strings.Repeat(fmt.Sprintln(value+7), count)
	}
	a, b := fitJSON(t, counted, "em --count count"), fitJSON(t, expanded, "em")
	if near(t, "log L and BIC", 1e-8, []float64{*a.LogLikelihood, a.BIC}, *b.LogLikelihood, b.BIC); a.N != b.N || a.K != 1 {
		t.Errorf("got %+v", a)
	}
}

func TestBadInputGetsOneLine(t *testing.T) {
	const line = "x,y,s\n1,2,1\n2,3,0\n3,5,1\n"
	for _, c := range []struct {
		input, line string
		status      int
		says        string
	}{
		{"", "fit nowhere.csv", 1, "nowhere.csv"},
		{"", "nowhere.csv", 1, "nowhere.csv"},
		{line, "fit -y z", 1, `"x", "y", "s"`},
		{line, "fit --sd s", 1, "line 3"},
		{line, "fit -y y --degree 5", 1, "there are only 3"},
		{line, "fit --exclude 9", 1, "line 9"},
		{"x,y\n1,2\n", "fit", 1, "too few"},
		{"x,y\n1,2\n1,3\n1,4\n", "fit -x x -y y", 1, "constant"},
		{"x\n5\n5\n5\n", "em", 1, "equal"},
		{"x\n5\n", "em", 1, "row"},
		{"\x00\x01\x02\x03\x00", "em", 1, "binary"},
		{"", "", 2, "likely fit or likely em"},
		{"", "fit", 2, "--demo"},
		{"", "fit a b", 2, "[FILE]"},
		{"", "fit --colour", 2, "--colour"},
		{"", "fit --demo sign", 2, "sine"},
		{"", "fit --demo sine --degree 31", 2, "0 to 30"},
		{"", "fit --demo sine --level 95", 2, "0.95"},
		{"", "fit --demo sine --ridge 1 --bayes", 2, "--ridge"},
		{"", "fit --demo sine --at soon", 2, "soon"},
		{"", "fit --demo sine --plot a.gif", 2, ".svg"},
		{"", "em --demo signal -k 0", 2, "auto"},
		{"", "em --demo signal --means 1,2 --sds 1", 2, "same number"},
		{"", "em --demo signal --means 1,2 -k 3", 2, "-k"},
		{"", "em --demo signal --steps 1 --iteration 1", 2, "--steps"},
		{"", "--demo signal -k 2 --bayes", 2, "--bayes"},
		{"", "--demo sine --at soon", 2, "soon"},
		{"", "--demo sine --exclude 99", 1, "line 99"},
		{"", "--demo sine -y z", 1, `"x", "y"`},
		{"x\n5\n", "apply testdata/format1/curve.json", 1, `"conc"`},
		{"conc,err\n5,1\n6,0\n", "apply testdata/format1/curve.json", 1, "line 3"},
		{"conc\n5ms\n", "apply testdata/format1/curve.json", 1, "plain numbers"},
		{"dur\n5 kg\n", "apply testdata/format1/log-mixture.json", 1, "fitted in ms"},
		{"", "--lesson cooking", 2, "overfitting"},
		{"", "sample faithful --n 5", 2, "generated"},
	} {
		o := likely(t, c.input, strings.Fields(c.line)...)
		if o.status != c.status || o.out != "" || strings.Count(o.err, "\n") != 1 || !strings.Contains(o.err, c.says) {
			t.Errorf("likely %s: got %+v, want status %d and one line with %q", c.line, o, c.status, c.says)
		}
	}
}

func TestCompletion(t *testing.T) {
	complete := func(words ...string) string { return likely(t, "", append([]string{"__complete"}, words...)...).out }
	contains(t, complete("fit", "--demo", ""), "sine\t", "faithful\t")
	contains(t, complete("sample", ""), "signal\t")
	contains(t, complete("--lesson", ""), "plateau\t")
	contains(t, complete("em", "--cov", ""), "tied\n")
	contains(t, complete("em", testdata+"classic/iris.csv", "-x", "sepal_length,"), "sepal_length,petal_width\n")
}
