package hostile

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// deepest is the most levels that a save is nested to.
const deepest = 1_000_000

// TextDamage returns the mutations of a JSON text's syntax and depth. Those for size are [Padded]'s.
func TextDamage(text []byte, limits Limits) []Damage {
	with := func(name, what, value string) Damage {
		return survived(name, "with "+what, func() []byte { return WithMember(text, value) })
	}
	after := func(name, what, tail string) Damage {
		return survived(name, "with "+what, func() []byte { return slices.Concat(text, []byte(tail)) })
	}
	all := []Damage{
		refused("blank", "that holds only white space", Empty, func() []byte { return []byte(" \n") }),
		after("extra-bracket", "a closing bracket too many", "]"),
		with("wrong-bracket", "brackets that do not match", "[{]}"),
		with("bad-escape", "an escape that is cut short", `"\u12"`),
		with("long-number", "a number of 5,000 digits", strings.Repeat("9", 5000)),
		with("comment", "a comment", "/*[*/1"),
		with("stray-slash", "a slash outside a string", "/1"),
	}
	return append(all, depthDamage(text, limits)...)
}

func depthDamage(text []byte, limits Limits) []Damage {
	levels := deepest
	if limits.Size > 0 {
		levels = max(0, min(levels, (limits.Size-len(text))/2-len(strangeKey))) // so that the size is not the reason
	}
	deep := func(name string, depth int, data func() []byte) Damage {
		what := fmt.Sprintf("nested %d deep", depth)
		d := refused(name, what, TooDeep, data)
		d.Large = true
		if limits.Depth == 0 || depth <= limits.Depth {
			d.Mutation = d.relaxed()
		}
		return d
	}
	objects := min(levels/3, deepest/10)
	return append(depthLimitDamage(text, limits.Depth),
		deep("deep-objects", objects+1, func() []byte {
			return WithMember(text, strings.Repeat(`{"":`, objects)+"0"+strings.Repeat("}", objects))
		}),
		deep("deep-lists", levels, func() []byte { return Nested(text, levels) }),
	)
}

func depthLimitDamage(text []byte, limit int) []Damage {
	if limit < 2 || limit > deepest {
		return nil
	}
	member := func(value string) func() []byte { return func() []byte { return WithMember(text, value) } }
	past := func(name, trick, value string) Damage {
		return refused(name, fmt.Sprintf("nested %d deep%s", limit+1, trick), TooDeep, member(value))
	}
	brackets := strings.Repeat("[{", limit)
	return []Damage{
		loaded("at-depth-limit", fmt.Sprintf("nested exactly %d deep", limit), TooDeep, member(lists(limit-1)), member("[]")),
		loaded("brackets-in-text", "with brackets, slashes and an escaped quote inside a string", TooDeep, member(`"`+brackets+`//\"`+brackets+`/*"`), member(`"a"`)),
		past("past-depth-limit", "", lists(limit)),
		past("objects-past-depth-limit", " in objects", strings.Repeat(`{"a":`, limit)+"0"+strings.Repeat("}", limit)),
		past("hidden-depth", ", after closing brackets and a backslash inside a string", `["]]]}}}\\",`+lists(limit-1)+"]"),
	}
}

func lists(depth int) string {
	return strings.Repeat("[", max(depth, 1)) + strings.Repeat("]", max(depth, 1))
}

// Nested returns a JSON text with an unknown member that makes it this deep. The root is level 1.
func Nested(text []byte, depth int) []byte { return WithMember(text, lists(depth-1)) }

// WithMember returns a JSON text with an unknown member, or item, at the end of its root.
func WithMember(text []byte, value string) []byte {
	end := bytes.LastIndexAny(text, "]}")
	if end < 1 {
		return []byte("[" + value + "]")
	}
	if text[end] == '}' {
		value = `"` + strangeKey + `":` + value
	}
	if before := bytes.TrimSpace(text[:end]); !bytes.HasSuffix(before, []byte("{")) && !bytes.HasSuffix(before, []byte("[")) {
		value = "," + value
	}
	return slices.Concat(text[:end], []byte(value), text[end:])
}

// Padded returns a JSON text with that many spaces inside its root, where no reader can stop before them.
func Padded(text []byte, spaces int) []byte {
	at := bytes.IndexAny(text, "[{") + 1
	return slices.Concat(text[:at], bytes.Repeat([]byte(" "), max(spaces, 0)), text[at:])
}
