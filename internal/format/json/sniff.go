package json

import (
	"bytes"
	"regexp"

	"github.com/compatcheck/compatcheck/internal/base/textfile"
)

// An INI file's "[Section]" must not match, nor a binary file that starts with the number 123, which is "{".
var usualStart = regexp.MustCompile(`^\s*(?:/[/*][^\x00]*?)?(?:` +
	`\{\s*(?:$|["'}/#]|[\w$-]+\s*:|<{7})|` +
	`\[\s*(?:$|["'{\[\]/#]|-?\d[\d.eE+-]*\s*(?:,|$|\]\s*$)|(?:true|false|null|NaN|nan|-?Infinity|-?inf)\b|<{7}))`)

// Sniff reports whether data starts like a JSON object or list, or is a whole one.
func (f Codec) Sniff(data []byte) bool {
	head := textfile.Head(data)
	if len(head) >= 8 && bytes.Count(head[:8], []byte{0}) == 4 { // UTF-16 with no mark
		head = bytes.ReplaceAll(head, []byte{0}, nil)
	}
	isText := !bytes.ContainsFunc(bytes.TrimRight(head, "\x00"), isControl)
	return (isText && usualStart.Match(head)) || f.isWhole(data, head)
}

func (f Codec) isWhole(data, head []byte) bool {
	head = bytes.TrimSpace(head)
	if len(head) > 0 && head[0] != '{' && head[0] != '[' && head[0] != '/' {
		return false
	}
	_, err := f.Decode(data, nil)
	return err == nil
}

func isControl(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }
