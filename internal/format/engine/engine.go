// Package engine says what a game engine's save format can add to the commands:
// its own summary, its own load rules, and its own idea of what is equal.
// An engine's hooks are in the folder loadrules of its format.
package engine

import (
	"fmt"
	"strings"
	"sync"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// An Engine is a set of hooks. Where one is nil, a command does what it does for any value.
type Engine struct {
	// Summary gives inspect its facts, with keys in snake_case. Text shows an
	// object as indented rows, and a list of objects as a table.
	Summary func(save Save) []schema.Member
	// Unpacked returns a save's value less any second copy of its content, and its size once nothing in it is compressed.
	Unpacked func(save Save) (value schema.Value, size int)
	// Text is what inspect prints for people in place of the value as JSON.
	Text func(save Save) string

	// Diff compares two versions by the engine's load rules.
	Diff func(old, now Side) (Comparison, error)
	// Scan judges a save without running the game. Current has no saves if nothing stands for today's build.
	Scan func(save Save, current Side) (Judgement, error)

	// History gives check its static findings from the stored files of each supported version, oldest first.
	History func(versions []Side) ([]schema.Change, error)

	// GapRules are those by which Diff says that it could not compare something.
	GapRules []finding.Rule

	// ProjectFile makes a folder a game's sources, among which IsStored tells by name the project and the saves.
	ProjectFile string
	IsStored    func(name string) bool
	// IsSave tells a save from a project, which the game is never given. Nil means that all files are saves.
	IsSave func(save Save) bool
	// Companions returns the paths of the files that go with a project. Init copies them to the version's folder "scripts".
	Companions func(save Save) []string

	// NoSchema means that the stored files say all that a schema could, so none is inferred and no stamp is looked for.
	NoSchema bool
	// Stamp points at what tells versions apart, or returns "".
	Stamp func(versions [][]schema.Value) string
	// IgnoresStamp means that the engine's loader knows of no game version, so an inferred stamp is only a guess.
	IgnoresStamp bool
	// Infer replaces the usual inference. A version may be left with no schema.
	Infer func(versions []Samples, stamp string) Inference
	// NeedsRealSave means that no schema says enough to build a save, so saves are varied from real ones.
	NeedsRealSave bool

	// Align rewrites an expected and a loaded value before check compares them,
	// so that what the engine takes for the same is the same.
	Align func(root *schema.Type, expected, loaded schema.Value) (schema.Value, schema.Value)
	// OmitsDefaults says that the engine does not write a member that is at its default, whatever that is.
	OmitsDefaults bool
	// Varies reports whether the generator may change the number, text or bool at
	// a path of a real save, or take out the list item there. The path has each key
	// and index on the way. Nil allows whatever the schema does.
	Varies func(path []string, part schema.Value) bool
}

// A Save is one decoded file.
type Save struct {
	Path  string
	Data  []byte // out of any wrappers
	Value schema.Value
	// Limits bound whatever else is read for it.
	Limits limit.Limits
}

// A Side is the saves, or the project, of one version.
type Side struct {
	Label string
	Saves []Save
	// Schema is the version's own, if it is one of a history and has one.
	Schema *schema.Schema
	// Engine is the release of the engine that loads, if the user named one.
	Engine string
}

// Values returns the content of each save.
func (s Side) Values() []schema.Value {
	values := make([]schema.Value, len(s.Saves))
	for i, save := range s.Saves {
		values[i] = save.Value
	}
	return values
}

// A Comparison is what diff prints. It fails if any change is [schema.Breaking].
type Comparison struct {
	Verdict string // the engine's own word, if it has one
	Changes []schema.Change
}

// A Judgement is one row of a scan, with the findings behind it.
type Judgement struct {
	Version string
	Status  finding.Status
	Verdict string // the engine's own word, if it has one
	Detail  string
	Changes []schema.Change
}

// A Memo spares a scan from reading the current side again for every save.
type Memo[T any] struct {
	mutex sync.Mutex
	first *Save
	named string
	value T
}

// Of returns what read makes of a side, which must have a save.
func (m *Memo[T]) Of(side Side, read func(Side) T) T {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.first != &side.Saves[0] || m.named != side.Engine {
		m.first, m.named, m.value = &side.Saves[0], side.Engine, read(side)
	}
	return m.value
}

// Listed joins names for a message, and counts those past the most that fit.
func Listed(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Samples are the saves that one version of a game wrote.
type Samples struct {
	Label string
	Saves []schema.Value
	// Excerpts counts the last of the saves that are only excerpts. An engine's own files never are.
	Excerpts int
	// Files has the Name, File and Format of each member, if the saves are
	// folders. Format is the one that a file has unless its field says otherwise.
	Files  []*schema.Field
	Format string
	// Previous is the schema of the version before, if that is in a history and not in this series.
	Previous *schema.Schema
}

// An Inference is what a series of versions shows.
type Inference struct {
	// History has an entry for each version. One with no saves has no schema.
	History schema.History
	// Renames are proposals: the schemas mention them in notes only.
	Renames []Rename
}

// A Rename is a field, union arm or enum member that seems to have a new name.
type Rename struct {
	// Version is the label of the first version with the new name.
	Version string `json:"version"`
	// Path is where the struct, union or enum is.
	Path string `json:"path"`
	// What is "field", "arm" or "member".
	What string `json:"what"`
	From string `json:"from"`
	To   string `json:"to"`
	// Line is what confirms it in the version's schema.
	Line string `json:"line"`
}
