package wrapper

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/format"
)

// Base64 reads every usual style.
var Base64 = format.Wrapper{
	Name: "base64", Extension: ".b64", Text: true,
	Sniff: func(data []byte) bool { return base64Start.Match(textfile.Head(data)) },
	Wrap:  base64Style{}.wrap, Unwrap: unwrapBase64,
	Like: func(sample []byte) func([]byte) ([]byte, error) { return base64Like(sample).wrap },
}

var base64Start = regexp.MustCompile(`^[\s\w+/=-]+$`)

// A base64Style is a way to write base64. The zero value is the standard one, on one line.
type base64Style struct {
	urlAlphabet, unpadded bool
	lineLength            int
	newline, ending       string
}

func base64Like(text []byte) base64Style {
	body := bytes.TrimRight(text, " \t\r\n")
	b := base64Style{urlAlphabet: bytes.ContainsAny(body, "-_"), ending: string(text[len(body):])}
	if end := bytes.IndexAny(body, "\r\n"); end > 0 {
		b.lineLength, b.newline = end, "\n"
		if body[end] == '\r' {
			b.newline = "\r\n"
		}
	}
	b.unpadded = len(withoutSpace(body))%4 != 0
	return b
}

func withoutSpace(text []byte) []byte {
	joined := make([]byte, 0, len(text))
	for word := range bytes.FieldsSeq(text) {
		joined = append(joined, word...)
	}
	return joined
}

func (b base64Style) encoding() *base64.Encoding {
	alphabet := base64.StdEncoding
	if b.urlAlphabet {
		alphabet = base64.URLEncoding
	}
	if b.unpadded {
		return alphabet.WithPadding(base64.NoPadding)
	}
	return alphabet
}

func (b base64Style) wrap(plain []byte) ([]byte, error) {
	text := b.encoding().AppendEncode(nil, plain)
	if b.lineLength > 0 {
		text = bytes.Join(slices.Collect(slices.Chunk(text, b.lineLength)), []byte(b.newline))
	}
	return append(text, b.ending...), nil
}

func unwrapBase64(data []byte, _ limit.Limits) ([]byte, error) {
	text, err := textfile.UTF8(data)
	if err != nil {
		return nil, err
	}
	text = bytes.TrimRight(withoutSpace(text), "=")
	style := base64Style{urlAlphabet: bytes.ContainsAny(text, "-_"), unpadded: true}
	plain, err := style.encoding().AppendDecode(nil, text)
	if err != nil {
		return plain, fmt.Errorf("the file is not base64, or is cut off: %w", err)
	}
	return plain, nil
}
