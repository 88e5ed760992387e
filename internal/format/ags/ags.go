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
	"strings"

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
	Extension:  ".001", // of the first save slot, as in agssave.001
	New:        func(limits limit.Limits) format.Codec { return Codec{Limits: limits} },
	MostValues: 8_000_000,
	Engine:     loadrules.Engine,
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
		source, _ := v.Get("source").Bytes()
		if original, err := f.decodeProject(source); err != nil || !original.Equal(v) {
			return nil, errors.New("an AGS project can be changed only in the AGS editor")
		}
		return bytes.Clone(source), nil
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

const (
	signature      = "Adventure Game Studio saved game"
	componentsMark = " v2"
	// Engines before 3.6.0.23 start with a block for the games explorer of Windows Vista.
	vistaMark, vistaSize = "RGMH", 8232
)

// The format numbers at which the framing changes.
const (
	format350      = 9
	formatWideSize = 10
	format351      = 13
	format363      = 3060300
	formatAGS4     = 3999999
)

// signatureOffset returns -1 for what is not a save.
func signatureOffset(data []byte) int {
	switch {
	case bytes.HasPrefix(data, []byte(signature)):
		return 0
	case bytes.HasPrefix(data, []byte(vistaMark)) && len(data) > vistaSize && bytes.HasPrefix(data[vistaSize:], []byte(signature)):
		return vistaSize
	}
	return -1
}

func (w *walk) save() {
	start := signatureOffset(w.data)
	if !w.writing && start < 0 {
		w.failAt(0, "neither an AGS save, which has %q here or at offset %d, nor a Game.agf", signature, vistaSize)
	}
	w.span("vista_header", start)
	w.literal(signature)
	if (w.writing && w.object.Get("legacy").Exists()) || (!w.writing && !w.ahead(componentsMark)) {
		w.record("legacy", w.legacy)
		return
	}
	w.literal(componentsMark)
	at, format := w.pos, w.int32("format_version")
	switch {
	case format >= formatAGS4:
		w.failAt(at, "this is a save of AGS 4 (format %d); saves of 3.5 to 3.6.3 can be read", format)
	case format < format350:
		w.failAt(at, "no AGS release wrote components in format %d: the file is damaged", format)
	case format >= format363:
		w.indexedHeader(format)
	default:
		w.record("environment", func() { w.environment(format) })
		w.text("description")
		w.screenshot()
	}
	w.components(format)
	w.rest("tail")
}

// indexedHeader is that of 3.6.3, which gives the offset of each block so that later releases can lengthen them.
func (w *walk) indexedHeader(format int) {
	const indexSize = 20
	size := w.word("the header's size", indexSize+len(w.held("index_extra")))
	w.int32("flags")
	index := w.offset()
	environment, description, components := w.word("an offset", 0), w.word("an offset", 0), w.word("an offset", 0)
	w.span("index_extra", size-indexSize)

	w.seek("index_gap", index, environment)
	w.record("environment", func() { w.environment(format) })
	w.seek("environment_gap", index+4, description)
	w.text("description")
	w.int32("screenshot_flags")
	w.seek("screenshot", index+8, components)
}

// seek keeps the bytes up to an offset, which is stored at field.
func (w *walk) seek(key string, field, offset int) {
	if !w.writing && (offset < w.pos || offset > len(w.data)) {
		w.failAt(field, "the header points at offset %d, not from %d to %d: the file is cut off or damaged", offset, w.pos, len(w.data))
	}
	w.span(key, offset-w.pos)
	w.patch(field, w.offset())
}

func (w *walk) environment(format int) {
	start, size := w.offset(), 0
	if format >= format351 {
		size = w.word("the environment's size", 0)
	}
	for _, key := range []string{"engine_name", "engine_version", "game_guid", "game_title", "data_file"} {
		w.text(key)
	}
	if format >= formatWideSize {
		w.int32("data_version")
	}
	w.int32("colour_depth")
	if format >= format351 {
		w.int32("game_id")
		w.span("extra", start+size-w.pos)
		w.patch(start, w.offset()-start)
	}
}

func (w *walk) screenshot() {
	if w.int32("screenshot_flags") != 0 {
		w.record("screenshot", w.bitmap)
	}
}

func (w *walk) bitmap() {
	const longestSide = 1 << 20
	at, width, height, depth := w.pos, w.int32("width"), w.int32("height"), w.int32("depth")
	if min(width, height, depth) < 0 || max(width, height) > longestSide || depth > 32 {
		w.failAt(at, "an image is said to be %d by %d at %d bits: the data is damaged", width, height, depth)
	}
	w.fixed("pixels", width*height*((depth+7)/8))
}

// legacy is a save from before 3.5. What follows its header has no framing, and cannot be read without the game.
func (w *walk) legacy() {
	w.terminated("description")
	w.int32("format_version")
	w.screenshot()
	w.terminated("engine_version")
	w.rest("state")
}

// terminated is text that ends at a NUL.
func (w *walk) terminated(key string) {
	if w.writing {
		text := w.object.Get(key).Text()
		if strings.Contains(text, "\x00") {
			w.failAt(0, "%q cannot hold a NUL", key)
		}
		w.data = append(w.data, text...)
	} else {
		n := bytes.IndexByte(w.data[w.pos:], 0)
		if n < 0 {
			w.failAt(w.pos, "%s has no end: the file is cut off", key)
		}
		w.keep(key, schema.String(string(w.take(key, n))))
	}
	w.literal("\x00")
}
