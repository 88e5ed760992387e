package gvas_test

import (
	"bytes"
	"compress/zlib"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/gvas"
	"github.com/compatcheck/compatcheck/schema"
)

// packed uses another level than the writer under test, as a game does.
func packed(plain []byte) []byte {
	var data bytes.Buffer
	w, _ := zlib.NewWriterLevel(&data, zlib.HuffmanOnly)
	_, _ = w.Write(plain)
	_ = w.Close()
	return data.Bytes()
}

var chunkTag = []byte{0xc1, 0x83, 0x2a, 0x9e}

func wrapped(plain []byte) map[string][]byte {
	once, sized := packed(plain), le(len(plain), plain)
	sizes := func(packed, plain []byte) []byte { return le(int64(len(packed)), int64(len(plain))) }
	a, b := sized[:len(sized)-9], sized[len(sized)-9:]
	return map[string][]byte{
		"Palworld":       le(len(plain), len(once), []byte("PlZ1"), once),
		"Palworld twice": le(len(plain), len(once), []byte("PlZ2"), packed(once)),
		"Palworld, Xbox": le(0, 0, []byte("CNK0"), len(plain), len(once), []byte("PlZ1"), once),
		"old chunk":      le(chunkTag, 0, int64(1<<17), sizes(once, plain), sizes(once, plain), once),
		"two blocks": le(chunkTag, 0x22222222, int64(len(a)), uint8(3), sizes(le(packed(a), packed(b)), sized),
			sizes(packed(a), a), sizes(packed(b), b), packed(a), packed(b)),
		"checksum": le([]byte("CMTA"), 12345, plain),
	}
}

func TestWrappers(t *testing.T) {
	for name, data := range wrapped(ue4.file(ue4.property("Name", 0, kind{name: "Str"}, le("Ada")))) {
		t.Run(name, func(t *testing.T) {
			require.True(t, gvas.Codec{}.Sniff(data))
			edited := read(t, data).WithAt("/properties/Name", schema.String("Adelheid"))
			written, err := gvas.Codec{}.Like(data).Encode(edited, nil)
			require.NoError(t, err)
			assert.Equal(t, edited.String(), read(t, written).String())

			_, err = gvas.Codec{}.Decode(data[:len(data)-6], nil)
			assert.ErrorContains(t, err, "cut off")
		})
	}
}

func TestWhatCannotBeUnpackedIsNamed(t *testing.T) {
	noise := make([]byte, 600)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for want, data := range map[string][]byte{
		"offset 8: this is a Palworld save of version 0.6 or later, compressed with Oodle": le(9, 9, []byte("PlM1"), noise),
		"offset 0: the save is compressed with Oodle":                                      le(chunkTag, 0x22222222, int64(9), uint8(2), int64(9), int64(9)),
		"there is no GVAS header, and the data looks encrypted":                            noise,
		"what follows the header is encrypted":                                             le(ue4.header(), noise),
		"does not inflate to the 5 bytes":                                                  le(5, 9, []byte("PlZ1"), packed(noise)),
		"more than the limit":                                                              le(1<<30, 9, []byte("PlZ1"), packed(noise)),
	} {
		_, err := gvas.Codec{}.Decode(data, nil)
		assert.ErrorContains(t, err, want)
		assert.ErrorAs(t, err, new(*limit.Error))
		mayBeSound := strings.Contains(want, "Oodle") || strings.Contains(want, "encrypted")
		assert.Equal(t, mayBeSound, errors.Is(err, errors.ErrUnsupported), want)
	}
}

func TestSniffLeavesOtherFilesAlone(t *testing.T) {
	for _, data := range [][]byte{nil, []byte(`{"k":  "PlZ1 GVAS"}`), le("Ada", 1, 2), le(chunkTag, -7), packed(ue4.file())} {
		assert.False(t, gvas.Codec{}.Sniff(data), "%q", data)
	}
}
