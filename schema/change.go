package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// Level says how much a [Change] matters to old saves.
type Level int

// The levels of change.
const (
	Harmless Level = iota
	Risky          // sound only if the loader does its part
	Breaking       // an old value has nowhere to go
)

// A Change is one difference between a version and the next.
type Change struct {
	Rule  finding.Rule
	Level Level
	// Version is the older of the two.
	Version            string
	Path, Message, Fix string
	Pos                Position
	// OldNames holds what a renamed field, or each replaced member, was called.
	OldNames []string

	gist string // see wording
}

// Summary says in a sentence what the newer version did, without what follows for the loader.
// It is "" for a change that is no news, such as a field that samples happen not to show.
func (c Change) Summary() string {
	switch {
	case c.Rule == finding.SchemaFieldRemoved:
		return "Removes " + c.Path + "."
	case c.gist == "":
		return ""
	case strings.Count(c.Path, "/") > 1:
		return c.gist + " (" + c.Path + ")."
	}
	return c.gist + "."
}

// A wording is a change in words, with no full stop. The message is the fact and its consequence; the summary is made of the gist.
type wording struct{ fact, consequence, gist string }

func fact(format string, args ...any) wording {
	words := fmt.Sprintf(format, args...)
	return wording{fact: words, gist: words}
}

// newVersion words what the newer version does. The format starts with a verb.
func (s *step) newVersion(format string, args ...any) wording {
	words := fmt.Sprintf(format, args...)
	return wording{fact: "Version " + s.to.Label + " " + words, gist: strings.ToUpper(words[:1]) + words[1:]}
}

func (w wording) then(format string, args ...any) wording {
	w.consequence = ", " + fmt.Sprintf(format, args...)
	return w
}

func (w wording) noNews() wording {
	w.gist = ""
	return w
}

func (w wording) message() string { return w.fact + w.consequence + "." }

// report adds a change, and returns it. Changes that share a rule and a path, such as two lost enum members, are one.
func (s *step) report(level Level, rule finding.Rule, at place, w wording, fix string) *Change {
	i := slices.IndexFunc(s.changes, func(c Change) bool { return c.Rule == rule && c.Path == at.path })
	if i < 0 {
		s.changes = append(s.changes, Change{
			Rule: rule, Level: level, Version: s.from.Label, Path: at.path, Message: w.message(), Fix: fix, Pos: at.pos, gist: w.gist,
		})
		return &s.changes[len(s.changes)-1]
	}
	earlier := &s.changes[i]
	earlier.Level = max(earlier.Level, level)
	if earlier.Message != w.message() {
		earlier.Message += " " + w.message()
		if w.consequence == "" && earlier.gist != "" && w.gist != "" {
			earlier.gist += ". " + w.fact
		}
	}
	return earlier
}

// reportNewName reports a field or a member that has another name.
func (s *step) reportNewName(rule finding.Rule, at place, oldName string, w wording) {
	change := s.report(Risky, rule, at, w, "")
	change.OldNames = append(change.OldNames, oldName)
}

// A Notation is the way in which a user writes a schema. Advice is spelt in it.
type Notation interface {
	// These give code, with no backticks. Attribute is for was, from and default, and takes the value as YAML.
	Attribute(name, value string) string
	Replaced(old, new string) string
	Volatile() string
	ItemKey(field string) string
	Set(item *Type) string

	// Dropped names what to add to a struct that gives up a field.
	Dropped(field string) string
	// LeaveOut says how to keep a field, "it", out of the schema.
	LeaveOut() string
	// AfterRename ends the advice to read a field under its old name. It may be empty.
	AfterRename() string

	// IdentityWas names the list of an identity's earlier names, holding this one unless it is "".
	IdentityWas(earlier string) string
	// IdentityGone names the mark of an identity that is given up.
	IdentityGone() string
	// IdentityPosition returns where to send the user for an identity that a file declares at a position.
	IdentityPosition(Position) Position
}

// Notation returns the way in which the user writes the schema, which may be nil: YAML, unless it was told of another.
func (s *Schema) Notation() Notation {
	if s == nil || s.notation == nil {
		return yamlNotation{}
	}
	return s.notation
}

// UseNotation says that the schema was made from something other than a schema file.
// In a [History], the notation of the current version holds for every step.
func (s *Schema) UseNotation(n Notation) { s.notation = n }

type yamlNotation struct{}

func (yamlNotation) Attribute(name, value string) string { return name + ": " + value }
func (yamlNotation) Replaced(old, new string) string {
	return fmt.Sprintf("replaced: {%s: %s}", old, new)
}
func (yamlNotation) Volatile() string                      { return "volatile: true" }
func (yamlNotation) ItemKey(field string) string           { return "key: [" + field + "]" }
func (yamlNotation) Set(item *Type) string                 { return "type: set<" + item.String() + ">" }
func (yamlNotation) Dropped(field string) string           { return "`dropped: [" + field + "]`" }
func (yamlNotation) LeaveOut() string                      { return "take it out of this version's schema" }
func (yamlNotation) AfterRename() string                   { return "" }
func (yamlNotation) IdentityGone() string                  { return "`gone: true`" }
func (yamlNotation) IdentityPosition(at Position) Position { return at }

func (yamlNotation) IdentityWas(earlier string) string {
	if earlier == "" {
		return "`was`"
	}
	return "`was: [" + earlier + "]`"
}
