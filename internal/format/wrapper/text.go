package wrapper

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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

// Latin1 is bytes that JavaScript has held as a string, and saved in UTF-8. RPG Maker MZ does that to its zlib.
var Latin1 = format.Wrapper{
	Name: "latin1", Extension: ".txt",
	Sniff: func(data []byte) bool {
		head := data[:min(len(data), 512)]
		isUTF8 := len(bytes.ToValidUTF8(head, nil)) >= len(head)-1
		return isUTF8 && bytes.ContainsFunc(head, func(r rune) bool { return r >= 0x80 && r < 0xa0 }) // which no text has
	},
	Wrap: func(plain []byte) ([]byte, error) { return charmap.ISO8859_1.NewDecoder().Bytes(plain) },
	Unwrap: func(data []byte, _ limit.Limits) ([]byte, error) {
		plain, read, err := transform.Bytes(charmap.ISO8859_1.NewEncoder(), data)
		if err != nil {
			return plain, limit.Errorf(read, "the file is not bytes as UTF-8 text: this character is no byte")
		}
		return plain, nil
	},
}
