package formats

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
)

// A base64Wrapper reads every usual style. Its zero value writes the standard one, on one line.
type base64Wrapper struct {
	urlAlphabet, unpadded bool
	lineLength            int
	newline, ending       string
}

func base64Like(text []byte) base64Wrapper {
	body := bytes.TrimRight(text, " \t\r\n")
	b := base64Wrapper{urlAlphabet: bytes.ContainsAny(body, "-_"), ending: string(text[len(body):])}
	if end := bytes.IndexAny(body, "\r\n"); end > 0 {
		b.lineLength, b.newline = end, "\n"
		if body[end] == '\r' {
			b.newline = "\r\n"
		}
	}
	b.unpadded = len(withoutSpace(body))%4 != 0
	return b
}

func withoutSpace(text []byte) []byte { return bytes.Join(bytes.Fields(text), nil) }

func (base64Wrapper) affixes() (name, extension string) { return "base64+", ".b64" }

func (b base64Wrapper) encoding() *base64.Encoding {
	alphabet := base64.StdEncoding
	if b.urlAlphabet {
		alphabet = base64.URLEncoding
	}
	if b.unpadded {
		return alphabet.WithPadding(base64.NoPadding)
	}
	return alphabet
}

func (b base64Wrapper) wrap(plain []byte) ([]byte, error) {
	text := b.encoding().AppendEncode(nil, plain)
	if b.lineLength > 0 {
		text = bytes.Join(slices.Collect(slices.Chunk(text, b.lineLength)), []byte(b.newline))
	}
	return append(text, b.ending...), nil
}

func (base64Wrapper) unwrap(data []byte, _ limit.Limits) ([]byte, error) {
	text, err := textfile.UTF8(data)
	if err != nil {
		return nil, err
	}
	text = bytes.TrimRight(withoutSpace(text), "=")
	style := base64Wrapper{urlAlphabet: bytes.ContainsAny(text, "-_"), unpadded: true}
	plain, err := style.encoding().AppendDecode(nil, text)
	if err != nil {
		return plain, fmt.Errorf("the file is not base64, or is cut off: %w", err)
	}
	return plain, nil
}
