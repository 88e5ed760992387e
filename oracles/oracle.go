package oracles

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// A Game is a target with what is known of its saves.
type Game struct {
	Target target.Target
	// Reloader, if set, does the round trip of a value that is neither Thorough nor Fresh. The verdict then has no Resaved.
	Reloader target.Reloader
	// Current is today's version. Its schema may be nil.
	Current  schema.Version
	Upgrader *schema.Upgrader
	// Describe returns the schema, which may be nil, and the format of a version's saves.
	Describe func(version string) (*schema.Schema, formats.Format)
	// Stamps are patterns for the places where a save names its version.
	Stamps []string
	// Normalizer, if set, says what the loader changes on purpose.
	Normalizer *schema.Normalizer
	// MaxSize is the size past which the loader refuses a save, or 0.
	MaxSize int
	// MaxDepth is the nesting past which it does, or 0.
	MaxDepth int
	// MaxText is the most characters that the game puts in any text, or 0.
	MaxText int
	// Other, if set, returns another build of the game by its name.
	Other func(ctx context.Context, name string) (target.Target, error)
	// Tolerates, if set, reports whether the user counts two unequal current states as the same.
	Tolerates func(a, b schema.Value) bool
	// Tracer, if set, judges the versions whose upgrade is learned from the loader.
	Tracer Tracer
	// PlayersStates, if set, returns what players' saves of today's version hold, for a game whose states are made up from its types.
	PlayersStates func() []schema.Value
	// Excuse, if set, names what keeps a failure from failing the gate, or returns "". One with an excuse never stands for another.
	Excuse func(Failure) string
}

func (g *Game) excuse(f Failure) string {
	if g.Excuse == nil {
		return ""
	}
	return g.Excuse(f)
}

// hasNew reports whether any failure is one that the user has not accepted.
func hasNew(g *Game, failures []Failure) bool {
	return slices.ContainsFunc(failures, func(f Failure) bool { return g.excuse(f) == "" })
}

// traits returns the definition of a version's format.
func (g *Game) traits(version string) *format.Definition {
	_, f := g.Describe(version)
	return registry.Of(f)
}

func (g *Game) isTooLarge(save formats.Save) bool { return g.MaxSize > 0 && save.Size() > g.MaxSize }

// root returns the root of today's schema, or nil.
func (g *Game) root() *schema.Type {
	if g.Current.Schema == nil {
		return nil
	}
	return g.Current.Schema.Root
}

// A Case is one save to judge.
type Case struct {
	Version string
	// Value is what the save holds, if that is known.
	Value schema.Value
	// Save is the file. If it is nil, it is made from Value.
	Save formats.Save
	// Real means that a build of the game wrote Save, so that no schema can excuse what becomes of it.
	Real bool
	// Traced means that the version's trace has judged Save already, and Stored that Save is an earlier finding's.
	Traced, Stored bool
	// StoredFor is the path of that finding.
	StoredFor string
	// Fixed means that the case is the same on every seed.
	Fixed bool
	// Before is the save that [Leak] loads first.
	Before formats.Save
	// Moves are what a running game is put through before it is judged. With a Save or a Value, it loads that first.
	Moves []Move
	// Detail is whatever else the check needs to judge this case again. It is stored with a finding.
	Detail schema.Value
	// Thorough adds a second cycle of saving and loading.
	Thorough bool
	// Fresh keeps earlier cases from having any effect on this one.
	Fresh bool
}

// withSave and withValue start another case of the same version, with no moves.
func (c Case) withSave(save formats.Save) Case {
	return Case{Version: c.Version, Save: save, Fresh: c.Fresh}
}
func (c Case) withValue(v schema.Value) Case {
	return Case{Version: c.Version, Value: v, Fresh: c.Fresh}
}

// An Oracle judges a case. An error means that it could not.
type Oracle func(context.Context, *Game, Case) (Verdict, error)

// A Verdict is what an oracle saw.
type Verdict struct {
	Failures []Failure
	// Save is the file that the game was given, and Resaved the one that it then wrote.
	Save, Resaved formats.Save
	// Value, after a round trip, is what the game was given to save.
	Value schema.Value
	// State is what the game held after the load, if that could be seen.
	State schema.Value
	// Compared means that the state was compared with an expected value.
	Compared bool
	// Skipped lists the parts of the check that could not be made.
	Skipped []Skip
}

// A Skip is a check that could not be made, with what to add to get it.
type Skip struct {
	Check, Reason string
}

// A Failure is a finding as one case shows it.
type Failure struct {
	Finding
	// Fatal means that the game failed as a whole, so that the finding has no path yet.
	Fatal bool
	// Breakdown is what the game showed as it failed, or what its reader or a formula said.
	finding.Breakdown
	// Saving means that the game failed as it saved.
	Saving bool
	// CostsRestart means that the failure ended a process that is slow to start again.
	CostsRestart bool
	// Field is the current schema's field that the failure is in, if any.
	Field *schema.Field
	// CauseName is the same for failures in different places that one fault explains, such as a missing conversion.
	CauseName string
	// From is the place in the save that a value comes from, if that may not be its path.
	From string
	// IgnoresInput means that nothing in a save had any effect on the game.
	IgnoresInput bool
	// Extents are set for a value that differs.
	Extents []Extent
	// Case, if set, shows this failure alone. It is confirmed, stored and replayed in place of the one that was judged.
	Case *Case
	// Shown, if set, is the file to show for the failure, in place of the verdict's save.
	Shown formats.Save
}

// Cause returns the evidence by which two failures are told to be of one fault.
func (f Failure) Cause() finding.Cause {
	fault := f.Rule.Fault()
	cause := finding.Cause{Rule: f.Rule, Name: f.CauseName, Place: f.Path, Breakdown: f.Breakdown}
	cause.BrokeDown = f.Fatal || fault == finding.Crash || fault == finding.Hang
	switch {
	case f.Fatal && f.Saving:
		cause.During = "saving"
	case f.Fatal || !cause.BrokeDown:
	case f.CauseName == "":
		cause.Place, cause.During = "", string(f.Family())+f.Path // the path is a script's step
	default:
		cause.Place = "" // the path is where the damage was aimed, and nothing has been blamed
	}
	return cause
}

// IsHang reports whether the game used up its time.
func (f Failure) IsHang() bool { return f.Rule.Fault() == finding.Hang }

// TakesLong reports whether the game failed by using up its time, stack or memory.
func (f Failure) TakesLong() bool { return f.IsHang() || f.Exhausted != "" }

// ErrNotApplicable means that an oracle has nothing to say about a case.
var ErrNotApplicable = errors.New("the check does not apply")

// Encode returns the case's save, making it from the value if need be.
func (g *Game) Encode(c Case) (formats.Save, error) {
	if c.Save != nil {
		return c.Save, nil
	}
	s, format := g.Describe(c.Version)
	if s == nil || formats.IsOpaque(format) {
		return nil, ErrNotApplicable
	}
	save, err := formats.EncodeSave(format, c.Value, s.Root)
	if err != nil {
		return nil, fmt.Errorf("cannot write a version %s save as %s: %w", c.Version, format.Name(), err)
	}
	return save, nil
}

// stateAfter returns what the game held after a load, or the zero Value if there is no way to see it.
func (g *Game) stateAfter(outcome target.Outcome) (schema.Value, error) {
	_, format := g.Describe(g.Current.Label)
	switch {
	case outcome.State.Exists():
		return outcome.State, nil
	case formats.IsOpaque(format):
		return schema.Value{}, nil
	case g.Current.Schema != nil:
		return formats.DecodeSave(format, outcome.Saved, g.Current.Schema.Root)
	case formats.SelfDescribing(format) && len(outcome.Saved) == 1:
		return format.Decode(outcome.Saved.Data(), nil)
	}
	return schema.Value{}, nil
}

// load gives the game a save, and starts a verdict. If that has no failure, the save loaded.
func (g *Game) load(ctx context.Context, family finding.Family, c Case) (Verdict, error) {
	save, err := g.Encode(c)
	if err != nil {
		return Verdict{}, err
	}
	outcome, err := g.Target.Run(ctx, target.Request{Save: save, Before: c.Before, Fresh: c.Fresh})
	if err != nil {
		return Verdict{}, err
	}
	return g.afterLoad(family, c, save, outcome), nil
}

func (g *Game) afterLoad(family finding.Family, c Case, save formats.Save, outcome target.Outcome) Verdict {
	verdict := Verdict{Save: save, Resaved: outcome.Saved}
	if outcome.Status != target.Loaded {
		return verdict.with(failedOutright(family, c, outcome))
	}
	var err error
	if verdict.State, err = g.stateAfter(outcome); err != nil {
		return verdict.with(wroteGarbage(family, c.Version, err))
	}
	return verdict
}

func (v Verdict) with(failures ...Failure) Verdict {
	v.Failures = append(v.Failures, failures...)
	return v
}
