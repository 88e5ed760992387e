package gotypes

import (
	"reflect"
	"unsafe"

	"github.com/compatcheck/compatcheck/schema"
)

// Most of a state is scalar fields, and reflection would take longer to reach one than to convert it.

// A direct converts a scalar at its address. False from either function leaves the matter to the codec.
type direct struct {
	set, holds func(at unsafe.Pointer, v schema.Value) bool
}

var directs = map[reflect.Kind]*direct{
	reflect.Int: signed[int](), reflect.Int8: signed[int8](), reflect.Int16: signed[int16](), reflect.Int32: signed[int32](), reflect.Int64: signed[int64](),
	reflect.Uint8: signed[uint8](), reflect.Uint16: signed[uint16](), reflect.Uint32: signed[uint32](),
	reflect.Float32: floating[float32](), reflect.Float64: floating[float64](),
	reflect.String: {
		set: func(at unsafe.Pointer, v schema.Value) bool {
			*(*string)(at) = v.Text()
			return v.Kind() == schema.StringValue
		},
		holds: func(at unsafe.Pointer, v schema.Value) bool {
			return v.Kind() == schema.StringValue && *(*string)(at) == v.Text()
		},
	},
	reflect.Bool: {
		set: func(at unsafe.Pointer, v schema.Value) bool {
			*(*bool)(at) = v.Bool()
			return v.Kind() == schema.BoolValue
		},
		holds: func(at unsafe.Pointer, v schema.Value) bool {
			return v.Kind() == schema.BoolValue && *(*bool)(at) == v.Bool()
		},
	},
}

// signed is for the integers that an int64 can hold.
func signed[N int | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32]() *direct {
	return &direct{
		set: func(at unsafe.Pointer, v schema.Value) bool {
			n, whole := v.Int()
			whole = whole && int64(N(n)) == n
			if whole {
				*(*N)(at) = N(n)
			}
			return whole
		},
		holds: func(at unsafe.Pointer, v schema.Value) bool {
			n, whole := v.Int()
			return whole && int64(*(*N)(at)) == n
		},
	}
}

func floating[N float32 | float64]() *direct {
	return &direct{
		set: func(at unsafe.Pointer, v schema.Value) bool {
			f, isNumber := v.Float()
			*(*N)(at) = N(f)
			return isNumber
		},
		holds: func(at unsafe.Pointer, v schema.Value) bool {
			f, isNumber := v.Float()
			return isNumber && *(*N)(at) == N(f)
		},
	}
}

// findDirect notes where a plain scalar lies in its struct, unless it is in an embedded one.
func (f *field) findDirect(owner reflect.Type) {
	if len(f.member.Index) == 1 && f.codec.compare != nil {
		f.direct, f.offset = directs[f.member.Type.Kind()], owner.Field(f.member.Index[0]).Offset
	}
}
