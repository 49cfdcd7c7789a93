package model

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/charmbracelet/x/exp/golden"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/ui"
)

// requireFile compares a generated file, or with -update writes it.
func requireFile(t *testing.T, path, want string) {
	t.Helper()
	if flag.Lookup("update").Value.String() == "true" {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("%s is out of date: run this test with -update", path)
	}
}

func TestFrames(t *testing.T) {
	colourless := ui.Environment{"TERM=xterm-256color", "NO_COLOR=1"}
	for _, c := range []struct {
		name, demo, keys string
		width, height    int
		environment      ui.Environment
	}{
		{"curve-80x24", "sine", "", 80, 24, nil},
		{"curve-140x45", "sine", "", 140, 45, nil},
		{"mixture-80x24", "signal", "right right right", 80, 24, nil},
		{"mixture-140x45", "signal", "right right right", 140, 45, nil},
		{"scatter-80x24", "faithful", "j 50 enter", 80, 24, colourless},
		{"curves-80x24", "lines", "j 8 enter", 80, 24, colourless},
		{"ascii-80x24", "sine", "", 80, 24, ui.Environment{"TERM=linux", "LANG=C", "NO_COLOR=1"}},
		{"smallest", "signal", "right", ui.MinWidth, ui.MinHeight, colourless},
		{"tiny", "sine", "", 20, 5, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := drive(t, demoSpec(t, c.demo), func(config *Config) {
				if c.environment != nil {
					config.Environment = c.environment
				}
			})
			golden.RequireEqual(t, []byte(d.resize(c.width, c.height).keys(c.keys).text()))
		})
	}
}

func TestColourlessAndASCIIFramesHoldNothingElse(t *testing.T) {
	d := drive(t, demoSpec(t, "sine"), func(c *Config) { c.Environment = ui.Environment{"TERM=linux", "LANG=C", "NO_COLOR=1"} })
	for _, keys := range []string{"", "> p", "m", "esc ?", "esc 2 right t", "m", "esc 3 end", "l enter", "o down down down down enter end"} {
		view := d.resize(140, 45).keys(keys).View()
		if strings.ContainsFunc(view, func(r rune) bool { return r > '~' || r == 0x1b }) || strings.Count(view, "?") > 2 {
			t.Errorf("after %q:\n%s", keys, view)
		}
	}
}

func TestResidualStripShowsAThinBand(t *testing.T) {
	spec := fileSpec(t, "cases/calibration.csv")
	spec.SD = "err"
	d := drive(t, spec, func(c *Config) { c.Environment = ui.Environment{"NO_COLOR=1"} })
	if _, strip, _ := strings.Cut(d.text(), "Residuals"); strings.Count(strip, "▒")+strings.Count(strip, "░") < 20 {
		t.Errorf("the strip shows no band:\n%s", d.text())
	}
}

func TestAxesHoldStill(t *testing.T) {
	for _, name := range []string{"sine", "signal", "faithful", "lines"} {
		d := drive(t, demoSpec(t, name))
		x, y := d.mainChart().X, d.mainChart().Y
		if d.keys("right right right right right right"); d.mainChart().X != x || d.mainChart().Y != y {
			t.Errorf("%s: the axes moved", name)
		}
	}
}

// benchmarkKey times a key until the frame that answers it, at 140x45.
func benchmarkKey(b *testing.B, name, warmUp string, keys ...string) {
	for size, rows := range map[string]int{"1e3": 1e3, "1e6": 1e6, "1e7": 1e7} {
		b.Run(size, func(b *testing.B) {
			spec := demoSpec(b, name)
			spec.Draw.N = rows
			d := drive(b, spec).resize(140, 45).keys(warmUp)
			for i := 0; b.Loop(); i++ {
				for d.send(keyNamed(keys[i%len(keys)])); d.behind(); {
					d.hear()
				}
				if d.View() == "" || d.spec().Position() != d.result().Spec.Position() || d.spec().Degree == analysis.Unset && d.current == analysis.Curve {
					b.Fatal("the frame does not answer the key")
				}
			}
		})
	}
}

func BenchmarkDegreeToFrame(b *testing.B) {
	benchmarkKey(b, "sine", "", "right", "right", "left", "left")
}

func BenchmarkStepBackToFrame(b *testing.B) {
	benchmarkKey(b, "signal", "j 5 enter", "left", "left", "right", "right")
}
