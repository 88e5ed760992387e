package xml

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/compatcheck/compatcheck/internal/format/cursor"
)

const usualDeclaration = `<?xml version="1.0" encoding="utf-8"?>`

var (
	declarationPattern = regexp.MustCompile(`^\s*(<\?xml\s[^<>]*\?>)`)
	encodingPattern    = regexp.MustCompile(`encoding\s*=\s*["']([^"']*)`)
	punctuation        = strings.NewReplacer("-", "", "_", "", " ", "")

	wide = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
)

func declarationOf(text []byte) string {
	if match := declarationPattern.FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return ""
}

// charsetOf returns the encoding of one byte a character that a declaration names, or nil.
func charsetOf(declaration string) encoding.Encoding {
	match := encodingPattern.FindStringSubmatch(declaration)
	if match == nil {
		return nil
	}
	name := punctuation.Replace(match[1])
	if strings.EqualFold(name, "latin1") || strings.EqualFold(name, "usascii") {
		return charmap.ISO8859_1
	}
	for _, charset := range charmap.All {
		if strings.EqualFold(name, punctuation.Replace(fmt.Sprint(charset))) {
			return charset
		}
	}
	return nil
}

// isWide finds what Encoding.Unicode.GetBytes makes of a document.
func isWide(data []byte) bool {
	return len(data) >= 4 && data[0] == '<' && data[1] == 0 && data[3] == 0
}

func narrowed(data []byte) []byte {
	if isWide(data) {
		data, _ = wide.NewDecoder().Bytes(data) // what is not UTF-16 is replaced, and is no error
	}
	return data
}

// asUTF8 believes the bytes before the declaration, which a StringWriter leaves saying utf-16 however its text is then stored.
func asUTF8(data []byte) ([]byte, error) {
	data = narrowed(data)
	if utf8.Valid(data) {
		return data, nil
	}
	if charset := charsetOf(declarationOf(data)); charset != nil {
		return charset.NewDecoder().Bytes(data)
	}
	if named := encodingPattern.FindStringSubmatch(declarationOf(data)); named != nil && !strings.HasPrefix(strings.ToLower(named[1]), "utf") {
		return nil, fmt.Errorf("the encoding %.40q is not read; save the file as UTF-8, or give `format` a dump command that converts it", named[1])
	}
	_, offset, _ := encoding.UTF8Validator.Transform(make([]byte, len(data)), data, true)
	return nil, cursor.InText(data, offset, errors.New("the text is not UTF-8, and declares no encoding such as ISO-8859-1 or windows-1252"))
}
