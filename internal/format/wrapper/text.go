package wrapper

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/format"
)

var byteOrderMarks = map[string]encoding.Encoding{
	"\xef\xbb\xbf": unicode.UTF8BOM,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

// TextEncodingOf returns the encoding of a text that starts with a byte-order mark. It has no name, as it is no part of a format's.
func TextEncodingOf(text []byte) (w format.Wrapper, isMarked bool) {
	for mark, charset := range byteOrderMarks {
		if bytes.HasPrefix(text, []byte(mark)) {
			w.Wrap = func(plain []byte) ([]byte, error) { return charset.NewEncoder().Bytes(plain) }
			w.Unwrap = func(data []byte, _ limit.Limits) ([]byte, error) { return textfile.UTF8(data) }
			return w, true
		}
	}
	return w, false
}
