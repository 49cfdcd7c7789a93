package model

import (
	"slices"

	"github.com/likely/likely/internal/analysis"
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
	// A newcomer should see these even in a narrow window.
	promote := func(key string, to int) {
		if i := slices.IndexFunc(hints, func(h ui.Hint) bool { return h.Key == key }); i > to && m.tool == 0 {
			hint := hints[i]
			hints = slices.Insert(slices.Delete(hints, i, i+1), to, hint)
		}
	}
	if m.spec().Demo == nil {
		promote("n", 2)
		promote("d", 3)
		promote("s", 4)
		promote("!", 2)
	} else if m.lesson == nil {
		promote("l", 3)
		if now.result != nil && slices.ContainsFunc(now.result.Notes, func(n analysis.Note) bool { return n.Warning }) {
			promote("n", 2)
		}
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
