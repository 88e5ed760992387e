// Package json reads and writes JSON saves without losing what encoding/json
// loses: the order of keys, repeated keys, 64-bit integers, the spelling of
// numbers and halves of surrogate pairs.
//
// It also reads what games' writers add to JSON and read back: bare NaN and
// Infinity, and unescaped control characters other than line breaks in strings.
package json

import "github.com/compatcheck/compatcheck/schema"

// Format is the format "json". It describes itself, so it needs no type.
type Format struct{}

// Name returns "json".
func (Format) Name() string { return "json" }

// Extension returns ".json".
func (Format) Extension() string { return ".json" }

// Decode is [Parse].
func (Format) Decode(data []byte, _ *schema.Type) (schema.Value, error) { return Parse(data) }

// Encode writes v with no white space.
func (Format) Encode(v schema.Value, _ *schema.Type) ([]byte, error) { return v.AppendJSON(nil), nil }
