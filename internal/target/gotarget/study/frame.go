package study

import (
	"net/url"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/gob"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/schema"
)

// Names of formats. The custom one is the game's own generic encoder.
const (
	opaqueName = "opaque"
	customName = "custom"
	jsonName   = "json"
	gobName    = "gob"
	binaryName = "binary"
)

// A frame is all that a game puts around its saved type. It is kept in the Wire
// of the schema's root, and so frozen with it. The root is the saved type
// whatever the frame, so a game may add or change its frame between versions.
type frame struct {
	converted   string // "true" if Game.Encode makes the file from all the rest
	prefix      string // bytes before everything
	format      string // with its wrappers, such as gzip+json
	alphabet    string // "url" if the outermost wrapper is base64 for URLs
	padding     string // "none" if that base64 has none
	innerPrefix string // bytes before the content of the wrappers
	envelope    string // the member or gob value that holds the saved type, if it is not the whole
	payload     string // the format of that member's bytes, if it holds bytes
	sequence    string // "true" if the envelope is a gob stream of several values

	limits limit.Limits // for reading; not recorded
}

// The root's fields that belong to the envelope have this word in their Wire, and this before their names.
const (
	headerWord   = "header"
	headerPrefix = "$"
)

type framePart struct {
	word  string
	value *string
}

func (f *frame) parts() []framePart {
	return []framePart{
		{"prefix", &f.prefix}, {"format", &f.format}, {"alphabet", &f.alphabet}, {"padding", &f.padding}, {"innerPrefix", &f.innerPrefix},
		{"envelope", &f.envelope}, {"payload", &f.payload}, {"sequence", &f.sequence}, {"converted", &f.converted},
	}
}

func (f *frame) wire() string {
	var words []string
	for _, part := range f.parts() {
		if *part.value != "" {
			words = append(words, part.word+"="+url.PathEscape(*part.value))
		}
	}
	return strings.Join(words, " ")
}

// parseFrame also returns the words that are not about the frame.
func parseFrame(wire string) (f frame, rest string) {
	for word := range strings.FieldsSeq(wire) {
		name, escaped, ours := strings.Cut(word, "=")
		for _, part := range f.parts() {
			if ours && part.word == name {
				*part.value, _ = url.PathUnescape(escaped)
			}
		}
		if !ours {
			rest += " " + word
		}
	}
	return f, strings.TrimSpace(rest)
}

// innermostName returns a format's name without its wrappers.
func innermostName(format string) string { return format[strings.LastIndex(format, "+")+1:] }

// rewrapped returns the name of a format that has the same wrappers around another.
func rewrapped(format, inner string) string {
	return strings.TrimSuffix(format, innermostName(format)) + inner
}

// isJSONOrGob reports whether the content of the frame can be read without a schema.
func (f *frame) isJSONOrGob() bool {
	name := innermostName(f.format)
	return name == jsonName || name == gobName
}

const longestPrefix = 256

// locate finds JSON or gob in a save, behind any wrappers and fixed prefixes.
// If there is none, the frame has the wrappers that it found around "opaque".
func locate(data []byte) (frame, schema.Value) {
	for start := range min(len(data), longestPrefix) {
		format := formats.DetectAmong(data[start:], limit.Limits{}, jsonName, gobName, "gzip", "zlib", "base64")
		f := frame{prefix: string(data[:start]), format: format.Name()}
		if v, err := format.Decode(data[start:], nil); err == nil && v.Kind() == schema.ObjectValue {
			return f, v
		}
		if plain, err := formats.Plain(format, data[start:]); err == nil && strings.Contains(f.format, "+") {
			inner, v := locate(plain)
			// A frame has no place for a prefix between two wrappers.
			prefixIsBetween := inner.prefix != "" && strings.Contains(inner.format, "+")
			if inner.innerPrefix == "" && !prefixIsBetween {
				f.format, f.innerPrefix = rewrapped(f.format, inner.format), inner.prefix
				return f, v
			}
		}
	}
	return frame{format: opaqueName}, schema.Value{}
}

// framesOf returns the frames that a save may have, likeliest first.
func framesOf(data []byte) []frame {
	whole, written := locate(data)
	frames := []frame{whole}
	for _, m := range written.Members() {
		if inner, content := locate(bytesIn(m.Value)); content.Exists() && inner.prefix+inner.innerPrefix == "" {
			nested := whole
			nested.envelope, nested.payload = m.Key, inner.format
			frames = append(frames, nested)
		}
	}
	return frames
}

// findEnvelope takes the member that is more like the state than the whole is, if there is one, for the saved type.
func (f *frame) findEnvelope(state, written schema.Value, plain []byte) {
	if f.payload == "" {
		fewest := len(gotypes.Mismatches(state, written, true))
		for _, m := range written.Members() {
			if n := len(gotypes.Mismatches(state, m.Value, true)); n < fewest && m.Value.Kind() == schema.ObjectValue {
				f.envelope, fewest = m.Key, n
			}
		}
	}
	if t, err := gob.TypeOf(plain); err == nil && f.envelope != "" && gotypes.HasWord(t, "sequence") {
		f.sequence = "true"
	}
}

// findLayouts looks in what Save wrote for the names of each union's arms.
// A union that does not show there is taken to be like one that does.
func findLayouts(s *schema.Schema, written []schema.Value) map[string]gotypes.Layout {
	unions := slices.DeleteFunc(s.Types(), func(t *schema.Type) bool { return t.Kind != schema.KindUnion })
	layouts := map[string]gotypes.Layout{}
	var common gotypes.Layout
	for _, union := range unions {
		if layout := findLayout(union, schema.List(written...)); layout.Tag != "" {
			layouts[union.Name], common = layout, layout
		}
	}
	for _, union := range unions {
		if _, found := layouts[union.Name]; !found && union.Choices[0].Type.Field(union.Tag) == nil {
			layouts[union.Name] = common
		}
	}
	return layouts
}

func findLayout(union *schema.Type, v schema.Value) gotypes.Layout {
	parts := slices.Clone(v.Items())
	for _, m := range v.Members() {
		if layout, ok := layoutAround(union, v, m); ok {
			return layout
		}
		parts = append(parts, m.Value)
	}
	for _, part := range parts {
		if layout := findLayout(union, part); layout.Tag != "" {
			return layout
		}
	}
	return gotypes.Layout{}
}

// layoutAround returns the layout of an object if one member of it is the tag of an arm.
func layoutAround(union *schema.Type, object schema.Value, tag schema.Member) (gotypes.Layout, bool) {
	arm := union.Choice(tag.Value.Text())
	if arm == nil || arm.Name == "" {
		return gotypes.Layout{}, false
	}
	isField := func(m schema.Member) bool { return m.Key != tag.Key && arm.Type.Field(m.Key) != nil }
	if slices.ContainsFunc(object.Members(), isField) {
		return gotypes.Layout{Tag: tag.Key}, true
	}
	others := object.With(tag.Key, schema.Value{}).Members()
	if len(others) == 1 && (others[0].Value.Kind() == schema.ObjectValue || arm.Type.Kind != schema.KindStruct) {
		return gotypes.Layout{Tag: tag.Key, Content: others[0].Key}, true
	}
	return gotypes.Layout{Tag: tag.Key}, len(others) == 0
}
