package godot

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/cursor"
	"github.com/compatcheck/compatcheck/internal/format/flaw"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

// Binary3 and Binary4 are the formats "godot3" and "godot4".
var (
	Binary3 = binaryDefinition("godot3", "Godot 3's store_var", true)
	Binary4 = binaryDefinition("godot4", "Godot 4's store_var", false)
)

func binaryDefinition(name, title string, isGodot3 bool) format.Definition {
	codec := binaryCodec{isGodot3: isGodot3}
	return format.Definition{
		Name: name, Title: title, Extension: ".save", ByName: true, HasWires: true, Dialects: &dialects, Unify: unify, Graph: &graph,
		New:    func(limits limit.Limits) format.Codec { return binaryCodec{limits: limits, isGodot3: isGodot3} },
		Damage: format.Damage{Flaws: codec.flaws, SetCount: codec.setCount},
	}
}

// The header of a value is its type's number and these flags.
const (
	flagsShift = 16
	wideFlag   = 1 // for an object, it means that only the id follows
)

// How a container states a type that it holds, in two bits of its flags.
const (
	holdsAny = iota
	holdsBuiltIn
	holdsClass
	holdsScript
)

var little = binary.LittleEndian

type binaryCodec struct {
	limits   limit.Limits
	isGodot3 bool
	isBare   bool // values have no length before them
}

// Like writes lengths only if the sample has them.
func (c binaryCodec) Like(sample []byte) format.Codec {
	if r := c.read(sample, false); r.Err == nil {
		c.isBare = r.isBare
	}
	return c
}

// read tries the file with and without lengths, and returns the better reading.
func (c binaryCodec) read(data []byte, notesCounts bool) *reader {
	attempt := func(isBare bool) *reader {
		r := &reader{Cursor: cursor.Cursor{Data: data, Limits: c.limits}, isGodot3: c.isGodot3, isBare: isBare, notesCounts: notesCounts}
		r.file()
		return r
	}
	first := attempt(c.isBare)
	if first.Err == nil {
		return first
	}
	if second := attempt(!c.isBare); second.beats(first) {
		return second
	}
	return first
}

func (r *reader) beats(other *reader) bool {
	if (r.Err == nil) != (other.Err == nil) {
		return r.Err == nil
	}
	return r.sound > other.sound || (errors.Is(r.Err, limit.ErrExceeded) && !errors.Is(other.Err, limit.ErrExceeded))
}

// Sniff gives a file to the engine that reads it better.
func (c binaryCodec) Sniff(data []byte) bool {
	const enough = 1 << 20
	data = data[:min(len(data), enough)]
	three := binaryCodec{limits: c.limits, isGodot3: true}.read(data, false)
	four := binaryCodec{limits: c.limits}.read(data, false)
	best := four
	// A Godot 3 dictionary of the right length is also a Godot 4 Transform3D, but no real transform parses as a dictionary.
	if three.beats(four) || (three.Err == nil && three.hasOwnNumbers) {
		best = three
	}
	return best.isGodot3 == c.isGodot3 && best.isConvincing()
}

// isConvincing asks more of a file with no lengths, where a few small integers can look like a value.
func (r *reader) isConvincing() bool {
	const few, many = 3, 5
	switch {
	case !r.isBare:
		return r.sound >= few || (r.Err == nil && r.sound > 0)
	case r.first != dictionary && r.first != array && r.first != objectType:
		return false
	}
	return r.sound >= many || (r.Err == nil && r.sound >= 2)
}

func (c binaryCodec) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	if len(data) == 0 {
		return schema.Value{}, errors.New("the file is empty")
	}
	r := c.read(data, false)
	if r.Err != nil {
		return schema.Value{}, r.Err
	}
	v := rootOf(r.values)
	if r.isBare {
		v = wires.Marked(v, withoutLength)
	}
	if r.isBare && c.wouldPassForLengths(v, len(data)) {
		return schema.Value{}, errors.New("offset 0: it cannot be told whether the file starts with a length or with a type")
	}
	return settled(v, root), nil
}

// wouldPassForLengths finds the few small values whose type, once they are written again, is also their size.
func (c binaryCodec) wouldPassForLengths(v schema.Value, size int) bool {
	const small = 1 << 10
	if c.isBare || size > small {
		return false
	}
	written, err := c.Encode(v, nil)
	return err == nil && !c.read(written, false).isBare
}

func (c binaryCodec) Encode(v schema.Value, _ *schema.Type) ([]byte, error) {
	values, err := valuesOf(v)
	w := writer{isGodot3: c.isGodot3, err: err}
	for _, value := range values {
		if c.isBare || v.Style()&withoutLength != 0 {
			w.value(value)
			continue
		}
		start := len(w.out)
		w.word(0)
		w.value(value)
		little.PutUint32(w.out[start:], uint32(len(w.out)-start-4))
	}
	return w.out, w.err
}

func (c binaryCodec) flaws(file []byte, maxSize, maxDepth int) []format.Flaw {
	const levelSize = 8
	flaws := deepFlaws(c, file, maxSize, maxDepth, levelSize)
	if r := c.read(file, false); r.Err == nil && !r.isBare {
		flaws = append(flaws, format.Flaw{Name: "huge-length", What: "whose first value is said to be 2 GB long", Make: func() []byte {
			return append(little.AppendUint32(nil, math.MaxInt32), file[4:]...)
		}})
	}
	return flaws
}

func (c binaryCodec) setCount(file, longer []byte, count uint64) []byte {
	return flaw.Recount(file, longer, c.read(file, true).counts, func([]byte) []byte {
		return little.AppendUint32(nil, uint32(min(count, math.MaxUint32)))
	})
}
