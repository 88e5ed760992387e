package formats

import (
	"errors"

	"github.com/compatcheck/compatcheck/schema"
)

// opaque is a format that only the game can read.
type opaque struct{}

var errOpaque = errors.New("the format is opaque, so only the game can read or write its values")

func (opaque) Name() string      { return "opaque" }
func (opaque) Extension() string { return ".sav" }

func (opaque) Decode([]byte, *schema.Type) (schema.Value, error) { return schema.Value{}, errOpaque }
func (opaque) Encode(schema.Value, *schema.Type) ([]byte, error) { return nil, errOpaque }

// IsOpaque reports whether f, inside any wrappers, has no values: its Decode and Encode always fail.
func IsOpaque(f Format) bool {
	_, ok := innermost(f).(opaque)
	return ok
}
