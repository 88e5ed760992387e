package static

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/guid"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// checkIdentities applies the rules about GUIDs, save slots and ids.
func (r *reader) checkIdentities() {
	changes := slices.Concat(r.project.Game.Upgrader.IdentityChanges(), r.stampGUIDs())
	r.findings = append(r.findings, FindingsOf(changes)...)
}

// stampGUIDs judges the GUIDs by which the stamps select their version numbers.
func (r *reader) stampGUIDs() []schema.Change {
	var changes []schema.Change
	var inConfig schema.Position
	if cfg := r.project.Config; cfg.Path != "" {
		inConfig.File = cfg.Relative(cfg.Path)
	}
	report := func(rule finding.Rule, stamp, fix, format string, args ...any) {
		changes = append(changes, schema.Change{
			Rule: rule, Level: schema.Breaking, Version: r.project.Versions.Current().Label, Path: stamp, Fix: fix,
			Message: fmt.Sprintf(format, args...), Pos: r.project.Versions.Current().Schema.Notation().IdentityPosition(inConfig),
		})
	}
	firstWith := map[string]string{}
	for _, stamp := range r.project.Game.Stamps {
		for _, spelling := range strings.FieldsFunc(stamp, func(c rune) bool { return c == '/' || c == '=' || c == ',' }) {
			digits, isGUID := guid.Digits(spelling)
			if !isGUID || (r.declaresGUID(spelling) && guid.IsPlaceholder(spelling)) {
				continue // the concern is reported
			}
			place := strings.Replace(stamp, spelling, digits, 1)
			if first, taken := firstWith[place]; taken {
				report(finding.SchemaGUIDShared, stamp, "generate a GUID for each concern", "The stamps %s and %s spell one GUID, so a save holds one version number for both.", first, stamp)
			} else if guid.IsPlaceholder(spelling) {
				report(finding.SchemaGUIDTutorial, stamp, "generate a GUID of your own; if saves have shipped with this one, keep reading it",
					"A stamp has the placeholder GUID %s, so any plugin that copied the same one would read its version.", spelling)
			}
			firstWith[place] = stamp
		}
	}
	return changes
}

func (r *reader) declaresGUID(spelling string) bool {
	s := r.project.Versions.Current().Schema
	return s != nil && slices.ContainsFunc(s.Identities.Concerns, func(c schema.Concern) bool { return guid.Same(c.GUID, spelling) })
}
