// Package jsonlayout writes JSON with the white space and escapes of a given file.
package jsonlayout

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/schema"
)

// A Layout is the choices that JSON leaves to a writer.
type Layout struct {
	before, after string // white space around the whole value
	newline       string // "" puts everything on one line
	indent        string
	colon, comma  string // each with its spaces
	padding       string // inside the brackets of a one-line file
	openEmpty     string // the containers that take a line break even when empty, of "[{"
	blankInEmpty  bool   // and a blank line too, as in Godot 3

	escapes     map[rune]string // characters that are not written in the plainest way
	asciiEscape string          // the fmt verb for all other characters beyond ASCII; "" writes them as they are
}

// Readable returns the layout with two spaces a level and a final line break.
func Readable() Layout {
	return Layout{after: "\n", newline: "\n", indent: "  ", colon: ": ", comma: ","}
}

// Write returns v as JSON in this layout.
func (l Layout) Write(v schema.Value) []byte {
	return append(l.appendValue([]byte(l.before), v, 0), l.after...)
}

func (l *Layout) appendValue(dst []byte, v schema.Value, depth int) []byte {
	switch v.Kind() {
	case schema.StringValue:
		return l.appendString(dst, v.Text())
	case schema.ListValue:
		return l.appendContainer(dst, "[]", len(v.Items()), depth, func(dst []byte, i int) []byte {
			return l.appendValue(dst, v.Items()[i], depth+1)
		})
	case schema.ObjectValue:
		return l.appendContainer(dst, "{}", len(v.Members()), depth, func(dst []byte, i int) []byte {
			member := v.Members()[i]
			return l.appendValue(append(l.appendString(dst, member.Key), l.colon...), member.Value, depth+1)
		})
	default:
		return v.AppendJSON(dst)
	}
}

func (l *Layout) appendContainer(dst []byte, brackets string, count, depth int, appendChild func([]byte, int) []byte) []byte {
	if count == 0 && !strings.Contains(l.openEmpty, brackets[:1]) {
		return append(dst, brackets...)
	}
	dst = append(dst, brackets[0])
	for i := range count {
		if i == 0 {
			dst = append(dst, l.padding...)
		} else {
			dst = append(dst, l.comma...)
		}
		dst = appendChild(l.appendBreak(dst, depth+1), i)
	}
	if count == 0 && l.blankInEmpty {
		dst = append(dst, l.newline...)
	}
	return append(l.appendBreak(append(dst, l.padding...), depth), brackets[1])
}

func (l *Layout) appendBreak(dst []byte, depth int) []byte {
	dst = append(dst, l.newline...)
	for range depth {
		dst = append(dst, l.indent...)
	}
	return dst
}

func (l *Layout) appendString(dst []byte, s string) []byte {
	if l.escapes == nil {
		return schema.String(s).AppendJSON(dst)
	}
	dst = append(dst, '"')
	plainFrom := 0
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		if escape := l.escape(r); escape != "" && (r != utf8.RuneError || size > 1) {
			dst = append(appendUnquoted(dst, s[plainFrom:i]), escape...)
			plainFrom = i + size
		}
		i += size
	}
	return append(appendUnquoted(dst, s[plainFrom:]), '"')
}

func appendUnquoted(dst []byte, s string) []byte {
	quoted := schema.String(s).AppendJSON(dst)
	return append(quoted[:len(dst)], quoted[len(dst)+1:len(quoted)-1]...)
}

func (l *Layout) escape(r rune) string {
	if r < utf8.RuneSelf || l.asciiEscape == "" {
		return l.escapes[r]
	}
	if high, low := utf16.EncodeRune(r); high != utf8.RuneError {
		return fmt.Sprintf(l.asciiEscape+l.asciiEscape, high, low)
	}
	return fmt.Sprintf(l.asciiEscape, r)
}
