package unreal

import (
	"encoding/binary"
	"fmt"

	"github.com/compatcheck/compatcheck/schema"
)

// An Encoder appends to Out. It keeps the first error, after which Out means nothing.
type Encoder struct {
	Dialect
	Out []byte

	err      error
	errPath  string
	types    map[string]schema.Value
	writers  map[string]map[string]*writer // by scope and key
	declared map[string]*schema.Type       // by scope
}

// NewEncoder returns an encoder that takes its tags from a table such as [Decoder.Types] gives.
func NewEncoder(dialect Dialect, types schema.Value) *Encoder {
	e := &Encoder{
		Dialect: dialect, types: map[string]schema.Value{},
		writers: map[string]map[string]*writer{}, declared: map[string]*schema.Type{},
	}
	for _, m := range types.Members() {
		e.types[m.Key] = m.Value
	}
	return e
}

// Err returns the first error, with the path to the value that caused it.
func (e *Encoder) Err() error {
	if e.err == nil || e.errPath == "" {
		return e.err
	}
	return fmt.Errorf("%s: %w", e.errPath, e.err)
}

// Fail records that a value cannot be written.
func (e *Encoder) Fail(format string, args ...any) {
	if e.err == nil {
		e.err = fmt.Errorf(format, args...)
	}
}

func (e *Encoder) expect(ok bool, v schema.Value, what string) bool {
	if !ok {
		e.Fail("%s is not %s", v.Brief(), what)
	}
	return ok
}

// U8 writes a byte.
func (e *Encoder) U8(n uint8) { e.Out = append(e.Out, n) }

// U32 writes an unsigned 32-bit integer.
func (e *Encoder) U32(n uint32) { e.Out = binary.LittleEndian.AppendUint32(e.Out, n) }

// I32 writes a signed 32-bit integer.
func (e *Encoder) I32(n int32) { e.U32(uint32(n)) }

// I64 writes a signed 64-bit integer.
func (e *Encoder) I64(n int64) { e.unsigned(uint64(n), 8) }

func (e *Encoder) unsigned(n uint64, size int) {
	e.Out = binary.LittleEndian.AppendUint64(e.Out, n)[:len(e.Out)+size]
}

// Bool32 writes a four-byte boolean.
func (e *Encoder) Bool32(b bool) {
	if b {
		e.U32(1)
	} else {
		e.U32(0)
	}
}

// Begin leaves room for a 32-bit size, which End fills in.
func (e *Encoder) Begin() int {
	e.U32(0)
	return len(e.Out)
}

// End gives the size of all that was written since Begin.
func (e *Encoder) End(start int) { e.setSize(start-4, start) }

func (e *Encoder) setSize(at, start int) {
	binary.LittleEndian.PutUint32(e.Out[at:], uint32(len(e.Out)-start))
}

// Put writes a value with a codec, or its bytes if it was left raw.
func (e *Encoder) Put(c Codec, v schema.Value) {
	if data, isRaw := RawBytes(v); isRaw {
		e.Out = append(e.Out, data...)
	} else if e.err == nil {
		c.Write(e, v)
	}
}

// PutMember is Put for a part of a value. It adds the key to an error's path, and reports whether to go on.
func (e *Encoder) PutMember(key string, c Codec, v schema.Value) bool {
	if e.err != nil {
		return false
	}
	e.Put(c, v)
	return e.passed(key)
}

func (e *Encoder) passed(key string) bool {
	if e.err != nil {
		e.errPath = schema.Join("", key) + e.errPath
	}
	return e.err == nil
}
