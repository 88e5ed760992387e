package loadrules

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/schema"
)

// history adds what only the stored saves' tags show, such as a Name that became a Str, unless the schema accounts for it.
func history(versions []engine.Side) ([]schema.Change, error) {
	var changes []schema.Change
	for i := 1; i < len(versions); i++ {
		old, now := versions[i-1], versions[i]
		c := &comparison{version: old.Label, old: "version " + old.Label, now: "version " + now.Label}
		c.compare(wholeSaves(old), wholeSaves(now))
		for _, change := range c.changes {
			if change.Level != schema.Harmless && !isAccountedFor(now.Schema, change.Path) {
				changes = append(changes, change)
			}
		}
		changes = append(changes, changesOfCase(old, now)...)
	}
	return changes, nil
}

// ownerOf returns the struct that has the last key of a path, or nil, and that key.
func ownerOf(s *schema.Schema, path string) (*schema.Type, string) {
	if s == nil {
		return nil, ""
	}
	if s.Root.Field("properties") == nil {
		path = strings.TrimPrefix(path, propertiesPath)
	}
	t, keys := s.Root, strings.Split(path, "/")
	for _, key := range keys[min(1, len(keys)-1) : len(keys)-1] {
		t = typeAt(t, key)
		if t.Kind == schema.KindOptional {
			t = t.Elem
		}
	}
	return t, keys[len(keys)-1]
}

// isAccountedFor reports whether a schema says what becomes of the old value at a path.
func isAccountedFor(s *schema.Schema, path string) bool {
	owner, key := ownerOf(s, path)
	if owner == nil {
		return false
	}
	// Several members that went are reported at their struct.
	inner, _ := ownerOf(s, path+"/")
	return slices.Contains(owner.Dropped, key) || len(inner.Dropped) > 0 || slices.ContainsFunc(owner.Fields, func(f *schema.Field) bool {
		return (f.Was == key && !strings.EqualFold(f.Name, key)) || strings.Contains(f.From, key) || (f.Name == key && (f.From != "" || len(f.Type.Replaced) > 0))
	})
}

// changesOfCase overrules the warning for a rename that the engine does not notice.
func changesOfCase(old, now engine.Side) (changes []schema.Change) {
	if old.Schema == nil || now.Schema == nil {
		return nil
	}
	all, _ := schema.History{{Label: old.Label, Schema: old.Schema}, {Label: now.Label, Schema: now.Schema}}.Changes() // a mistake is reported elsewhere
	for _, change := range all {
		owner, key := ownerOf(now.Schema, change.Path)
		if f := owner.Field(key); change.Rule == finding.SchemaRenamed && f != nil && strings.EqualFold(f.Was, key) {
			change.Level = schema.Harmless
			changes = append(changes, change)
		}
	}
	return changes
}
