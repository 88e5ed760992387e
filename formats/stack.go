package formats

import (
	"errors"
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
	return &stack{definition: d, codec: d.New(d.Within(limits)), wrappers: wrappers, limits: limits}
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

// bodyKey holds what is no object, beside the values of its wrappers.
const bodyKey = "$body"

func (s *stack) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	v, _, err := Read(s, data, root)
	return v, err
}

// Read is f's Decode and [Plain] together, which takes the wrappers off only once.
func Read(f Format, data []byte, root *schema.Type) (v schema.Value, plain []byte, err error) {
	s, ok := f.(*stack)
	if !ok {
		v, err = f.Decode(data, root)
		return v, data, err
	}
	v, plain, err = s.read(data, root)
	return UnfoldedBy(v, root, s.limits), plain, err
}

// read leaves the files inside the value as they are.
func (s *stack) read(data []byte, root *schema.Type) (v schema.Value, plain []byte, err error) {
	var outside []schema.Member
	if len(s.wrappers) > 0 {
		data, err = s.unwrap(data, func(w format.Wrapper, data []byte) {
			outside = append(outside, schema.Member{Key: w.Values.Key, Value: w.Values.Read(data)})
		})
	}
	if err == nil {
		v, err = s.codec.Decode(unmarked(s.definition, data), s.typeInside(root))
	}
	switch {
	case err != nil:
		return schema.Value{}, nil, err
	case outside != nil && v.Kind() == schema.ObjectValue:
		v = schema.Object(append(outside, v.Members()...)...).WithStyle(v.Style())
	case outside != nil:
		v = schema.Object(append(outside, schema.Member{Key: bodyKey, Value: v})...)
	}
	return v, data, nil
}

func (s *stack) hasValuesOutside() bool {
	return slices.ContainsFunc(s.wrappers, func(w format.Wrapper) bool { return w.Values != nil })
}

func (s *stack) typeInside(root *schema.Type) *schema.Type {
	if root != nil && s.hasValuesOutside() && root.Field(bodyKey) != nil {
		return root.Field(bodyKey).Type
	}
	return root
}

// unmarked gives a text format plain UTF-8, so that no codec has to know of byte-order marks.
func unmarked(d *format.Definition, data []byte) []byte {
	if !d.Text {
		return data
	}
	text, _ := textfile.UTF8(data) // what is not UTF-16 is replaced, and is no error
	return text
}

func (s *stack) Encode(v schema.Value, root *schema.Type) ([]byte, error) {
	inside, err := Folded(v, root)
	if err != nil {
		return nil, err
	}
	for _, w := range s.wrappers {
		if w.Values != nil {
			inside = inside.With(w.Values.Key, schema.Value{})
		}
	}
	if s.hasValuesOutside() && inside.Get(bodyKey).Exists() {
		inside = inside.Get(bodyKey)
	}
	if s.definition.HasWires {
		inside = format.Wired(inside, s.typeInside(root))
	}
	data, err := s.codec.Encode(inside, s.typeInside(root))
	for _, w := range slices.Backward(s.wrappers) {
		switch {
		case err != nil:
		case w.Values != nil && v.Get(w.Values.Key).Exists():
			data, err = w.Values.Wrap(v.Get(w.Values.Key), data)
		default:
			data, err = w.Wrap(data)
		}
	}
	return data, err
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
	return (&stack{wrappers: wrappersOf(f), limits: limit.Of(f)}).unwrap(data, func(format.Wrapper, []byte) {})
}

// unwrap shows each wrapper that has values its bytes.
func (s *stack) unwrap(data []byte, withValues func(format.Wrapper, []byte)) ([]byte, error) {
	err := s.limits.CheckFile(int64(len(data)))
	if err != nil {
		return nil, err
	}
	for _, w := range s.wrappers {
		if len(data) == 0 {
			return nil, errors.New("the file is empty")
		}
		if w.Values != nil {
			withValues(w, data)
		}
		if data, err = w.Unwrap(data, s.limits); err != nil {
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
