package loadrules

import (
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/schema"
)

func scan(save engine.Save, current engine.Side) (engine.Judgement, error) {
	v, today := whole(save.Value), wholeSaves(current)
	j := engine.Judgement{Status: finding.StatusUntested, Detail: fmt.Sprintf("a sound %s save from Unreal Engine %s; to judge it, give saves of today's build with --against", bareName(classOf(v)), engineRelease(v))}
	if at := stamp([][]schema.Value{{v}}); at != "" {
		j.Version = v.At(at).Key()
	}
	if len(today) == 0 {
		return j, nil
	}
	c := &comparison{version: j.Version, old: "this save", now: "today's saves"}
	c.compare([]schema.Value{v}, today)
	j.Changes = slices.DeleteFunc(c.changes, func(change schema.Change) bool { return change.Level == schema.Harmless })
	switch {
	case len(ofClass(today, classOf(v))) == 0 && !slices.ContainsFunc(today, func(other schema.Value) bool { return isSuccessor(v, other) }):
		j.Changes, j.Detail = nil, fmt.Sprintf("another kind of save: none of today's is like its class %s", bareName(classOf(v)))
	case len(j.Changes) > 0 && j.Changes[0].Rule == ruleClassChanged:
		j.Status, j.Detail = finding.StatusRefused, fmt.Sprintf("likely: today's saves are not of its class %s", classOf(v))
	case len(j.Changes) > 0 && j.Changes[0].Level == schema.Breaking:
		j.Status, j.Detail = finding.StatusLosesData, "by the engine's rules, at "+j.Changes[0].Path
	case !v.Get("properties").Exists():
		j.Detail = "its class writes no properties to compare"
	case len(j.Changes) > 0:
		j.Status, j.Detail = finding.StatusLoads, "but may lose data at "+j.Changes[0].Path
	case len(c.unseen) > 0:
		j.Status, j.Detail = finding.StatusLoads, fmt.Sprintf("likely: today's samples do not show %d of its properties, which may be at their defaults", len(c.unseen))
	default:
		j.Status, j.Detail = finding.StatusLoads, "today's samples show all its properties, with types that fit"
	}
	return j, nil
}

// isSuccessor reports whether a save of another class has the same name, or most of the same properties.
func isSuccessor(old, now schema.Value) bool {
	properties, shared := old.Get("properties").Members(), 0
	for _, m := range properties {
		if now.Get("properties").Get(m.Key).Exists() {
			shared++
		}
	}
	return 2*shared > len(properties) || sameClass(bareName(classOf(old)), classOf(now))
}
