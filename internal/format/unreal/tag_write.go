package unreal

import "cmp"

// writeTag writes a tag with a size of zero and, for a boolean, false.
func (e *Encoder) writeTag(t Tag) tagSpan {
	span := tagSpan{start: len(e.Out)}
	e.str(t.Name)
	if e.hasTypeTrees() {
		e.writeNewTag(t, &span)
	} else {
		e.writeOldTag(t, &span)
	}
	span.end = len(e.Out)
	return span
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
		if len(t.Type.Args) == 0 {
			e.str("None")
		} else {
			e.str(t.Type.Arg(0).Name)
		}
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

// spell returns a tag's bytes.
func (d *Dialect) spell(t Tag) ([]byte, tagSpan, error) {
	const usualSize = 128
	e := Encoder{Dialect: *d, Out: make([]byte, 0, usualSize)}
	span := e.writeTag(t)
	return e.Out, span, e.err
}
