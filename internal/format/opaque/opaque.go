// Package opaque is the format of saves that only the game can read.
package opaque

import (
	"errors"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// Definition is the format "opaque". No value is ever encoded in it, so none needs trying.
var Definition = format.Definition{
	Name: "opaque", Extension: ".sav", HoldsAnyValue: true,
	New: func(limit.Limits) format.Codec { return codec{} },
}

type codec struct{}

var errOpaque = errors.New("the format is opaque, so only the game can read or write its values")

func (codec) Sniff([]byte) bool                                 { return false }
func (codec) Decode([]byte, *schema.Type) (schema.Value, error) { return schema.Value{}, errOpaque }
func (codec) Encode(schema.Value, *schema.Type) ([]byte, error) { return nil, errOpaque }
