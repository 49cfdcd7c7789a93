package model

import (
	"fmt"
	"slices"

	"github.com/likely/likely/ui"
)

// hints are the keys that can act now, most specific first, with help and quit last.
func (m *Model) hints() (hints []ui.Hint) {
	active, now := m.scopes(), m.screen()
	for _, g := range keyGroups() {
		for i := range g.actions {
			a := &g.actions[i]
			if a.hint == "" || lookup(slices.Concat(a.more, a.less)[0], active) != a || a.needs >= aFit && now.result == nil {
				continue
			}
			if a.cannot == nil || a.cannot(m) == "" {
				hints = append(hints, ui.Hint{Key: a.label, Does: a.hint})
			}
		}
	}
	if m.overlay == nil && now.result != nil && len(now.result.Notes) > 1 && m.tool == 0 {
		hints = slices.Insert(hints, min(2, len(hints)-2), ui.Hint{Key: "n", Does: fmt.Sprintf("%d notes", len(now.result.Notes))})
	}
	return hints
}

// showHelp lists the keys of the present screen first.
func (m *Model) showHelp() {
	active := m.scopes()
	rank := func(g group) int {
		switch {
		case g.actions[0].when&active != 0:
			return 0
		case g.actions[0].when&inOverlays != 0:
			return 2
		}
		return 1
	}
	var items []ui.Item
	for _, g := range slices.SortedStableFunc(slices.Values(keyGroups()), func(a, b group) int { return rank(a) - rank(b) }) {
		if g.actions[0].when == viewing && m.config.Seat == nil {
			continue
		}
		items = append(items, ui.Item{Text: g.title, Heading: true})
		for _, a := range g.actions {
			if a.help != "" {
				items = append(items, ui.Item{Key: a.label, Text: a.help})
			}
		}
	}
	m.page("Keys", items)
}
