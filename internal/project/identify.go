package project

import (
	"slices"
	"strings"
	"sync"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/schema"
)

// An Identity is the version that a save seems to be of.
type Identity struct {
	// Version and Value are set unless there is a Doubt.
	Version *Version
	Value   schema.Value
	// Doubt says why the save is of no known version, and Unread is the error if it cannot be read at all.
	Doubt  string
	Unread error
}

// Identify finds a save's version: by its stamps, or else the newest whose schema it fits.
func (p *Project) Identify(save formats.Save) Identity {
	best := Identity{Doubt: "it fits no version's schema"}
	for _, v := range slices.Backward(p.Versions) {
		value, err := v.Decode(save)
		switch {
		case err != nil && v.IsCurrent:
			best = Identity{Doubt: "it cannot be read: " + err.Error(), Unread: err}
		case err == nil && !value.Exists() && v.IsCurrent:
			best.Doubt = "its version cannot be told"
		case err == nil && value.Exists() && p.isOfVersion(v, value):
			// Versions share their stamps when the save lacks the part whose stamp tells them apart.
			if v.Schema.Validate(value) == nil {
				return Identity{Version: v, Value: value}
			}
			if best.Version == nil {
				best = Identity{Version: v, Value: value}
			}
		}
	}
	return best
}

// HasOtherStamp reports whether a save has stamps, and they are not the version's.
func (p *Project) HasOtherStamp(v *Version, value schema.Value) bool {
	return slices.ContainsFunc(p.Game.Stamps, func(pattern string) bool {
		return slices.ContainsFunc(value.Find(pattern), func(at string) bool { return !v.writes(pattern, value.At(at)) })
	})
}

// isOfVersion goes by the stamps where a save has any, and else by the whole schema.
func (p *Project) isOfVersion(v *Version, value schema.Value) bool {
	isStamped := slices.ContainsFunc(p.Game.Stamps, func(pattern string) bool { return len(value.Find(pattern)) > 0 })
	if !isStamped {
		return v.Schema.Validate(value) == nil
	}
	return !p.HasOtherStamp(v, value)
}

// Simplest returns the simplest valid save of a version that has a schema.
func (v *Version) Simplest() schema.Value {
	v.samplesOnce.Do(func() {
		generator := generators.New(v.Schema, generators.Options{})
		v.simplest = generator.Simplest()
		v.fullest = sync.OnceValue(func() schema.Value {
			cases, err := generator.Cases(1)
			if err != nil {
				return schema.Value{}
			}
			value, _ := cases.At(0)
			return value
		})
	})
	return v.simplest
}

// writes reports whether this version's saves can hold the stamp at a place.
func (v *Version) writes(pattern string, stamp schema.Value) bool {
	sample := v.Simplest()
	if len(sample.Find(pattern)) == 0 {
		sample = v.fullest()
	}
	// The parts of one save may be of several versions, if its schema says so.
	isOfAPart := strings.Contains(pattern, "*")
	return slices.ContainsFunc(sample.Find(pattern), func(at string) bool {
		return sample.At(at).Equal(stamp) || (isOfAPart && v.Schema.Validate(sample.WithAt(at, stamp)) == nil)
	})
}

// WithStampsOf returns a save's value as if a version had written it.
func (p *Project) WithStampsOf(v *Version, value schema.Value) schema.Value {
	for _, pattern := range p.Game.Stamps {
		own := v.Simplest().Find(pattern)
		for _, at := range value.Find(pattern) {
			if len(own) > 0 && !v.writes(pattern, value.At(at)) {
				value = value.WithAt(at, v.Simplest().At(own[0]))
			}
		}
	}
	return value
}
