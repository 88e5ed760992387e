package runner

import (
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/generators"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// identify finds a save's version: by its stamp, or else the newest whose schema it fits.
// If there is none it says why, and the trial only loads the save.
func (p *Project) identify(save formats.Save) (t trial, doubt string) {
	doubt = "it fits no version's schema"
	for _, v := range slices.Backward(p.versions) {
		value, err := v.decode(save)
		switch {
		case err != nil && v == p.current():
			doubt = "it cannot be read: " + err.Error()
		case err == nil && !value.Exists() && v == p.current():
			doubt = "its version cannot be told"
		case err == nil && value.Exists() && p.isOfVersion(v, value):
			return trial{check: p.checkFor(v), Case: oracles.Case{Version: v.Label, Save: save, Value: value}}, ""
		}
	}
	return trial{check: checkForward, Case: oracles.Case{Version: p.current().Label, Save: save}}, doubt
}

// isOfVersion goes by the stamp where a save has one, and else by the whole schema.
func (p *Project) isOfVersion(v *version, value schema.Value) bool {
	if stamp := value.At(p.game.Stamp); p.game.Stamp != "" && stamp.Exists() {
		return stamp.Equal(v.stamp(p.game.Stamp))
	}
	return v.Schema.Validate(value) == nil
}

// stamp returns what this version's saves hold at the pointer.
func (v *version) stamp(pointer string) schema.Value {
	v.stampOnce.Do(func() { v.stampValue = generators.New(v.Schema, generators.Options{}).Simplest().At(pointer) })
	return v.stampValue
}
