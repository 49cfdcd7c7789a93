package model

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/figure"
	"github.com/likely/likely/internal/text"
	"github.com/likely/likely/ui"
)

// Scene is what the explorer shows now. Followers of one presenter share theirs.
func (m *Model) Scene() *ui.Scene {
	if m.class.following && m.overlay == nil {
		return m.class.Snapshot.scene
	}
	if m.scene != nil {
		return m.scene
	}
	s := m.publicScene()
	s.Status, s.Keys = m.class.status(), m.hints()
	if m.overlay != nil {
		shown := m.overlay.Overlay
		s.Overlay, s.Remarks = &shown, nil
	}
	if m.answer != "" {
		s.Remarks = slices.Insert(s.Remarks, 0, ui.Remark{Text: m.answer, Tone: ui.Answer})
	}
	m.scene = s
	return s
}

// publicScene is the scene without what concerns only the person at the keys.
func (m *Model) publicScene() *ui.Scene {
	now := m.screen()
	s := &ui.Scene{
		Screen: m.current, Source: describeSource(now), Result: now.result, Board: now.board, Problem: now.problem,
		Full: m.full, Phase: now.phase,
	}
	if j := m.busy(); j != nil {
		s.Progress = j.progress
	} else if m.toEnd {
		s.Progress = &ui.Progress{Task: "Running EM to its end"}
	}
	if m.lesson != nil {
		s.Caption = &ui.Caption{Title: fmt.Sprintf("%s  %d/%d", m.lesson.Title, m.stop+1, len(m.lesson.Stops)), Text: m.lesson.Stops[m.stop].Caption}
	}
	if now.result == nil {
		return s
	}
	if m.playing {
		s.Playing = fmt.Sprintf("%d/s", playSpeeds[m.speed])
	}
	if knob := m.knob; m.tool == tuning {
		s.Tuning = &knob
	}
	if p, at, found := m.picked(); found {
		s.Cursor, s.Remarks = &at, []ui.Remark{{Text: now.result.Describe(p), Tone: ui.Answer}}
	}
	s.Remarks = append(s.Remarks, remarks(now.result, now.phase)...)
	return s
}

// describeSource labels the result on screen, which may be older than the latest request.
func describeSource(now *screen) string {
	spec := now.spec
	if now.result != nil {
		spec = now.result.Spec
	}
	parts := []string{filepath.Base(spec.Name())}
	if now.result != nil {
		parts = append(parts, text.Plural(now.result.Data.Rows(), "point"))
	}
	if !spec.Edits.None() {
		parts = append(parts, spec.Edits.Summary())
	}
	if spec.Draw.Noise != 0 {
		parts = append(parts, "noise "+text.Exact(spec.Draw.Noise))
	}
	if spec.Demo != nil && !spec.Demo.Recorded {
		parts = append(parts, fmt.Sprint("seed ", spec.Draw.Seed))
	}
	if now.view.Window != (figure.Window{}) {
		parts = append(parts, "zoomed")
	}
	return strings.Join(parts, " · ")
}

// remarks are the answers asked for, the story, the warnings and then the other notes.
func remarks(r *analysis.Result, phase analysis.Phase) (all []ui.Remark) {
	if r.Curve != nil {
		for _, line := range answers(r) {
			all = append(all, ui.Remark{Text: line, Tone: ui.Answer})
		}
	}
	story, told := r.Story(phase)
	all = append(all, ui.Remark{Text: story})
	for _, note := range slices.SortedStableFunc(slices.Values(r.Notes), func(a, b analysis.Note) int { return urgency(b) - urgency(a) }) {
		remark := ui.Remark{Text: withKeys(note), Tone: ui.Aside}
		if note.Warning {
			remark.Tone = ui.Warning
		}
		if note.Code != told || note.Message != story {
			all = append(all, remark)
		}
	}
	return all
}

// urgency ranks the notes for a window with room for few.
func urgency(note analysis.Note) int {
	switch {
	case note.Code == analysis.NoteAnomalies:
		return 2
	case note.Warning:
		return 1
	}
	return 0
}

// withKeys words a note with the keys that deal with it, in place of the flags.
func withKeys(note analysis.Note) string {
	const model = "e changes it."
	return strings.TrimSpace(note.Message + " " + map[analysis.Code]string{
		analysis.NoteColumns:      "d picks others.",
		analysis.NoteErrorBars:    "d, w takes it.",
		analysis.NoteEdited:       "u undoes.",
		analysis.NoteDegree:       "←→ change it.",
		analysis.NoteInterpolates: "← lowers the degree.",
		analysis.NoteMisfit:       "→ raises the degree.",
		analysis.NoteOutlier:      "R fits robustly; p, x excludes it.",
		analysis.NoteLeverage:     "p, x excludes it.",
		analysis.NotePattern:      "→ raises the degree.",
		analysis.NoteUneven:       "d, w takes error bars.",
		analysis.NoteComponents:   "↑↓ change it.",
		analysis.NoteScale:        model,
		analysis.NoteBackground:   model,
		analysis.NoteResolution:   model,
		analysis.NoteCollapse:     "R restarts.",
		analysis.NoteLimit:        "↓ tries fewer components.",
		analysis.NoteAnomalies:    "! lists them.",
	}[note.Code])
}
