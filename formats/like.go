package formats

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/compatcheck/compatcheck/internal/format/gvas"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/internal/format/satisfactory"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
)

// Like returns f, set to write text as the sample file has it, for games that
// read only that: with its byte-order mark, in UTF-16, in its style of base64,
// in its dialect of JSON, and with its own compressed bytes for content that is the same.
// What the sample does not show stays as it is.
func Like(f Format, sample []byte) Format {
	w, ok := f.(wrapped)
	if !ok {
		return plainLike(f, sample)
	}
	if _, marked := w.outer.(markedText); marked {
		return Like(w.inner, sample)
	}
	inside, err := w.outer.unwrap(sample, limit.Current())
	if err != nil {
		return f
	}
	w.inner = Like(w.inner, inside)
	if _, isText := w.outer.(base64Wrapper); isText {
		text, _ := textfile.UTF8(sample) // unwrap has read it so
		return markedLike(wrapped{base64Like(text), w.inner}, sample)
	}
	return w
}

func plainLike(f Format, sample []byte) Format {
	switch f := f.(type) {
	case json.Format:
		return markedLike(f.Like(sample), sample)
	case gvas.Format:
		return f.Like(sample)
	case satisfactory.Format:
		return f.Like(sample)
	}
	return f
}

func markedLike(f Format, sample []byte) Format {
	for mark, charset := range byteOrderMarks {
		if bytes.HasPrefix(sample, []byte(mark)) {
			return wrapped{markedText{charset}, f}
		}
	}
	return f
}

var byteOrderMarks = map[string]encoding.Encoding{
	"\xef\xbb\xbf": unicode.UTF8BOM,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

// markedText is an encoding that starts with a byte-order mark. It is no part of a format's name.
type markedText struct{ charset encoding.Encoding }

func (markedText) affixes() (name, extension string)                  { return "", "" }
func (m markedText) wrap(plain []byte) ([]byte, error)                { return m.charset.NewEncoder().Bytes(plain) }
func (markedText) unwrap(data []byte, _ limit.Limits) ([]byte, error) { return textfile.UTF8(data) }
