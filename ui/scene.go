// Package ui draws the explorer: state in, text out. It reads no clock, starts no fit and keeps no
// state, so one Scene serves any number of terminals.
package ui

import (
	"reflect"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/figure"
)

// Scene is all that is on screen, at no particular size. It is not changed once it is rendered.
type Scene struct {
	Screen  analysis.Kind
	Source  string // what the data is
	Status  string // who presents or follows
	Result  *analysis.Result
	Board   *figure.Board
	Problem string // why there is no Result

	Full     Area // the panel that fills the window, if any
	Phase    analysis.Phase
	Playing  string // the speed, while playing
	Cursor   *figure.XY
	Tuning   *Knob
	Progress *Progress

	Caption *Caption
	Remarks []Remark // the first says what just happened
	Keys    []Hint   // the last two stay at the right edge
	Overlay *Overlay
}

// Area is a part of the screen.
type Area int

// The areas. Those from MainChart to ExtraChart can fill the window.
const (
	Nowhere Area = iota
	MainChart
	StripChart
	Table
	SideChart
	ExtraChart
	Tabs
	Timeline
	Menu
	areas
)

// Chart returns the chart drawn in an area, or nil.
func (s *Scene) Chart(area Area) *figure.Chart {
	panel, isChart := map[Area]figure.Panel{MainChart: figure.Main, StripChart: figure.Strip, SideChart: figure.Side, ExtraChart: figure.Extra}[area]
	if !isChart || s.Board == nil {
		return nil
	}
	return s.Board.Charts[panel]
}

// Knob is a parameter that can be turned by hand. For a curve, Parameter is a power of x.
type Knob struct {
	Component int
	Parameter analysis.Parameter
}

// Progress is slow work under way. Done runs from 0 to 1, and is 0 if unknown.
type Progress struct {
	Task string
	Done float64
}

// Caption is a stop of a lesson.
type Caption struct{ Title, Text string }

// Tone is how a Remark is set.
type Tone int

// The tones.
const (
	Telling Tone = iota
	Aside
	Warning
	Answer // to a key
)

// Remark is a sentence under the charts.
type Remark struct {
	Text string
	Tone Tone
}

// Hint is a key in the footer.
type Hint struct{ Key, Does string }

// Overlay is a page or a menu that covers the charts.
type Overlay struct {
	Title   string
	Items   []Item
	Choice  bool // a menu: Cursor is the selected item, not the first row in view
	Cursor  int
	Typed   *string // a prompt's text
	Problem string
}

// Item is an entry of an Overlay.
type Item struct {
	Key, Text, Detail string
	Heading           bool
	Preview           []float64 // heights from 0 to 1, drawn as a sparkline
}

// Same reports whether two scenes would be drawn alike. Results and boards count by identity.
func (s *Scene) Same(other *Scene) bool {
	if other == nil || s.Result != other.Result || s.Board != other.Board {
		return false
	}
	a, b := *s, *other
	a.Result, a.Board, b.Result, b.Board = nil, nil, nil, nil
	return reflect.DeepEqual(a, b)
}
