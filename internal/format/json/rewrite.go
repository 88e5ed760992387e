package json

import (
	"bytes"

	"github.com/compatcheck/compatcheck/schema"
)

// rewrite writes a value with the white space of the original, token for
// token, and the original's spelling of a token that means the same. Games mix
// styles within one file, which no set of indentation options would reproduce.
func rewrite(original []byte, v schema.Value) []byte {
	compact := appendValue(nil, v)
	laidOut := make([]byte, 0, len(original))
	for {
		var space, spelt, token []byte
		space, spelt, original = nextToken(original)
		_, token, compact = nextToken(compact)
		if !bytes.Equal(token, spelt) && meanTheSame(token, spelt) {
			token = spelt
		}
		laidOut = append(append(laidOut, space...), token...)
		if len(token) == 0 {
			return laidOut
		}
	}
}

// nextToken splits valid JSON text. Comments count as space.
func nextToken(text []byte) (space, token, rest []byte) {
	rest = bytes.TrimLeft(text, " \t\r\n")
	for len(rest) > 0 && rest[0] == '/' {
		rest = bytes.TrimLeft(afterComment(rest), " \t\r\n")
	}
	size := tokenSize(rest)
	return text[:len(text)-len(rest)], rest[:size], rest[size:]
}

func afterComment(text []byte) []byte {
	if text[1] == '*' {
		_, rest, _ := bytes.Cut(text[2:], []byte("*/"))
		return rest
	}
	if end := bytes.IndexAny(text, "\r\n"); end >= 0 {
		return text[end:]
	}
	return nil
}

func tokenSize(text []byte) int {
	if len(text) > 0 && text[0] == '"' {
		end := 1
		for ; text[end] != '"'; end++ {
			if text[end] == '\\' {
				end++
			}
		}
		return end + 1
	}
	if end := bytes.IndexAny(text, "{}[]:,/ \t\r\n"); end >= 0 {
		return max(end, 1)
	}
	return len(text)
}

func meanTheSame(a, b []byte) bool {
	if (len(a) == len(b)+2 && a[0] == '"' && bytes.Equal(a[1:len(a)-1], b)) || (len(b) == len(a)+2 && b[0] == '"' && bytes.Equal(b[1:len(b)-1], a)) {
		return true // a key, with and without its quotes
	}
	x, errA := Parse(a)
	y, errB := Parse(b)
	return errA == nil && errB == nil && x.Equal(y)
}
