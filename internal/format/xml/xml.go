package xml

import (
	"bytes"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/schema"
)

// Definition is the format "xml".
var Definition = format.Definition{
	Name: "xml", Title: "XML", Extension: ".xml", Text: true, ByName: true, HasWires: true, KeysAreNames: true, StartsClearly: true,
	New:        func(limits limit.Limits) format.Codec { return codec{limits: limits, declaration: usualDeclaration} },
	MostValues: 8_000_000,
	Unify:      unify, Graph: graph(),
	Damage: format.Damage{Flaws: flaws, Pad: pad},
}

// The keys that are not the names of child elements. No XML name starts as these do.
const (
	attributeMark = "@"
	// tagKey names the root, and each item under childrenKey.
	tagKey  = "#tag"
	textKey = "#text"
	// childrenKey lists what an element holds, where grouping it by name would change its order.
	childrenKey = "#children"
	typeKey     = "$type"
	nilKey      = "@xsi:nil"
)

func isElement(key string) bool { return key == "" || !strings.ContainsAny(key[:1], "@#$") }

func graph() *format.Graph {
	g := unity.Graph
	g.VersionKey = tagKey // so that the root's name is a constant, and not a value that the trace leaves untried
	g.IsReserved = func(key string) bool {
		return key == tagKey || key == typeKey || key == g.IDKey || key == g.RefKey || isDeclaration(key) || strings.HasPrefix(key, "@xsi:")
	}
	g.HasMetadata = func(schema.Value) bool { return true } // every file names its root
	g.Align = func(expected, loaded schema.Value, root *schema.Type) schema.Value {
		return unity.Align(expected, alignFiles(expected, loaded), root)
	}
	return &g
}

type codec struct {
	limits      limit.Limits
	declaration string
	// isWide means UTF-16 with no byte-order mark, which the stack cannot tell.
	isWide bool
}

// Like keeps the sample's declaration, right or wrong, as the game has shown that it reads that one.
func (c codec) Like(sample []byte) format.Codec {
	sample, _ = textfile.UTF8(sample) // what is not UTF-16 is replaced, and is no error
	c.declaration, c.isWide = declarationOf(narrowed(sample)), isWide(sample)
	return c
}

func (c codec) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	text, err := asUTF8(data)
	if err != nil {
		return schema.Value{}, err
	}
	p := newParser(text, c.limits)
	v := p.document()
	if p.Err != nil {
		return schema.Value{}, p.Err
	}
	return format.Rebuilt(v, root, conform), nil
}

func (c codec) Encode(v schema.Value, _ *schema.Type) ([]byte, error) {
	charset := charsetOf(c.declaration)
	text, err := document(v, c.declaration, charset != nil)
	switch {
	case err != nil:
		return nil, err
	case c.isWide:
		return wide.NewEncoder().Bytes(text)
	case charset != nil:
		return charset.NewEncoder().Bytes(text)
	}
	return text, nil
}

// markupTags start web pages, pictures and READMEs.
var markupTags = strings.Fields("HTML html head body div p a b i br hr img h1 h2 h3 h4 ul ol table span center pre details picture script style svg")

// Sniff takes a declaration at its word. A file with none must be sound, or be so for some elements before its root ends.
func (c codec) Sniff(data []byte) bool {
	const enoughBytes, enoughElements = 16 << 10, 4
	head := narrowed(data[:min(len(data), enoughBytes)])
	if !bytes.HasPrefix(bytes.TrimLeft(head, spaces), []byte("<")) {
		return false
	}
	p := newParser(head, limit.Limits{})
	p.document()
	switch {
	case slices.Contains(markupTags, p.rootName):
		return false
	case declarationOf(head) != "" || p.Err == nil:
		return true
	}
	isLong := len(data) > enoughBytes && p.elements > 0 && p.isCutOff()
	return !p.hasRootEnded && (p.elements >= enoughElements || isLong)
}
