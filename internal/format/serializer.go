package format

import "github.com/compatcheck/compatcheck/schema"

// A Graph is how serializers write objects that are shared, or whose class the file names.
type Graph struct {
	// IDKey holds an object's id, RefKey a link to one, and VersionKey the version of its class.
	IDKey, RefKey, VersionKey string
	// IsReserved reports whether a key is the serializer's, and not the game's.
	IsReserved func(key string) bool
	// HasIDs reports whether a save is written as a graph of objects.
	HasIDs func(save schema.Value) bool
	// HasMetadata reports whether any object in a save has an id or names its class.
	HasMetadata func(save schema.Value) bool
	// HasLinks reports whether a schema has links, of which it does not say what they may point at.
	HasLinks func(s *schema.Schema) bool
	// Mend makes a sound graph of a save that was put together or cut down, and reports whether it could.
	Mend func(save schema.Value, root *schema.Type) (schema.Value, bool)
	// Align returns a loaded save with the ids and the spelling of the expected one.
	Align func(expected, loaded schema.Value, root *schema.Type) schema.Value
}

// Dialects is what inference needs to know of the several ways in which serializers write one format.
type Dialects struct {
	// Of returns the dialect that saves are in, as the wire of a schema's root, or "".
	Of func(saves []schema.Value) string
	// NewSpeller returns a function that gives each thing in a series of saves the spelling that it met first.
	NewSpeller func() func(save schema.Value) schema.Value
	// IsPairs reports whether a value is a map that is written as a list.
	IsPairs func(v schema.Value) bool
	// HasTextKeys reports whether the keys of some maps are text even if they look like numbers.
	HasTextKeys func(dialect string, maps []schema.Value) bool
}
