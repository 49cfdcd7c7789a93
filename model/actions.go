package model

import (
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/likely/likely/internal/analysis"
)

// group is a heading of the help page. Where keys clash, the earlier group wins.
type group struct {
	title   string
	actions []action
}

var (
	groups     []group
	groupsOnce sync.Once
)

// keyGroups is the table of every key. It is built on first use, as its handlers refer back to it.
func keyGroups() []group {
	groupsOnce.Do(func() {
		groups = []group{
			{"Menus and pages", overlayActions()},
			{"With a point picked (p)", pointActions()},
			{"While tuning a parameter (t)", tuneActions()},
			{"In a lesson (l)", lessonActions()},
			{"Curve", curveActions()},
			{"Mixture and Curve mixture", mixtureActions()},
			{"Data", dataActions()},
			{"Look closer", lookActions()},
			{"In a class", classActions()},
			{"Everywhere", generalActions()},
		}
	})
	return groups
}

func keys(names ...string) []string { return names }

// once adapts a handler that has no direction.
func once(do func(*Model)) func(*Model, int) { return func(m *Model, _ int) { do(m) } }

func overlayActions() []action {
	const lists = inMenu | inPage | inPicker
	return []action{
		{when: lists, less: keys("up"), more: keys("down"), label: "↑↓", hint: "move", help: "Move or scroll", do: (*Model).scroll},
		{when: lists, less: keys("pgup"), more: keys("pgdown", " "), label: "PgUp PgDn", help: "Move by a page", do: (*Model).scrollPage},
		{when: inPicker, more: keys("x"), label: "x", hint: "as x", help: "Columns: take it as x; in a mixture, add or drop it", do: once((*Model).pickX)},
		{when: inPicker, more: keys("y"), label: "y", hint: "as y", help: "Columns: take it as y", cannot: hasNoY, do: once((*Model).pickY)},
		{when: inPicker, more: keys("w"), label: "w", hint: "as sds or counts", help: "Columns: take it as error bars, or in a mixture as counts", do: once((*Model).pickExtra)},
		{when: inMenu | inPrompt | inPicker, more: keys("enter"), label: "Enter", hint: "choose", help: "Choose", do: once((*Model).choose)},
		{when: inOverlays, more: keys("esc"), label: "Esc", hint: "close", help: "Close", do: once((*Model).closeOverlay)},
		{when: inPage, more: keys("enter", "?", "m", "n"), do: once((*Model).closeOverlay)},
	}
}

func pointActions() []action {
	return []action{
		{when: pointing, less: keys("left"), more: keys("right"), label: "←→", hint: "point", help: "The next point across", needs: aFit, do: (*Model).pointAcross},
		{when: pointing, less: keys("down"), more: keys("up"), label: "↑↓", help: "The nearest point above or below; in a histogram, a long stride", needs: aFit, do: (*Model).pointUpward},
		{when: pointing, less: keys("shift+left", "H"), more: keys("shift+right", "L"), label: "H L", help: "Move it left or right (also Shift-arrows, or drag it)", needs: aFit, cannot: cannotEdit, do: (*Model).moveAcross},
		{when: pointing, less: keys("shift+down", "J"), more: keys("shift+up", "K"), label: "J K", hint: "move", help: "Move it down or up", needs: aFit, cannot: cannotEdit, do: (*Model).moveUpward},
		{when: pointing, more: keys("x", "delete"), label: "x", hint: "exclude", help: "Exclude it, or take it back (also right-click)", needs: aFit, cannot: cannotEdit, do: once((*Model).exclude)},
		{when: pointing, more: keys("i", "insert"), label: "i", hint: "add", help: "Add a point beside it (also click on empty space)", needs: aFit, cannot: cannotEdit, do: once((*Model).insert)},
		{when: pointing, more: keys("enter"), label: "Enter", hint: "line", help: "Show its original line", needs: aFit, do: once((*Model).showLine)},
		{when: pointing, more: keys("esc", "p"), label: "Esc", hint: "done", help: "Put the cursor away", do: once((*Model).dropTool)},
	}
}

func tuneActions() []action {
	return []action{
		{when: tuning, less: keys("up"), more: keys("down"), label: "↑↓", hint: "parameter", help: "Choose the parameter (also click it in the table)", needs: aFit, do: (*Model).nextKnob},
		{when: tuning, less: keys("left"), more: keys("right"), label: "←→", hint: "nudge", help: "Nudge it (also drag on the chart, or drag a component's letter)", needs: aFit, do: (*Model).turnKnob},
		{when: tuning, more: keys("esc", "t"), label: "Esc", hint: "done", help: "Stop tuning: EM steps on from there, and a curve returns to its maximum", do: once((*Model).dropTool)},
	}
}

func lessonActions() []action {
	return []action{
		{when: inLesson, more: keys("enter", "pgdown"), label: "Enter", hint: "next", help: "The next stop (also PgDn)", do: (*Model).turnStop},
		{when: inLesson, less: keys("backspace", "pgup"), label: "Bksp", hint: "back", help: "The stop before (also PgUp)", do: (*Model).turnStop},
	}
}

func curveActions() []action {
	return []action{
		{when: onCurve, less: keys("left", "down", "-"), more: keys("right", "up", "+"), label: "←→", hint: "degree", help: "Lower or raise the degree (also ↑↓ + -)", needs: someFit, do: (*Model).changeDegree},
		{when: onCurve, more: keys("a"), label: "a", hint: "auto", help: "Choose the degree automatically", do: once((*Model).autoDegree)},
		{when: onCurve, less: keys("<"), more: keys(">"), label: "< >", help: "Weaken or strengthen the ridge penalty, by 1 in ln λ", do: (*Model).changeRidge},
		{when: onCurve, more: keys("b"), label: "b", help: "The Bayesian fit, on or off", do: once((*Model).toggleBayes)},
		{when: onCurve, more: keys("v"), label: "v", help: "Residuals or a normal Q-Q plot", do: once((*Model).toggleView)},
		{when: onCurve, more: keys("@"), label: "@", help: "Predict y at an x", needs: aFit, do: once((*Model).askAt)},
		{when: onCurve, more: keys("="), label: "=", help: "Find x for a y", needs: aFit, do: once((*Model).askSolve)},
		{when: onCurve, more: keys("R"), label: "R", help: "Fit robustly: one curve and a background for wild points", needs: aFit, do: once((*Model).fitRobustly)},
	}
}

func mixtureActions() []action {
	return []action{
		{when: onMixtures, less: keys("left"), more: keys("right"), label: "←→", hint: "step", help: "One EM iteration back or forward", needs: someFit, do: (*Model).step},
		{when: onMixtures, less: keys("down"), more: keys("up"), label: "↑↓", hint: "components", help: "Fewer or more components", needs: someFit, do: (*Model).changeComponents},
		{when: onMixtures, more: keys(" "), label: "Space", hint: "play", help: "Play or pause", needs: someFit, do: once((*Model).togglePlay)},
		{when: onMixtures, less: keys(","), more: keys("."), label: ", .", hint: "half step", help: "Half a step: E and M apart", needs: someFit, do: (*Model).halfStep},
		{when: onMixtures, less: keys("home"), more: keys("end"), label: "Home End", help: "The start, or the converged fit", needs: someFit, do: (*Model).jump},
		{when: onCurves, less: keys("-"), more: keys("+"), label: "- +", hint: "degree", help: "The degree of the curves", do: (*Model).changeCurveDegree},
		{when: onMixtures, more: keys("a"), label: "a", hint: "auto", help: "Search for the best fit, with every choice automatic", do: once((*Model).autoMixture)},
		{when: onMixtures, less: keys("<"), more: keys(">"), label: "< >", help: "Play slower or faster", do: (*Model).changeSpeed},
		{when: onMixtures, more: keys("R"), label: "R", help: "Restart from a new random start", needs: aFit, do: once((*Model).restart)},
		{when: onMixtures, more: keys("!"), label: "!", hint: "anomalies", help: "List the anomalies, with their original lines", needs: aFit, cannot: hasNoAnomalies, do: once((*Model).listAnomalies)},
		{when: onMixtures, more: keys("v"), label: "v", hint: "by row", help: "Values by row, coloured by owner", do: once((*Model).toggleView)},
		{when: onMixtures, more: keys("e"), label: "e", help: "Edit the model: scale, background, rounding, covariance", needs: aFit, do: once((*Model).openModelMenu)},
		{when: onMixture, less: keys("x"), more: keys("y"), label: "x y", help: "Another column across, or up, the scatter", needs: aFit, cannot: hasOneColumn, do: (*Model).turnAxis},
	}
}

func dataActions() []action {
	return []action{
		{when: onScreens, more: keys("r"), label: "r", hint: "resample", help: "A new sample of the demo", cannot: cannotDraw, do: once((*Model).resample)},
		{when: onScreens, less: keys("["), more: keys("]"), label: "[ ]", hint: "points", help: "Fewer or more points in the demo", cannot: cannotDraw, do: (*Model).changeSize},
		{when: onScreens, less: keys("{"), more: keys("}"), label: "{ }", help: "Less or more noise in the demo", cannot: cannotDraw, do: (*Model).changeNoise},
		{when: onScreens, more: keys("p"), label: "p", hint: "pick", help: "Pick a point to inspect, move or exclude (also click it)", needs: aFit, do: once((*Model).pointAtMiddle)},
		{when: onScreens, more: keys("t"), label: "t", help: "Tune a parameter by hand", needs: aFit, do: once((*Model).startTuning)},
		{when: onScreens, less: keys("u"), more: keys("U", "ctrl+r"), label: "u U", help: "Undo or redo", do: (*Model).undo},
		{when: onScreens, more: keys("d"), label: "d", hint: "columns", help: "Choose the columns", do: once((*Model).openPicker)},
		{when: onScreens, more: keys("o"), label: "o", hint: "open", help: "Open a demo or a file", do: once((*Model).openSources)},
		{when: onScreens, more: keys("s"), label: "s", hint: "save", help: "Save the result, the rows or a figure", needs: aFit, cannot: cannotSave, do: once((*Model).openSaveMenu)},
		{when: onScreens, more: keys("c"), label: "c", hint: "copy", help: "Show and copy the equation, or the command for this screen", needs: aFit, do: once((*Model).openCopyMenu)},
	}
}

func lookActions() []action {
	return []action{
		{when: onScreens, less: keys("Z"), more: keys("z"), label: "z Z", help: "Zoom in or out (also the wheel)", needs: aFit, do: (*Model).zoom},
		{when: onScreens, less: keys("shift+left", "H"), more: keys("shift+right", "L"), label: "H L", help: "Pan left or right (also Shift-arrows, or drag)", needs: aFit, do: (*Model).panAcross},
		{when: onScreens, less: keys("shift+down", "J"), more: keys("shift+up", "K"), label: "J K", help: "Pan down or up", needs: aFit, do: (*Model).panUpward},
		{when: onScreens, more: keys("0"), label: "0", help: "Show all the data again", do: once((*Model).resetZoom)},
		{when: onScreens, more: keys("F"), label: "F", help: "Each panel in turn at full screen", needs: aFit, do: once((*Model).nextFullPanel)},
		{when: onScreens, more: keys("j"), label: "j", help: "Jump to a degree or an iteration (also click the side chart or the timeline)", needs: aFit, do: once((*Model).askJump)},
		{when: onScreens, more: keys("g"), label: "g", help: "Pin this fit as a ghost to compare with, or unpin it", needs: aFit, do: once((*Model).toggleGhost)},
		{when: onScreens, more: keys("m"), label: "m", help: "The mathematics of this step, with its numbers", needs: aFit, do: once((*Model).showFormulas)},
		{when: onScreens, more: keys("n"), label: "n", hint: "notes", help: "All the notes on this fit", needs: aFit, cannot: hasNoNotes, do: once((*Model).showNotes)},
	}
}

func classActions() []action {
	return []action{
		{when: viewing, more: keys("f"), label: "f", help: "Follow the presenter", needs: personal, cannot: nobodyPresents, do: once((*Model).follow)},
		{when: presenting, more: keys("f"), label: "f", help: "As the presenter, call everyone back", do: once((*Model).recall)},
	}
}

func generalActions() []action {
	screen := func(kind analysis.Kind) func(*Model, int) { return once(func(m *Model) { m.switchTo(kind) }) }
	return []action{
		{when: onScreens, more: keys("1"), label: "1", help: "The Curve screen", do: screen(analysis.Curve)},
		{when: onScreens, more: keys("2"), label: "2", help: "The Mixture screen", do: screen(analysis.Mixture)},
		{when: onScreens, more: keys("3"), label: "3", help: "The Curve mixture screen", do: screen(analysis.CurveMixture)},
		{when: onScreens, less: keys("shift+tab"), more: keys("tab"), label: "Tab", help: "The next screen (also click its tab)", do: func(m *Model, direction int) {
			m.switchTo((m.current + analysis.Kinds + analysis.Kind(direction)) % analysis.Kinds)
		}},
		{when: onScreens, more: keys("l"), label: "l", hint: "lessons", help: "Guided lessons", do: once((*Model).openLessons)},
		{when: onScreens, more: keys("esc"), label: "Esc", help: "Cancel slow work, leave full screen, or end the lesson", needs: personal, do: once((*Model).escape)},
		{when: onScreens, more: keys("A"), label: "A", help: "Plain ASCII, on or off", needs: personal, do: once(func(m *Model) { m.terminal.ASCII = !m.terminal.ASCII })},
		{when: onScreens, more: keys("T"), label: "T", help: "Colours for a light or a dark background", needs: personal, do: once(func(m *Model) { m.terminal.Light = !m.terminal.Light })},
		{when: onScreens, more: keys("?"), label: "?", hint: "help", help: "This help", needs: personal, do: once((*Model).showHelp)},
		{when: ^inPrompt, more: keys("q"), label: "q", hint: "quit", help: "Quit (also Ctrl-C)", needs: personal, do: once(func(m *Model) { m.start(tea.Quit) })},
	}
}

func (m *Model) escape() {
	switch j := m.busy(); {
	case j != nil:
		m.cancelWork(j)
	case m.full != 0:
		m.full = 0
	case m.lesson != nil:
		m.lesson = nil
	default:
		m.answer = "q quits."
	}
}
