package finding

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

// Severity says whether a finding fails the gate.
type Severity string

// The severities. Only an error fails the gate.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note" // a change that does no harm, which diff lists
)

// A Finding is one broken promise, with what it takes to act on it.
type Finding struct {
	ID       string   `json:"id"`
	Rule     Rule     `json:"rule"`
	Severity Severity `json:"severity"`
	Version  string   `json:"version"`
	// Path is a JSON pointer, with * for any index or map key.
	Path string `json:"path"`
	// At is the place in the smallest save, with map keys and with list items selected by their key.
	At string `json:"at,omitempty"`
	// Kind is the kind of save, in a project with several. File is the file, in a save of several.
	Kind string `json:"kind,omitempty"`
	File string `json:"file,omitempty"`
	// Message says what happens to a player's save.
	Message string `json:"message"`

	// Saved, Expected and Loaded each show a name and its value, such as `hp: 1`.
	Saved    string `json:"saved,omitempty"`
	Expected string `json:"expected,omitempty"`
	Loaded   string `json:"loaded,omitempty"`
	// FoundAt is where a missing value turned up.
	FoundAt string `json:"foundAt,omitempty"`
	// Needs lists the values that a save must hold for the fault to show.
	Needs []string `json:"needs,omitempty"`
	// Steps is the shortest play found that shows it, a line a step.
	Steps []string `json:"steps,omitempty"`
	// Output is a bounded part of what the game printed.
	Output string `json:"output,omitempty"`

	// AlsoVersions and AlsoPaths are where else the same cause shows.
	AlsoVersions []string `json:"alsoVersions,omitempty"`
	AlsoPaths    []string `json:"alsoPaths,omitempty"`

	Fix string `json:"fix,omitempty"`
	// Declare is a line for the configuration's "tidy" list, for when the loader means to change the value.
	Declare string `json:"declare,omitempty"`
	// Source is the file and line of the schema that the finding is about.
	Source string `json:"source,omitempty"`
	// Input is the smallest save that shows it, relative to the configuration file.
	Input     string `json:"input,omitempty"`
	InputSize int    `json:"inputSize,omitempty"`
	Replay    string `json:"replay,omitempty"`
	// Waiver is the reason given by the waiver that covers the finding.
	Waiver string `json:"waiver,omitempty"`
}

// Family returns the family of the finding's rule.
func (f Finding) Family() Family { return f.Rule.Family() }

// Identified returns f with the id that its rule, version and path give it.
func (f Finding) Identified() Finding {
	identity := string(f.Rule) + "\x00" + f.Version + "\x00" + f.Path
	if f.Kind != "" {
		identity += "\x00" + f.Kind
	}
	sum := sha256.Sum256([]byte(identity))
	f.ID = hex.EncodeToString(sum[:3])
	return f
}

// HasError reports whether any of the findings fails the gate.
func HasError(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == Error })
}

// HasID reports whether any of the findings has the id.
func HasID(findings []Finding, id string) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.ID == id })
}

// Absorb notes that the finding's cause also shows wherever another finding does.
func (f *Finding) Absorb(other Finding) {
	add := func(list []string, own string, more ...string) []string {
		for _, item := range more {
			if item != own && item != "" && !slices.Contains(list, item) {
				list = append(list, item)
			}
		}
		return list
	}
	f.AlsoVersions = add(f.AlsoVersions, f.Version, append([]string{other.Version}, other.AlsoVersions...)...)
	f.AlsoPaths = add(f.AlsoPaths, f.Path, append([]string{other.Path}, other.AlsoPaths...)...)
}
