package hostile

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/format/wrapper"
	"github.com/compatcheck/compatcheck/schema"
)

// A Layer is one step from a file to the bytes that spell its value.
type Layer struct {
	// Name is a wrapper's, "prefix", "chunks" or "custom".
	Name string
	// Open returns what is inside, and a way to pack other bytes as these were.
	Open func(data []byte, limits limit.Limits) (inside []byte, pack Packer, err error)
}

// A Packer puts bytes back into a layer.
type Packer func([]byte) ([]byte, error)

// A Layered format has layers that its name does not tell. Syntax is the name of the innermost format.
type Layered interface {
	Layers(root *schema.Type) (outermostFirst []Layer, syntax string)
}

// A converting codec is a game's own, whose functions turn a file into the default format and back.
type converting interface {
	Conversions() (decode, encode func([]byte) ([]byte, error))
}

const customLayer = "custom"

func layersOf(f formats.Format, root *schema.Type) (layers []Layer, syntax string) {
	if layered, ok := f.(Layered); ok {
		return layered.Layers(root)
	}
	layers, syntax = Wrappers(f.Name())
	if own, ok := f.(interface{ Codec() format.Codec }); ok {
		switch codec := own.Codec().(type) {
		case converting:
			return append(layers, Custom(codec.Conversions())), registry.Default.Name
		case format.Container:
			return append(layers, chunks(codec)), syntax
		}
	}
	return layers, syntax
}

func chunks(c format.Container) Layer {
	return Layer{"chunks", func(data []byte, _ limit.Limits) ([]byte, Packer, error) {
		head, body, err := c.Unpack(data)
		return body, func(body []byte) ([]byte, error) { return c.Pack(head, body) }, err
	}}
}

// Wrappers returns the layers and the syntax that a format's name lists.
func Wrappers(name string) (layers []Layer, syntax string) {
	for _, w := range registry.WrappersOf(name) {
		layers = append(layers, wrapperLayer(w.Name))
	}
	return layers, registry.Named(name).Name
}

func wrapperLayer(name string) Layer {
	return Layer{name, func(data []byte, limits limit.Limits) ([]byte, Packer, error) {
		f, err := formats.ParseWithin(name+"+"+registry.Opaque.Name, limits)
		if err != nil {
			return nil, nil, err
		}
		f = formats.Like(f, data)
		inside, err := formats.Plain(f, data)
		return inside, func(plain []byte) ([]byte, error) { return formats.Rewrap(f, plain) }, err
	}}
}

// textEncoding is a byte-order mark or UTF-16 around a format that is text.
var textEncoding = Layer{"text", func(data []byte, limits limit.Limits) ([]byte, Packer, error) {
	encoding, isMarked := wrapper.TextEncodingOf(data)
	if !isMarked {
		return data, nil, nil
	}
	inside, err := encoding.Unwrap(data, limits)
	return inside, encoding.Wrap, err
}}

// Prefix returns the layer of a file that starts with fixed bytes.
func Prefix(prefix string) Layer {
	return Layer{"prefix", func(data []byte, _ limit.Limits) ([]byte, Packer, error) {
		inside, found := bytes.CutPrefix(data, []byte(prefix))
		if !found {
			return nil, nil, ErrDoesNotFit
		}
		return inside, func(plain []byte) ([]byte, error) { return slices.Concat([]byte(prefix), plain), nil }, nil
	}}
}

// Custom returns the layer of a game's own format.
func Custom(decode, encode func([]byte) ([]byte, error)) Layer {
	return Layer{customLayer, func(data []byte, _ limit.Limits) ([]byte, Packer, error) {
		inside, err := decode(data)
		return inside, encode, err
	}}
}

// A level is a file's bytes inside some of its layers.
type level struct {
	data []byte
	// inside names the layer just around it, and is empty for the file itself.
	inside string
	pack   Packer
	outer  *level
}

// open takes off every layer, and returns the innermost level. If one will not come off, it returns false with the last.
func (f *file) open(data []byte) (*level, bool) {
	l := &level{data: data}
	for _, layer := range f.layers {
		inside, pack, err := layer.Open(l.data, limit.Of(f.format))
		if err != nil {
			return l, false
		}
		if !bytes.Equal(inside, l.data) {
			l = &level{inside, layer.Name, pack, l}
		}
	}
	return l, true
}

// packed returns the bytes at each level from this one out to the file, with data in this one's place.
func (l *level) packed(data []byte) ([][]byte, error) {
	stages := [][]byte{data}
	for ; l.outer != nil; l = l.outer {
		var err error
		if data, err = l.pack(data); err != nil {
			return nil, ErrDoesNotFit
		}
		stages = append(stages, data)
	}
	return stages, nil
}

func (l *level) file(data []byte) ([]byte, error) {
	stages, err := l.packed(data)
	if err != nil {
		return nil, err
	}
	return stages[len(stages)-1], nil
}

func (l *level) isWithin(layer string) bool {
	return l != nil && (l.inside == layer || l.outer.isWithin(layer))
}

// wrapper returns the one just around the level, or a zero one if that layer is no wrapper.
func (l *level) wrapper() *format.Wrapper {
	return cmp.Or(registry.Wrapper(l.inside), &format.Wrapper{})
}

func (l *level) isCompressed() bool {
	return l != nil && (l.wrapper().Compresses || l.outer.isCompressed())
}

// where says which layer the level is in. A frame's arguments would only be in the way.
func (l *level) where() string {
	name, _, _ := strings.Cut(l.inside, "(")
	if name == wrapper.Header.Name {
		return "after its header"
	}
	return "inside its " + name
}
