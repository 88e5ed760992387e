package formats

import (
	"bytes"
	"errors"
	"regexp"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/format/gob"
	"github.com/compatcheck/compatcheck/internal/format/json"
)

// Detect tells a file's format from its content, through any wrappers, and
// returns the opaque format if none fits. A damaged file is given the format
// that it starts like, so that Decode can say what is wrong with it.
func Detect(data []byte) Format {
	const mostWrappers = 4
	return detect(data, mostWrappers)
}

func detect(data []byte, wrappersLeft int) Format {
	for _, engine := range engineFormats {
		if engine.sniff(data) {
			return engine.Format
		}
	}
	if gob.Sniff(data) {
		return gob.Format{}
	}
	if startsLikeJSON(data) {
		return json.Format{}
	}
	if outer := likelyWrapper(data); outer != nil && wrappersLeft > 0 {
		const enough = 1 << 20 // to tell a format by, however much more there is
		inside, err := outer.unwrap(data, limit.Limits{Inflated: enough})
		inner := detect(inside, wrappersLeft-1)
		// Much that is not base64 decodes as if it were, and two bytes match zlib's header by chance.
		isSure := outer == gzipWrapper{} || (outer == zlibWrapper{} && (err == nil || errors.Is(err, limit.ErrExceeded)))
		if isSure || inner != (opaque{}) {
			return wrapped{outer, inner}
		}
	}
	return opaque{}
}

// An INI file's "[Section]" must not match, nor a binary file that starts with the number 123, which is "{".
var (
	jsonStart = regexp.MustCompile(`^\s*(?:/[/*][^\x00]*?)?(?:` +
		`\{\s*(?:$|["'}/#]|[\w$-]+\s*:|<{7})|` +
		`\[\s*(?:$|["'{\[\]/#]|-?\d[\d.eE+-]*\s*(?:,|$|\]\s*$)|(?:true|false|null|NaN|nan|-?Infinity|-?inf)\b|<{7}))`)
	base64Start = regexp.MustCompile(`^[\s\w+/=-]+$`)
)

func startsLikeJSON(data []byte) bool {
	head := headAsText(data)
	if len(head) >= 8 && bytes.Count(head[:8], []byte{0}) == 4 { // UTF-16 with no mark
		head = bytes.ReplaceAll(head, []byte{0}, nil)
	}
	return (jsonStart.Match(head) && !bytes.ContainsFunc(bytes.TrimRight(head, "\x00"), isControl)) || isWholeJSON(data, head)
}

func isWholeJSON(data, head []byte) bool {
	head = bytes.TrimSpace(head)
	if len(head) > 0 && head[0] != '{' && head[0] != '[' && head[0] != '/' {
		return false
	}
	_, err := json.Format{}.Decode(data, nil)
	return err == nil
}

func isControl(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }

func headAsText(data []byte) []byte {
	const enough = 512
	head, _ := textfile.UTF8(data[:min(len(data), enough)]) // what is not text matches nothing
	return head
}

func likelyWrapper(data []byte) wrapper {
	switch {
	case startsLikeGzip(data):
		return gzipWrapper{}
	case base64Start.Match(headAsText(data)):
		return base64Wrapper{}
	case startsLikeZlib(data):
		return zlibWrapper{}
	}
	return nil
}
