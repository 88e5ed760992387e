package formats

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/schema"
)

// strict is a text format whose codec knows nothing of marks.
type strict struct{}

func (strict) Sniff(data []byte) bool { return bytes.HasPrefix(data, []byte("#strict")) }
func (strict) Decode(data []byte, _ *schema.Type) (schema.Value, error) {
	return schema.String(string(data)), nil
}
func (strict) Encode(v schema.Value, _ *schema.Type) ([]byte, error) { return []byte(v.Text()), nil }

func TestATextFormatIsGivenPlainUTF8(t *testing.T) {
	known := registry.Formats
	t.Cleanup(func() { registry.Formats = known })
	registry.Formats = append(slices.Clone(known), &format.Definition{Name: "strict", Text: true, New: func(limit.Limits) format.Codec { return strict{} }})
	for _, file := range []string{"#strict", "\xef\xbb\xbf#strict", "\xff\xfe#\x00s\x00t\x00r\x00i\x00c\x00t\x00"} {
		detected := Detect([]byte(file))
		require.Equal(t, "strict", detected.Name(), "%q", file)
		v, err := detected.Decode([]byte(file), nil)
		require.NoError(t, err)
		assert.Equal(t, "#strict", v.Text())
	}
}
