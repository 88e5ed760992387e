package yaml

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// A writer turns values into nodes.
type writer struct {
	anchors map[string]bool
	err     error
}

var (
	anchorName = regexp.MustCompile(`^[\w-]+$`)
	flowWord   = regexp.MustCompile(`^[\w.+-]+$`)
)

// classAndContent is the reverse of [withClass]. A $type or an $id that was an ordinary key stays one.
func classAndContent(v schema.Value) (class, id string, content schema.Value) {
	content = v
	if name := v.Get(typeKey).Text(); name != "" && (v.Style()&wasTagged != 0 || (len(name) > 1 && name[0] == '!')) {
		class, content = "!"+strings.TrimPrefix(name, "!"), content.With(typeKey, schema.Value{})
	}
	if name := v.Get(idKey); (class != "" || format.WireOf(name) == anchor) && name.Exists() && anchorName.MatchString(name.Key()) {
		id, content = name.Key(), content.With(idKey, schema.Value{})
	}
	if members := content.Members(); (class != "" || id != "") && len(members) == 1 && (members[0].Key == itemsKey || members[0].Key == valueKey) {
		content = members[0].Value
	}
	return class, id, content
}

// entriesOf is [format.Entries] with the wire of plain keys on each.
func entriesOf(v schema.Value) ([]format.Entry, bool) {
	entries, isMap := format.Entries(v)
	for i, e := range entries {
		if format.WireOf(v) == plainKeys || isAxis(e.Key.Text()) {
			entries[i].Key = plain.On(e.Key)
		}
	}
	return entries, isMap
}

func (w *writer) node(v schema.Value, level int) *goyaml.Node {
	if link := v.Get(refKey); v.Len() == 1 && link.Exists() && w.anchors[link.Key()] {
		return &goyaml.Node{Kind: goyaml.AliasNode, Value: link.Key()}
	}
	class, id, content := classAndContent(v)
	if id != "" {
		w.anchors[id] = true
	}
	n := w.content(content, level)
	n.Anchor = id
	if class != "" {
		n.Tag = class
		n.Style |= goyaml.TaggedStyle
	}
	if uri, isVerbatim := strings.CutPrefix(class, "!<"); isVerbatim && strings.HasSuffix(uri, ">") {
		n.Tag = strings.TrimSuffix(uri, ">")
	}
	return n
}

func (w *writer) content(v schema.Value, level int) *goyaml.Node {
	if !v.IsContainer() {
		return w.scalar(v, level)
	}
	n := &goyaml.Node{Kind: goyaml.SequenceNode}
	if entries, isMap := entriesOf(v); isMap {
		n.Kind = goyaml.MappingNode
		for _, e := range entries {
			key := w.node(e.Key, level+1)
			if key.Kind == goyaml.ScalarNode && key.Value == "" && key.Style&goyaml.DoubleQuotedStyle == 0 && key.Tag != "!!binary" {
				key.Value = "null" // the library would put quotes round an empty key
			}
			n.Content = append(n.Content, key, w.node(e.Value, level+1))
		}
	} else {
		for _, item := range v.Items() {
			n.Content = append(n.Content, w.node(item, level+1))
		}
	}
	// Between brackets the library quotes more text, which would change a symbol's type.
	isSimple := !slices.ContainsFunc(n.Content, func(child *goyaml.Node) bool { return !flowWord.MatchString(child.Value) })
	if level > deepestBlock || (v.Style()&wasFlow != 0 && isSimple) {
		n.Style = goyaml.FlowStyle
	}
	return n
}

// Indentation grows with the square of the depth.
const deepestBlock = 200

func (w *writer) scalar(v schema.Value, level int) *goyaml.Node {
	n := &goyaml.Node{Kind: goyaml.ScalarNode, Value: v.Key()}
	_, isBase64 := v.Bytes()
	switch text := v.Text(); {
	case v.Kind() == schema.FloatValue:
		n.Value = floatText(v)
	case v.Kind() == schema.NullValue && v.Style()&wasEmpty != 0 && level > 1 && level <= deepestBlock:
		n.Value = ""
	case v.Kind() != schema.StringValue:
	case format.WireOf(v) == binary && isBase64:
		n.Tag, n.Style = "!!binary", goyaml.TaggedStyle
	case !utf8.ValidString(text):
		w.err = fmt.Errorf("%.40q is not UTF-8, as YAML must be", text)
	case needsQuotes(text, format.WireOf(v)):
		n.Style = goyaml.DoubleQuotedStyle
	}
	return n
}

// needsQuotes leaves to the library the text that is not valid without them.
func needsQuotes(text string, wire format.Wire) bool {
	if strings.ContainsAny(text, "\n\r\u0085\u2028\u2029") {
		return true
	}
	return doubtful.MatchString(text) && (wire != plain || format.WireOf(resolve(text)) != plain)
}
