package gvas

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/internal/format/wrapper"
	"github.com/compatcheck/compatcheck/schema"
)

// The layers that may lie around the content of a byte array, besides the engine's chunks.
const (
	sizeLayer    = "size"         // of what follows, as before a TArray<uint8>
	zerosBefore  = "zeros-before" // four, which end the object before
	zerosAfter   = "zeros-after"  // four, which say that no GUID follows
	controlLayer = "control"      // the zero byte before an object's properties
	zlibLayer    = "zlib"
	sizedZlib    = "sized-zlib" // after its inflated size

	sizeBytes = 4
)

// A form is how the content of an array is stored.
type form struct {
	layers    []string // outermost first
	blockSize int      // of the engine's chunks
	oldTags   bool
	file      schema.Value // the framing of a nested save
}

func (f form) value() schema.Value {
	var v schema.Value
	if len(f.layers) > 0 {
		layers := make([]schema.Value, len(f.layers))
		for i, layer := range f.layers {
			layers[i] = schema.String(layer)
		}
		v = v.With("layers", schema.List(layers...))
	}
	if f.blockSize != 0 {
		v = v.With("blockSize", schema.Int(int64(f.blockSize)))
	}
	if f.oldTags {
		v = v.With("oldTags", schema.Bool(true))
	}
	if f.file.Exists() {
		v = v.With("file", f.file)
	}
	return v
}

func formOf(v schema.Value) form {
	f := form{blockSize: int(number(v.Get("blockSize"))), oldTags: v.Get("oldTags").Bool(), file: v.Get("file")}
	for _, layer := range v.Get("layers").Items() {
		f.layers = append(f.layers, layer.Text())
	}
	return f
}

func startsWithSize(data []byte, size int) bool {
	return len(data) > sizeBytes && int64(binary.LittleEndian.Uint32(data)) == int64(size)
}

func withSize(size int, data []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(make([]byte, 0, sizeBytes+len(data)), uint32(size)), data...)
}

// startsLikeZlib takes only the usual window, as other headers are too often there by chance.
func startsLikeZlib(data []byte) bool {
	return len(data) > 2 && data[0] == 0x78 && binary.BigEndian.Uint16(data)%31 == 0
}

func startsWithList(data []byte) bool {
	const longestTagStart = 512
	return unreal.FindProperties(data[:min(len(data), longestTagStart)]) == 0
}

// peel takes the layers off an array, and returns what is inside.
func (r *reading) peel(data []byte, hasControl bool) (form, []byte) {
	const mostLayers = 6
	var f form
	for len(f.layers) < mostLayers && !startsWithList(data) {
		var layer string
		switch {
		case hasControl && len(data) > 0 && data[0] == 0 && startsWithList(data[1:]):
			layer, data = controlLayer, data[1:]
		case startsWithSize(data, len(data)-sizeBytes):
			layer, data = sizeLayer, data[sizeBytes:]
		case bytes.HasPrefix(data, []byte(usualTail)):
			layer, data = zerosBefore, data[len(usualTail):]
		default:
			layer, data = r.decompress(data, &f)
		}
		if layer == "" {
			break
		}
		f.layers = append(f.layers, layer)
	}
	return f, data
}

// decompress returns no layer, and the data as it is, unless all of that is one compressed block.
func (r *reading) decompress(data []byte, f *form) (layer string, plain []byte) {
	if r.limits.Inflated <= 0 {
		return "", data
	}
	var inflated bytes.Buffer
	var chunked envelope
	isWhole := false
	switch {
	case isChunked(data) && f.blockSize == 0:
		isWhole = chunked.readChunks(data, &inflated, r.limits) == nil
		layer = chunked.compression
	case startsLikeZlib(data):
		layer, isWhole = zlibLayer, inflateAll(&inflated, data, r.limits)
	}
	if !isWhole && len(data) > sizeBytes && startsLikeZlib(data[sizeBytes:]) {
		r.spend(inflated.Len())
		inflated.Reset()
		layer, isWhole = sizedZlib, inflateAll(&inflated, data[sizeBytes:], r.limits) && startsWithSize(data, inflated.Len())
	}
	r.spend(inflated.Len())
	if !isWhole {
		return "", data
	}
	if chunkTags[layer] != "" {
		f.blockSize = chunked.blockSize
	}
	r.effort += effortPerByte * inflated.Len()
	if r.blocks != nil {
		key := keyOf(layer, f.blockSize, inflated.Bytes())
		r.blocks[key] = append(r.blocks[key], data)
	}
	return layer, inflated.Bytes()
}

// spend counts inflated bytes against the limit, which is for all the blocks of a file together.
func (r *reading) spend(size int) { r.limits.Inflated -= size }

// inflateAll reports whether the data is one sound zlib stream that keeps within the limit.
func inflateAll(plain *bytes.Buffer, packed []byte, limits limit.Limits) bool {
	source := bytes.NewReader(packed)
	stream, err := zlib.NewReader(source)
	if err != nil {
		return false
	}
	size, err := plain.ReadFrom(io.LimitReader(stream, int64(limits.Inflated)+1))
	return err == nil && size <= int64(limits.Inflated) && source.Len() == 0
}

func isCompression(layer string) bool {
	return layer == zlibLayer || layer == sizedZlib || chunkTags[layer] != ""
}

// A blockKey stands for the content of a compressed block.
type blockKey struct {
	layer     string
	blockSize int
	digest    [sha256.Size]byte
}

func keyOf(layer string, blockSize int, plain []byte) blockKey {
	if chunkTags[layer] == "" {
		blockSize = 0
	}
	return blockKey{layer, blockSize, sha256.Sum256(plain)}
}

// blocks has the compressed blocks of a file by what they hold, in the file's order.
type blocks map[blockKey][][]byte

// wrap is the reverse of peel.
func (w *writing) wrap(f form, data []byte) ([]byte, error) {
	for _, layer := range slices.Backward(f.layers) {
		switch {
		case layer == sizeLayer:
			data = withSize(len(data), data)
		case layer == zerosBefore:
			data = append([]byte(usualTail), data...)
		case layer == zerosAfter:
			data = append(data, usualTail...)
		case layer == controlLayer:
			data = append([]byte{0}, data...)
		case !isCompression(layer):
			return nil, fmt.Errorf("/%s/layers: %q is not a layer that byte arrays have", unreal.FormKey, layer)
		case !w.leavesPlain:
			data = w.compress(layer, f.blockSize, data)
		}
	}
	return data, nil
}

// compress prefers the sample's own block, since another compressor seldom gives the same bytes.
func (w *writing) compress(layer string, blockSize int, plain []byte) []byte {
	if w.sampleBlocks != nil {
		key := keyOf(layer, blockSize, plain)
		if kept := w.sampleBlocks()[key]; len(kept) > 0 {
			turn := w.turns[key] % len(kept)
			w.turns[key]++
			return bytes.Clone(kept[turn])
		}
	}
	switch layer {
	case zlibLayer:
		return wrapper.Deflate(plain)
	case sizedZlib:
		return withSize(len(plain), wrapper.Deflate(plain))
	}
	return envelope{compression: layer, blockSize: blockSize}.wrap(plain)
}
