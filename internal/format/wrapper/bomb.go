package wrapper

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"slices"
	"sync"
)

const megabyte = 1 << 20

// bombLetters is deflate blocks that stand alone, so that copies can follow one another and a bomb costs no time to make.
var bombLetters = sync.OnceValue(func() []byte { return deflated(bytes.Repeat([]byte("a"), megabyte)) })

func deflated(data []byte) []byte {
	var blocks bytes.Buffer
	w, _ := flate.NewWriter(&blocks, flate.DefaultCompression) // the level is valid, and a buffer takes all
	_, _ = w.Write(data)
	_ = w.Flush()
	return blocks.Bytes()
}

// The checksum of each bomb is wrong, which a loader learns only when the harm is done.

func gzipBomb(start []byte, megabytes int) []byte {
	header := []byte{0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff}
	trailer := binary.LittleEndian.AppendUint32(make([]byte, 4), uint32(megabytes*megabyte+len(start)))
	return slices.Concat(header, bombBlocks(start, megabytes), trailer)
}

func zlibBomb(start []byte, megabytes int) []byte {
	return slices.Concat([]byte{0x78, 0x9c}, bombBlocks(start, megabytes), make([]byte, 4))
}

func bombBlocks(start []byte, megabytes int) []byte {
	lastBlock := []byte{1, 0, 0, 0xff, 0xff}
	return slices.Concat(deflated(start), bytes.Repeat(bombLetters(), megabytes), lastBlock)
}
