package formats

import (
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/format/wrapper"
	"github.com/compatcheck/compatcheck/schema"
)

// A stack is a codec inside its wrappers, with the limits that it reads within.
type stack struct {
	definition *format.Definition
	codec      format.Codec
	wrappers   []format.Wrapper // outermost first; a text encoding is one without a name
	limits     limit.Limits
}

func newStack(d *format.Definition, limits limit.Limits, wrappers ...format.Wrapper) *stack {
	return &stack{definition: d, codec: d.New(limits), wrappers: wrappers, limits: limits}
}

func (s *stack) Codec() format.Codec  { return s.codec }
func (s *stack) Limits() limit.Limits { return s.limits }

func (s *stack) Name() string {
	name := s.definition.Name
	for _, w := range slices.Backward(s.wrappers) {
		if w.Name != "" {
			name = w.Name + "+" + name
		}
	}
	return name
}

func (s *stack) Extension() string {
	extension := s.definition.Extension
	for _, w := range slices.Backward(s.wrappers) {
		extension += w.Extension
	}
	return extension
}

func (s *stack) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	if len(s.wrappers) == 0 {
		return s.codec.Decode(unmarked(s.definition, data), root)
	}
	plain, err := Plain(s, data)
	if err != nil {
		return schema.Value{}, err
	}
	return s.codec.Decode(unmarked(s.definition, plain), root)
}

// unmarked gives a text format plain UTF-8, so that no codec has to know of byte-order marks.
func unmarked(d *format.Definition, data []byte) []byte {
	if _, isMarked := wrapper.TextEncodingOf(data); !d.Text || !isMarked {
		return data
	}
	text, _ := textfile.UTF8(data) // what is not UTF-16 is replaced, and is no error
	return text
}

func (s *stack) Encode(v schema.Value, root *schema.Type) ([]byte, error) {
	if s.definition.HasWires {
		v = format.Wired(v, root)
	}
	plain, err := s.codec.Encode(v, root)
	if err != nil {
		return nil, err
	}
	return Rewrap(s, plain)
}

// IsOpaque reports whether f, inside any wrappers, has no values: its Decode and Encode always fail.
func IsOpaque(f Format) bool {
	s, ok := f.(*stack)
	return ok && s.definition == registry.Opaque
}

// SelfDescribing reports whether f decodes a file without being given its type.
func SelfDescribing(f Format) bool {
	s, ok := f.(*stack)
	return ok && registry.SelfDescribing(s.definition)
}

func wrappersOf(f Format) []format.Wrapper {
	if s, ok := f.(*stack); ok {
		return s.wrappers
	}
	return nil
}

// Plain takes f's wrappers off a file, with any text encoding that [Like] added.
func Plain(f Format, data []byte) ([]byte, error) {
	limits := limit.Of(f)
	err := limits.CheckFile(int64(len(data)))
	if err != nil {
		return nil, err
	}
	for _, w := range wrappersOf(f) {
		if len(data) == 0 {
			return nil, errors.New("the file is empty")
		}
		if data, err = w.Unwrap(data, limits); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// Rewrap is the reverse of [Plain].
func Rewrap(f Format, plain []byte) (data []byte, err error) {
	data = plain
	for _, w := range slices.Backward(wrappersOf(f)) {
		if data, err = w.Wrap(data); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// Like returns f, set to write as the sample file was written, for games that read only that:
// with its byte-order mark, in UTF-16, in its wrappers' style and its format's dialect, and with
// its own compressed bytes for content that is the same. What the sample does not show stays as it is.
func Like(f Format, sample []byte) Format {
	s, ok := f.(*stack)
	if !ok {
		return f
	}
	alike := *s
	alike.wrappers = nil
	for i, w := range s.wrappers {
		if w.Name == "" {
			continue // an earlier sample's text encoding
		}
		inside, err := w.Unwrap(sample, s.limits)
		if err != nil {
			alike.wrappers = append(alike.wrappers, s.wrappers[i:]...)
			return &alike
		}
		if w.Text {
			alike.addTextEncoding(sample)
			sample, _ = textfile.UTF8(sample) // Unwrap has read it so
		}
		if w.Like != nil {
			w.Wrap = w.Like(sample)
		}
		alike.wrappers, sample = append(alike.wrappers, w), inside
	}
	if imitator, ok := s.codec.(format.Imitator); ok {
		alike.codec = imitator.Like(sample)
	}
	if s.definition.Text {
		alike.addTextEncoding(sample)
	}
	return &alike
}

func (s *stack) addTextEncoding(sample []byte) {
	if w, isMarked := wrapper.TextEncodingOf(sample); isMarked {
		s.wrappers = append(s.wrappers, w)
	}
}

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
