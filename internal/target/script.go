package target

import (
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/schema"
)

// An Op is one thing that a running game can be asked to do.
type Op string

// Every running game does these.
const (
	OpStart Op = "start" // a new game takes the running one's place
	OpLoad  Op = "load"  // Step.Save, into the running game
	OpSave  Op = "save"  // in full
	OpLook  Op = "look"  // gives Result.State, and Result.Objects if the game lists them
)

// A game does these if its [Abilities] list them.
const (
	OpAct           Op = "act"             // the action Step.Name, with Step.Which and Step.Amount
	OpSaveChanges   Op = "save-changes"    // gives a whole save, for which only what changed was walked
	OpMark          Op = "mark"            // the object Step.Name as changed
	OpPrescan       Op = "prescan"         // Step.Save
	OpValidator     Op = "validator"       // replaces the game's own with the one that Step.Name names
	OpBeginSave     Op = "begin-save"      // starts a save in the background
	OpFinishSave    Op = "finish-save"     // waits for it
	OpSaveToDisk    Op = "save-to-disk"    // into the script's own folder. A Step.Amount above 0 is the most bytes that a file can take; else Result.Text is the largest file's size
	OpLoadFromDisk  Op = "load-from-disk"  // from that folder
	OpDisableMod    Op = "disable-mod"     // as if the mod or plugin Step.Name had been uninstalled
	OpRegisterMod   Op = "register-mod"    // with the id Step.Name
	OpFindItem      Op = "find-item"       // with the id Step.Name
	OpCapture       Op = "capture"         // the object Step.Name, into Result.Text
	OpApply         Op = "apply"           // Step.Text, to the object Step.Name
	OpCaptureByGUID Op = "capture-by-guid" // Step.Name is the GUID
	OpApplyByGUID   Op = "apply-by-guid"   // Step.Name is the GUID, and Step.Allowed the allow-list
	OpSelfCheck     Op = "self-check"
)

// The validators that [OpValidator] can name.
const (
	ValidatorNone    = "none"    // the game has none
	ValidatorSilent  = "silent"  // looks, and leaves the answer as it is
	ValidatorAccepts = "accepts" // clears Cancel
	ValidatorCancels = "cancels" // sets it
)

// A Step is one line of a script.
type Step struct {
	Op            Op
	Name          string
	Which, Amount int
	Save          formats.Save
	Text          string
	// From, counted from 1, is the earlier step whose save or text stands for Save or Text.
	From int
	// Allowed is an allow-list. Nil and empty are told apart.
	Allowed []string
	// Meanwhile is tried during a save or a load, at the first event of one of its objects.
	Meanwhile *Step
	// WatchDisk asks for Result.Touched.
	WatchDisk bool
}

// A Result is what came of a step.
type Result struct {
	// Refused means that the game said no, or gave nothing. Reason is its words, if it has any.
	Refused bool
	Reason  string
	// Recovered, with Refused, means that the game loaded a backup in the save's place.
	Recovered bool
	Saved     formats.Save
	Text      string
	State     schema.Value
	Objects   []Object
	// Events are what the game reported during the step.
	Events []Event
	// Canaries counts the canaries that were built during the step.
	Canaries int
	// Losses is what the game says that a load left out for want of a mod.
	Losses []string
	// Validations holds what the validator of [OpValidator] was shown, for each call.
	Validations []Validation
	// Restored holds the game's state at each restore event.
	Restored []schema.Value
	// Meanwhile is nil if that step was not reached, or waited until this one was over.
	Meanwhile *Result
	// Touched lists the files that the step made, changed or removed.
	Touched []string
}

// An Object is an actor, a component or any other part of a running game that has an identity.
type Object struct {
	ID string
	// Owner is the object that this one is a component of.
	Owner string
	// GUID is the one in its entry. It is empty for an object that cannot be captured.
	GUID string
	// Mod is the mod or plugin that it comes from.
	Mod string
	// Placed means that it is part of the base map.
	Placed bool
	// Unsaved means that the object says, as things stand, that it should not be saved.
	Unsaved bool
	// State is what a save keeps of it, and Transient what a save must not keep.
	State, Transient schema.Value
	// Detection is empty if the game does not say how the object's changes are noticed.
	Detection Detection
	// Revision is the object's counter, if it has one.
	Revision *int64
}

// A Detection is a way to notice that an object needs saving again.
type Detection string

// The ways to notice a change. A mark forces a capture under each.
const (
	DetectAutomatic Detection = "automatic" // skipped only if it has a counter, and that is unchanged
	DetectRevision  Detection = "revision"  // the same, and having no counter earns a warning
	DetectManual    Detection = "manual"    // skipped unless it was marked
	DetectAlways    Detection = "always"    // never skipped
)

// An Event is a thing that a game reports as it happens.
type Event struct {
	Phase Phase
	// Subject is an object's ID, or for [PhaseLog] the line.
	Subject string
}

// A Phase is a kind of event.
type Phase string

// The phases of a load, then those of a save, and then the log.
const (
	PhaseBaseMap   Phase = "base-map" // has no subject
	PhaseSpawn     Phase = "spawn"
	PhasePreLoad   Phase = "pre-load"
	PhaseRestore   Phase = "restore" // an object is given its saved values
	PhasePostLoad  Phase = "post-load"
	PhaseBeginPlay Phase = "begin-play"

	PhasePreSave  Phase = "pre-save"
	PhaseWalk     Phase = "walk" // an object's values are read, to save or to hash them
	PhasePostSave Phase = "post-save"

	PhaseLog Phase = "log" // a warning or a refusal is logged
)

// A Validation is what a game shows its validator of a save with fewer slots than it has.
type Validation struct {
	Description, EngineVersion string
	// Counts gives the save's number of slots, by the JSON pointer of their list.
	Counts map[string]int
	// Cancel is the answer.
	Cancel bool
}
