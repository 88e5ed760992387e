// Package binary reads and writes saves as a hand-written archive does: fields
// in the schema's order with no names, little-endian, lengths first.
//
// A bool or an optional's flag is one byte. Lengths and counts are uint32. An
// enum or a union's tag is its name as a string, or an int32 if it is numbered.
// A ref is its target's id, a time is its text, and an any is its JSON text.
//
// [schema.Type.Wire] changes how a number, bool, flag, length or count is
// stored: "int8" to "uint64", "varint", or for a float "float32" and "float64".
// "fixed" leaves out a length or count that the type already states.
package binary

import (
	"errors"
	"fmt"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// Definition is the format "binary".
var Definition = format.Definition{
	Name: "binary", Extension: ".bin", NeedsSchema: true,
	New:    func(limits limit.Limits) format.Codec { return Codec{Limits: limits} },
	Damage: format.Damage{MayEndEarly: true},
}

// Codec is the codec.
type Codec struct {
	Limits limit.Limits
}

var (
	errNoSchema = errors.New("a binary save cannot be read or written without its version's schema")
	errTooDeep  = fmt.Errorf("values are nested more than %d deep", maxDepth)
)

const maxDepth = 10_000

// Sniff is false, as such a file may start with anything.
func (Codec) Sniff([]byte) bool { return false }

// Decode reads all of data as one value. An error gives the offset and the path.
func (f Codec) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	if root == nil {
		return schema.Value{}, errNoSchema
	}
	d := decoder{data: data, limits: f.Limits.Filled()}
	v, err := d.value(root)
	switch {
	case err != nil && len(data) == 0:
		return schema.Value{}, errors.New("the file is empty")
	case errors.Is(err, limit.ErrExceeded):
		return schema.Value{}, d.limits.CheckNesting(d.lastRead, d.limits.Nesting+1) // without a path as long as that
	case err != nil:
		return schema.Value{}, fmt.Errorf("offset %d: %w", d.lastRead, err)
	case d.left() > 0:
		return schema.Value{}, fmt.Errorf("offset %d: the schema ends here, but the file has %d bytes", d.pos, len(data))
	}
	return v, nil
}

// Encode writes v. It fails if a part of v does not fit the way that it is stored.
func (Codec) Encode(v schema.Value, root *schema.Type) ([]byte, error) {
	if root == nil {
		return nil, errNoSchema
	}
	var e encoder
	if err := e.value(v, root); err != nil {
		return nil, err
	}
	return e.data, nil
}
