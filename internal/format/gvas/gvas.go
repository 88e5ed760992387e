// Package gvas reads and writes the saves of Unreal Engine's SaveGame classes, without loss.
//
// A save's value is an object of its "header", its "properties", and the "types"
// that the properties' tags give. A game's own bytes are in "prefix" and "tail".
package gvas

import (
	"bytes"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/gvas/loadrules"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// Definition is the format "gvas".
var Definition = format.Definition{
	Name: "gvas", Title: "GVAS", Extension: ".sav",
	New:   func(limits limit.Limits) format.Codec { return Codec{Limits: limits} },
	Guess: guess, RawBytes: unreal.RawBytes,
	Engine: loadrules.Engine(Codec{}.Encode),
}

// Codec is the codec, with or without Palworld's or the engine's compression.
type Codec struct {
	Limits limit.Limits
	sample *[]byte
}

// Like returns the format set to keep the sample's compressed bytes for as long
// as the content is the same, since compressing again need not give them.
func (f Codec) Like(sample []byte) format.Codec { return Codec{f.Limits, &sample} }

// Sniff reports whether data starts like a GVAS save, even one that cannot be unpacked.
func (Codec) Sniff(data []byte) bool {
	return isPalworld(data) || isChunked(data) || magicOffset(data) >= 0 || startsAtClass(data)
}

func guess(data []byte) string {
	if unreal.LooksEncrypted(data) {
		return "it looks encrypted, or compressed in an unknown way; give `format` a decode and an encode command for it"
	}
	return ""
}

// Decode reads a save. The type may be nil. If it has no field "properties", it is
// taken to describe the properties alone, and the rest is in the member "$file".
func (f Codec) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	plain, outside, err := unwrap(data, f.Limits)
	if err != nil {
		return schema.Value{}, err
	}
	v, err := readSave(plain, hintsIn(root), f.Limits)
	if err != nil {
		return schema.Value{}, outside.locate(err)
	}
	return inTermsOf(root, v.With("wrapper", outside.value())), nil
}

// Encode writes a save. Tags that the value's "types" lack come from the type, or else from the values.
func (f Codec) Encode(v schema.Value, root *schema.Type) ([]byte, error) {
	v, properties := wholeSave(v, root)
	outside, err := wrapperOf(v.Get("wrapper"))
	if err != nil {
		return nil, err
	}
	plain, err := writeSave(v, properties, hintsIn(root))
	if err != nil {
		return nil, err
	}
	if f.sample != nil && outside.compression != "" {
		if before, was, err := unwrap(*f.sample, f.Limits); err == nil && was == outside && bytes.Equal(before, plain) {
			return bytes.Clone(*f.sample), nil
		}
	}
	return outside.wrap(plain), nil
}
