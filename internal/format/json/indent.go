package json

import "github.com/compatcheck/compatcheck/schema"

// Indent writes v for people to read: two spaces a level, and a final line break.
func Indent(v schema.Value) []byte { return append(appendIndented(nil, v, 0), '\n') }

func appendIndented(dst []byte, v schema.Value, depth int) []byte {
	// Indenting any deeper would help nobody, and grows with the square of the depth.
	const deepest = 64
	items, members := v.Items(), v.Members()
	if len(items)+len(members) == 0 || depth == deepest {
		return v.AppendJSON(dst)
	}
	before, closer := byte('['), byte(']')
	if v.Kind() == schema.ObjectValue {
		before, closer = '{', '}'
	}
	for _, item := range items {
		dst = appendIndented(appendLine(append(dst, before), depth+1), item, depth+1)
		before = ','
	}
	for _, m := range members {
		dst = schema.String(m.Key).AppendJSON(appendLine(append(dst, before), depth+1))
		dst = appendIndented(append(dst, ": "...), m.Value, depth+1)
		before = ','
	}
	return append(appendLine(dst, depth), closer)
}

func appendLine(dst []byte, depth int) []byte {
	dst = append(dst, '\n')
	for range depth {
		dst = append(dst, "  "...)
	}
	return dst
}
