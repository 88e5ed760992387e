package hostile

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/compatcheck/compatcheck/formats"
)

const (
	bombSize  = 512 << 20
	bombChunk = 1 << 20
)

// bombLetters is deflate blocks that stand alone, so that copies can follow one another and a bomb costs no time to make.
var bombLetters = sync.OnceValue(func() []byte { return deflated(bytes.Repeat([]byte("a"), bombChunk)) })

func deflated(data []byte) []byte {
	var blocks bytes.Buffer
	w, _ := flate.NewWriter(&blocks, flate.DefaultCompression) // the level is valid, and a buffer takes all
	_, _ = w.Write(data)
	_ = w.Flush()
	return blocks.Bytes()
}

// bomb returns, for a compressed level, an attack that starts like the save and then inflates
// without end. Its checksum is wrong, which a loader learns only when the harm is done.
func (f *file) bomb(l *level) []Attack {
	var header, trailer []byte
	start := l.data[:min(len(l.data), bytes.IndexByte(l.data, '"')+1, 64)] // inside the first key of JSON
	switch l.inside {
	case "gzip":
		header, trailer = []byte{0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff}, binary.LittleEndian.AppendUint32(make([]byte, 4), uint32(bombSize+len(start)))
	case "zlib":
		header, trailer = []byte{0x78, 0x9c}, make([]byte, 4)
	default:
		return nil
	}
	m := Mutation{Name: "bomb", What: fmt.Sprintf("that inflates to %d MB", bombSize>>20), Demand: MustSurvive}
	return []Attack{f.attack(l.outer, m, func() (formats.Save, error) {
		lastBlock := []byte{1, 0, 0, 0xff, 0xff}
		return f.with(l.outer, slices.Concat(header, deflated(start), bytes.Repeat(bombLetters(), bombSize/bombChunk), lastBlock, trailer))
	})}
}
