package schema

import "fmt"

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
