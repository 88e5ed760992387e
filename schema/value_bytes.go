package schema

import (
	"encoding/base64"
	"unsafe"
)

// Bytes returns the text value that is the base64 of data. It holds data itself, with no copy.
func Bytes(data []byte) Value {
	return Value{
		head: headOf(StringValue, base64.StdEncoding.EncodedLen(len(data))) | rawBytes,
		data: unsafe.Pointer(unsafe.SliceData(data)), bits: uint64(len(data)),
	}
}

// Bytes returns the bytes that v stands for, if it is base64 text.
func (v Value) Bytes() ([]byte, bool) {
	if v.has(rawBytes) {
		return v.heldBytes(), true
	}
	data, err := base64.StdEncoding.DecodeString(v.Text())
	return data, v.Kind() == StringValue && err == nil
}

func (v Value) heldBytes() []byte { return unsafe.Slice((*byte)(v.data), v.bits) }

// HoldsBytes reports whether [Bytes] made v, as a format does for what it does not read as values.
func (v Value) HoldsBytes() bool { return v.has(rawBytes) }
