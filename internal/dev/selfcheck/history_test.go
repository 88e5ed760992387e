package selfcheck

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

const label = "1.0"

// A Sample is a save, and the value that is stored beside it.
type Sample struct {
	Data  []byte `compat:"length=1..40"`
	Value int64
}

func (s Sample) parts() (formats.Save, schema.Value) {
	return formats.SingleFile(s.Data), schema.Int(s.Value)
}

func sampleOf(save formats.Save, value schema.Value) Sample {
	number, _ := value.Int()
	return Sample{save.Data(), number}
}

// Frozen is a version's frozen.json, with its schema, saves and expected values.
type Frozen struct {
	Format string `compat:"length=0..20"`
	Max    int64
	Save   Sample
}

func (f Frozen) write(store *corpus.Store) error {
	save, expected := f.Save.parts()
	return errors.Join(
		store.Freeze(corpus.Snapshot{
			Label: label, Format: f.Format, Extension: ".sav", Schema: []byte("root: int64\n"),
			Saves: []corpus.FrozenSave{{Save: save, Expected: expected}},
		}),
		store.Amend(label, "it has a bound", fmt.Appendf(nil, "root: {type: int64, max: %d}\n", f.Max)),
	)
}

func (f *Frozen) read(store *corpus.Store) error {
	// A change to how hashes are taken would have every user's history count as edited.
	if edits, err := store.Edits(); err != nil || len(edits) > 0 {
		return errors.Join(err, fmt.Errorf("edits: %v", edits))
	}
	v, err := store.Version(label)
	if err != nil || !v.Frozen || v.Schema == nil {
		return errors.Join(err, errors.New("the version is not frozen with a schema"))
	}
	stored, err := only(v.Saves, nil)
	if err != nil {
		return err
	}
	save, expected, err := store.Read(stored)
	f.Format, f.Save = v.Format, sampleOf(save, expected)
	f.Max, _ = v.Schema.Root.Max.Int()
	return err
}

// Content is a release in content.json.
type Content struct {
	Item string `compat:"length=0..20"`
	Room int64
}

func (c Content) write(store *corpus.Store) error {
	_, err := store.FreezeContent(label, map[string][]schema.Value{"items": {schema.String(c.Item)}, "rooms": {schema.Int(c.Room)}})
	return err
}

func (c *Content) read(store *corpus.Store) error {
	release, err := only(store.Releases())
	item, itemErr := only(release.Catalogues["items"], err)
	room, roomErr := only(release.Catalogues["rooms"], err)
	c.Item = item.Text()
	c.Room, _ = room.Int()
	return errors.Join(itemErr, roomErr)
}

// A Finding is a folder of findings/.
type Finding struct {
	Rule, Path, Message, Check string `compat:"length=0..20"`
	Save, Before, Start        Sample
	Moves                      []oracles.Move `compat:"length=0..3"`
}

func (f Finding) write(store *corpus.Store) (err error) {
	c := corpus.Case{ID: "3f9a1c", Version: label, Extension: ".sav", Rule: finding.Rule(f.Rule), Path: f.Path, Message: f.Message, Check: f.Check}
	c.Save, c.Value = f.Save.parts()
	c.Before, c.BeforeValue = f.Before.parts()
	c.Start, c.Detail = f.Start.parts()
	c.Moves, err = json.Marshal(f.Moves)
	if err == nil {
		_, err = store.Keep(c)
	}
	return err
}

func (f *Finding) read(store *corpus.Store) error {
	c, err := only(store.Cases())
	if err != nil {
		return err
	}
	f.Rule, f.Path, f.Message, f.Check = string(c.Rule), c.Path, c.Message, c.Check
	f.Save, f.Before, f.Start = sampleOf(c.Save, c.Value), sampleOf(c.Before, c.BeforeValue), sampleOf(c.Start, c.Detail)
	return json.Unmarshal(c.Moves, &f.Moves)
}

// A Known is a [corpus.Known], with what one of the first format comes to.
type Known struct {
	ID      string       `json:"id"`
	Rule    finding.Rule `json:"rule"`
	Version string       `json:"version"`
	Path    string       `json:"path"`
	Kind    string       `json:"kind,omitempty"`
	Cause   string       `json:"cause,omitempty" compat:"default=''"`
	Saves   string       `json:"saves,omitempty" compat:"default=''"`
	AnySave bool         `json:"anySave,omitempty" compat:"default=true"`
}

func (s Stored) writeBaseline(path string) error {
	baseline := corpus.Baseline{Tried: s.Tried}
	for _, k := range s.Baseline {
		baseline.Findings = append(baseline.Findings, corpus.Known(k))
	}
	return baseline.Write(path)
}

func (s *Stored) readBaseline(path string) error {
	baseline, err := corpus.LoadBaseline(path)
	for _, k := range baseline.Findings {
		s.Baseline = append(s.Baseline, Known(k))
	}
	s.Tried = baseline.Tried
	return err
}

// A Review is a version's trace.json, and an entry of accepted.json.
type Review struct {
	Fate, Write, Change, Reason string `compat:"length=0..20"`
	Fails                       bool
}

func (r Review) write(store *corpus.Store) error {
	_, err := store.WriteTrace(label, corpus.Trace{
		Places: map[string]string{"/hp": r.Fate},
		Saves: []corpus.TracedSave{{
			Name: "a.json", Fails: r.Fails, Writes: map[string]string{"/mana": r.Write}, Changes: map[string]string{"/hp is 0": r.Change},
		}},
	})
	known := corpus.Known{ID: "3f9a1c", Rule: finding.ForwardLost, Version: label, Path: "/pet"}
	return errors.Join(err, store.WriteAccepted([]corpus.Accepted{{Known: known, Reason: r.Reason}}))
}

func (r *Review) read(store *corpus.Store) error {
	trace, err := store.Trace(label)
	if trace == nil {
		return err
	}
	save, err := only(trace.Saves, nil)
	accepted, acceptedErr := only(store.Accepted())
	*r = Review{trace.Places["/hp"], save.Writes["/mana"], save.Changes["/hp is 0"], accepted.Reason, save.Fails}
	return errors.Join(err, acceptedErr)
}
