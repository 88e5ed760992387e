package unreal

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/compatcheck/compatcheck/internal/format/wrapper"
	"github.com/compatcheck/compatcheck/schema"
)

// An Encoder appends to Out. It keeps the first error, after which Out means nothing.
type Encoder struct {
	Dialect
	Out []byte

	err      error
	errPath  string
	types    map[string]schema.Value
	writers  map[string]map[string]*writer // by scope and key
	declared map[string]*schema.Type       // by scope
}

// NewEncoder returns an encoder that takes its tags from a table such as [Decoder.Types] gives.
func NewEncoder(dialect Dialect, types schema.Value) *Encoder {
	e := &Encoder{
		Dialect: dialect, types: map[string]schema.Value{},
		writers: map[string]map[string]*writer{}, declared: map[string]*schema.Type{},
	}
	for _, m := range types.Members() {
		e.types[m.Key] = m.Value
	}
	return e
}

// Err returns the first error, with the path to the value that caused it.
func (e *Encoder) Err() error {
	if e.err == nil || e.errPath == "" {
		return e.err
	}
	return fmt.Errorf("%s: %w", e.errPath, e.err)
}

// Fail records that a value cannot be written.
func (e *Encoder) Fail(format string, args ...any) {
	if e.err == nil {
		e.err = fmt.Errorf(format, args...)
	}
}

func (e *Encoder) expect(ok bool, v schema.Value, what string) bool {
	if !ok {
		e.Fail("%s is not %s", v.Brief(), what)
	}
	return ok
}

// U8 writes a byte.
func (e *Encoder) U8(n uint8) { e.Out = append(e.Out, n) }

// I32 writes a signed 32-bit integer.
func (e *Encoder) I32(n int32) { e.Out = binary.LittleEndian.AppendUint32(e.Out, uint32(n)) }

// I64 writes a signed 64-bit integer.
func (e *Encoder) I64(n int64) { e.unsigned(uint64(n), 8) }

func (e *Encoder) unsigned(n uint64, size int) {
	e.Out = binary.LittleEndian.AppendUint64(e.Out, n)[:len(e.Out)+size]
}

// Bool32 writes a four-byte boolean.
func (e *Encoder) Bool32(b bool) { e.I32(int32(flagIf(b, 1))) }

// Begin leaves room for a 32-bit size, which End fills in.
func (e *Encoder) Begin() int {
	e.I32(0)
	return len(e.Out)
}

// End gives the size of all that was written since Begin.
func (e *Encoder) End(start int) { e.setSize(start-4, start) }

func (e *Encoder) setSize(at, start int) {
	binary.LittleEndian.PutUint32(e.Out[at:], uint32(len(e.Out)-start))
}

// Put writes a value with a codec, or its bytes if it was left raw.
func (e *Encoder) Put(c Codec, v schema.Value) {
	if data, isRaw := RawBytes(v); isRaw {
		e.Out = append(e.Out, data...)
	} else if e.err == nil {
		c.Write(e, v)
	}
}

// PutMember is Put for a part of a value. It adds the key to an error's path, and reports whether to go on.
func (e *Encoder) PutMember(key string, c Codec, v schema.Value) bool {
	if e.err != nil {
		return false
	}
	e.Put(c, v)
	return e.passed(key)
}

func (e *Encoder) passed(key string) bool {
	if e.err != nil {
		e.errPath = schema.Join("", key) + e.errPath
	}
	return e.err == nil
}

// The tags that start a compressed chunk. Only the newer framing names its method.
const (
	ChunkTag    = "\xc1\x83\x2a\x9e\x22\x22\x22\x22"
	OldChunkTag = "\xc1\x83\x2a\x9e\x00\x00\x00\x00"
	MethodZlib  = 3
)

// AppendChunk compresses one block into a chunk of its own, as the engine's archives do.
func AppendChunk(file, block []byte, blockSize int, tag string) []byte {
	e, packed := Encoder{Out: append(file, tag...)}, wrapper.Deflate(block)
	e.I64(int64(blockSize))
	if tag == ChunkTag {
		e.U8(MethodZlib)
	}
	for range 2 { // the totals, and then the one block's sizes
		e.I64(int64(len(packed)))
		e.I64(int64(len(block)))
	}
	return append(e.Out, packed...)
}

// Declare gives a scope a struct, from whose fields come the tags that the table of types lacks.
func (e *Encoder) Declare(scope string, t *schema.Type) { e.declared[scope] = t }

var typeOfKind = map[schema.Kind]string{
	schema.KindBool: "Bool", schema.KindInt8: "Int8", schema.KindInt16: "Int16", schema.KindInt32: "Int", schema.KindInt64: "Int64",
	schema.KindUint8: "Byte", schema.KindUint16: "UInt16", schema.KindUint32: "UInt32", schema.KindUint64: "UInt64",
	schema.KindFloat32: "Float", schema.KindFloat64: "Double", schema.KindString: "Str", schema.KindTime: "Str",
	schema.KindList: "Array", schema.KindSlots: "Array", schema.KindSet: "Set", schema.KindMap: "Map", schema.KindOptional: "Optional",
}

func (e *Encoder) declaredTag(scope, key string, t *schema.Type) (Tag, error) {
	tag, err := e.tagOfType(key, t)
	if err != nil {
		return tag, err
	}
	held := heldTypes(t)
	for i, part := range e.Parts(scope, tag) {
		if i < len(held) && part.Scope != "" && len(held[i].Fields) > 0 {
			e.Declare(part.Scope, held[i])
		}
	}
	return tag, nil
}

// HintsIn returns the structs that the fields under a root, which may be nil, name for their sets and maps.
func HintsIn(root *schema.Type) map[string]string {
	if root == nil {
		return nil
	}
	hints := map[string]string{}
	var dialect Dialect
	for _, owner := range (&schema.Schema{Root: root}).Types() {
		for _, f := range owner.Fields {
			if f.Type.Elem == nil {
				continue
			}
			tag, _ := dialect.tagOfType(f.Name, f.Type) // a type that Unreal lacks gives no hint
			for i, part := range partTypes(tag.Type) {
				if name := part.Arg(0).Name; part.Name == "Struct" && dialect.native(name).Read != nil {
					hints[tag.partName(i)] = name
				}
			}
		}
	}
	return hints
}

// heldTypes returns the types of a container's parts, or t itself.
func heldTypes(t *schema.Type) []*schema.Type {
	switch {
	case t.Kind == schema.KindMap:
		return []*schema.Type{t.Key, t.Elem}
	case t.Elem == nil || t.Kind == schema.KindRef:
		return []*schema.Type{t}
	case len(t.Elem.Fields) == 2 && t.Elem.Field("key") != nil && t.Elem.Field("value") != nil && t.Wire == "Map":
		return []*schema.Type{t.Elem.Field("key").Type, t.Elem.Field("value").Type}
	}
	return []*schema.Type{t.Elem}
}

// tagOfType returns the tag for a member of a schema's type.
func (d *Dialect) tagOfType(key string, t *schema.Type) (Tag, error) {
	tag := tagFor(key)
	var err error
	if tag.Type, err = d.declaredType(tag.Name, t, false); err != nil {
		return tag, err
	}
	tag.native = d.hasTypeTrees() && slices.ContainsFunc(partTypes(tag.Type), func(part Type) bool {
		return part.Name == "Struct" && d.native(part.Arg(0).Name).Read != nil
	})
	return tag, nil
}

func (d *Dialect) declaredType(property string, t *schema.Type, inContainer bool) (Type, error) {
	declared, err := d.outermost(property, t)
	switch {
	case err != nil:
		return declared, err
	case declared.IsContainer() && inContainer:
		return declared, fmt.Errorf("an Unreal container cannot hold a %s: put a struct between them", t)
	case declared.IsContainer() && len(declared.Args) == 0:
		for _, held := range heldTypes(t) {
			arg, err := d.declaredType(property, held, true)
			if err != nil {
				return declared, err
			}
			declared.Args = append(declared.Args, arg)
		}
	}
	return declared, nil
}

// outermost returns the property type for t, less the arguments of a container unless its wire gives them.
func (d *Dialect) outermost(property string, t *schema.Type) (Type, error) {
	named := func(kind, name string) Type {
		switch {
		case !d.hasTypeTrees():
			return node(kind, name)
		case kind == "Enum":
			return Type{kind, []Type{node(name, "/Script/Game"), node("Byte")}}
		case d.native(name).Read != nil:
			return Type{kind, []Type{node(name, "/Script/CoreUObject")}}
		}
		return Type{kind, []Type{node(name, "/Script/Game")}}
	}
	switch {
	case t.Wire != "":
		words, err := parseTypes(t.Wire)
		if err != nil {
			return Type{}, err
		}
		if wire := words[0]; len(wire.Args) != 1 || wire.IsContainer() || len(wire.Arg(0).Args) > 0 {
			return wire, nil
		}
		return named(words[0].Name, words[0].Arg(0).Name), nil
	case t.Kind == schema.KindStruct:
		return named("Struct", cmp.Or(t.Name, property)), nil
	case t.Kind == schema.KindEnum && t.Numbered:
		return node("Byte"), nil
	case t.Kind == schema.KindEnum:
		return named("Enum", cmp.Or(t.Name, "E"+property)), nil
	case t.Kind == schema.KindBytes:
		return node("Array", "Byte"), nil
	case t.Kind == schema.KindRef && t.Elem.IDField() != nil:
		return d.outermost(property, t.Elem.IDField().Type)
	case typeOfKind[t.Kind] == "":
		return Type{}, fmt.Errorf("no Unreal property holds a value of the kind %s; give it a type, or a `wire`", t.Kind)
	}
	return node(typeOfKind[t.Kind]), nil
}

// typeOfValue returns a type that holds v. A struct's members are left to be told by their own values.
func typeOfValue(v schema.Value) *schema.Type {
	t := &schema.Type{Kind: schema.KindAny}
	switch v.Kind() {
	case schema.BoolValue:
		t.Kind = schema.KindBool
	case schema.IntValue:
		t.Kind = schema.KindInt32
		if n, ok := v.Int(); !ok {
			t.Kind = schema.KindUint64
		} else if n < math.MinInt32 || n > math.MaxInt32 {
			t.Kind = schema.KindInt64
		}
	case schema.FloatValue:
		t.Kind = schema.KindFloat64
	case schema.StringValue:
		t.Kind = schema.KindString
	case schema.ObjectValue:
		t.Kind = schema.KindStruct
	case schema.ListValue:
		t.Kind, t.Elem = schema.KindList, I32.Type
		if items := v.Items(); len(items) > 0 {
			t.Elem = typeOfValue(items[0])
		}
	default:
	}
	return t
}
