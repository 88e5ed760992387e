package formats

import (
	"fmt"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/schema"
)

// Converted returns a game's own format, named "custom". Decode turns one of
// its files into JSON, and encode turns JSON into such a file.
func Converted(decode, encode func([]byte) ([]byte, error), limits limit.Limits) Format {
	return &stack{definition: registry.Custom, codec: converted{decode, encode, registry.Default.New(limits)}, limits: limits}
}

type converted struct {
	decode, encode func([]byte) ([]byte, error)
	inner          format.Codec
}

// Conversions lets hostile damage reach what the game's format is converted to.
func (c converted) Conversions() (decode, encode func([]byte) ([]byte, error)) {
	return c.decode, c.encode
}

func (converted) Sniff([]byte) bool { return false }

func (c converted) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	text, err := c.decode(data)
	if err != nil {
		return schema.Value{}, fmt.Errorf("decode: %w", err)
	}
	v, err := c.inner.Decode(text, root)
	if err != nil {
		return schema.Value{}, fmt.Errorf("decode did not give %s: %w", registry.Default.Title, err)
	}
	return v, nil
}

func (c converted) Encode(v schema.Value, root *schema.Type) ([]byte, error) {
	text, err := c.inner.Encode(v, root)
	if err != nil {
		return nil, err
	}
	data, err := c.encode(text)
	if err != nil {
		return nil, fmt.Errorf("encode: %w", err)
	}
	return data, nil
}
