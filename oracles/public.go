package oracles

import (
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// A Finding is one broken promise, with what it takes to act on it. docs/commands.md lists its fields.
type Finding = finding.Finding

// Severity says whether a finding fails the gate.
type Severity = finding.Severity

// The severities. Only an error fails the gate.
const (
	Error   = finding.Error
	Warning = finding.Warning
	Note    = finding.Note // a change that does no harm, which diff lists
)

// FromChange returns a static rule's verdict as a finding.
func FromChange(c schema.Change) Finding {
	severity := map[schema.Level]Severity{schema.Harmless: Note, schema.Risky: Warning, schema.Breaking: Error}[c.Level]
	return Finding{
		Rule: c.Rule, Severity: severity, Version: c.Version, Path: c.Path,
		Message: c.Message, Fix: c.Fix, Source: c.Pos.String(),
	}.Identified()
}

// A Phase is a kind of event that a running game reports.
type Phase = target.Phase

// The phases of a load, then those of a save, and then the log.
const (
	PhaseBaseMap   = target.PhaseBaseMap // has no subject
	PhaseSpawn     = target.PhaseSpawn
	PhasePreLoad   = target.PhasePreLoad
	PhaseRestore   = target.PhaseRestore // an object is given its saved values
	PhasePostLoad  = target.PhasePostLoad
	PhaseBeginPlay = target.PhaseBeginPlay
	PhasePreSave   = target.PhasePreSave
	PhaseWalk      = target.PhaseWalk // an object's values are read, to save or to hash them
	PhasePostSave  = target.PhasePostSave
	PhaseLog       = target.PhaseLog // a warning or a refusal is logged
)

// A Detection is a way to notice that an object needs saving again.
type Detection = target.Detection

// The ways to notice a change. A mark forces a capture under each.
const (
	DetectAutomatic = target.DetectAutomatic // skipped only if it has a counter, and that is unchanged
	DetectRevision  = target.DetectRevision  // the same, and having no counter earns a warning
	DetectManual    = target.DetectManual    // skipped unless it was marked
	DetectAlways    = target.DetectAlways    // never skipped
)

// A Validation is what a game shows its validator of a save with fewer slots than it has: its Description and
// EngineVersion, and in Counts the number of slots by the JSON pointer of their list. Cancel is the answer.
type Validation = target.Validation
