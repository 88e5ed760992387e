package oracles

import "github.com/compatcheck/compatcheck/schema"

// FromChange returns a static rule's verdict as a finding.
func FromChange(c schema.Change) Finding {
	severity := map[schema.Level]Severity{schema.Harmless: Note, schema.Risky: Warning, schema.Breaking: Error}[c.Level]
	return Finding{
		Rule: c.Rule, Severity: severity, Version: c.Version, Path: c.Path,
		Message: c.Message, Fix: c.Fix, Source: c.Pos.String(),
	}.Identified()
}
