package ui

import (
	"math"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/text"
)

// track is the bar of the timeline, which runs from iteration 0 to last.
type track struct {
	rect
	at, last int
}

func newTrack(s *Scene, r rect) track {
	const status = 50
	m := s.Result.Mixture
	t := track{rect{r.x + 2, r.y, max(r.width-2-status, 8), 1}, m.Iteration, max(m.Last(), m.Iteration, 1)}
	if m.Optimum {
		t.last = max(m.Last(), 1)
		t.at = t.last
	}
	return t
}

func (t track) iterationAt(x int) int {
	return int(math.Round(min(max(float64(x-t.x)/float64(t.width-1), 0), 1) * float64(t.last)))
}

func (f *Frame) timeline(s *Scene, r rect) {
	m, t := s.Result.Mixture, newTrack(s, r)
	f.put(r.x, r.y, '0', dim)
	knob := t.x + t.at*(t.width-1)/t.last
	for x := t.x; x < t.right(); x++ {
		if f.put(x, r.y, '─', rule); x < knob {
			f.put(x, r.y, '━', accent)
		}
	}
	f.put(knob, r.y, '●', chosen)
	end := text.Count(t.last)
	if m.End == analysis.Unset {
		end += "+"
	}
	x := f.write(t.right()+1, r.y, r.right(), span{end, dim})

	where := []span{{"iteration ", plain}, {text.Count(m.Iteration), chosen}}
	switch {
	case m.Optimum && m.Converged:
		where = []span{{"converged", chosen}}
	case m.Optimum:
		where = []span{{"best found", chosen}}
	case s.Phase == analysis.EStep:
		where = append(where, span{" + E", chosen})
	case s.Playing != "":
		where = append(where, span{" ▸" + s.Playing, dim})
	}
	x = f.write(x+2, r.y, r.right(), where...)
	likelihood := []span{{"log L ", dim}, {text.Fixed(m.LogLikelihood), plain}}
	if previous, stepped := m.Previous(); stepped {
		gain := m.LogLikelihood - previous.LogLikelihood
		change := span{"  +" + text.Brief(gain, 4), accent}
		if math.Abs(gain) < 0.005 {
			change.text = "  +0.00"
		} else if gain < 0 {
			change = span{"  " + text.Brief(gain, 4), warning}
		}
		if f.terminal.width(append(likelihood, change)...) < r.right()-x {
			likelihood = append(likelihood, change)
		}
	}
	f.writeRight(x+1, r.y, r.right(), likelihood...)
}
