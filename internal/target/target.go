package target

import (
	"context"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/schema"
)

// A Target is a game that can be given saves. It is safe for concurrent use.
type Target interface {
	Abilities() Abilities
	// Run carries out one request. Whatever the game does is an Outcome; an
	// error means that the game could not be run at all.
	Run(ctx context.Context, request Request) (Outcome, error)
	// Close ends every process that the target started.
	Close() error
}

// A Reloader is a target that does a round trip in one call, which is quicker than two requests.
type Reloader interface {
	// Reload saves a state, as a [Request] with that State does. If that went well, it loads the save and need not save again.
	Reload(ctx context.Context, state schema.Value) (saved, loaded Outcome, err error)
}

// Abilities say what a target can do beyond loading a save and saving it again.
type Abilities struct {
	// State means that the game takes and shows its live state as a value.
	State bool
	// ShowsHidden means that a [Request] can ask for the game's own states, of which it makes OwnStates.
	ShowsHidden bool
	OwnStates   int
	// OwnOnly means that no state is to be made up for it.
	OwnOnly bool
	// LongLived means that one process serves many requests.
	LongLived bool
	// Points means that a [Request] can ask for coverage, and Lines that the target is a [LineCounter] that works.
	Points, Lines bool
	// Canary holds the names by which a save or an entry could ask for a harmless type that counts its own construction.
	Canary []string

	// Ops lists what a script may ask for. It is empty for a game that runs no scripts.
	Ops []Op
	// Actions names the game's actions, in order. A game that runs no scripts can have only [Tick].
	Actions []string
	// Objects, Events, RestoreEvent and Losses mean that a [Result] has those, where there are any.
	Objects, Events, RestoreEvent, Losses bool
	// EntryLength, in UTF-16 units, and EntryDepth are what Apply promises to refuse more than, or 0.
	EntryLength, EntryDepth int
	// Items holds some ids that [OpFindItem] finds.
	Items []string
}

// Tick is the one action of a command, which [Request.Ticks] asks for.
const Tick = "tick"

// Can reports whether a script may ask for all of these.
func (a Abilities) Can(ops ...Op) bool {
	return !slices.ContainsFunc(ops, func(op Op) bool { return !slices.Contains(a.Ops, op) })
}

// A Request asks a game to load a save and save it again.
type Request struct {
	Save formats.Save
	// State, in place of Save, asks the game to save this state and stop there.
	State schema.Value
	// Own, counted from 1, asks it to do that with one of its own states.
	Own int
	// Before is a save to load and save first, in the same game.
	Before formats.Save
	// Script, in place of all those, asks for a new game to be put through these steps.
	Script []Step
	// Ticks asks a command to play on between its load and its save.
	Ticks int
	// Log asks for Outcome.Output even if all goes well.
	Log bool
	// Cover asks for Outcome.Points.
	Cover bool
	// Fresh asks for a process that has served no other request.
	Fresh bool
	// Memory, if above 0, lowers the target's cap to this many bytes. A Go worker counts what the request adds.
	Memory int64
}

// OwnLoaded is, as Request.Own, the state that Request.Save loads as.
const OwnLoaded = -1

// Status is how a request ended.
type Status string

// The ways that a request can end.
const (
	Loaded    Status = "loaded"
	Recovered Status = "recovered" // loaded from a backup in place of the save
	Refused   Status = "refused"
	Crashed   Status = "crashed"
	Hung      Status = "hung"
)

// An Outcome is what a game did with a request.
type Outcome struct {
	Status Status
	// Saved is what the game wrote.
	Saved formats.Save
	// State is the live state after the load, if the target has that ability.
	// In answer to a state, it is what the game was given, if that is not just what was asked for.
	State schema.Value
	// Impossible means that the game has no such state as it was asked to save.
	Impossible bool
	// Saving is set if the game is known to have failed while it saved.
	Saving bool
	// Reason is one line on why the game refused, crashed or hung.
	Reason string
	// Output is a bounded part of what the game printed, or its stack trace.
	Output string
	// Unsaved lists, in answer to a State, the live fields outside the schema that a save and a load did not keep.
	Unsaved []Unsaved
	// Memory is the most bytes that a command was seen to hold, or 0.
	Memory int64
	// Exhausted means that the game counts as crashed because it went past its cap on memory.
	Exhausted bool
	// CostsRestart means that the crash ended a process that is slow to start again.
	CostsRestart bool
	// Input says what became of the file or folder that the game was asked to load.
	Input InputFate
	// Left is what a file that was changed now holds, if the save loaded.
	Left formats.Save
	// Points stand for the parts of the game's code that ran. They are the same in each process of one build.
	Points []uint64
	// Canaries counts the canaries that were built.
	Canaries int
	// Results has one entry for each step of a script that was finished. A script that ran to its end is Loaded.
	Results []Result
}

// LoggedFault is the reason of a request that counts as crashed for a line that the game printed.
func LoggedFault(line string) string { return "its log has the fault " + strconv.Quote(line) }

// An InputFate is what a load did to the file that it read.
type InputFate int

// The fates, the mildest first.
const (
	InputKept     InputFate = iota // as it was, or replaced by the very save that the game wrote
	InputSetAside                  // gone or changed, but its bytes are in another file
	InputChanged
	InputDeleted
)

// Unsaved is a part of the live state that never reaches the save.
type Unsaved struct {
	Path, Name, Saved, Loaded, Source string
	// Parts, if only some of the field is lost, says which, as Go would select them: .kills or ["gold"].
	Parts []string
	// IsReal means that the value was the game's own.
	IsReal bool
	// SharedWith, if set, is the path of a struct that the field points at before a save, and not after it.
	SharedWith string
}
