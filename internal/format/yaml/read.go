package yaml

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// A reader turns nodes into values, and keeps its first error.
type reader struct {
	limits  limit.Limits
	text    []byte
	anchors map[*goyaml.Node]*anchored
	err     error

	// size is about the bytes that the values so far have when written out, and copied the share of aliases in it.
	size, copied int64
	deepest      int
}

// anchored is a node that aliases may name. They link to an object with a class, or one that holds itself, and copy anything else.
type anchored struct {
	value    schema.Value // absent until the node ends
	size     int64
	depth    int
	isLinked bool
}

func (r *reader) failf(n *goyaml.Node, format string, args ...any) schema.Value {
	if r.err == nil {
		r.err = fmt.Errorf("line %d, column %d: %s", n.Line, n.Column, fmt.Sprintf(format, args...))
	}
	return schema.Null()
}

// checkLimits finds a node's offset only when it needs one.
func (r *reader) checkLimits(n *goyaml.Node, level int) {
	r.deepest = max(r.deepest, level)
	check := func(offset int) error {
		return cmp.Or(r.limits.CheckNesting(offset, level), r.limits.CheckInflated(offset, r.copied))
	}
	if r.err == nil && check(0) != nil {
		lines := bytes.SplitAfterN(r.text, []byte("\n"), n.Line)
		r.err = check(len(r.text) - len(lines[len(lines)-1]) + n.Column - 1)
	}
}

func (r *reader) value(n *goyaml.Node, level int) schema.Value {
	const nodeSize = 32
	r.size += int64(nodeSize + len(n.Value))
	switch {
	case r.err != nil:
		return schema.Null()
	case n.Kind == goyaml.AliasNode:
		return r.alias(n, level)
	case n.Anchor == "":
		return withClass(r.content(n, level), classOf(n), "")
	}
	a := &anchored{isLinked: classOf(n) != "" && n.Kind != goyaml.ScalarNode}
	r.anchors[n] = a
	sizeBefore, deepestBefore := r.size, r.deepest
	r.deepest = level - 1
	content, id := r.content(n, level), ""
	if a.isLinked {
		id = n.Anchor
	}
	a.value = withClass(content, classOf(n), id)
	a.size, a.depth = r.size-sizeBefore+int64(nodeSize+len(n.Value)), r.deepest-level+1
	r.deepest = max(r.deepest, deepestBefore)
	return a.value
}

func (r *reader) alias(n *goyaml.Node, level int) schema.Value {
	a := r.anchors[n.Alias]
	if a.isLinked || !a.value.Exists() {
		a.isLinked = true
		return schema.Object(schema.Member{Key: refKey, Value: schema.String(n.Value)})
	}
	return r.copyOf(n, level)
}

func (r *reader) copyOf(alias *goyaml.Node, level int) schema.Value {
	a := r.anchors[alias.Alias]
	r.size += a.size
	r.copied += a.size
	r.checkLimits(alias, level+a.depth-1)
	return a.value
}

// classOf returns a node's tag, unless it has none or one that only says its kind.
func classOf(n *goyaml.Node) string {
	switch {
	case n.Style&goyaml.TaggedStyle == 0 || slices.Contains(kindTags, n.Tag):
		return ""
	case strings.HasPrefix(n.Tag, "!"):
		return unityTag(n.Tag)
	}
	return "!<" + n.Tag + ">"
}

var kindTags = []string{"!!map", "!!seq", "!!str", "!!int", "!!float", "!!bool", "!!null", "!!binary", "!!merge"}

// withClass puts any tag and anchor before an object's members, or makes an object for them.
func withClass(v schema.Value, class, id string) schema.Value {
	var members []schema.Member
	var style uint16
	if id != "" {
		members = append(members, schema.Member{Key: idKey, Value: anchor.On(schema.String(id))})
	}
	if class != "" {
		members, style = append(members, schema.Member{Key: typeKey, Value: schema.String(class)}), wasTagged
	}
	isRecord := v.Kind() == schema.ObjectValue && (format.WireOf(v) == 0 || format.WireOf(v) == plainKeys)
	switch {
	case members == nil:
		return v
	case isRecord && !slices.ContainsFunc(v.Members(), isReserved):
		return schema.Object(append(members, v.Members()...)...).WithStyle(v.Style() | style)
	case v.Kind() == schema.ListValue && format.WireOf(v) == 0:
		members = append(members, schema.Member{Key: itemsKey, Value: v})
	default:
		members = append(members, schema.Member{Key: valueKey, Value: v})
	}
	return schema.Object(members...).WithStyle(style)
}

func isReserved(m schema.Member) bool {
	return m.Key == typeKey || m.Key == idKey || m.Key == itemsKey || m.Key == valueKey
}

func (r *reader) content(n *goyaml.Node, level int) schema.Value {
	if n.Kind == goyaml.ScalarNode {
		return r.scalar(n)
	}
	r.checkLimits(n, level)
	var v schema.Value
	if n.Kind == goyaml.MappingNode {
		v = r.mapping(n, level)
	} else {
		items := make([]schema.Value, len(n.Content))
		for i, item := range n.Content {
			items[i] = r.value(item, level+1)
		}
		v = schema.List(items...)
	}
	if n.Style&goyaml.FlowStyle != 0 {
		return v.WithStyle(v.Style() | wasFlow)
	}
	return v
}

func (r *reader) scalar(n *goyaml.Node) schema.Value {
	tag, isPlain := "", n.Style&^goyaml.TaggedStyle == 0
	if n.Style&goyaml.TaggedStyle != 0 {
		tag = n.Tag
	}
	switch tag {
	case "!!binary":
		data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(n.Value), ""))
		if err != nil {
			return r.failf(n, "!!binary is not followed by base64")
		}
		return binary.On(schema.Bytes(data))
	case "!!float":
		if f, isNumber := resolve(n.Value).Float(); isNumber {
			return schema.Float(f)
		}
	case "!!int", "!!bool", "!!null":
		isPlain = true
	case "!!str":
		isPlain = false
	}
	if isPlain {
		return resolve(n.Value)
	}
	return schema.String(n.Value)
}

func (r *reader) mapping(n *goyaml.Node, level int) schema.Value {
	var own, merged []format.Entry
	for i := 0; i < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		if key.Tag == "!!merge" && key.Value == "<<" && key.Anchor == "" {
			merged = append(merged, r.merged(value, level)...)
			continue
		}
		own = append(own, format.Entry{Key: r.value(key, level+1), Value: r.value(value, level+1)})
	}
	if len(merged) > 0 && r.err == nil {
		own = withMerged(own, merged)
	}
	for i, e := range own {
		if isAxis(e.Key.Text()) {
			own[i].Key = e.Key.WithStyle(0)
		}
	}
	members, wire := make([]schema.Member, len(own)), format.Wire(0)
	for i, e := range own {
		if e.Key.Kind() != schema.StringValue || e.Key.HoldsBytes() {
			return format.Map(own)
		}
		if format.WireOf(e.Key) == plain {
			wire = plainKeys
		}
		members[i] = schema.Member{Key: e.Key.Text(), Value: e.Value}
	}
	return wire.On(schema.Object(members...))
}

// isAxis finds the keys that are booleans by the letter of YAML 1.1, and names in every save.
func isAxis(key string) bool { return strings.EqualFold(key, "y") || strings.EqualFold(key, "n") }

// merged returns the entries that follow "<<".
func (r *reader) merged(n *goyaml.Node, level int) (entries []format.Entry) {
	if n.Kind == goyaml.SequenceNode && n.Anchor == "" {
		for _, source := range n.Content {
			entries = append(entries, r.merged(source, level)...)
		}
		return entries
	}
	var source schema.Value
	if n.Kind == goyaml.AliasNode && r.err == nil {
		source = r.copyOf(n, level)
	} else {
		source = r.value(n, level)
	}
	_, _, content := classAndContent(source)
	entries, isMap := entriesOf(content)
	if !isMap {
		r.failf(n, "what follows << is not a mapping")
	}
	return entries
}

func withMerged(own, merged []format.Entry) []format.Entry {
	has := map[string]bool{}
	for _, e := range own {
		has[e.Key.String()] = true
	}
	var kept []format.Entry
	for _, e := range merged {
		if key := e.Key.String(); !has[key] {
			has[key] = true
			kept = append(kept, e)
		}
	}
	return append(kept, own...)
}
