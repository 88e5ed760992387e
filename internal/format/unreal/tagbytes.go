package unreal

import (
	"cmp"
	"strings"
)

const (
	typeEnding = "Property"
	endOfList  = "None"
)

// The flags of a tag with a type tree.
const (
	flagIndex = 1 << iota
	flagGuid
	flagExtension
	flagNative
	flagTrue
	flagSkipped
)

// A tagSpan says where the parts of a tag that differ from value to value are.
type tagSpan struct {
	start, end int
	sizeAt     int
	truthAt    int   // 0 if it is no boolean's tag
	truthMask  uint8 // the bits of that byte which hold the value
}

// readTag reads all of a tag that follows its name.
func (d *Decoder) readTag(t *Tag, start int) tagSpan {
	span := tagSpan{start: start}
	if d.hasTypeTrees() {
		d.readNewTag(t, &span)
	} else {
		d.readOldTag(t, &span)
	}
	span.end = d.at
	return span
}

func (d *Decoder) readNewTag(t *Tag, span *tagSpan) {
	t.Type = d.typeTree(true, 0)
	span.sizeAt = d.at
	d.Take(4)
	if t.Type.Name == "Bool" {
		span.truthAt, span.truthMask = d.at, flagTrue
	}
	flags := d.U8()
	t.native, t.skipped = flags&flagNative != 0, flags&flagSkipped != 0
	if flags&flagIndex != 0 {
		t.Index = d.I32()
	}
	if flags&flagGuid != 0 {
		t.Guid = d.guid()
	}
	if flags&flagExtension != 0 {
		t.extension = d.extension()
	}
}

func (d *Decoder) typeTree(isProperty bool, depth int) Type {
	const leastNodeSize, mostArgs = 8, 64
	var t Type
	if isProperty {
		t.Name = d.typeName()
	} else {
		t.Name = d.Str().Text()
	}
	n := d.Count(leastNodeSize)
	if depth == deepestType || n > mostArgs {
		d.Fail("the data is damaged: a property's type has too many parts")
		return t
	}
	t.Args = make([]Type, n)
	for i := range t.Args {
		t.Args[i] = d.typeTree(isProperty && t.argIsProperty(i), depth+1)
	}
	return t
}

func (d *Decoder) typeName() string {
	start, text := d.Offset(), d.Str()
	name, ok := strings.CutSuffix(text.Text(), typeEnding)
	if !ok && d.err == nil {
		d.failAt(start, "the data is damaged: %s is not the name of a property type", text.Brief())
	}
	return name
}

func (d *Decoder) readOldTag(t *Tag, span *tagSpan) {
	t.Type.Name = d.typeName()
	span.sizeAt = d.at
	d.Take(4)
	t.Index = d.I32()
	switch name := t.Type.Name; name {
	case "Bool":
		span.truthAt, span.truthMask = d.at, 0xff
		d.U8()
	case "Struct":
		t.Type = node(name, d.Str().Text())
		if d.UE4 >= ue4StructGuid {
			if guid := d.guid(); guid != zeroGuid {
				t.Type.Args = append(t.Type.Args, node(guid))
			}
		}
	case "Byte", "Enum":
		if enum := d.Str().Text(); enum != "None" {
			t.Type = node(name, enum)
		}
	default:
		for range d.elementTypeCount(name) {
			t.Type.Args = append(t.Type.Args, node(d.typeName()))
		}
	}
	if d.UE4 >= ue4PropertyGuid && d.U8() != 0 {
		t.Guid = d.guid()
	}
	if d.UE5 >= UE5ControlBytes {
		t.extension = d.extension()
	}
}

// elementTypeCount returns how many type names an old tag has for what a container holds.
func (d *Dialect) elementTypeCount(container string) int {
	switch {
	case container == "Map" && d.UE4 >= ue4SetsAndMaps:
		return 2
	case container == "Set" && d.UE4 >= ue4SetsAndMaps, container == "Array" && d.UE4 >= ue4ArrayElementType, container == "Optional":
		return 1
	}
	return 0
}

func (d *Decoder) extension() string {
	const hasOverride, overrideSize = 0x02, 5
	start := d.at
	if d.U8()&hasOverride != 0 {
		d.Take(overrideSize)
	}
	return string(d.data[start:d.at])
}

func (e *Encoder) writeNewTag(t Tag, span *tagSpan) {
	e.typeTree(t.Type, true)
	span.sizeAt = len(e.Out)
	e.I32(0)
	if t.Type.Name == "Bool" {
		span.truthAt, span.truthMask = len(e.Out), flagTrue
	}
	e.U8(flagIf(t.Index != 0, flagIndex) | flagIf(t.Guid != "", flagGuid) | flagIf(t.extension != "", flagExtension) |
		flagIf(t.native, flagNative) | flagIf(t.skipped, flagSkipped))
	if t.Index != 0 {
		e.I32(t.Index)
	}
	if t.Guid != "" {
		e.guid(t.Guid)
	}
	e.Out = append(e.Out, t.extension...)
}

func flagIf(set bool, flag uint8) uint8 {
	if set {
		return flag
	}
	return 0
}

func (e *Encoder) typeTree(t Type, isProperty bool) {
	if isProperty {
		e.str(t.Name + typeEnding)
	} else {
		e.str(t.Name)
	}
	e.I32(int32(len(t.Args)))
	for i, arg := range t.Args {
		e.typeTree(arg, isProperty && t.argIsProperty(i))
	}
}

func (e *Encoder) writeOldTag(t Tag, span *tagSpan) {
	e.str(t.Type.Name + typeEnding)
	span.sizeAt = len(e.Out)
	e.I32(0)
	e.I32(t.Index)
	switch name := t.Type.Name; name {
	case "Bool":
		span.truthAt, span.truthMask = len(e.Out), 0xff
		e.U8(0)
	case "Struct":
		e.str(t.Type.Arg(0).Name)
		if e.UE4 >= ue4StructGuid {
			e.guid(cmp.Or(t.Type.Arg(1).Name, zeroGuid))
		}
	case "Byte", "Enum":
		enum := "None"
		if len(t.Type.Args) > 0 {
			enum = t.Type.Arg(0).Name
		}
		e.str(enum)
	default:
		for i := range e.elementTypeCount(name) {
			e.str(t.Type.Arg(i).Name + typeEnding)
		}
	}
	if e.UE4 >= ue4PropertyGuid {
		e.U8(flagIf(t.Guid != "", 1))
		if t.Guid != "" {
			e.guid(t.Guid)
		}
	}
	if e.UE5 >= UE5ControlBytes {
		e.Out = append(e.Out, cmp.Or(t.extension, "\x00")...)
	}
}

// innerTag returns the tag that follows the count in an old array of structs.
func (t Tag) innerTag() Tag {
	inner := Tag{Name: t.Name}
	if t.inner != nil {
		inner = *t.inner
	}
	inner.Type = t.Type.Arg(0)
	return inner
}

// spell returns a tag's bytes, with a size of zero and, for a boolean, false.
func (d *Dialect) spell(t Tag) ([]byte, tagSpan, error) {
	const usualSize = 128
	e := Encoder{Dialect: *d, Out: make([]byte, 0, usualSize)}
	var span tagSpan
	e.str(t.Name)
	if e.hasTypeTrees() {
		e.writeNewTag(t, &span)
	} else {
		e.writeOldTag(t, &span)
	}
	span.end = len(e.Out)
	return e.Out, span, e.err
}
