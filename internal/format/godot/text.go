package godot

import (
	"bytes"
	"errors"
	"regexp"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/cursor"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/flaw"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

// Text is the format "godot-text".
var Text = format.Definition{
	Name: "godot-text", Title: "Godot's text", Extension: ".cfg", Text: true, ByName: true, HasWires: true, Dialects: &dialects, Unify: unify, Graph: &graph,
	New:   func(limits limit.Limits) format.Codec { return textCodec{limits: limits} },
	Facts: headerFacts, Damage: format.Damage{Flaws: textFlaws, Pad: pad},
}

// The wires of a root that is not what var_to_str gives.
var (
	configFile = format.NewWire("ConfigFile")
	resource3  = format.NewWire("godot3-resource")
	resource4  = format.NewWire("godot4-resource")
	scene3     = format.NewWire("godot3-scene")
	scene4     = format.NewWire("godot4-scene")
)

// A manner is what a text has beside its values.
type manner struct {
	hasNewNames bool              // as PackedByteArray for PoolByteArray; Godot 4 reads both
	header      schema.Value      // the attributes of a resource's first line
	uids        map[string]string // by the path of a resource
}

type textCodec struct {
	limits limit.Limits
	manner manner
}

var (
	resourceStart = regexp.MustCompile(`^(?:\s|;.*\n)*\[gd_(?:resource|scene)[ \t]+\w+[ \t]*=`)
	// Godot gives each entry of a dictionary a line, and indents none.
	unindentedStart = regexp.MustCompile(`^(?:\[ ?)?\{\r?\n\S`)
)

// read returns the parser that has read the text, or else the one that got further.
func (c textCodec) read(text []byte) (schema.Value, *parser) {
	start := func() *parser {
		return &parser{Cursor: cursor.Cursor{Data: text, Limits: c.limits, IsText: true}, manner: manner{uids: map[string]string{}}}
	}
	p := start()
	if resourceStart.Match(text) {
		return p.resourceFile(), p
	}
	v := p.values()
	if p.Err == nil || errors.Is(p.Err, limit.ErrExceeded) {
		return v, p
	}
	other := start()
	config := other.config()
	looksLikeOne := other.sections > 0 || bytes.Contains(text[:other.failedAt], []byte("="))
	if other.Err == nil || (looksLikeOne && other.failedAt > p.failedAt) {
		return config, other
	}
	return v, p
}

// Sniff leaves to JSON, TOML and INI what does not have Godot's own syntax or its writer's layout.
func (c textCodec) Sniff(text []byte) bool {
	const enough = 1 << 20
	text = text[:min(len(text), enough)]
	if resourceStart.Match(text) {
		return true
	}
	_, p := c.read(text)
	if !p.isConfig {
		isContainer := p.opensContainer && p.hasOwnSyntax
		return isContainer || (p.Err == nil && (p.hasOwnSyntax || (p.isNotJSON && unindentedStart.Match(text))))
	}
	isSound := p.Err == nil || (p.failedAt == len(text) && p.keys > 0)
	isLaidOut := p.sections > 0 && p.keys > 0 && !p.leavesLayout
	return (isSound && (isLaidOut || p.hasOwnSyntax || p.hasTallDictionary)) || (isLaidOut && p.hasOwnSyntax)
}

// Like keeps the sample's names for types, and its resources' uids.
func (c textCodec) Like(sample []byte) format.Codec {
	if _, p := c.read(sample); p.Err == nil {
		c.manner = p.manner
	}
	return c
}

func (c textCodec) Decode(text []byte, root *schema.Type) (schema.Value, error) {
	v, p := c.read(text)
	switch {
	case p.Err != nil:
		return schema.Value{}, p.Err
	case p.isConfig && v.Len() == 0 && (root == nil || root.Wire != configFile.String()):
		return schema.Value{}, errors.New("the file holds no value")
	case p.hasNewNames:
		v = wires.Marked(v, withNewNames)
	}
	return settled(v, root), nil
}

func (c textCodec) Encode(v schema.Value, _ *schema.Type) ([]byte, error) {
	p := printer{manner: c.manner}
	p.hasNewNames = p.hasNewNames || v.Style()&withNewNames != 0
	switch wire := format.WireOf(v); {
	case v.Kind() == schema.ObjectValue && wire == configFile:
		p.config(v)
	case v.Kind() == schema.ObjectValue && (wire == resource3 || wire == resource4 || wire == scene3 || wire == scene4):
		p.resourceFile(v)
	default:
		values, err := valuesOf(v)
		p.note(err)
		for _, value := range values {
			p.value(value)
			p.put("\n")
		}
	}
	return p.out, p.err
}

// headerFacts gives what the first line of a resource says of the file, which is no part of its value.
func headerFacts(save engine.Save) (facts []schema.Member) {
	if !resourceStart.Match(save.Data) {
		return nil
	}
	p := parser{Cursor: cursor.Cursor{Data: save.Data}, manner: manner{uids: map[string]string{}}}
	_, header := p.tag()
	for _, m := range header.Members() {
		if m.Key == "load_steps" || m.Key == "script_class" || m.Key == "uid" {
			facts = append(facts, m)
		}
	}
	return facts
}

func textFlaws(text []byte, maxSize, maxDepth int) []format.Flaw {
	const levelSize = 2
	v, p := textCodec{}.read(text)
	if p.Err != nil {
		return nil
	}
	if format.WireOf(v) != configFile && !p.header.Exists() {
		return deepFlaws(textCodec{}, text, maxSize, maxDepth, levelSize)
	}
	with := func(name, what, value string) format.Flaw {
		return format.Flaw{Name: name, What: "with " + what, Make: func() []byte {
			return append(bytes.Clone(text), "\n"+format.UnknownKey+"="+value+"\n"...)
		}}
	}
	flaws := []format.Flaw{
		with("open-string", "a string that does not end", `"a`),
		with("short-vector", "a Vector2 of one number", "Vector2(1)"),
		with("missing-resource", "a link to a resource that it does not have", "SubResource(999999)"),
	}
	if format.WireOf(v) == configFile {
		return append(flaws, flaw.Deep(inSection{}, text, maxSize, maxDepth, levelSize)...)
	}
	return append(flaws, flaw.Deep(textCodec{}, text, maxSize, maxDepth, levelSize)...)
}

// inSection gives the unknown part of a ConfigFile a section, which takes one of its levels.
type inSection struct{ textCodec }

func (c inSection) Encode(v schema.Value, root *schema.Type) ([]byte, error) {
	part := v.Get(format.UnknownKey)
	if part.Len() > 0 {
		part = part.Items()[0]
	}
	return c.textCodec.Encode(v.With(format.UnknownKey, schema.Object().With(format.UnknownKey, part)), root)
}

// pad puts spaces first, where no reader can stop before them.
func pad(text []byte, size int) []byte {
	return append(bytes.Repeat([]byte(" "), max(size, 0)), text...)
}
