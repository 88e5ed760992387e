package study

import (
	"net/url"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/limit"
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

// isJSONOrGob reports whether the content of the frame can be read without a schema.
func (f *frame) isJSONOrGob() bool {
	name := innermostName(f.format)
	return name == jsonName || name == gobName
}
