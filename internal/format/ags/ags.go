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

	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/internal/format/ags/agsproject"
	"github.com/compatcheck/compatcheck/schema"
)

// Format is the format "ags". It describes itself, and takes a nil type.
type Format struct{}

// Name returns "ags".
func (Format) Name() string { return "ags" }

// Extension returns the ending of the first save slot, as in agssave.001.
func (Format) Extension() string { return ".001" }

// Sniff reports whether data starts as an AGS save of any age, or as a project.
func Sniff(data []byte) bool {
	return signatureOffset(data) >= 0 || agsproject.Sniff(data)
}

// Decode reads a save or a project.
func (Format) Decode(data []byte, _ *schema.Type) (schema.Value, error) {
	if signatureOffset(data) < 0 && agsproject.Sniff(data) {
		return decodeProject(data)
	}
	w := newReader(data)
	w.save()
	if w.err != nil {
		return schema.Value{}, w.err
	}
	return schema.Object(w.members...), nil
}

// Encode writes a save, with its sizes and offsets worked out afresh. It writes a project only if it is unchanged.
func (Format) Encode(v schema.Value, _ *schema.Type) ([]byte, error) {
	if v.Get("project").Exists() {
		return encodeProject(v)
	}
	w := newWriter(v)
	w.save()
	if w.err != nil {
		return nil, fmt.Errorf("not an AGS save: %w", w.err)
	}
	return w.data, nil
}

func decodeProject(data []byte) (schema.Value, error) {
	project, err := agsproject.Parse(data)
	if err != nil {
		return schema.Value{}, err
	}
	outline, err := json.Format{}.Decode(project.JSON(), nil)
	return schema.Object().With("project", outline).With("source", schema.Bytes(data)), err
}

func encodeProject(v schema.Value) ([]byte, error) {
	source, _ := v.Get("source").Bytes()
	if original, err := decodeProject(source); err != nil || !original.Equal(v) {
		return nil, errors.New("an AGS project can be changed only in the AGS editor")
	}
	return bytes.Clone(source), nil
}
