package search

import (
	"bytes"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/gate/family"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/target"
)

// A strategy is one manner of making a case of an input. Kept inputs name it by its place in a [Scope], so new ones go last.
type strategy int

const (
	validSave    strategy = iota // a valid value, changed so that it stays valid
	editedSave                   // a value with any changes, written with its checksums right
	mutatedSave                  // one of the gate's mutants, or several at once
	innerBytes                   // any bytes inside the wrappers
	outerBytes                   // any bytes as the file
	carriedEntry                 // what the game captures of a valid value, so that its own checksums are right
	editedEntry
	entryBytes
	playedMoves
	intactCase
)

// A Scope is the strategies that one fuzzer has.
type Scope []strategy

// The scopes of harness.Fuzz, of harness.FuzzApply and of the search by structure.
var (
	LoadScope  = Scope{validSave, editedSave, mutatedSave, innerBytes, outerBytes, intactCase}
	ApplyScope = Scope{carriedEntry, editedEntry, entryBytes, intactCase}
	fullScope  = Scope{validSave, editedSave, mutatedSave, innerBytes, outerBytes, carriedEntry, editedEntry, entryBytes, playedMoves, intactCase}
)

func (s Scope) strategyOf(in fuzz.Input) strategy {
	index, _, _ := in.Parts()
	return s[index%len(s)]
}

// has reports whether a stored case is of this scope.
func (s Scope) has(c testcase.Case) bool {
	if c.Check.Family == finding.Apply {
		return slices.Contains(s, entryBytes)
	}
	return slices.Contains(s, validSave)
}

func (s strategy) takesText() bool { return s == innerBytes || s == outerBytes || s == entryBytes }

func (s strategy) takesLanes() bool { return s != mutatedSave && s != playedMoves && s != intactCase }

// Seeds returns inputs that change nothing. Go's fuzzer gives each the same time for as
// long as it runs, so there are few, and those that it cannot vary are only there if asked for.
func (s *seeds) Seeds(scope Scope, withIntact bool) (inputs []fuzz.Input) {
	const mostNamed = 256 // by a byte
	count := min(mostNamed, max(len(s.saves), len(s.entries), len(s.intact), len(playChecks)))
	for i, how := range scope {
		for index := range count {
			if text, starts := s.start(scope, how, index); starts && (withIntact || how != intactCase) {
				inputs = append(inputs, fuzz.Planned(i, index, text))
			}
		}
	}
	return inputs
}

// start reports whether a strategy has a seed with this index, and gives the text that its input starts with.
func (s *seeds) start(scope Scope, how strategy, index int) (text []byte, starts bool) {
	switch {
	case how == intactCase:
		return nil, index < len(s.intact) && scope.has(s.intact[index])
	case how == playedMoves:
		return nil, index < len(playChecks) && s.canPlay(playChecks[index])
	case how == editedEntry:
		return nil, index < len(s.entries) && s.entries[index].Value.Exists()
	case how == entryBytes && index < len(s.entries):
		return short([]byte(s.entries[index].Text)), true
	case how != entryBytes && index < len(s.saves):
		return s.startOfSave(how, s.saves[index])
	}
	return nil, false
}

func (s *seeds) startOfSave(how strategy, seed *saveSeed) (text []byte, starts bool) {
	isFirst := seed == s.firstSaveOf(seed.version)
	switch {
	case how == validSave:
		return nil, seed.generated && s.runner.Wants(testcase.CheckFor(seed.version).Family)
	case how == carriedEntry:
		return nil, seed.generated && seed.version.IsCurrent && len(s.entries) > 0
	case !seed.canBeDamaged():
		return nil, false
	case how == innerBytes:
		return short(seed.inner()[0].data), true
	case how == outerBytes:
		outer := seed.outer()[0].data
		return short(outer), isFirst && !bytes.Equal(outer, seed.inner()[0].data)
	}
	return nil, isFirst && (how == mutatedSave || seed.Value.Exists())
}

// short leaves a large file out of an input, which then stands for its seed's own bytes.
func short(data []byte) []byte {
	if len(data) > testcase.LargeSave {
		return nil
	}
	return data
}

var playChecks = []*testcase.Check{family.World, family.Incremental, family.Capture, family.BackgroundSave}

func (s *seeds) canPlay(check *testcase.Check) bool {
	a := s.runner.Abilities()
	isAble := map[*testcase.Check]bool{
		family.World: a.Objects, family.Incremental: a.Can(target.OpSaveChanges), family.Capture: s.CanApply(), family.BackgroundSave: a.Can(target.OpBeginSave),
	}
	return isAble[check] && len(a.Actions) > 0 && s.runner.Wants(check.Family)
}
