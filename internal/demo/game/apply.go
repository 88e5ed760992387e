package game

import (
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/savekit"
	"github.com/compatcheck/compatcheck/savekit/guard"
)

// canaryNames are the canary, a type derived from it, and a collection of it.
var canaryNames = []string{"Canary", "Chick", "Flock"}

// engineTypes are those that exist beside the game's own, and that no entry may reach.
var engineTypes = guard.Types{
	"Canary": {Forbidden: true},
	"Chick":  {Base: "Canary"},
	"Flock":  {Collects: []string{"Canary"}},
}

// Object returns the object with this GUID, or nil. A component has none.
func (s *Session) Object(guid string) any { return savekit.Find[any](s.Scene, guid) }

// shareObjects lets players send each other single objects.
func (s *Session) shareObjects(live *gotarget.Live) {
	orNothing := func(entry string, _ error) string { return entry }
	live.Capture = func(id string) string { return orNothing(s.Capture(s.Object(id))) }
	live.Apply = func(id, entry string) bool { return s.Apply(s.Object(id), entry) == nil }
	live.CaptureByGUID = func(guid string) string { return orNothing(s.CaptureByGUID(guid)) }
	live.ApplyByGUID = func(guid, entry string, allowed []string) bool { return s.ApplyByGUID(guid, entry, allowed) == nil }
	live.EntryLength, live.EntryDepth, live.SelfCheck = guard.MaxLength, guard.MaxDepth, savekit.SelfCheck
}
