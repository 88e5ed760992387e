package testworld

import (
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf16"
)

// A Ref is the path of a class or an asset if it starts with a slash, and otherwise of an object.
type Ref string

// Pack joins values as a save stores them. An int and a bool take four bytes.
func Pack(values ...any) []byte {
	var out []byte
	for _, value := range values {
		switch v := value.(type) {
		case int:
			out = binary.LittleEndian.AppendUint32(out, uint32(v))
		case bool:
			out = append(out, map[bool]byte{true: 1}[v], 0, 0, 0)
		case []byte:
			out = append(out, v...)
		case string:
			out = append(out, text(v)...)
		case Ref:
			isObject := v != "" && v[0] != '/'
			out = append(out, Pack(only(isObject, "Persistent_Level"), only(!isObject, ""), string(v))...)
		default:
			var err error
			if out, err = binary.Append(out, binary.LittleEndian, v); err != nil {
				panic(err)
			}
		}
	}
	return out
}

func text(s string) []byte {
	switch {
	case s == "":
		return Pack(0)
	case strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII }):
		units := utf16.Encode([]rune(s + "\x00"))
		return Pack(-len(units), units)
	}
	return Pack(len(s)+1, []byte(s), uint8(0))
}

func only(present bool, values ...any) []byte {
	if !present {
		return nil
	}
	return Pack(values...)
}
