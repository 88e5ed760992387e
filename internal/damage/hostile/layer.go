package hostile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/schema"
)

// A Layer is one step from a file to the bytes that spell its value.
type Layer struct {
	// Name is a wrapper's, "prefix", "chunks" or "custom".
	Name string
	// Open returns what is inside, and a way to pack other bytes as these were.
	Open func(data []byte) (inside []byte, pack Packer, err error)
}

// A Packer puts bytes back into a layer.
type Packer func([]byte) ([]byte, error)

// A Layered format has layers that its name does not tell. Syntax is the name of the innermost format.
type Layered interface {
	Layers(root *schema.Type) (outermostFirst []Layer, syntax string)
}

// A converting format is a game's own, which its functions turn into JSON and back.
type converting interface {
	Conversions() (decode, encode func([]byte) ([]byte, error))
}

// A chunked format has a header, and then a body in compressed chunks.
type chunked interface {
	Unpack(data []byte) (head, body []byte, err error)
	Pack(head, body []byte) ([]byte, error)
}

const (
	jsonSyntax   = "json"
	binarySyntax = "binary"
	gobSyntax    = "gob"
	customLayer  = "custom"
)

func layersOf(f formats.Format, root *schema.Type) ([]Layer, string) {
	switch f := f.(type) {
	case Layered:
		return f.Layers(root)
	case converting:
		return []Layer{Custom(f.Conversions())}, jsonSyntax
	case chunked:
		return []Layer{chunks(f)}, "body"
	}
	return Wrappers(f.Name())
}

func chunks(f chunked) Layer {
	return Layer{"chunks", func(data []byte) ([]byte, Packer, error) {
		head, body, err := f.Unpack(data)
		return body, func(body []byte) ([]byte, error) { return f.Pack(head, body) }, err
	}}
}

// Wrappers returns the layers and the syntax that a format's name lists.
func Wrappers(name string) (layers []Layer, syntax string) {
	words := strings.Split(name, "+")
	for _, word := range words[:len(words)-1] {
		layers = append(layers, wrapperLayer(word, word+"+opaque"))
	}
	return layers, words[len(words)-1]
}

// textEncoding is a byte-order mark or UTF-16 around JSON.
var textEncoding = wrapperLayer("text", jsonSyntax)

func wrapperLayer(name, format string) Layer {
	return Layer{name, func(data []byte) ([]byte, Packer, error) {
		f, err := formats.Parse(format)
		if err != nil {
			return nil, nil, err
		}
		f = formats.Like(f, data)
		inside, err := formats.Plain(f, data)
		return inside, func(plain []byte) ([]byte, error) { return formats.Rewrap(f, plain) }, err
	}}
}

// Prefix returns the layer of a file that starts with fixed bytes.
func Prefix(prefix string) Layer {
	return Layer{"prefix", func(data []byte) ([]byte, Packer, error) {
		inside, found := bytes.CutPrefix(data, []byte(prefix))
		if !found {
			return nil, nil, ErrDoesNotFit
		}
		return inside, func(plain []byte) ([]byte, error) { return slices.Concat([]byte(prefix), plain), nil }, nil
	}}
}

// Custom returns the layer of a game's own format.
func Custom(decode, encode func([]byte) ([]byte, error)) Layer {
	return Layer{customLayer, func(data []byte) ([]byte, Packer, error) {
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
func open(data []byte, layers []Layer) (*level, bool) {
	l := &level{data: data}
	for _, layer := range layers {
		inside, pack, err := layer.Open(l.data)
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
