package runner

import (
	"errors"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/schema"
)

// decode returns what a save holds. That is the zero Value if there is no schema, or the format has no values to give.
func (v *version) decode(save formats.Save) (schema.Value, error) {
	if v.Schema == nil && save.IsFolder() {
		return noValue, nil
	}
	_, value, err := v.decodeAs(v.Schema, save)
	if v.Schema == nil {
		return noValue, err
	}
	return value, err
}

// decodeAs reads a save by a schema, which may be nil, and says in which format. That need not
// be the version's own, as a game may have changed its wrapper or format without a new version.
func (v *version) decodeAs(s *schema.Schema, save formats.Save) (formats.Format, schema.Value, error) {
	var root *schema.Type
	if s != nil {
		root = s.Root
	}
	if formats.IsOpaque(v.format) || (root == nil && !formats.SelfDescribing(v.format)) {
		return v.format, noValue, nil
	}
	value, err := formats.DecodeSave(v.format, save, root)
	switch {
	case err == nil:
		return v.format, value, nil
	case errors.Is(err, errors.ErrUnsupported) && root != nil:
		return v.format, noValue, nil
	}
	for _, other := range v.otherFormatsFor(save.Data()) {
		if value, err := formats.DecodeSave(other, save, root); err == nil {
			return other, value, nil
		}
	}
	return v.format, noValue, err
}

// otherFormatsFor returns what a file looks like, in its own dialect: a format that shows itself, or the version's inside other wrappers.
func (v *version) otherFormatsFor(data []byte) []formats.Format {
	detected := formats.DetectWithin(data, limit.Of(v.format))
	if formats.SelfDescribing(detected) {
		return []formats.Format{detected, formats.Like(detected, data), formats.Like(v.format, data)}
	}
	wrappers := strings.TrimSuffix(detected.Name(), registry.Of(detected).Name)
	rewrapped, err := formats.ParseWithin(wrappers+v.traits().Name, limit.Of(v.format))
	if err != nil {
		return nil
	}
	return []formats.Format{formats.Like(rewrapped, data)}
}

// followStoredFormat gives an old version that was never frozen the format that most of its
// saves have, so that its generated saves are ones that its players could have.
func (p *Project) followStoredFormat(v *version) {
	const mostRead = 5
	if v.Frozen || v == p.current() || v.isFolder() {
		return
	}
	votes := map[string]int{}
	usual := v.format
	for _, stored := range v.Saves[:min(len(v.Saves), mostRead)] {
		save, _, err := p.store.Read(stored)
		if err != nil {
			continue // reported when the save has its turn
		}
		format := v.format
		if formats.DetectWithin(save.Data(), p.config.Reading).Name() != format.Name() {
			if format, _, err = v.decodeAs(v.Schema, save); err != nil {
				continue
			}
		}
		votes[format.Name()]++
		if votes[format.Name()] > votes[usual.Name()] {
			usual = format
		}
	}
	if usual.Name() != v.format.Name() {
		v.format, _ = formats.ParseWithin(usual.Name(), p.config.Reading) // less one save's dialect, which is calibrated later
	}
}
