// Package ags reads and writes the saved games of Adventure Game Studio 3.5 to
// 3.6.3, and reads the editor's project file, Game.agf.
//
// A save is decoded as far as the engine compares it with the game: its header,
// and the counts and sizes in its components. The rest stays as bytes, so a
// decoded save is written again exactly. Of a save from before 3.5 only the
// header is decoded.
package ags

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/ags/agsproject"
	"github.com/compatcheck/compatcheck/internal/format/ags/loadrules"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

// Definition is the format "ags".
var Definition = format.Definition{
	Name: "ags", Title: "AGS",
	Extension: ".001", // of the first save slot, as in agssave.001
	New:       func(limits limit.Limits) format.Codec { return Codec{Limits: limits} },
	Engine:    loadrules.Engine,
}

// Codec is the codec.
type Codec struct {
	Limits limit.Limits
}

// Sniff reports whether data starts as an AGS save of any age, or as a project.
func (Codec) Sniff(data []byte) bool {
	return signatureOffset(data) >= 0 || agsproject.Sniff(data)
}

// Decode reads a save or a project.
func (f Codec) Decode(data []byte, _ *schema.Type) (schema.Value, error) {
	if signatureOffset(data) < 0 && agsproject.Sniff(data) {
		return f.decodeProject(data)
	}
	w := &walk{data: data, limits: f.Limits}
	w.save()
	if w.err != nil {
		return schema.Value{}, w.err
	}
	return schema.Object(w.members...), nil
}

// Encode writes a save, with its sizes and offsets worked out afresh. It writes a project only if it is unchanged.
func (f Codec) Encode(v schema.Value, _ *schema.Type) ([]byte, error) {
	if v.Get("project").Exists() {
		return f.encodeProject(v)
	}
	w := newWriter(v)
	w.save()
	if w.err != nil {
		return nil, fmt.Errorf("not an AGS save: %w", w.err)
	}
	return w.data, nil
}

func (f Codec) decodeProject(data []byte) (schema.Value, error) {
	project, err := agsproject.Parse(data, f.Limits)
	if err != nil {
		return schema.Value{}, err
	}
	outline, err := json.Codec{}.Decode(project.JSON(), nil)
	return schema.Object().With("project", outline).With("source", schema.Bytes(data)), err
}

func (f Codec) encodeProject(v schema.Value) ([]byte, error) {
	source, _ := v.Get("source").Bytes()
	if original, err := f.decodeProject(source); err != nil || !original.Equal(v) {
		return nil, errors.New("an AGS project can be changed only in the AGS editor")
	}
	return bytes.Clone(source), nil
}
