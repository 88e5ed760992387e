package runner

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// predecessor returns the version that v was made from, or nil. The main line passes over hotfixes.
func (p *Project) predecessor(v *version) *version {
	if parent := p.config.Parents[v.Label]; parent != "" {
		return p.version(parent)
	}
	for _, earlier := range slices.Backward(p.versions[:p.indexOf(v.Label)]) {
		if p.config.Parents[earlier.Label] == "" {
			return earlier
		}
	}
	return nil
}

// trunk returns the version of the main line that v is, or branches from.
func (p *Project) trunk(v *version) *version {
	for p.config.Parents[v.Label] != "" {
		v = p.predecessor(v)
	}
	return v
}

// isOlder counts a hotfix as coming straight after its parent, wherever it is listed.
func (p *Project) isOlder(a, b *version) bool {
	if trunkA, trunkB := p.trunk(a), p.trunk(b); trunkA != trunkB {
		a, b = trunkA, trunkB
	}
	return p.indexOf(a.Label) < p.indexOf(b.Label)
}

// history holds the supported versions. A hotfix whose parent is retired takes the parent's place.
func (p *Project) history() schema.History {
	var orphans, history schema.History
	for _, v := range p.versions {
		entry := schema.Version{Label: v.Label, Schema: v.Schema, Parent: p.config.Parents[v.Label]}
		switch {
		case v.retired:
		case entry.Parent != "" && p.trunk(v).retired:
			entry.Parent = ""
			orphans = append(orphans, entry)
		default:
			history = append(history, entry)
		}
	}
	return append(orphans, history...)
}

// historyUpTo returns the history that takes the saves of one version to another, or nil if they never pass through it.
// A hotfix takes the step that follows its parent.
func (p *Project) historyUpTo(last, from *version) schema.History {
	if last == from || last == p.trunk(from) {
		return schema.History{{Label: from.Label, Schema: from.Schema}}
	}
	history := p.history()
	i := slices.IndexFunc(history, func(v schema.Version) bool { return v.Label == last.Label })
	if i < 0 || history[i].Parent != "" || from.retired || !p.isOlder(from, last) {
		return nil
	}
	end := history[i]
	return append(slices.DeleteFunc(history, func(v schema.Version) bool { return !p.isOlder(p.version(v.Label), last) }), end)
}
