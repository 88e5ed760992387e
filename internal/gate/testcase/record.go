package testcase

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// These end the name of a stored check whose input file is not the save that the case starts from.
const (
	fromValue = "+value" // that is made from its value
	fromStart = "+start" // that is stored apart, or there is none
)

// Record returns all that it takes to run a failure's case again, as the history stores it.
func (r *Runner) Record(f Failure) (stored corpus.Case, err error) {
	c := f.Test
	stored = corpus.Case{
		Rule: f.Rule, Version: c.Version, Check: c.Check.Name, Extension: r.Versions.Find(c.Version).SaveFormat.Extension(),
		Save: f.Input, Before: c.Before, Value: c.Value, Detail: c.Detail,
	}
	if len(c.Moves) > 0 {
		if stored.Moves, err = json.Marshal(c.Moves); err != nil {
			return stored, err
		}
	}
	switch {
	case c.Save == nil && c.Value.Exists():
		stored.Check += fromValue
	case c.Save == nil || !c.Save.Equal(f.Input):
		stored.Check += fromStart
		stored.Start = c.Save
	}
	showsEntry := f.Shown != nil && !f.Shown.IsFolder() && !c.Save.Equal(f.Shown)
	switch {
	case f.Input == nil && c.Value.Exists():
		// The game could not write this state, so the state itself is the input.
		stored.Save, stored.Extension = formats.SingleFile(c.Value.AppendJSON(nil)), ".json"
	case f.Input == nil:
		stored.Save, stored.Extension = formats.SingleFile(append([]byte{}, stored.Moves...)), ".json"
	case showsEntry && bytes.HasPrefix(f.Shown.Data(), []byte("{")):
		stored.Extension = ".json"
	}
	return stored, nil
}

// Restore turns a stored finding back into a case, under today's history.
func (r *Runner) Restore(stored corpus.Case) (Case, error) {
	name, isFromValue := strings.CutSuffix(stored.Check, fromValue)
	name, startsApart := strings.CutSuffix(name, fromStart)
	check, v := checks[name], r.Versions.Find(stored.Version)
	if check == nil {
		return Case{}, fmt.Errorf("this compatcheck has no check %q", name)
	}
	if v == nil {
		return Case{}, fmt.Errorf("version %s is not in the history", stored.Version)
	}
	c := Case{Check: check, Minimal: true, Case: oracles.Case{
		Version: stored.Version, Value: stored.Value, Save: stored.Save, Before: stored.Before, Detail: stored.Detail, Real: !isFromValue, Thorough: true,
		StoredFor: stored.Path,
	}}
	if stored.Moves != nil {
		if err := json.Unmarshal(stored.Moves, &c.Moves); err != nil {
			return c, fmt.Errorf("its moves cannot be read: %w", err)
		}
	}
	if startsApart {
		c.Save = stored.Start
	}
	if isFromValue {
		if v.Schema == nil {
			return c, fmt.Errorf("version %s has no schema", stored.Version)
		}
		if err := v.Schema.Validate(stored.Value); err != nil {
			return c, fmt.Errorf("the schema of version %s no longer allows its save: %w", stored.Version, err)
		}
		if r.Game.HasTooLongText(stored.Value) {
			return c, errors.New("its save has more text than `limits.text` now allows")
		}
		// The stored bytes are kept unless the writer is what is under test.
		keepsBytes := check == Forward || (check == RoundTrip && !r.Abilities().State)
		if !keepsBytes {
			c.Save = nil
		}
	}
	// The version may have become an old one since, or been retired, or be supported again.
	if v.Retired || check == Retired || (check.IsOrdinary() && !v.IsCurrent) {
		c.Check = CheckFor(v)
	}
	return c, nil
}

// StoredFindings returns the cases of earlier findings, by version.
func (r *Runner) StoredFindings() map[string][]Case {
	all, err := r.Project.Store.Cases()
	if err != nil {
		r.Notes.LeftUndone("a stored finding was not replayed: %v", err)
	}
	cases := map[string][]Case{}
	for _, stored := range all {
		c, err := r.Restore(stored)
		if err != nil {
			r.Notes.Skip("stored finding", stored.Version, "%s: %v", stored.ID, err)
		} else if r.Wants(c.Check.Family) && c.Check != Traced { // each run makes the whole trace anyway
			cases[stored.Version] = append(cases[stored.Version], c)
		}
	}
	return cases
}

// Rewritten returns a stored finding with a new value, as a case of the given version, if it only loads a valid save.
func Rewritten(stored corpus.Case, v *project.Version, value func() schema.Value) (_ corpus.Case, can bool) {
	check := checks[strings.TrimSuffix(stored.Check, fromValue)]
	if v.Schema == nil || !stored.Value.Exists() || (check != RoundTrip && check != Forward) {
		return stored, false
	}
	stored.Version, stored.Check = v.Label, CheckFor(v).Name+fromValue
	stored.Save, stored.Value = nil, value()
	return stored, true
}
