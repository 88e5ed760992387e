package formattest

import (
	"encoding/hex"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
)

// Hex returns the bytes that are spelt in hexadecimal, and in any words between single quotes.
func Hex(spelling string) (data string) {
	for i, part := range strings.Split(spelling, "'") {
		if i%2 == 0 {
			decoded, err := hex.DecodeString(strings.Join(strings.Fields(part), ""))
			if err != nil {
				panic(err)
			}
			part = string(decoded)
		}
		data += part
	}
	return data
}

// Reads checks that a file is read as [Spelt] shows, and again after it is written. It returns what was written.
func Reads(t *testing.T, d *format.Definition, file, want string) string {
	t.Helper()
	codec := d.New(limit.Limits{})
	v, err := codec.Decode([]byte(file), nil)
	require.NoError(t, err, "%q", file)
	assert.Equal(t, want, Spelt(v), "%q", file)
	written, err := codec.Encode(v, nil)
	require.NoError(t, err, "%q", file)
	v, err = codec.Decode(written, nil)
	require.NoError(t, err, "%q", written)
	assert.Equal(t, want, Spelt(v), "%q", written)
	return string(written)
}

// Refuses checks the error for a file, where nesting is limited to 10.
func Refuses(t *testing.T, d *format.Definition, file, cause string) {
	t.Helper()
	_, err := d.New(limit.Limits{Nesting: 10}).Decode([]byte(file), nil)
	assert.ErrorContains(t, err, cause, "%q", file)
}

// LeavesNoise checks that random files of 32 bytes and more are not taken for the format.
func LeavesNoise(t *testing.T, d *format.Definition) {
	t.Helper()
	codec, random := d.New(limit.Limits{}), rand.NewChaCha8([32]byte{})
	for i := range 5000 {
		data := make([]byte, 32+i%500)
		_, _ = random.Read(data) // it cannot fail
		assert.False(t, codec.Sniff(data), "%x", data)
	}
}

// FlawsAreRefused checks that each flaw of a file breaks the format, or the limit on nesting that it is made for.
func FlawsAreRefused(t *testing.T, d *format.Definition, file string) {
	t.Helper()
	const maxSize, maxDepth = 4096, 10
	flaws := d.Damage.Flaws([]byte(file), maxSize, maxDepth)
	require.NotEmpty(t, flaws)
	for _, f := range flaws {
		data := f.Make()
		assert.LessOrEqual(t, len(data), maxSize, f.Name)
		_, err := d.New(limit.Limits{Nesting: maxDepth}).Decode(data, nil)
		assert.Error(t, err, f.Name)
		if f.Depth > 0 {
			_, err = d.New(limit.Limits{Nesting: f.Depth}).Decode(data, nil)
			assert.NoError(t, err, f.Name)
		}
	}
}

// Sniffs checks which files are taken for the format.
func Sniffs(t *testing.T, d *format.Definition, want bool, files ...string) {
	t.Helper()
	for _, file := range files {
		assert.Equal(t, want, d.New(limit.Limits{}).Sniff([]byte(file)), "%q", file)
	}
}

// Pads checks that padding adds just so many bytes, and changes no value.
func Pads(t *testing.T, d *format.Definition, file string) {
	t.Helper()
	codec, padded := d.New(limit.Limits{}), d.Damage.Pad([]byte(file), 50)
	want, errPlain := codec.Decode([]byte(file), nil)
	got, errPadded := codec.Decode(padded, nil)
	require.NoError(t, errors.Join(errPlain, errPadded))
	assert.Len(t, padded, len(file)+50)
	assert.Equal(t, Spelt(want), Spelt(got))
}
