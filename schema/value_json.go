package schema

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"unicode/utf8"
)

// String returns v as compact JSON.
func (v Value) String() string { return string(v.AppendJSON(nil)) }

// AppendJSON appends v as compact JSON, with NaN and Infinity as bare words.
// An absent or unknown value is written as null.
func (v Value) AppendJSON(dst []byte) []byte {
	switch v.Kind() {
	case BoolValue:
		return strconv.AppendBool(dst, v.Bool())
	case IntValue, FloatValue:
		return v.appendNumber(dst)
	case StringValue:
		if v.has(rawBytes) {
			return append(base64.StdEncoding.AppendEncode(append(dst, '"'), v.heldBytes()), '"')
		}
		return appendQuoted(dst, v.rawText())
	case ListValue:
		dst = append(dst, '[')
		for i, item := range v.Items() {
			dst = item.AppendJSON(appendComma(dst, i))
		}
		return append(dst, ']')
	case ObjectValue:
		dst = append(dst, '{')
		for i, m := range v.Members() {
			dst = append(appendQuoted(appendComma(dst, i), m.Key), ':')
			dst = m.Value.AppendJSON(dst)
		}
		return append(dst, '}')
	default:
		return append(dst, "null"...)
	}
}

func appendComma(dst []byte, index int) []byte {
	if index > 0 {
		return append(dst, ',')
	}
	return dst
}

func appendQuoted(dst []byte, s string) []byte {
	plain := 0
	for plain < len(s) && s[plain] >= ' ' && s[plain] != '"' && s[plain] != '\\' && s[plain] != 0xED {
		plain++
	}
	dst = append(append(dst, '"'), s[:plain]...)
	for i := plain; i < len(s); i++ {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c == '\n':
			dst = append(dst, `\n`...)
		case c == '\r':
			dst = append(dst, `\r`...)
		case c == '\t':
			dst = append(dst, `\t`...)
		case c < ' ':
			dst = fmt.Appendf(dst, `\u%04x`, c)
		case startsWithSurrogate(s[i:]):
			dst = fmt.Appendf(dst, `\u%04x`, 0xD000|int(s[i+1]&0x3F)<<6|int(s[i+2]&0x3F))
			i += 2
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

// startsWithSurrogate reports whether s starts with half a pair, which C# and JavaScript strings can hold.
func startsWithSurrogate(s string) bool {
	return s[0] == 0xED && len(s) > 2 && s[1]&0xE0 == 0xA0 && !utf8.RuneStart(s[2])
}

// Size returns the length of v as compact JSON, and allocates nothing.
func (v Value) Size() int {
	const brackets = 2
	size := brackets + max(0, v.length()-1) // with the commas
	switch v.Kind() {
	case StringValue:
		if v.has(rawBytes) {
			return v.length() + len(`""`)
		}
		return quotedSize(v.rawText())
	case ListValue:
		for _, item := range v.Items() {
			size += item.Size()
		}
	case ObjectValue:
		for _, m := range v.Members() {
			size += quotedSize(m.Key) + len(":") + m.Value.Size()
		}
	case IntValue, FloatValue:
		if v.length() > 0 {
			return v.length()
		}
		var room [32]byte
		return len(v.appendNumber(room[:0]))
	default:
		if v.Kind() == BoolValue && !v.Bool() {
			return len("false")
		}
		return len("null") // as long as true
	}
	return size
}

func quotedSize(s string) int {
	size := len(s) + len(`""`)
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\' || c == '\n' || c == '\r' || c == '\t':
			size++
		case c < ' ':
			size += len(`\u0000`) - 1
		case startsWithSurrogate(s[i:]):
			size += len(`\ud800`) - 3
		}
	}
	return size
}

// Brief returns v as JSON that is cut to fit in a message.
func (v Value) Brief() string {
	const most = 72
	switch v.Kind() {
	case AbsentValue:
		return "(absent)"
	case UnknownValue:
		return "(anything)"
	}
	text := v.String()
	if len(text) <= most {
		return text
	}
	end := most - 12
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	switch v.Kind() {
	case StringValue:
		return fmt.Sprintf("%s… (%d characters)", text[:end], utf8.RuneCountInString(v.rawText()))
	case ListValue, ObjectValue:
		return fmt.Sprintf("%s… (%d in all)", text[:end], v.length())
	default:
		return text[:end] + "…"
	}
}
