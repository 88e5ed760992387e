package formats

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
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

// Dumped returns a format that is only read, named "dump". The function prints a file as JSON or as any other text.
func Dumped(dump func([]byte) ([]byte, error), limits limit.Limits) Format {
	return &stack{definition: registry.Dump, codec: dumped{dump, limits}, limits: limits}
}

type dumped struct {
	dump   func([]byte) ([]byte, error)
	limits limit.Limits
}

func (dumped) Sniff([]byte) bool { return false }

func (dumped) Encode(schema.Value, *schema.Type) ([]byte, error) {
	return nil, fmt.Errorf("a dump cannot be turned back into a save; that takes a decode and an encode command: %w", errors.ErrUnsupported)
}

// Decode takes text of no known format for a list of its lines.
func (d dumped) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	text, err := d.dump(data)
	if err == nil {
		text, err = textfile.UTF8(text)
	}
	switch {
	case err != nil:
		return schema.Value{}, fmt.Errorf("dump: %w", err)
	case len(bytes.TrimSpace(text)) == 0:
		return schema.Value{}, errors.New("dump printed nothing")
	}
	if f := (detector{limits: d.limits}).bare(text); f != nil && f.definition.Text {
		if v, err := f.codec.Decode(text, root); err == nil {
			return v, nil
		}
	}
	var lines []schema.Value
	for line := range strings.Lines(string(text)) {
		lines = append(lines, schema.String(strings.TrimRight(line, "\r\n")))
	}
	return schema.Object(schema.Member{Key: "lines", Value: schema.List(lines...)}), nil
}
