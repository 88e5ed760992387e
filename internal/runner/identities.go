package runner

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/guid"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// checkIdentities applies the rules about GUIDs, save slots and ids.
func (r *run) checkIdentities() {
	for _, change := range slices.Concat(r.game.Upgrader.IdentityChanges(), r.stampGUIDs()) {
		if change.Level == schema.Harmless {
			continue
		}
		r.static = append(r.static, oracles.FromChange(change))
	}
}

// stampGUIDs judges the GUIDs by which the stamps select their version numbers.
func (r *run) stampGUIDs() []schema.Change {
	var changes []schema.Change
	report := func(rule finding.Rule, stamp, fix, format string, args ...any) {
		changes = append(changes, schema.Change{
			Rule: rule, Level: schema.Breaking, Version: r.current().Label, Path: stamp, Fix: fix,
			Message: fmt.Sprintf(format, args...), Pos: r.current().Schema.Notation().IdentityPosition(schema.Position{File: r.configName()}),
		})
	}
	firstWith := map[string]string{}
	for _, stamp := range r.game.Stamps {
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

func (p *Project) configName() string {
	if p.config.Path == "" {
		return ""
	}
	return p.relative(p.config.Path)
}

func (p *Project) declaresGUID(spelling string) bool {
	s := p.current().Schema
	return s != nil && slices.ContainsFunc(s.Identities.Concerns, func(c schema.Concern) bool { return guid.Same(c.GUID, spelling) })
}

// freezeIdentities adds what a Go game declares today to its frozen version, and reports whether any of that is new.
func (p *Project) freezeIdentities() (bool, error) {
	if !p.liveStep {
		return false, nil
	}
	frozen, err := p.store.Version(p.current().Label)
	if err != nil {
		return false, err
	}
	before := frozen.Schema.Marshal()
	frozen.Schema.Identities = frozen.Schema.Identities.Joined(p.current().Schema.Identities)
	if after := frozen.Schema.Marshal(); !bytes.Equal(before, after) {
		return true, p.store.Amend(frozen.Label, "a later build of this version declares other identities", after)
	}
	return false, nil
}
