package project

import (
	"cmp"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// A History is a project's versions, the oldest first.
type History []*Version

// Current returns today's version.
func (h History) Current() *Version { return h[len(h)-1] }

// IndexOf returns -1 for a label that is not in the history.
func (h History) IndexOf(label string) int {
	return slices.IndexFunc(h, func(v *Version) bool { return v.Label == label })
}

// Find returns nil for a label that is not in the history.
func (h History) Find(label string) *Version {
	if i := h.IndexOf(label); i >= 0 {
		return h[i]
	}
	return nil
}

// Labels returns each version's label.
func (h History) Labels() (labels []string) {
	for _, v := range h {
		labels = append(labels, v.Label)
	}
	return labels
}

// Predecessor returns the version that v was made from, or nil. The main line passes over hotfixes.
func (h History) Predecessor(v *Version) *Version {
	if v.Parent != "" {
		return h.Find(v.Parent)
	}
	for _, earlier := range slices.Backward(h[:v.Index]) {
		if earlier.Parent == "" {
			return earlier
		}
	}
	return nil
}

// trunk returns the version of the main line that v is, or branches from.
func (h History) trunk(v *Version) *Version {
	for v.Parent != "" {
		v = h.Predecessor(v)
	}
	return v
}

// isOlder counts a hotfix as coming straight after its parent, wherever it is listed.
func (h History) isOlder(a, b *Version) bool {
	return cmp.Or(h.trunk(a).Index-h.trunk(b).Index, a.Index-b.Index) < 0
}

// supported returns the versions that are not retired. A hotfix whose parent is retired takes the parent's place.
func (h History) supported() schema.History {
	var orphans, rest schema.History
	for _, v := range h {
		entry := schema.Version{Label: v.Label, Schema: v.Schema, Parent: v.Parent}
		switch {
		case v.Retired:
		case v.Parent != "" && h.trunk(v).Retired:
			entry.Parent = ""
			orphans = append(orphans, entry)
		default:
			rest = append(rest, entry)
		}
	}
	return append(orphans, rest...)
}

// UpgraderTo returns the steps that take the saves of one version to another, or nil if they never pass through it.
// A hotfix takes the step that follows its parent.
func (h History) UpgraderTo(last, from *Version) *schema.Upgrader {
	if last == from || last == h.trunk(from) {
		upgrader, _ := schema.History{{Label: from.Label, Schema: from.Schema}}.Upgrader()
		return upgrader
	}
	steps := h.supported()
	i := slices.IndexFunc(steps, func(v schema.Version) bool { return v.Label == last.Label })
	if i < 0 || steps[i].Parent != "" || from.Retired || !h.isOlder(from, last) {
		return nil
	}
	last.upgraderOnce.Do(func() {
		end := steps[i]
		earlier := slices.DeleteFunc(steps, func(v schema.Version) bool { return !h.isOlder(h.Find(v.Label), last) })
		last.upgrader, _ = append(earlier, end).Upgrader()
	})
	return last.upgrader
}
