package runner

import (
	"slices"
	"strings"
	"sync"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// identify finds a save's version: by its stamps, or else the newest whose schema it fits.
// If there is none it says why, and the trial only loads the save.
func (p *Project) identify(save formats.Save) (t trial, doubt string) {
	t, doubt = trial{check: checkForward, Case: oracles.Case{Version: p.current().Label, Save: save}}, "it fits no version's schema"
	for _, v := range slices.Backward(p.versions) {
		value, err := v.decode(save)
		switch {
		case err != nil && v == p.current():
			t.unread, doubt = err, "it cannot be read: "+err.Error()
		case err == nil && !value.Exists() && v == p.current():
			doubt = "its version cannot be told"
		case err == nil && value.Exists() && p.isOfVersion(v, value):
			// Versions share their stamps when the save lacks the part whose stamp tells them apart.
			found := trial{check: p.checkFor(v), Case: oracles.Case{Version: v.Label, Save: save, Value: value}}
			if v.Schema.Validate(value) == nil {
				return found, ""
			}
			if doubt != "" {
				t, doubt = found, ""
			}
		}
	}
	return t, doubt
}

// isOfVersion goes by the stamps where a save has any, and else by the whole schema.
func (p *Project) isOfVersion(v *version, value schema.Value) bool {
	if !p.isStamped(value) {
		return v.Schema.Validate(value) == nil
	}
	return !slices.ContainsFunc(p.game.Stamps, func(pattern string) bool {
		return slices.ContainsFunc(value.Find(pattern), func(at string) bool { return !v.writes(pattern, value.At(at)) })
	})
}

func (p *Project) isStamped(value schema.Value) bool {
	return slices.ContainsFunc(p.game.Stamps, func(pattern string) bool { return len(value.Find(pattern)) > 0 })
}

func (v *version) simplestValue() schema.Value {
	v.samplesOnce.Do(func() {
		generator := generators.New(v.Schema, generators.Options{})
		v.simplest = generator.Simplest()
		v.fullest = sync.OnceValue(func() schema.Value {
			cases, err := generator.Cases(1)
			if err != nil {
				return noValue
			}
			value, _ := cases.At(0)
			return value
		})
	})
	return v.simplest
}

// writes reports whether this version's saves can hold the stamp at a place.
func (v *version) writes(pattern string, stamp schema.Value) bool {
	sample := v.simplestValue()
	if len(sample.Find(pattern)) == 0 {
		sample = v.fullest()
	}
	return slices.ContainsFunc(sample.Find(pattern), func(at string) bool {
		// The parts of one save may be of several versions, if its schema says so.
		return sample.At(at).Equal(stamp) || (strings.Contains(pattern, "*") && v.Schema.Validate(sample.WithAt(at, stamp)) == nil)
	})
}

// withStampsOf returns a save's value as if a version had written it.
func (p *Project) withStampsOf(v *version, value schema.Value) schema.Value {
	for _, pattern := range p.game.Stamps {
		own := v.simplestValue().Find(pattern)
		for _, at := range value.Find(pattern) {
			if len(own) > 0 && !v.writes(pattern, value.At(at)) {
				value = value.WithAt(at, v.simplestValue().At(own[0]))
			}
		}
	}
	return value
}
