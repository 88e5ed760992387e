package oracles

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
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
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Version  string   `json:"version"`
	// Path is a JSON pointer, with * for any index or map key.
	Path string `json:"path"`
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
	// Output is a bounded part of what the game printed.
	Output string `json:"output,omitempty"`

	// AlsoVersions and AlsoPaths are where else the same cause shows.
	AlsoVersions []string `json:"alsoVersions,omitempty"`
	AlsoPaths    []string `json:"alsoPaths,omitempty"`

	Fix string `json:"fix,omitempty"`
	// Source is the file and line of the schema that the finding is about.
	Source string `json:"source,omitempty"`
	// Input is the smallest save that shows it, relative to the configuration file.
	Input     string `json:"input,omitempty"`
	InputSize int    `json:"inputSize,omitempty"`
	Replay    string `json:"replay,omitempty"`
	// Waiver is the reason given by the waiver that covers the finding.
	Waiver string `json:"waiver,omitempty"`
}

// Family returns the part of the rule before its slash.
func (f Finding) Family() string {
	family, _, _ := strings.Cut(f.Rule, "/")
	return family
}

// Identified returns f with the id that its rule, version and path give it.
func (f Finding) Identified() Finding {
	sum := sha256.Sum256([]byte(f.Rule + "\x00" + f.Version + "\x00" + f.Path))
	f.ID = hex.EncodeToString(sum[:3])
	return f
}
