package serve_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/vt"
	"github.com/muesli/termenv"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/dataset"
	"github.com/likely/likely/internal/figure"
	"github.com/likely/likely/ui"
)

func TestWindowSizes(t *testing.T) {
	c := startClass(t, nil)
	for _, size := range [][4]int{{0, 0, 80, 24}, {65535, 65535, 400, 120}, {-1, -1, 400, 120}, {120, 40, 120, 40}} {
		c.prepare(guest{width: size[0], height: size[1]}).open(size[2], size[3]).fills(size[2], size[3])
	}
	viewer := c.prepare(guest{width: 100, height: 30}).open(400, 120)
	for _, size := range [][4]int{{100, 30, 100, 30}, {65535, 65535, 400, 120}, {0, 0, 80, 24}, {150, 0, 150, 24}} {
		check(viewer.session.WindowChange(size[1], size[0]))
		viewer.fills(size[2], size[3])
	}
	check(viewer.session.WindowChange(1, 1))
	check(viewer.session.WindowChange(5, 20))
	viewer.sees("20x5")
}

func TestShrinkingAndGrowingBackRepaints(t *testing.T) {
	viewer := startClass(t, nil).join(opening)
	viewer.fills(80, 24)
	viewer.reshape(40, 10)
	viewer.reshape(80, 24)
	check(viewer.session.WindowChange(24, 80))
	viewer.fills(80, 24)
}

func TestResizingBeforeTheShellOpens(t *testing.T) {
	viewer := startClass(t, nil).prepare(guest{})
	for width := 61; width <= 100; width++ {
		check(viewer.session.WindowChange(30, width))
	}
	viewer.open(100, 30).fills(100, 30)
}

func TestEachClientHasItsOwnColours(t *testing.T) {
	t.Setenv("TERM", "")
	t.Setenv("NO_COLOR", "1")
	c := startClass(t, nil)
	c.present(opening)
	const none, basic, dark, light = "", "36", "38;5;81", "38;5;26"
	accent := regexp.MustCompile(`\x1b\[(?:1;)?(36|38;5;81|38;5;26)m`)
	for _, test := range []struct {
		guest         guest
		colour, words string
	}{
		{guest{term: "xterm-256color"}, dark, opening},
		{guest{term: "xterm"}, basic, opening},
		{guest{term: "xterm", environment: []string{"COLORTERM=truecolor"}}, dark, opening},
		{guest{environment: []string{"COLORFGBG=0;15"}}, light, opening},
		{guest{environment: []string{"NO_COLOR=1"}}, none, opening},
		{guest{environment: []string{"LANG=C"}}, dark, "degree <3>"},
		{guest{term: "vt100"}, none, "degree <3>"},
	} {
		viewer := c.joinAs(test.guest)
		viewer.sees(test.words, "following")
		got := none
		if found := accent.FindStringSubmatch(viewer.received.String()); found != nil {
			got = found[1]
		}
		if got != test.colour {
			t.Errorf("%+v: colour %q, want %q", test.guest, got, test.colour)
		}
	}
	viewer := c.join(opening)
	viewer.press("\x1b]11;rgb:ffff/ffff/ffff\a")
	awaitWords(t, viewer.received.String, light)
	viewer.sees("following")
}

func TestChangesAddUpToTheFrame(t *testing.T) {
	random, scenes := rand.New(rand.NewPCG(3, 4)), sampleScenes(t)
	words := []string{"温度", "a", "é", "😀", " ", "ｗ", "xy", "速さ"}
	phrase := func() (s string) {
		for range random.IntN(70) {
			s += words[random.IntN(len(words))]
		}
		return s
	}
	for _, window := range []ui.Terminal{
		{Width: 80, Height: 24, Colours: termenv.ANSI256},
		{Width: 121, Height: 37, Colours: termenv.ANSI, Light: true},
		{Width: 67, Height: 21, Colours: termenv.Ascii, ASCII: true},
	} {
		screen, whole := newEmulator(t, window.Width, window.Height), newEmulator(t, window.Width, window.Height)
		const noWrap = "\x1b[?7l"
		must(screen.WriteString(noWrap))
		var shown *ui.Frame
		for step := range 60 {
			scene := scenes[random.IntN(len(scenes))]
			scene.Source, scene.Remarks = phrase(), []ui.Remark{{Text: phrase(), Tone: ui.Tone(step % 4)}}
			if step%5 == 0 {
				scene.Overlay = &ui.Overlay{Title: phrase(), Choice: true, Items: []ui.Item{{Text: phrase(), Detail: phrase()}}}
			}
			frame := ui.Render(&scene, window)
			must(screen.Write(frame.Changes(shown)))
			must(whole.WriteString(noWrap + "\x1b[H\x1b[2J" + strings.ReplaceAll(frame.String(), "\n", "\r\n")))
			if shown = frame; !sameCells(t, screen, whole) {
				t.Fatalf("%+v, step %d:\n%s\nwant:\n%s", window, step, screen, whole)
			}
		}
	}
}

// sampleScenes are fits of every kind to columns with wide names.
func sampleScenes(t *testing.T) (scenes []ui.Scene) {
	random, columns := rand.New(rand.NewPCG(5, 6)), make([][]float64, 2)
	for i := range 60 {
		x := random.NormFloat64()
		columns[0], columns[1] = append(columns[0], x), append(columns[1], x*float64(i%2*4-2)+random.NormFloat64()/3)
	}
	engine, source := analysis.NewEngine(), analysis.Source{Table: dataset.FromColumns("測定.csv", []string{"温度", "速さ"}, columns)}
	for kind := range analysis.Kinds {
		for step := range 3 {
			spec := analysis.NewSpec(kind, source)
			if kind == analysis.Curve {
				spec.Degree = 3 * step
			} else {
				spec.K, spec.Steps = 2, 3*step
			}
			result := must(engine.Run(t.Context(), spec, analysis.Observer{Show: func(*analysis.Result) {}}))
			scenes = append(scenes, ui.Scene{Screen: kind, Result: result, Board: must(figure.Draw(t.Context(), result, figure.View{}))})
		}
	}
	return scenes
}

// sameCells compares what can be seen, which for a space is only its background.
func sameCells(t *testing.T, got, want *vt.Emulator) bool {
	for y := range want.Height() {
		for x := range want.Width() {
			a, b := got.CellAt(x, y), want.CellAt(x, y)
			if a.Content != b.Content || a.Style.Bg != b.Style.Bg || strings.TrimSpace(b.Content) != "" && !a.Equal(b) {
				t.Logf("at %d,%d: %+v, want %+v", x, y, a, b)
				return false
			}
		}
	}
	return true
}
