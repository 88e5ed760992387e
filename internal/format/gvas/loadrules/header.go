package loadrules

import (
	"maps"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

func (c *comparison) classChanged(old, now string) {
	c.report(schema.Breaking, ruleClassChanged, "/header/class", "keep the old class, or add a ClassRedirects entry and test it in the packaged game",
		"The old saves are of the class %s, and the new of %s. If the old class was renamed or moved, loading gives null. "+
			"Likely, unless these are two kinds of save.", old, now)
}

// newest returns the save that the latest engine wrote.
func newest(saves []schema.Value) schema.Value {
	return slices.MaxFunc(saves, func(a, b schema.Value) int { return slices.Compare(packageVersions(a), packageVersions(b)) })
}

func packageVersions(save schema.Value) []int32 {
	d := unreal.SaveDialect(save.Get("header"))
	return []int32{d.UE5, d.UE4}
}

func (c *comparison) compareHeaders(oldSaves, newSaves []schema.Value) {
	old, now := newest(oldSaves), newest(newSaves)
	was, is := unreal.SaveDialect(old.Get("header")), unreal.SaveDialect(now.Get("header"))
	var raised, lowered []string
	for _, guid := range slices.Sorted(maps.Keys(was.Custom)) {
		if version, shared := is.Custom[guid]; shared && version > was.Custom[guid] {
			raised = append(raised, guid)
		} else if shared && version < was.Custom[guid] {
			lowered = append(lowered, guid)
		}
	}
	const wrongOrder = "give the older saves first; if they are, the engine has been taken back, and its loader does not know the later layouts"
	switch {
	case slices.Compare(packageVersions(old), packageVersions(now)) > 0:
		c.report(schema.Risky, ruleEngineOlder, "/header/engine", wrongOrder,
			"The old saves are from Unreal Engine %s, which has a later package version than %s. An engine may misread a later one's saves.", engineRelease(old), engineRelease(now))
	case len(lowered) > 0:
		c.report(schema.Risky, ruleEngineOlder, "/header/customVersions", wrongOrder,
			"The old saves have a higher custom version for %s. A loader may misread what a later one wrote.", listed(lowered))
	case engineRelease(old) != engineRelease(now):
		c.report(schema.Harmless, ruleEngineChanged, "/header/engine", "", "Unreal Engine goes from %s to %s%s.", engineRelease(old), engineRelease(now), upgrades(was, is))
	case len(raised) > 0:
		c.report(schema.Harmless, ruleEngineChanged, "/header/customVersions", "", "The custom version is higher for %s.", listed(raised))
	}
	if !old.Get("properties").Exists() || !now.Get("properties").Exists() {
		c.report(schema.Risky, finding.SchemaNotCompared, "/tail", "run the game on the old saves with `check`", "The class writes bytes of its own and no properties, so nothing could be compared.")
	}
}

func upgrades(was, is unreal.Dialect) string {
	if is.Doubles && !was.Doubles {
		return ", and widens the vectors of old saves to 64 bits as it loads them"
	}
	return ""
}
