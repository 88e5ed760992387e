// Package flaw makes the damage that is the same in every format of nested lists and maps.
package flaw

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// Deep returns the file with an unknown part that is nested just past the loader's limit, and far past any.
// A level of lists takes at most levelSize bytes.
func Deep(codec format.Codec, file []byte, maxSize, maxDepth, levelSize int) (flaws []format.Flaw) {
	const room = 64 // for the part's name
	save, err := codec.Decode(file, nil)
	if err != nil || !save.IsContainer() {
		return nil
	}
	if _, err := codec.Encode(with(save, lists(1)), nil); err != nil {
		return nil
	}
	nested := func(name string, depth int) format.Flaw {
		return format.Flaw{Name: name, What: fmt.Sprintf("nested %d deep", depth), Depth: depth, Make: func() []byte {
			data, _ := codec.Encode(with(save, lists(depth-1)), nil) // it took one level, and has no limit
			return data
		}}
	}
	levels := format.Deepest / 10
	if maxDepth >= 2 && maxDepth < levels {
		flaws = append(flaws, nested("past-depth-limit", maxDepth+1))
	}
	if maxSize > 0 {
		levels = min(levels, (maxSize-len(file)-room)/levelSize) // so that the size is not the reason
	}
	if levels >= 2 {
		deep := nested("deep-lists", levels)
		deep.Large = true
		flaws = append(flaws, deep)
	}
	return flaws
}

func lists(depth int) schema.Value {
	v := schema.List()
	for range depth - 1 {
		v = schema.List(v)
	}
	return v
}

func with(save, part schema.Value) schema.Value {
	if save.Kind() == schema.ListValue {
		return schema.List(append(slices.Clone(save.Items()), part)...).WithStyle(save.Style())
	}
	return save.With(format.UnknownKey, part)
}

// A Span is where a file states a count.
type Span struct{ Start, End int }

// Recount replaces the first count that differs in a longer file. It returns nil if none does.
func Recount(file, longer []byte, counts []Span, spell func(old []byte) []byte) []byte {
	for _, s := range counts {
		if s.End <= len(longer) && !bytes.Equal(file[s.Start:s.End], longer[s.Start:s.End]) {
			return slices.Concat(file[:s.Start], spell(file[s.Start:s.End]), file[s.End:])
		}
	}
	return nil
}

// Blank is a text file with nothing in it to read.
var Blank = format.Flaw{Name: "blank", What: "that holds only white space", Blank: true, Make: func() []byte { return []byte(" \n") }}

// Brackets nests an unknown part of a text far past any limit, but so that the size is not the reason. With adds the part.
func Brackets(name, opener, closer string, text []byte, maxSize int, with func(part string) []byte) format.Flaw {
	levels := format.Deepest / 10
	if maxSize > 0 {
		levels = max(1, min(levels, (maxSize-len(text))/2-len(format.UnknownKey)))
	}
	return format.Flaw{Name: name, What: fmt.Sprintf("nested %d deep", levels+1), Depth: levels + 1, Large: true, Make: func() []byte {
		return with(strings.Repeat(opener, levels) + strings.Repeat(closer, levels))
	}}
}

// PadWithLines is a [format.Damage]'s Pad for a text that may start with empty lines.
func PadWithLines(text []byte, size int) []byte {
	return append(bytes.Repeat([]byte("\n"), max(size, 0)), text...)
}
