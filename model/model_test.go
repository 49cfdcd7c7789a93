package model

import (
	"encoding/base64"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/figure"
)

func TestDegreeKeys(t *testing.T) {
	d := drive(t, demoSpec(t, "sine")).shows("degree ‹3›", "11.39", "β 22.18", "σ 0.2123")
	d.rush("right up + right right right right").shows("degree ‹9›", "highest that 10 distinct")
	d.keys("left right").shows("interpolates", "unbounded")
	d.rush("a left").shows("degree ‹2›", "Too stiff").rush("- - -").shows("degree ‹0›", "lowest")
	d.keys("j 9 enter [").shows("degree ‹4›", "5 points", "Showing degree 4")
	d.keys("] ] ] ] ] j 30 enter right").shows("Degree 30 is the highest")
}

func TestDemoKeys(t *testing.T) {
	d := drive(t, demoSpec(t, "sine"))
	first := d.result().Curve.Sigma
	if d.keys("r").shows("seed 1"); d.result().Curve.Sigma == first {
		t.Error("r drew the same sample")
	}
	d.keys("] }").shows("15 points", "noise 0.3")
	drive(t, fileSpec(t, "classic/cars.csv")).keys("r").shows("Only a generated demo")
}

func TestSteppingEqualsTheStepsFlag(t *testing.T) {
	for _, name := range []string{"signal", "faithful", "lines"} {
		spec := demoSpec(t, name)
		d := drive(t, spec).rush("right right right right right right right right left")
		spec.Steps = 7
		want, err := analysis.NewEngine().Run(t.Context(), spec, analysis.Observer{})
		if err != nil {
			t.Fatal(err)
		}
		if got := d.result().Mixture; !reflect.DeepEqual(got.Mixture, want.Mixture.Mixture) || got.LogLikelihood != want.Mixture.LogLikelihood {
			t.Errorf("%s: seven steps differ from --steps 7", name)
		}
	}
}

func TestHalfStepsAndJumps(t *testing.T) {
	d := drive(t, demoSpec(t, "signal")).keys("left").shows("This is the start")
	d.keys(".").shows("E-step", "iteration 0", "A 440.9")
	shares := d.screen().board.Charts[figure.Main].Bars.Shares
	if d.keys(".").shows("M-step", "iteration 1"); !reflect.DeepEqual(shares, d.screen().board.Charts[figure.Main].Bars.Shares) {
		t.Error("the M-step changed the responsibilities")
	}
	if d.keys("."); reflect.DeepEqual(shares, d.screen().board.Charts[figure.Main].Bars.Shares) {
		t.Error("the E-step left the responsibilities")
	}
	d.keys(", ,").shows("E-step", "iteration 0")
	d.keys("end").shows("Converged", "-1930.46").keys("home").shows("iteration 0", "-3319.44")
	d.keys("> > > space").shows("Converged")
	d.rush("up up").shows("components ‹4›", "iteration 0").rush("down down down down").shows("components ‹1›", "from 1 to 32")
	d.keys("a").shows("components ‹2› auto", "BIC by components")
}

func TestTicksOfAnEarlierPlayAreDropped(t *testing.T) {
	d := drive(t, demoSpec(t, "signal"))
	d.playing, d.ticks = true, 2
	if d.Update(playTick{generation: 1}); d.spec().Steps != 0 {
		t.Error("a stale tick made a step")
	}
	if d.Update(playTick{generation: 2}); d.spec().Steps != 1 {
		t.Error("the current tick made no step")
	}
}

func TestFileOpensConvergedAndWalksBack(t *testing.T) {
	d := drive(t, fileSpec(t, "cases/latency.log")).shows("[2 Mixture]", "components ‹3›", "converged", "dur (ms), log", "1 10 100 1000")
	best := d.result().Mixture.LogLikelihood
	d.keys("right").shows("This is the converged fit")
	if d.keys("left"); math.Abs(d.result().Mixture.LogLikelihood-best) > 0.01 || d.spec().Iteration != d.result().Mixture.End-1 {
		t.Errorf("one step back is at iteration %d, log L %g", d.spec().Iteration, d.result().Mixture.LogLikelihood)
	}
	d.keys("home").shows("iteration 0").keys("end").shows("converged")
	d.keys("!").shows("line 250", "GET /api/4").keys("enter").shows("line 250: dur 30000", "anomaly")
	d.keys("esc e down enter")
	if d.result().Mixture.Background != 0 {
		t.Error("the model menu left the background on")
	}
}

func TestWhatCannotBeFittedIsSaidOnScreen(t *testing.T) {
	d := drive(t, textSpec(t, "x,y\n1,2\n1,3\n1,5\n"))
	d.keys("1 d x down y enter").shows("constant").keys("esc esc right")
	if d.quit {
		t.Error("the explorer quit")
	}
	drive(t, textSpec(t, "v\n4\n")).shows("Cannot fit this").keys("right").shows("no fit")
	if !d.keys("q").quit {
		t.Error("q did not quit")
	}
}

func TestEditingPointsWithKeys(t *testing.T) {
	d := drive(t, demoSpec(t, "sine"))
	original := d.result().Curve.Coefficients
	d.keys("p").shows("line 7:", "residual", "leverage").keys("enter").shows("0.5555555555555556,").keys("esc")
	d.keys("x").shows("9 points", "1 excluded").keys("right K K").shows("1 moved").keys("i").shows("added point 1")
	d.keys("c").shows("--exclude 7", "--move 8=", "--add").keys("esc u u u u")
	if !reflect.DeepEqual(d.result().Curve.Coefficients, original) {
		t.Error("undoing every edit did not bring the fit back")
	}
	d.keys("u").shows("Nothing to undo").keys("U").shows("1 excluded")
}

func TestMouse(t *testing.T) {
	d := drive(t, demoSpec(t, "sine"))
	x, y := d.where("•", 3)
	before := d.result().Curve.Sigma
	if d.dragBy(x, y, 0, 6).shows("1 moved"); d.result().Curve.Sigma <= before {
		t.Error("dragging a point away did not worsen the fit")
	}
	d.keys("u").pointer(tea.MouseActionPress, tea.MouseButtonRight, x, y).shows("1 excluded")
	d.dragBy(40, 4, 0, 0).shows("1 added").keys("esc u u")
	d.pointer(tea.MouseActionPress, tea.MouseButtonWheelUp, 20, 8).shows("zoomed").keys("0")
	d.dragBy(78, 14, 0, 0).shows("degree ‹9›")

	x, y = d.where("2 Mixture", 0)
	d.dragBy(x, y, 0, 0)
	x, y = d.where("A", 3)
	for x > 47 {
		x, y = d.where("A", y+1)
	}
	if d.dragBy(x, y, -4, 0).shows("Moved by hand"); mean(d.result(), 0) > 3.5 {
		t.Errorf("dragging A left its mean at %g", mean(d.result(), 0))
	}
	x, y = d.where("0 ●", 18)
	if d.dragBy(x+2, y, 40, 0); !d.result().Mixture.Converged {
		t.Error("dragging the timeline to its end did not converge")
	}
}

func TestTuning(t *testing.T) {
	d := drive(t, demoSpec(t, "sine"))
	best := d.result().Curve.LogLikelihood
	if d.keys("t down right right").shows("below its maximum"); d.result().Curve.LogLikelihood >= best {
		t.Error("moving a coefficient did not lower log L")
	}
	if d.keys("esc"); d.result().Curve.LogLikelihood != best {
		t.Error("the curve did not return to its maximum")
	}
	d.keys("2 end")
	end, sd := d.result().Mixture.LogLikelihood, d.result().Mixture.Components[0].SD[0]
	if d.keys("t down right right"); math.Abs(d.result().Mixture.Components[0].SD[0]/sd-math.Exp(2*factorStep)) > 1e-12 {
		t.Error("two nudges did not widen A by two steps")
	}
	if d.keys("esc end"); math.Abs(d.result().Mixture.LogLikelihood-end) > 1e-6 || d.result().Mixture.Iteration <= 26 {
		t.Error("EM did not climb back from the nudge")
	}
	d.keys("g R").shows("pinned", "iteration 0")
}

func TestCurveTools(t *testing.T) {
	d := drive(t, fileSpec(t, "cases/calibration.csv")).keys("d down down w enter").shows("χ² 11.61", "degree ‹2› auto")
	d.keys("= 0.5 enter").shows("conc = 46.86").keys("@ 50 enter").shows("At 50, abs = 0.5283")
	d.keys("@ ctrl+u soon enter").shows("soon").keys("v").shows("Normal Q-Q")
	d = drive(t, demoSpec(t, "sine")).keys("j 9 enter > >").shows("ln λ ‹-13›").keys("b").shows("Bayes", "Evidence by degree")
	d.keys("m").shows("1/β = RSS/N").keys("esc F").shows("Fit").keys("F F").shows("90% from")
	d = drive(t, demoSpec(t, "wild")).resize(140, 45).shows("is an outlier", "R fits robustly").keys("R").shows("[3 Curve mixture]", "components ‹1›")
	if got := d.result().Mixture.Anomalies.Count; got != 6 {
		t.Errorf("the robust fit flags %d of the 6 wild points", got)
	}
}

func TestColumnsOfAMixture(t *testing.T) {
	d := drive(t, fileSpec(t, "classic/iris.csv")).keys("2").resize(140, 45).shows("↑ sepal_width")
	d.keys("y").shows("↑ petal_length").keys("d").shows("species", "text", "4.3 to 7.9")
	if d.keys("down down enter"); len(d.result().Data.X) != 1 || d.result().Data.Variables[0].Name != "petal_length" {
		t.Errorf("the picker chose %v", d.result().Data.Variables)
	}
}

func TestSavingOpeningAndCopying(t *testing.T) {
	files := folder(t.TempDir())
	d := drive(t, demoSpec(t, "sine"), func(c *Config) { c.Files = files })
	read := func(name string) string {
		content, _ := os.ReadFile(filepath.Join(string(files), name))
		return string(content)
	}
	d.keys("s enter enter").shows("Saved sine-curve.json").keys("right s enter enter").shows("exists").keys("enter")
	if !strings.Contains(read("sine-curve.json"), `"degree": 3,
  "coefficients"`) {
		t.Error("the file was replaced without a yes")
	}
	if d.keys("s enter enter down enter"); !strings.Contains(read("sine-curve.json"), "\"degree\": 4,\n  \"coefficients\"") {
		t.Error("the file was not replaced")
	}
	if d.keys("s down down enter enter s down enter enter"); !strings.Contains(read("sine-curve.svg"), "<svg") {
		t.Error("no figure was saved")
	}
	d.keys("c down down down down enter")
	if want := base64.StdEncoding.EncodeToString([]byte("likely fit --demo sine --degree 4")); d.sent.text.String() != "\x1b]52;c;"+want+"\a" {
		t.Errorf("sent %q", d.sent.text.String())
	}
	d.keys("o pgdown enter sine-curve.csv enter").shows("sine-curve.csv · 10 points")
	drive(t, demoSpec(t, "sine")).keys("s").shows("cannot be saved")
}

func TestBackgroundReplyIsNotTyping(t *testing.T) {
	d := drive(t, demoSpec(t, "sine"), func(c *Config) { c.Environment = c.Environment[:1] })
	d.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("]"), Alt: true}).rush("11;rgb:ffff/ffff/fafa ctrl+g right")
	if d.shows("degree ‹4›", "10 points"); !d.terminal.Light || d.sent.text.String() != "\x1b]11;?\a" {
		t.Errorf("light: %t after sending %q", d.terminal.Light, d.sent.text.String())
	}
}

func TestPasteIsNotTyping(t *testing.T) {
	d := drive(t, demoSpec(t, "sine"))
	if d.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("++q"), Paste: true}).settle().shows("degree ‹3›").quit {
		t.Error("a paste quit the explorer")
	}
}

func TestSlowWorkShowsProgressAndCancels(t *testing.T) {
	slots := make(chan struct{}, 1)
	d := drive(t, demoSpec(t, "signal"), func(c *Config) { c.Engine = c.Engine.Fork(slots) })
	slots <- struct{}{}
	for d.send(keyNamed("a")); d.busy() == nil; {
		d.hear()
	}
	d.shows("Searching", "iteration 0").send(keyNamed("m")).shows("still running")
	d.keys("esc").shows("Cancelled").keys("right").shows("iteration 1")
}

func TestUsersTextStaysText(t *testing.T) {
	d := drive(t, textSpec(t, "\"a\x1b]0;x\x07\u009b\",速度速度\n1,2\n2,3\n3,5\n4,4\n"))
	for _, keys := range []string{"", "d", "esc p enter", "esc c", "esc n"} {
		if view := d.keys(keys).View(); strings.ContainsAny(strings.ReplaceAll(view, "\x1b[", ""), "\x1b\x07\u009b") {
			t.Errorf("after %q the screen holds a control character: %q", keys, view)
		}
	}
}

func TestKeysPage(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Keys\n\n`?` shows this list in the explorer. Where two sections share a key, the earlier one wins.\n")
	page.WriteString("`go test ./model -run KeysPage -update` writes this page from the table in `model/actions.go`.\n")
	for _, g := range keyGroups() {
		fmt.Fprintf(&page, "\n## %s\n\n| key | does |\n|---|---|\n", g.title)
		for _, a := range g.actions {
			if a.help != "" {
				fmt.Fprintf(&page, "| `%s` | %s |\n", a.label, a.help)
			}
		}
	}
	requireFile(t, "../docs/keys.md", page.String())
}
