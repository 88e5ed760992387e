package schema

import (
	"fmt"
	"strconv"
	"unicode/utf8"
)

// String returns v as compact JSON.
func (v Value) String() string { return string(v.AppendJSON(nil)) }

// AppendJSON appends v as compact JSON, with NaN and Infinity as bare words.
// An absent or unknown value is written as null.
func (v Value) AppendJSON(dst []byte) []byte {
	switch v.kind {
	case BoolValue:
		return strconv.AppendBool(dst, v.Bool())
	case IntValue, FloatValue:
		return v.appendNumber(dst)
	case StringValue:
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
	dst = append(dst, '"')
	for i := 0; i < len(s); i++ {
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
		case c == 0xED && i+2 < len(s) && s[i+1]&0xE0 == 0xA0 && !utf8.RuneStart(s[i+2]):
			// Half a surrogate pair, which C# and JavaScript strings can hold.
			dst = fmt.Appendf(dst, `\u%04x`, 0xD000|int(s[i+1]&0x3F)<<6|int(s[i+2]&0x3F))
			i += 2
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

// Brief returns v as JSON that is cut to fit in a message.
func (v Value) Brief() string {
	const most = 72
	switch v.kind {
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
	switch v.kind {
	case StringValue:
		return fmt.Sprintf("%s… (%d characters)", text[:end], utf8.RuneCountInString(v.rawText()))
	case ListValue, ObjectValue:
		return fmt.Sprintf("%s… (%d in all)", text[:end], v.length)
	default:
		return text[:end] + "…"
	}
}
