package xml

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/flaw"
)

const opening, closing = "<" + format.UnknownKey + ">", "</" + format.UnknownKey + ">"

// flaws returns the damage to an XML text's syntax and depth.
func flaws(text []byte, maxSize, maxDepth int) []format.Flaw {
	with := func(name, what, content string) format.Flaw {
		return format.Flaw{Name: name, What: "with " + what, Make: func() []byte { return inRoot(text, content) }}
	}
	deep := func(name string, depth int) format.Flaw {
		nest := func() []byte { return inRoot(text, nested(depth-1)) }
		return format.Flaw{Name: name, What: fmt.Sprintf("nested %d deep", depth), Depth: depth, Large: true, Make: nest}
	}
	levels := format.Deepest / 10
	if maxSize > 0 {
		levels = max(2, min(levels, (maxSize-len(text))/len(nested(1)))) // so that the size is not the reason
	}
	all := []format.Flaw{
		flaw.Blank,
		{Name: "second-root", What: "with a second root element", Make: func() []byte { return slices.Concat(text, []byte(opening+closing)) }},
		{Name: "entity-expansion", What: "with an entity that expands to a gigabyte", Make: func() []byte { return withExpansion(text) }},
		with("wrong-end-tag", "tags that do not match", opening+"<a></b>"+closing),
		with("unknown-entity", "an entity that is not declared", opening+"&unknown;"+closing),
		with("bad-reference", "a reference to no character", opening+"&#xFFFFFFFF;"+closing),
		with("open-comment", "a comment that does not end", "<!--"),
		deep("deep-elements", levels),
	}
	if maxDepth < 2 || maxDepth > format.Deepest {
		return all
	}
	atLimit := with("at-depth-limit", fmt.Sprintf("elements nested exactly %d deep", maxDepth), nested(maxDepth-1))
	atLimit.Control = func() []byte { return inRoot(text, nested(1)) }
	return append(all, atLimit, deep("past-depth-limit", maxDepth+1))
}

func nested(depth int) string { return strings.Repeat("<a>", depth) + strings.Repeat("</a>", depth) }

// withExpansion declares nine entities, each of which is ten of the one before.
func withExpansion(text []byte) []byte {
	const last = 8
	doctype := `<!DOCTYPE ` + format.UnknownKey + ` [<!ENTITY e0 "0123456789">`
	for i := 1; i <= last; i++ {
		doctype += fmt.Sprintf(`<!ENTITY e%d "%s">`, i, strings.Repeat(fmt.Sprintf("&e%d;", i-1), 10))
	}
	start := len(declarationPattern.Find(text))
	return slices.Concat(text[:start], []byte(doctype+"]>"), inRoot(text[start:], fmt.Sprintf("%s&e%d;%s", opening, last, closing)))
}

// inRoot adds content at the end of the root element.
func inRoot(text []byte, content string) []byte {
	end := bytes.LastIndex(text, []byte("</"))
	if end < 0 {
		return []byte(opening + content + closing)
	}
	return slices.Concat(text[:end], []byte(content), text[end:])
}

// pad puts spaces inside the root's last tag, where they are no part of any text.
func pad(text []byte, size int) []byte {
	end := max(0, bytes.LastIndexByte(text, '>'))
	end = len(bytes.TrimSuffix(text[:end], []byte("/")))
	return slices.Concat(text[:end], bytes.Repeat([]byte(" "), max(size, 0)), text[end:])
}
