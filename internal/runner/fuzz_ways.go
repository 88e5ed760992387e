package runner

import (
	"bytes"
	"slices"

	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/target"
)

// A way is one manner of making a case of an input. Kept inputs name it by its place in a [Scope], so new ones go last.
type way int

const (
	validSave    way = iota // a valid value, changed so that it stays valid
	editedSave              // a value with any changes, written with its checksums right
	attackedSave            // one of the gate's attacks, or several at once
	innerBytes              // any bytes inside the wrappers
	outerBytes              // any bytes as the file
	carriedEntry            // what the game captures of a valid value, so that its own checksums are right
	editedEntry
	entryBytes
	play
	intactCase
)

// A Scope is the ways that one fuzzer has.
type Scope []way

// The scopes of harness.Fuzz, of harness.FuzzApply and of the search by structure.
var (
	LoadScope  = Scope{validSave, editedSave, attackedSave, innerBytes, outerBytes, intactCase}
	ApplyScope = Scope{carriedEntry, editedEntry, entryBytes, intactCase}
	everyWay   = Scope{validSave, editedSave, attackedSave, innerBytes, outerBytes, carriedEntry, editedEntry, entryBytes, play, intactCase}
)

func (s Scope) wayOf(in fuzz.Input) way {
	w, _, _ := in.Parts()
	return s[w%len(s)]
}

func (w way) takesText() bool { return w == innerBytes || w == outerBytes || w == entryBytes }

// Seeds returns inputs that change nothing. Go's fuzzer gives each the same time for as
// long as it runs, so there are few, and those that it cannot vary are only there if asked for.
func (z *Fuzzer) Seeds(scope Scope, withIntact bool) (seeds []fuzz.Input) {
	for i, w := range scope {
		for base := range min(mostBases, max(len(z.saves), len(z.entries), len(z.intact), len(playsToFuzz))) {
			if text, starts := z.seedOf(scope, w, base); starts && (withIntact || w != intactCase) {
				seeds = append(seeds, fuzz.Planned(i, base, text))
			}
		}
	}
	return seeds
}

func (z *Fuzzer) seedOf(scope Scope, w way, base int) (text []byte, starts bool) {
	switch w {
	case intactCase:
		return nil, base < len(z.intact) && z.isIn(scope, z.intact[base])
	case play:
		return nil, base < len(playsToFuzz) && z.canPlay(playsToFuzz[base])
	case editedEntry:
		return nil, base < len(z.entries) && z.entries[base].Value.Exists()
	case entryBytes:
		if base >= len(z.entries) {
			return nil, false
		}
		return short([]byte(z.entries[base].Text)), true
	default:
		if base >= len(z.saves) {
			return nil, false
		}
		return z.seedOfSave(w, z.saves[base])
	}
}

func (z *Fuzzer) seedOfSave(w way, b *saveBase) (text []byte, starts bool) {
	isFirst := b == z.saves[slices.IndexFunc(z.saves, func(other *saveBase) bool { return other.version == b.version })]
	switch {
	case w == validSave:
		return nil, b.generated && z.wants(checks[z.checkFor(b.version)].family)
	case w == carriedEntry:
		return nil, b.generated && b.version == z.current() && len(z.entries) > 0
	case b.victim == nil || len(b.levels[0]()) == 0:
		return nil, false
	case w == innerBytes:
		return short(b.levels[1]()[0].data), true
	case w == outerBytes:
		outer := b.levels[0]()[0].data
		return short(outer), isFirst && !bytes.Equal(outer, b.levels[1]()[0].data)
	}
	return nil, isFirst && (w == attackedSave || b.Value.Exists())
}

// short leaves a large file out of an input, which then stands for its base's own bytes.
func short(data []byte) []byte {
	if len(data) > largeSave {
		return nil
	}
	return data
}

func (z *Fuzzer) isIn(scope Scope, t trial) bool {
	if checks[t.check].family == "apply" {
		return slices.Contains(scope, entryBytes)
	}
	return slices.Contains(scope, validSave)
}

var playsToFuzz = []string{checkWorld, checkIncremental, checkCapture, checkBackground}

func (z *Fuzzer) canPlay(check string) bool {
	a := z.game.Target.Abilities()
	able := map[string]bool{checkWorld: a.Objects, checkIncremental: a.Can(target.OpSaveChanges), checkCapture: z.CanApply(), checkBackground: a.Can(target.OpBeginSave)}
	return able[check] && len(a.Actions) > 0 && z.wants(checks[check].family)
}
