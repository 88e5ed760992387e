package yaml

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/flaw"
	"github.com/compatcheck/compatcheck/schema"
)

// Definition is the format "yaml".
var Definition = format.Definition{
	Name: "yaml", Title: "YAML", Extension: ".yaml", Text: true, ByName: true, HasWires: true,
	New:        func(limits limit.Limits) format.Codec { return codec{limits} },
	MostValues: 2_000_000,
	Damage:     format.Damage{Flaws: flaws, Pad: flaw.PadWithLines},
}

var (
	// documents is the wire of a root that lists a file's documents.
	documents = format.NewWire("documents")
	// plain is that of text which had no quotes although some readers take it for another type, and plainKeys that of a mapping with such keys.
	plain     = format.NewWire("plain")
	plainKeys = format.NewWire("plain-keys")
	// anchor is that of an $id which is no key of the file.
	anchor = format.NewWire("anchor")
	binary = format.NewWire("bytes")
)

// The bits of a style.
const (
	wasTagged = 1 << iota // $type is a tag, whatever damage has made of its text
	wasFlow
	wasEmpty // of a null
	wasSpelt // of a number, which is written as it was since 1e+3 is text to some readers
)

const typeKey, idKey, refKey, itemsKey, valueKey = "$type", "$id", "$ref", "$values", "$value"

type codec struct{ limits limit.Limits }

var laterVersion = regexp.MustCompile(`(?m)^%YAML 1\.2\b`)

// parse returns the root of each document.
func parse(data []byte) (roots []*goyaml.Node, err error) {
	if bytes.Contains(data, []byte("%YAML")) {
		data = laterVersion.ReplaceAll(data, []byte("%YAML 1.1")) // the library reads it, but refuses the label
	}
	decoder := goyaml.NewDecoder(bytes.NewReader(withLocalUnityTags(data)))
	for {
		var document goyaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return roots, nil
		}
		if err != nil {
			return nil, err
		}
		roots = append(roots, document.Content...)
	}
}

func (c codec) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	if err := c.limits.CheckPieces(data, "\n", ",", "[", "{", "- -"); err != nil {
		return schema.Value{}, err
	}
	nodes, err := parse(data)
	if err != nil {
		return schema.Value{}, err
	}
	if len(nodes) == 0 {
		return schema.Value{}, errors.New("the file is empty")
	}
	r := reader{limits: c.limits, text: data, anchors: map[*goyaml.Node]*anchored{}}
	values := make([]schema.Value, len(nodes))
	for i, n := range nodes {
		values[i] = r.value(n, 1)
	}
	if r.err != nil {
		return schema.Value{}, r.err
	}
	v := values[0]
	if len(values) > 1 || (root != nil && root.Wire == documents.String()) {
		v = documents.On(schema.List(values...))
	}
	return format.Rebuilt(v, root, conform), nil
}

// conform reads 12 as text where the type says so, since some writers leave out the quotes there.
func conform(v schema.Value, t *schema.Type) schema.Value {
	switch {
	case t.Kind != schema.KindString || v.IsContainer() || v.Kind() == schema.StringValue:
		return v
	case v.Kind() == schema.NullValue && v.Style()&wasEmpty != 0:
		return schema.String("") // as Unity writes empty text
	}
	return plain.On(schema.String(v.String()))
}

func (codec) Encode(v schema.Value, _ *schema.Type) ([]byte, error) {
	values := []schema.Value{v}
	if format.WireOf(v) == documents && v.Kind() == schema.ListValue {
		values = v.Items()
	}
	if len(values) == 0 {
		return nil, errors.New("a YAML file must have a document")
	}
	w := writer{anchors: map[string]bool{}}
	var text bytes.Buffer
	if slices.ContainsFunc(values, isUnityDocument) {
		text.WriteString(unityDirectives)
	}
	for _, value := range values {
		n := w.node(value, 1)
		switch {
		case w.err != nil:
			return nil, w.err
		case isUnityDocument(value):
			text.WriteString(takeUnityHeader(n))
		case len(values) > 1:
			text.WriteString("---\n")
		}
		encoder := goyaml.NewEncoder(&text)
		encoder.SetIndent(2)
		encoder.CompactSeqIndent()
		if err := errors.Join(encoder.Encode(n), encoder.Close()); err != nil {
			return nil, err
		}
	}
	return text.Bytes(), nil
}

func flaws(text []byte, maxSize, _ int) []format.Flaw {
	adding := func(value string) func() []byte {
		return func() []byte {
			whole, start := slices.Concat(text, []byte("\n")), format.UnknownKey+": "
			if roots, _ := parse(text); len(roots) > 0 && roots[len(roots)-1].Kind == goyaml.SequenceNode {
				start = "- "
			}
			return append(whole, start+value+"\n"...)
		}
	}
	return []format.Flaw{
		flaw.Blank,
		{Name: "unknown-alias", What: "with an alias that has no anchor", Make: adding("*nowhere")},
		{Name: "alias-cycle", What: "with a list that holds itself", Make: adding("&self [*self]")},
		{Name: "alias-expansion", What: "with aliases that stand for a billion values", Make: adding(laughs(9))},
		flaw.Brackets("deep-lists", "[", "]", text, maxSize, func(part string) []byte { return adding(part)() }),
	}
}

// laughs returns a list in which each item holds the one before ten times.
func laughs(levels int) string {
	text := "[&l0 ha"
	for i := range levels {
		text += fmt.Sprintf(", &l%d [%s]", i+1, strings.Repeat(fmt.Sprintf("*l%d, ", i), 10))
	}
	return text + "]"
}
