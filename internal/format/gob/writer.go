package gob

import (
	"encoding/binary"
	"math"
	"math/bits"
)

func appendUint(dst []byte, n uint64) []byte {
	if n < 0x80 {
		return append(dst, byte(n))
	}
	var wide [8]byte
	binary.BigEndian.PutUint64(wide[:], n)
	digits := wide[bits.LeadingZeros64(n)/8:]
	return append(append(dst, -byte(len(digits))), digits...)
}

func appendInt(dst []byte, n int64) []byte {
	if n < 0 {
		return appendUint(dst, uint64(^n)<<1|1)
	}
	return appendUint(dst, uint64(n)<<1)
}

func appendFloat(dst []byte, f float64) []byte {
	return appendUint(dst, bits.ReverseBytes64(math.Float64bits(f)))
}

func appendBytes[T string | []byte](dst []byte, data T) []byte {
	return append(appendUint(dst, uint64(len(data))), data...)
}

// In a struct, each field follows the step from the last field's number.
const (
	nextField   = 1
	endOfStruct = 0
)

func (f fieldDefinition) appendTo(dst []byte) []byte {
	dst = appendBytes(append(dst, nextField), f.name)
	return append(appendInt(append(dst, nextField), int64(f.id)), endOfStruct)
}

// message returns the message that defines id as def.
func (def *definition) message(id typeID) []byte {
	dst := append(appendInt(nil, -int64(id)), byte(def.shape)+1, nextField)
	dst = fieldDefinition{def.name, id}.appendTo(dst)
	switch def.shape {
	case arrayShape:
		dst = appendInt(append(dst, nextField), int64(def.elem))
		dst = appendInt(append(dst, nextField), def.length)
	case sliceShape:
		dst = appendInt(append(dst, nextField), int64(def.elem))
	case mapShape:
		dst = appendInt(append(dst, nextField), int64(def.key))
		dst = appendInt(append(dst, nextField), int64(def.elem))
	case structShape:
		dst = appendUint(append(dst, nextField), uint64(len(def.fields)))
		for _, f := range def.fields {
			dst = f.appendTo(dst)
		}
	default:
	}
	return append(dst, endOfStruct, endOfStruct)
}
