package runner

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// These end the name of a stored check whose input file is not the save that the case starts from.
const (
	fromValue = "+value" // that is made from its value
	fromStart = "+start" // that is stored apart, or there is none
)

func singleJSON(v schema.Value) formats.Save { return formats.SingleFile(v.AppendJSON(nil)) }

func sameSave(a, b formats.Save) bool {
	return slices.EqualFunc(a, b, func(a, b formats.File) bool { return a.Name == b.Name && bytes.Equal(a.Data, b.Data) })
}

// isScripted reports whether there is more to the case than a save, which is then not shrunk as a value.
func (t trial) isScripted() bool {
	_, plays := playChecks[t.check]
	_, isElsewhere := otherChecks[t.check]
	return plays || t.Moves != nil || (t.Detail.Exists() && !isElsewhere)
}

// caseOf returns all that it takes to run a sighting again.
func (r *run) caseOf(s sighting) (c corpus.Case, err error) {
	c = corpus.Case{
		Rule: s.Rule, Version: s.trial.Version, Check: s.check, Extension: r.version(s.trial.Version).format.Extension(),
		Save: s.input, Before: s.Before, Value: s.Value, Detail: s.Detail,
	}
	if len(s.Moves) > 0 {
		if c.Moves, err = json.Marshal(s.Moves); err != nil {
			return c, err
		}
	}
	switch {
	case s.Save == nil && s.Value.Exists():
		c.Check += fromValue
	case s.Save == nil || !sameSave(s.Save, s.input):
		c.Check, c.Start = c.Check+fromStart, s.Save
	}
	switch {
	case s.input == nil && s.Value.Exists():
		// The game could not write this state, so the state itself is the input.
		c.Save, c.Extension = singleJSON(s.Value), ".json"
	case s.input == nil:
		c.Save, c.Extension = formats.SingleFile(append([]byte{}, c.Moves...)), ".json"
	case s.Shown != nil && !s.Shown.IsFolder() && !sameSave(s.Save, s.Shown) && bytes.HasPrefix(s.Shown.Data(), []byte("{")):
		c.Extension = ".json"
	}
	return c, nil
}

// trialOf turns a stored finding back into a trial, under today's history.
func (r *run) trialOf(c corpus.Case) (trial, error) {
	check, madeFromValue := strings.CutSuffix(c.Check, fromValue)
	check, startsApart := strings.CutSuffix(check, fromStart)
	v := r.version(c.Version)
	if _, known := checks[check]; !known {
		return trial{}, fmt.Errorf("this compatcheck has no check %q", check)
	}
	if v == nil {
		return trial{}, fmt.Errorf("version %s is not in the history", c.Version)
	}
	t := trial{check: check, minimal: true, Case: oracles.Case{Version: c.Version, Value: c.Value, Save: c.Save, Before: c.Before, Detail: c.Detail, Real: !madeFromValue, Thorough: true}}
	if c.Moves != nil {
		if err := json.Unmarshal(c.Moves, &t.Moves); err != nil {
			return t, fmt.Errorf("its moves cannot be read: %w", err)
		}
	}
	if startsApart {
		t.Save = c.Start
	}
	if madeFromValue {
		if v.Schema == nil {
			return t, fmt.Errorf("version %s has no schema", c.Version)
		}
		if err := v.Schema.Validate(c.Value); err != nil {
			return t, fmt.Errorf("the schema of version %s no longer allows its save: %w", c.Version, err)
		}
		// The stored bytes are kept unless the writer is what is under test.
		if (check != checkRoundTrip && check != checkForward) || (check == checkRoundTrip && r.game.Target.Abilities().State) {
			t.Save = nil
		}
	}
	if ordinary := check == checkRoundTrip || check == checkForward || check == checkRetired; v.retired || (ordinary && (v != r.current() || check == checkRetired)) {
		t.check = r.checkFor(v)
	}
	return t, nil
}
