package gotypes

import (
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// structTags is the notation of a Go game, whose schema is in its tags and whose identities are in Game.Identities.
type structTags struct{}

func (structTags) Attribute(name, value string) string {
	return compatTag(name + "=" + strings.TrimSuffix(strings.TrimPrefix(value, `"`), `"`))
}

func (structTags) Replaced(old, new string) string { return compatTag("replaced=" + old + ":" + new) }
func (structTags) Volatile() string                { return compatTag("volatile") }
func (structTags) ItemKey(field string) string     { return compatTag("key=" + field) }
func (structTags) Set(*schema.Type) string         { return compatTag("set") }
func (structTags) LeaveOut() string                { return "tag it `" + compatTag("-") + "`" }
func (structTags) IdentityGone() string            { return "Gone" }

func (structTags) Dropped(field string) string {
	return "a field _ struct{} `" + compatTag("dropped="+field) + "`"
}

func (structTags) AfterRename() string {
	return "; a field that is kept only for that takes the tag `" + compatTag("-") + "`"
}

func (structTags) IdentityWas(earlier string) string {
	if earlier == "" {
		return "Was"
	}
	return "a Was that lists " + earlier
}

// IdentityPosition gives none, as the line of a Go value is not known and a frozen schema is not the user's to edit.
func (structTags) IdentityPosition(schema.Position) schema.Position { return schema.Position{} }

func compatTag(content string) string { return `compat:"` + content + `"` }
