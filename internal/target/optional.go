package target

import (
	"context"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target/coverage"
	"github.com/compatcheck/compatcheck/schema"
)

// A target may have any of the abilities in this file. Its users ask for the ability, and never for the kind of target.

// A Describer is a game whose own types are the schema of its current version.
type Describer interface {
	Describe() Description
	// Format reads and writes each version as its schema says.
	Format() formats.Format
	// Expect names the format that the current version was frozen in, so that a bug in the game cannot pass for a change of format.
	Expect(ctx context.Context, format string) error
}

// A Description is what a [Describer] says of its saves.
type Description struct {
	Version string
	// Schema is nil for a game whose types are not what it writes. Saves then holds what it writes for its own states.
	Schema *schema.Schema
	Saves  []formats.Save
	// Format is the name of [Describer.Format].
	Format string
	// Stamp points at the field that holds the version, if one does.
	Stamp string
	// Stamps starts with Stamp, and goes on with the patterns of the other fields that are stamps.
	Stamps []string
	// Notes say what could not be described, and what to do about it.
	Notes []string
}

// A Comparer has the user's own test of whether two unequal states count as the same.
type Comparer interface {
	Equivalent(ctx context.Context, a, b schema.Value) (bool, error)
}

// A Sampler has the user's own generators. Samples gives what they made, by the name of the type.
type Sampler interface {
	Samples() map[string][]schema.Value
}

// A Relauncher can run the same build again with more environment variables.
type Relauncher interface {
	With(env []string) Target
}

// A Sourced game knows where its source is.
type Sourced interface {
	// Dir is the folder of the code that saves and loads.
	Dir() string
	// Locate returns the file that a schema's position names.
	Locate(file string) string
}

// A Connection is a game that is spoken to in a protocol.
type Connection interface {
	Transport() string
	// Doubts names what the game offers in vain.
	Doubts() []string
}

// An Adviser words advice for its kind of game. Hooks have the names that a Go game gives them.
type Adviser interface {
	// HowToAdd says what the game lacks for some steps of a script, or returns "" if no game of its kind can take them.
	HowToAdd(hooks string, ops ...Op) string
	HowToRefuse() string
}

// AdviserFor returns the target's own adviser, or the one for a command that only loads and saves.
func AdviserFor(t Target) Adviser {
	if own, has := t.(Adviser); has {
		return own
	}
	return CommandAdviser{}
}

// A CommandAdviser advises a game that is started for each save.
type CommandAdviser struct{}

// HowToAdd asks for another kind of target, as a command has no hooks.
func (CommandAdviser) HowToAdd(hooks string, _ ...Op) string {
	if hooks == "Live.Actions" {
		return "it needs {ticks} in the resave command, for how long to play between the load and the save"
	}
	return "it needs a running game: a serve target in place of resave"
}

// HowToRefuse says how a command refuses a save.
func (CommandAdviser) HowToRefuse() string {
	return "check the save, or catch what the loader throws, and exit with 65 (or a code that `target.refusal` lists)"
}

// A LineCounter can say which lines of its own source run.
type LineCounter interface {
	// LinesRun loads each save, whatever comes of it. A file may be given more than once, each time with what a part of the saves ran.
	LinesRun(ctx context.Context, saves []formats.Save) ([]coverage.File, error)
}

// A Fuzzable game has fuzz tests that follow the coverage of its code.
type Fuzzable interface {
	// FuzzTests names the tests that call this function of the harness.
	FuzzTests(call string) ([]string, error)
	BuildFuzzer(ctx context.Context) (FuzzEngine, error)
}

// A FuzzEngine is a build of a game with its coverage counted.
type FuzzEngine interface {
	// Run reports whether the game took the engine down.
	Run(ctx context.Context, round FuzzRound) (died bool, err error)
}

// A FuzzRound is one run of a [FuzzEngine].
type FuzzRound struct {
	Test string
	// Cache gets a folder, named after the test, of the inputs that reach new code.
	Cache string
	Env   []string
	Time  time.Duration
	Jobs  int
	// Progress is given the number of executions so far.
	Progress func(int64)
}

// MostJobsPerCore bounds an [Idler].
const MostJobsPerCore = 4

// An Idler is a game that may spend most of a load waiting, and not on a processor.
type Idler interface {
	// JobsPerCore returns how many of its loads one core has room for, by those so far.
	JobsPerCore() int
}
