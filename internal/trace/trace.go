// Package trace learns what a game's loader does with each place of a version's saves, by changing real saves and
// watching what changes in the result. It also holds the loader to the laws that need no description of it.
//
// It knows the game only as a [Game], and the schemas only as a guide to which objects are maps and which items are of one kind.
package trace

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/schema"
)

// A Game writes and loads the saves of the version that is traced. It is safe for concurrent use.
type Game interface {
	// Write returns nil for a value that the format cannot hold.
	Write(v schema.Value) formats.Save
	// Read returns the zero Value for a save that cannot be read.
	Read(save formats.Save) schema.Value
	// View returns the parts of a save's value that are the player's.
	View(v schema.Value) schema.Value
	// MayChange reports whether the part at a pointer of the view can be given another value.
	MayChange(save schema.Value, pointer string) bool
	// Load gives the game a save. The result is a view too, spelt as another is wherever spelling means nothing.
	Load(ctx context.Context, save formats.Save, like schema.Value) (Load, error)
}

// A Sample is a real save.
type Sample struct {
	Name  string
	Save  formats.Save
	Value schema.Value
}

// Options say what to trace.
type Options struct {
	// Samples are traced in this order. Each after the first is changed only where it has something new.
	Samples []Sample
	// Own is the survey of this version, Today that of the current one, and Others those of the rest.
	Own, Today *Survey
	Others     []*Survey
	// Stamps are patterns for the places where a save names its version.
	Stamps []string
	// FatesOnly leaves out the changes that only the laws need.
	FatesOnly bool
	// MostLoads bounds the experiments, and MostToIsolate those that are spent on one kind of edge.
	MostLoads, MostToIsolate int
	Jobs                     int
	// IsLate, if set, says when to change no more than the values that a real save does not get back.
	IsLate func() bool
	// Tried is told of each changed save that the game is given.
	Tried func(formats.Save)
	// IsGivenUp reports whether the history says that it makes no difference which of two saves is loaded.
	IsGivenUp func(save, changed schema.Value) bool
	// IsDerivedToday, if set, reports whether today's game works a place out from others, and never reads it.
	IsDerivedToday func(place string) bool
	// IsTidied reports whether the user has said what the loader does at a pointer of a result.
	IsTidied func(result schema.Value, pointer string) bool
}

// A Trace is what the loader does with one version's saves.
type Trace struct {
	Places     []Place
	Violations []Violation
	Crashes    []Crash
	// Facts are all that was seen, for the record.
	Facts []Fact
	// Traced names the samples that loaded.
	Traced []string
	// Loads counts every save that the game was given. IsCutShort means that more were needed than allowed.
	Loads      int
	IsCutShort bool
	// WasLate means that some changes were left out for lack of time.
	WasLate bool
	// Varying holds the patterns of the result that differ from load to load.
	Varying []string

	learnt *tracer
}

// A tracer is a trace in the making.
type tracer struct {
	Options
	Trace
	ctx    context.Context //nolint:containedctx // it lives for one call
	game   Game
	survey surveys

	// mutex guards err and Loads.
	mutex sync.Mutex
	err   error
	spent int
	began time.Time

	noise noise
	bases []*base
	// probed holds the leaves that were changed, in order.
	probed []*node
	// inherited counts those of them that another trace changed.
	inherited int
	// responsive holds the names in a result that some change had an effect on.
	responsive map[string]bool
	// drifts holds the patterns that are known to change again on a second load.
	drifts map[string]bool
	// tested holds the facts of the edges and the collections.
	tested []Fact
	// looked counts the drifts that were looked into.
	looked        int
	triedVeryLong bool
}

// Run traces a version. With an error, the trace holds what was seen until then.
func Run(ctx context.Context, game Game, options Options) (*Trace, error) {
	t := &tracer{
		Options: options, ctx: ctx, game: game, survey: append(surveys{options.Own}, options.Others...),
		noise: newNoise(), responsive: map[string]bool{}, drifts: map[string]bool{},
	}
	t.began = time.Now()
	for _, sample := range options.Samples {
		if b := t.open(sample); b != nil {
			t.probe(b)
		}
	}
	if !t.FatesOnly {
		t.tryEdges()
		t.tryCollections()
		t.tryOtherShapes()
	}
	t.judge()
	t.learnt = t
	return &t.Trace, t.failure()
}

func (t *Trace) extended(ctx context.Context, game Game) *tracer {
	from := t.learnt
	more := &tracer{
		Options: from.Options, ctx: ctx, game: game, survey: from.survey,
		noise: from.noise.clone(), probed: slices.Clip(from.probed), responsive: maps.Clone(from.responsive), drifts: maps.Clone(from.drifts),
	}
	more.Jobs, more.Tried, more.inherited = 1, func(formats.Save) {}, len(from.probed)
	return more
}

// Examine returns what is wrong with one more real save, which the game has loaded. It changes only the places that are new to the trace, and leaves that as it is.
func (t *Trace) Examine(ctx context.Context, game Game, sample Sample, first Load) ([]Violation, error) {
	more := t.extended(ctx, game)
	if excerpt := ExcerptOf(game, more.Own.root, sample); excerpt != nil {
		stands, err := excerpt.StandsFor(ctx, game, more.Today.root, first.Value)
		if err != nil {
			return nil, err
		}
		if stands {
			sample = excerpt.Sample
		}
	}
	more.drifts = map[string]bool{}
	if b := more.open(sample); b != nil {
		more.probe(b)
		more.judge()
	}
	return more.Violations, more.failure()
}

// ExamineChanged is [Trace.Examine] for a save that the game may not have written, and has loaded. It looks only for a new drift.
func (t *Trace) ExamineChanged(ctx context.Context, game Game, sample Sample, first Load) ([]Violation, error) {
	more := t.extended(ctx, game)
	b := &base{Sample: sample, seen: game.View(sample.Value), result: first.Value}
	if len(more.noise.between(more.Today.root, b.seen, first.Value)) > 0 {
		more.checkSecondLoad(b, &experiment{save: sample.Save, Load: first, again: new(more.load(first.Saved, first.Value))})
	}
	return more.Violations, more.failure()
}

// isLate is asked only where there is work to leave out.
func (t *tracer) isLate() bool {
	t.WasLate = t.WasLate || (t.IsLate != nil && t.IsLate())
	return t.WasLate
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}
