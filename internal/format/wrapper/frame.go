package wrapper

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
)

// call spells a wrapper with its arguments, as in prefix("SAVE").
func call(name string, arguments ...string) string {
	quoted := make([]string, len(arguments))
	for i, argument := range arguments {
		quoted[i] = strconv.Quote(argument)
	}
	return name + "(" + strings.Join(quoted, ",") + ")"
}

// The wrappers that take arguments. What a file has in place of a prefix or a suffix is not judged, as it may be a checksum or a version.
var (
	Prefix = format.Wrapper{Name: "prefix", Example: `prefix("SAVE")`, With: edge("prefix", func(data []byte, size int) (frame, inside []byte) {
		return data[:size], data[size:]
	}, func(frame, inside []byte) []byte { return slices.Concat(frame, inside) })}
	Suffix = format.Wrapper{Name: "suffix", Example: `suffix("END")`, With: edge("suffix", func(data []byte, size int) (frame, inside []byte) {
		return data[len(data)-size:], data[:len(data)-size]
	}, func(frame, inside []byte) []byte { return slices.Concat(inside, frame) })}
	Replace = format.Wrapper{Name: "replace", Example: `replace("+","-", "=","")`, With: replacing}
)

func edge(name string, split func(data []byte, size int) (frame, inside []byte), join func(frame, inside []byte) []byte) func([]string) (format.Wrapper, error) {
	with := func(frame []byte) func([]byte) ([]byte, error) {
		return func(plain []byte) ([]byte, error) { return join(frame, plain), nil }
	}
	return func(arguments []string) (format.Wrapper, error) {
		if len(arguments) != 1 || arguments[0] == "" {
			return format.Wrapper{}, errors.New("it takes one text")
		}
		size := len(arguments[0])
		return format.Wrapper{
			Name: call(name, arguments...), Extension: ".sav", Wrap: with([]byte(arguments[0])),
			Unwrap: func(data []byte, _ limit.Limits) ([]byte, error) {
				if len(data) < size {
					return nil, limit.Errorf(len(data), "the file is cut off: it is shorter than its %s", name)
				}
				_, inside := split(data, size)
				return inside, nil
			},
			Like: func(sample []byte) func([]byte) ([]byte, error) {
				frame, _ := split(sample, size)
				return with(frame)
			},
		}, nil
	}
}

// replacing takes pairs of a text and what the file has for it.
func replacing(pairs []string) (format.Wrapper, error) {
	if len(pairs) == 0 || len(pairs)%2 != 0 {
		return format.Wrapper{}, errors.New("it takes pairs of a text and what the file has in its place")
	}
	var back []string
	for pair := range slices.Chunk(pairs, 2) {
		if pair[0] == "" {
			return format.Wrapper{}, errors.New("it cannot replace an empty text")
		}
		if pair[1] != "" {
			back = append(back, pair[1], pair[0])
		}
	}
	writer, reader := strings.NewReplacer(pairs...), strings.NewReplacer(back...)
	return format.Wrapper{
		Name:   call("replace", pairs...),
		Wrap:   func(plain []byte) ([]byte, error) { return []byte(writer.Replace(string(plain))), nil },
		Unwrap: func(data []byte, _ limit.Limits) ([]byte, error) { return []byte(reader.Replace(string(data))), nil },
	}, nil
}

// The wrappers that state the length of the rest. Varint is how .NET's BinaryWriter writes a string.
var (
	LengthLE = stated("length", func(n int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)) })
	LengthBE = stated("length-be", func(n int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) })
	Varint   = stated("varint", func(n int) []byte { return binary.AppendUvarint(nil, uint64(n)) })
)

func stated(name string, spell func(length int) []byte) format.Wrapper {
	unwrap := func(data []byte, _ limit.Limits) ([]byte, error) {
		for size := 1; size <= min(len(data), binary.MaxVarintLen32); size++ {
			if bytes.Equal(data[:size], spell(len(data)-size)) {
				return data[size:], nil
			}
		}
		return nil, errors.New("the file is cut off, or does not start with the length of the rest")
	}
	return format.Wrapper{
		Name: name, Extension: ".sav", Unwrap: unwrap,
		Sniff: func(data []byte) bool {
			_, err := unwrap(data, limit.Limits{})
			return err == nil
		},
		Wrap: func(plain []byte) ([]byte, error) { return append(spell(len(plain)), plain...), nil },
	}
}
