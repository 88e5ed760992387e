package study

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/schema"
)

// framedFormat writes each version inside the frame that its own schema records.
type framedFormat struct {
	view    *View
	current frame
	limits  limit.Limits
}

func (v *View) framed() framedFormat { return framedFormat{view: v, current: v.frame} }

// call has a worker run one of the game's functions, which an error then names.
func (f framedFormat) call(name string, request protocol.Message) ([]byte, error) {
	request.Rules = f.view.Rules
	reply, err := f.view.workers.Query(context.Background(), &request)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return reply.Data, nil
}

func (f framedFormat) decode(data []byte) ([]byte, error) {
	return f.call("Game.Decode", protocol.Message{Kind: protocol.AskDecode, Data: data})
}

func (f framedFormat) encode(data []byte) ([]byte, error) {
	return f.call("Game.Encode", protocol.Message{Kind: protocol.AskEncode, Data: data})
}

func (f framedFormat) Name() string {
	if f.current.converted != "" {
		return customName
	}
	return f.current.format
}

func (f framedFormat) Limits() limit.Limits { return f.limits }

// Extension does not claim a format for a file that starts with something else.
func (f framedFormat) Extension() string {
	format, err := formats.Parse(f.current.format)
	if err != nil || f.current.prefix+f.current.innerPrefix+f.current.converted != "" {
		return ".sav"
	}
	return format.Extension()
}

var urlAlphabet = strings.NewReplacer("+", "-", "/", "_")

func (f framedFormat) Encode(v schema.Value, root *schema.Type) ([]byte, error) {
	l, err := f.layoutOf(root)
	if err != nil {
		return nil, err
	}
	if v, err = l.enclose(v); err != nil {
		return nil, err
	}
	var plain []byte
	if l.schemaText != "" {
		plain, err = f.call("encoding with Game.Marshal", protocol.Message{Kind: protocol.AskMarshal, Text: l.schemaText, Value: v})
	} else {
		plain, err = encodeAs(innermostName(l.format), v, l.whole)
	}
	if err != nil {
		return nil, err
	}
	wrapped, err := formats.Rewrap(l.wrappers(), prefixed(l.innerPrefix, plain))
	if l.alphabet != "" {
		wrapped = []byte(urlAlphabet.Replace(string(wrapped)))
	}
	if l.padding != "" {
		wrapped = bytes.TrimRight(wrapped, "=")
	}
	wrapped = prefixed(l.prefix, wrapped)
	if l.converted != "" && err == nil {
		return f.encode(wrapped)
	}
	return wrapped, err
}

func prefixed(prefix string, data []byte) []byte {
	if prefix == "" {
		return data
	}
	return append([]byte(prefix), data...)
}

func (f framedFormat) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	l, err := f.layoutOf(root)
	if err != nil {
		return schema.Value{}, err
	}
	if l.schemaText != "" {
		return schema.Value{}, fmt.Errorf("only the game reads what Game.Marshal writes: %w", errors.ErrUnsupported)
	}
	if l.converted != "" {
		if data, err = f.decode(data); err != nil {
			return schema.Value{}, err
		}
	}
	l = new(*l) // the layout is shared
	l.limits = f.limits
	if data, err = l.peel(data); err != nil {
		return schema.Value{}, err
	}
	v, err := l.decodeAs(innermostName(l.format), data, l.whole)
	if err != nil || root == nil {
		return v, err
	}
	return l.disclose(v)
}

// wrappers returns a format that has the frame's wrappers.
func (f *frame) wrappers() formats.Format {
	format, _ := formats.ParseWithin(rewrapped(f.format, opaqueName), f.limits)
	return format
}

// peel takes off the prefixes and the wrappers.
func (f *frame) peel(data []byte) ([]byte, error) {
	data, hasOuter := bytes.CutPrefix(data, []byte(f.prefix))
	data, err := formats.Plain(f.wrappers(), data)
	data, hasInner := bytes.CutPrefix(data, []byte(f.innerPrefix))
	if !hasOuter || (!hasInner && err == nil) {
		return nil, fmt.Errorf("the save does not start with %q", cmp.Or(f.prefix, f.innerPrefix))
	}
	return data, err
}

func encodeAs(name string, v schema.Value, t *schema.Type) ([]byte, error) {
	format, err := formats.Parse(name)
	if err != nil {
		return nil, err
	}
	if innermostName(name) == jsonName && t != nil {
		v = gotypes.ToJSON(t, v)
	}
	return format.Encode(v, t)
}

func (f *frame) decodeAs(name string, data []byte, t *schema.Type) (schema.Value, error) {
	format, err := formats.ParseWithin(name, f.limits)
	if err != nil {
		return schema.Value{}, err
	}
	v, err := format.Decode(data, t)
	if innermostName(name) == jsonName && t != nil {
		v = gotypes.FromJSON(t, v)
	}
	return v, err
}

// A layout is a root's frame, with the types that it implies.
type layout struct {
	frame
	saved      *schema.Type // the root, less its headers
	whole      *schema.Type // the envelope, or else saved
	headers    []string
	schemaText string // for the custom format
}

func (f framedFormat) layoutOf(root *schema.Type) (*layout, error) {
	if root == nil {
		return &layout{frame: f.current}, nil
	}
	if known, ok := f.view.layouts.Load(root); ok {
		return known.(*layout), nil
	}
	l := &layout{saved: new(*root)}
	l.frame, l.saved.Wire = parseFrame(root.Wire)
	if l.format == "" {
		l.format, l.converted = f.current.format, f.current.converted // a schema that was written by hand, or inferred
	}
	if l.wrappers() == nil {
		return nil, fmt.Errorf("the schema's root has the unknown format %q", l.format)
	}
	l.whole = l.saved
	if l.envelope != "" {
		l.splitEnvelope()
	}
	if innermostName(l.format) == customName {
		l.schemaText = string((&schema.Schema{Root: root}).Marshal())
	}
	f.view.layouts.Store(root, l)
	return l, nil
}

func (l *layout) splitEnvelope() {
	content := &schema.Field{Name: l.envelope, Type: l.saved}
	if l.payload != "" {
		content.Type = &schema.Type{Kind: schema.KindBytes}
	}
	l.whole = &schema.Type{Kind: schema.KindStruct}
	l.saved.Fields = slices.DeleteFunc(slices.Clone(l.saved.Fields), func(f *schema.Field) bool {
		isHeader := gotypes.HasWord(f.Type, headerWord)
		if name := strings.TrimPrefix(f.Name, headerPrefix); isHeader {
			l.headers = append(l.headers, name)
			l.whole.Fields = append(l.whole.Fields, &schema.Field{Name: name, Type: f.Type})
		}
		return isHeader
	})
	l.whole.Fields = append(l.whole.Fields, content)
	if l.sequence != "" {
		l.whole.Wire = "sequence"
		slices.SortFunc(l.whole.Fields, func(a, b *schema.Field) int {
			return cmp.Or(len(a.Name)-len(b.Name), cmp.Compare(a.Name, b.Name))
		})
	}
}

// enclose puts a value of the root into its envelope.
func (l *layout) enclose(v schema.Value) (schema.Value, error) {
	if l.envelope == "" {
		return v, nil
	}
	var members []schema.Member
	for _, name := range l.headers {
		members = append(members, schema.Member{Key: name, Value: v.Get(headerPrefix + name)})
		v = v.With(headerPrefix+name, schema.Value{})
	}
	if l.payload != "" {
		data, err := encodeAs(l.payload, v, l.saved)
		if err != nil {
			return v, err
		}
		v = schema.String(base64.StdEncoding.EncodeToString(data))
	}
	return schema.Object(append(members, schema.Member{Key: l.envelope, Value: v})...), nil
}

// disclose is the reverse of enclose.
func (l *layout) disclose(envelope schema.Value) (v schema.Value, err error) {
	if l.envelope == "" {
		return envelope, nil
	}
	v = envelope.Get(l.envelope)
	if !v.Exists() {
		return v, fmt.Errorf("the save has no %q", l.envelope)
	}
	if l.payload != "" {
		if v, err = l.decodeAs(l.payload, bytesIn(v), l.saved); err != nil {
			return v, err
		}
	}
	var headers []schema.Member
	for _, name := range l.headers {
		if header := envelope.Get(name); header.Exists() {
			headers = append(headers, schema.Member{Key: headerPrefix + name, Value: header})
		}
	}
	return schema.Object(append(headers, v.Members()...)...), nil
}

func bytesIn(v schema.Value) []byte {
	data, _ := base64.StdEncoding.DecodeString(v.Text())
	return data
}

// Layers lets the hostile checks reach inside a version's frame.
func (f framedFormat) Layers(root *schema.Type) ([]hostile.Layer, string) {
	l, err := f.layoutOf(root)
	if err != nil {
		return nil, opaqueName
	}
	wrappers, syntax := hostile.Wrappers(l.format)
	layers := slices.Concat([]hostile.Layer{hostile.Prefix(l.prefix)}, wrappers, []hostile.Layer{hostile.Prefix(l.innerPrefix)})
	if l.converted != "" {
		layers = slices.Insert(layers, 0, hostile.Custom(f.decode, f.encode))
	}
	return layers, syntax
}
