package unreal

import "strings"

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

// readTag reads all of a tag that follows its name. The type's nodes last only until the next property.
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
	t.Args = d.newNodes(n)
	for i := range t.Args {
		t.Args[i] = d.typeTree(isProperty && t.argIsProperty(i), depth+1)
	}
	return t
}

func (d *Decoder) newNodes(n int) []Type {
	d.nodes = append(d.nodes, make([]Type, n)...)
	return d.nodes[len(d.nodes)-n:]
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
	args := d.newNodes(2)
	switch name := t.Type.Name; name {
	case "Bool":
		span.truthAt, span.truthMask = d.at, 0xff
		d.U8()
	case "Struct":
		args[0].Name, t.Type.Args = d.Str().Text(), args[:1]
		if d.UE4 >= ue4StructGuid {
			args[1].Name = d.guid()
			if args[1].Name != zeroGuid {
				t.Type.Args = args
			}
		}
	case "Byte", "Enum":
		args[0].Name = d.Str().Text()
		if args[0].Name != "None" {
			t.Type.Args = args[:1]
		}
	default:
		t.Type.Args = args[:d.elementTypeCount(name)]
		for i := range t.Type.Args {
			args[i].Name = d.typeName()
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
