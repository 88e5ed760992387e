package project

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/infer/samples"
	"github.com/compatcheck/compatcheck/internal/target/launch"
	"github.com/compatcheck/compatcheck/internal/target/resave"
	"github.com/compatcheck/compatcheck/schema"
)

// A Version is one entry of the history, ready for use.
type Version struct {
	*corpus.Version
	SaveFormat formats.Format
	Index      int
	// Parent is the label of the version that a hotfix was made from.
	Parent    string
	IsCurrent bool
	// Retired means that it is older than the oldest supported version.
	Retired bool

	// These saves show what the version's stamps are.
	samplesOnce sync.Once
	simplest    schema.Value
	fullest     func() schema.Value
	// The steps up to this version are planned once for all the versions before it.
	upgraderOnce sync.Once
	upgrader     *schema.Upgrader
}

// IsFolder reports whether the version's schema describes a save of several files.
func (v *Version) IsFolder() bool { return v.Schema != nil && formats.IsFolder(v.Schema.Root) }

// Traits are those of the version's format.
func (v *Version) Traits() *format.Definition { return registry.Of(v.SaveFormat) }

// IsOpaque reports whether the version's saves can be neither read nor written.
func (v *Version) IsOpaque() bool { return formats.IsOpaque(v.SaveFormat) }

// saves says what the game writes, whatever an old save was.
func (v *Version) saves() launch.Saves {
	saves := launch.Saves{Format: v.SaveFormat, Layout: resave.LikeInput, Decode: v.Decode}
	switch {
	case v.IsFolder():
		saves.Layout = resave.Folder
	case v.Schema != nil && !v.IsOpaque():
		saves.Layout = resave.OneFile
	}
	return saves
}

// Decode returns what a save holds. That is the zero Value if there is no schema, or the format has no values to give.
func (v *Version) Decode(save formats.Save) (schema.Value, error) {
	if v.Schema == nil && save.IsFolder() {
		return schema.Value{}, nil
	}
	_, value, err := v.DecodeAs(v.Schema, save)
	if v.Schema == nil {
		return schema.Value{}, err
	}
	return value, err
}

// DecodeAs reads a save by a schema, which may be nil, and says in which format. That need not
// be the version's own, as a game may have changed its wrapper or format without a new version.
func (v *Version) DecodeAs(s *schema.Schema, save formats.Save) (formats.Format, schema.Value, error) {
	var root *schema.Type
	if s != nil {
		root = s.Root
	}
	if v.IsOpaque() || (root == nil && !formats.SelfDescribing(v.SaveFormat)) {
		return v.SaveFormat, schema.Value{}, nil
	}
	value, err := formats.DecodeSave(v.SaveFormat, save, root)
	switch {
	case err == nil:
		return v.SaveFormat, value, nil
	case errors.Is(err, errors.ErrUnsupported) && root != nil:
		format, value := v.decodeMarshalled(s, save)
		return format, value, nil
	}
	for _, other := range v.otherFormatsFor(save.Data()) {
		isAlike := registry.Of(other) == v.Traits() && !slices.ContainsFunc(registry.WrappersOf(other.Name()), func(w *format.Wrapper) bool { return w.Values != nil })
		if value, err := formats.DecodeSave(other, save, root); err == nil && (isAlike || hasMembersOf(root, value)) {
			return other, value, nil
		}
	}
	return v.SaveFormat, schema.Value{}, err
}

// hasMembersOf reports whether a save of another format has the shape that a schema is about. Else what becomes of its values is not known.
func hasMembersOf(root *schema.Type, save schema.Value) bool {
	if root == nil || root.Kind != schema.KindStruct {
		return true
	}
	isMissing := func(f *schema.Field) bool { return !f.Omittable && !save.Get(f.Name).Exists() }
	isUnknown := func(m schema.Member) bool { return root.Field(m.Key) == nil }
	return !slices.ContainsFunc(root.Fields, isMissing) && !slices.ContainsFunc(save.Members(), isUnknown)
}

// otherFormatsFor returns what a file looks like, in its own dialect: a format that shows itself, or the version's inside other wrappers.
func (v *Version) otherFormatsFor(data []byte) []formats.Format {
	detected := formats.DetectWithin(data, limit.Of(v.SaveFormat))
	if formats.SelfDescribing(detected) {
		return []formats.Format{detected, formats.Like(detected, data), formats.Like(v.SaveFormat, data)}
	}
	wrappers := strings.TrimSuffix(detected.Name(), registry.Of(detected).Name)
	rewrapped, err := formats.ParseWithin(wrappers+v.Traits().Name, limit.Of(v.SaveFormat))
	if err != nil {
		return nil
	}
	return []formats.Format{formats.Like(rewrapped, data)}
}

// followStoredFormat gives an old version that was never frozen the format that most of its
// saves have, so that its generated saves are ones that its players could have.
func (p *Project) followStoredFormat(v *Version) {
	const mostRead = 5
	if v.Frozen || v.IsCurrent || v.IsFolder() {
		return
	}
	votes := map[string]int{}
	usual := v.SaveFormat
	for _, stored := range v.Saves[:min(len(v.Saves), mostRead)] {
		save, _, err := p.Store.Read(stored)
		if err != nil {
			continue // reported when the save has its turn
		}
		format := v.SaveFormat
		if formats.DetectWithin(save.Data(), p.Config.Reading).Name() != format.Name() {
			if format, _, err = v.DecodeAs(v.Schema, save); err != nil {
				continue
			}
		}
		votes[format.Name()]++
		if votes[format.Name()] > votes[usual.Name()] {
			usual = format
		}
	}
	if usual.Name() != v.SaveFormat.Name() {
		v.SaveFormat, _ = formats.ParseWithin(usual.Name(), p.Config.Reading) // less one save's dialect, which is calibrated later
	}
}

// IsProjectFile reports whether a file describes the game, and so is nothing for it to load.
func (v *Version) IsProjectFile(files formats.Save) bool {
	hooks := v.Traits().Engine
	if hooks.IsSave == nil || files.IsFolder() {
		return false
	}
	save, err := samples.ReadForEngine(v.SaveFormat, "", files.Data())
	return err == nil && !hooks.IsSave(save)
}

// EngineSide returns a version's stored files for its engine's load rules, and an error for each that cannot be read.
func (p *Project) EngineSide(v *Version, release string) (side engine.Side, unread []error) {
	side = engine.Side{Label: v.Label, Schema: v.Schema, Engine: release}
	for _, stored := range v.Saves {
		files, _, err := p.Store.Read(stored)
		var save engine.Save
		if err == nil {
			save, err = samples.ReadForEngine(v.SaveFormat, filepath.Join(p.Config.History, filepath.FromSlash(stored.Path)), files.Data())
		}
		if err != nil {
			unread = append(unread, fmt.Errorf("%s: %w", p.InHistory(stored.Path), err))
			continue
		}
		side.Saves = append(side.Saves, save)
	}
	return side, unread
}

// HasSharedStructs reports whether a Go game's saves of this version hold a struct once for each pointer to it.
func (v *Version) HasSharedStructs() bool {
	return v.Schema != nil && slices.Contains(strings.Fields(v.Schema.Root.Wire), "shared")
}
