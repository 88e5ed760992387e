package zip_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/formattest"
	"github.com/compatcheck/compatcheck/internal/format/zip"
	"github.com/compatcheck/compatcheck/schema"
)

func TestWriteThenRead(t *testing.T) {
	formattest.WriteThenRead(t, &zip.Definition, func(r *rand.Rand) schema.Value {
		files := schema.Object()
		for i := range r.IntN(3) {
			file := schema.String(strings.Repeat("é\n", r.IntN(9)))
			if r.IntN(2) == 0 {
				file = format.WireNamed("bytes").On(schema.Bytes([]byte{0, byte(r.Uint32())}))
			}
			files = files.With(fmt.Sprint("players/", i), file)
		}
		return files
	})
}

func TestTheLimitIsForAllFilesTogether(t *testing.T) {
	text := schema.String(strings.Repeat("a", 600))
	data, err := zip.Definition.New(limit.Limits{}).Encode(schema.Object().With("a", text).With("b", text), nil)
	require.NoError(t, err)
	_, err = zip.Definition.New(limit.Limits{Inflated: 1000}).Decode(data, nil)
	assert.ErrorIs(t, err, limit.ErrExceeded)
	_, err = zip.Definition.New(limit.Limits{}).Decode(data[:len(data)-9], nil)
	assert.ErrorContains(t, err, "cut off")
}

func FuzzDecode(f *testing.F) {
	seed, err := zip.Definition.New(limit.Limits{}).Encode(schema.Object().With("a/b.json", schema.String("{}")), nil)
	require.NoError(f, err)
	formattest.Fuzz(f, &zip.Definition, string(seed))
}
