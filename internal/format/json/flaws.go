package json

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
)

// flaws returns the damage to a JSON text's syntax and depth.
func flaws(text []byte, maxSize, maxDepth int) []format.Flaw {
	with := func(name, what, value string) format.Flaw {
		return format.Flaw{Name: name, What: "with " + what, Make: adding(text, value)}
	}
	syntax := []format.Flaw{
		{Name: "blank", What: "that holds only white space", Blank: true, Make: func() []byte { return []byte(" \n") }},
		{Name: "extra-bracket", What: "with a closing bracket too many", Make: func() []byte { return slices.Concat(text, []byte("]")) }},
		with("wrong-bracket", "brackets that do not match", "[{]}"),
		with("bad-escape", "an escape that is cut short", `"\u12"`),
		with("long-number", "a number of 5,000 digits", strings.Repeat("9", 5000)),
		with("comment", "a comment", "/*[*/1"),
		with("stray-slash", "a slash outside a string", "/1"),
	}
	return slices.Concat(syntax, aroundDepthLimit(text, maxDepth), veryDeep(text, maxSize))
}

func veryDeep(text []byte, maxSize int) []format.Flaw {
	levels := format.Deepest
	if maxSize > 0 {
		levels = max(0, min(levels, (maxSize-len(text))/2-len(format.UnknownKey))) // so that the size is not the reason
	}
	deep := func(name string, depth int, data func() []byte) format.Flaw {
		return format.Flaw{Name: name, What: fmt.Sprintf("nested %d deep", depth), Depth: depth, Large: true, Make: data}
	}
	objectLevels := min(levels/3, format.Deepest/10)
	return []format.Flaw{
		deep("deep-objects", objectLevels+1, func() []byte { return withMember(text, objects("", objectLevels)) }),
		deep("deep-lists", levels, func() []byte { return withMember(text, lists(levels-1)) }),
	}
}

// aroundDepthLimit counts the root as level 1.
func aroundDepthLimit(text []byte, limit int) []format.Flaw {
	if limit < 2 || limit > format.Deepest {
		return nil
	}
	within := func(name, what, value, mildest string) format.Flaw {
		return format.Flaw{Name: name, What: what, Make: adding(text, value), Control: adding(text, mildest)}
	}
	past := func(name, trick, value string) format.Flaw {
		return format.Flaw{Name: name, What: fmt.Sprintf("nested %d deep%s", limit+1, trick), Depth: limit + 1, Make: adding(text, value)}
	}
	brackets := strings.Repeat("[{", limit)
	return []format.Flaw{
		within("at-depth-limit", fmt.Sprintf("nested exactly %d deep", limit), lists(limit-1), "[]"),
		within("brackets-in-text", "with brackets, slashes and an escaped quote inside a string", `"`+brackets+`//\"`+brackets+`/*"`, `"a"`),
		past("past-depth-limit", "", lists(limit)),
		past("objects-past-depth-limit", " in objects", objects("a", limit)),
		past("hidden-depth", ", after closing brackets and a backslash inside a string", `["]]]}}}\\",`+lists(limit-1)+"]"),
	}
}

func adding(text []byte, value string) func() []byte {
	return func() []byte { return withMember(text, value) }
}

func objects(key string, depth int) string {
	return strings.Repeat(`{"`+key+`":`, depth) + "0" + strings.Repeat("}", depth)
}

func lists(depth int) string {
	return strings.Repeat("[", max(depth, 1)) + strings.Repeat("]", max(depth, 1))
}

// withMember returns a JSON text with an unknown member, or item, at the end of its root.
func withMember(text []byte, value string) []byte {
	end := bytes.LastIndexAny(text, "]}")
	if end < 1 {
		return []byte("[" + value + "]")
	}
	if text[end] == '}' {
		value = `"` + format.UnknownKey + `":` + value
	}
	if before := bytes.TrimSpace(text[:end]); !bytes.HasSuffix(before, []byte("{")) && !bytes.HasSuffix(before, []byte("[")) {
		value = "," + value
	}
	return slices.Concat(text[:end], []byte(value), text[end:])
}

// pad returns a JSON text with that many spaces inside its root, where no reader can stop before them.
func pad(text []byte, spaces int) []byte {
	at := bytes.IndexAny(text, "[{") + 1
	return slices.Concat(text[:at], bytes.Repeat([]byte(" "), max(spaces, 0)), text[at:])
}
