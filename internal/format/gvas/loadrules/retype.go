package loadrules

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// A fate is what the engine makes of a value that was saved with another type.
type fate int

const (
	unchanged fate = iota
	widened        // converted, and nothing is lost
	converted      // converted, though the meaning may not survive
	narrowed       // cast to a type that does not hold all the old values
	lost
)

// A span is the whole numbers that a type holds exactly.
type span struct{ low, high float64 }

var numberSpans = map[string]span{
	"Int8": {math.MinInt8, math.MaxInt8}, "Int16": {math.MinInt16, math.MaxInt16}, "Int": {math.MinInt32, math.MaxInt32},
	"Int64": {math.MinInt64, math.MaxInt64}, "Byte": {0, math.MaxUint8}, "UInt16": {0, math.MaxUint16},
	"UInt32": {0, math.MaxUint32}, "UInt64": {0, math.MaxUint64}, "Float": {-1 << 24, 1 << 24}, "Double": {-1 << 53, 1 << 53},
}

// conversions lists what else converts. The engine has none from Name to Str.
var conversions = map[[2]string]fate{
	{"Bool", "Byte"}: widened,
	{"Str", "Text"}:  widened, {"Name", "Text"}: widened,
	{"Str", "Name"}: converted, {"Text", "Str"}: converted, {"Text", "Name"}: converted,
	{"AssetObject", "SoftObject"}: widened, {"AssetClass", "SoftClass"}: widened, {"Object", "SoftObject"}: widened,
	{"Object", "ObjectPtr"}: unchanged, {"ObjectPtr", "Object"}: unchanged,
	{"MulticastDelegate", "MulticastInlineDelegate"}: unchanged,
}

// kind is the property type of a part, with "Enum" for any that is stored by name.
func (p *part) kind() string {
	if p.Type.Name == "Byte" && p.Layout == unreal.LayoutName {
		return "Enum"
	}
	return p.Type.Name
}

func isFloat(kind string) bool { return kind == "Float" || kind == "Double" }

func isInteger(kind string) bool {
	_, isNumber := numberSpans[kind]
	return isNumber && !isFloat(kind)
}

// fateOf judges a property as a whole: the worst of what happens to its parts.
func fateOf(old, now *property) fate {
	was, is := old.tag.Type, now.tag.Type
	if (was.IsContainer() || is.IsContainer()) && was.Name != is.Name {
		return lost
	}
	worst := unchanged
	for i, p := range old.parts {
		worst = max(worst, fateOfPart(p, now.parts[i]))
	}
	if worst == widened && (was.Name == "Set" || was.Name == "Map") {
		return converted // not every engine release converts their entries
	}
	return worst
}

func fateOfPart(old, now *part) fate {
	was, is := old.kind(), now.kind()
	oldName, newName := bareName(old.Type.Arg(0).Name), bareName(now.Type.Arg(0).Name)
	namesDiffer := oldName != "" && newName != "" && !strings.EqualFold(oldName, newName)
	switch {
	case was == "Struct" && is == "Struct" && namesDiffer && !sameStruct(old.Type, now.Type):
		return lost
	case was == "Enum" && is == "Enum" && namesDiffer:
		return converted
	case was == is, was == "" || is == "":
		return unchanged
	case old.Type.Name == now.Type.Name && (len(old.values) == 0 || len(now.values) == 0):
		return unchanged // an empty container does not show whether its bytes are an enum
	case isInteger(was) && (is == "Enum" || is == "Bool"), was == "Enum" && isInteger(is):
		return converted
	case isFloat(was) && is == "Byte":
		return lost
	}
	from, fromNumber := numberSpans[was]
	to, toNumber := numberSpans[is]
	if fromNumber && toNumber {
		if (isFloat(was) && !isFloat(is)) || from.low < to.low || from.high > to.high {
			return narrowed
		}
		return widened
	}
	if f, converts := conversions[[2]string{was, is}]; converts {
		return f
	}
	return lost
}

// sameStruct reports whether two structs of different names are one to the engine.
func sameStruct(a, b unreal.Type) bool {
	guid := func(t unreal.Type) string { return strings.ToUpper(strings.ReplaceAll(t.Arg(1).Name, "-", "")) }
	return (guid(a) != "" && guid(a) == guid(b)) || (unreal.IsSoftPath(a.Arg(0).Name) && unreal.IsSoftPath(b.Arg(0).Name))
}

// misfit returns a value of the old samples that a cast to the new type changes.
func misfit(old, now *property) (schema.Value, bool) {
	for i, p := range old.parts {
		kind := now.parts[i].kind()
		to, isNumber := numberSpans[kind]
		at := slices.IndexFunc(p.values, func(v schema.Value) bool {
			n, _ := v.Float()
			if isFloat(kind) && v.Kind() == schema.FloatValue {
				return kind == "Float" && math.Abs(n) > math.MaxFloat32 // mere rounding is no loss to a player
			}
			return n < to.low || n > to.high || n != math.Trunc(n)
		})
		if isNumber && at >= 0 {
			return p.values[at], true
		}
	}
	return schema.Value{}, false
}

const keepOld = "keep the old property under its name and type, add the new one under another name, and convert after loading"

func (c *comparison) retypedInSomeClass(old, now *property, path string) {
	c.report(schema.Risky, finding.SchemaTypeChanged, path, keepOld,
		"%q is %s in %s and %s in %s, which may lose its value. Possible: only some objects in these bytes have it, and they may be of different classes.",
		old.key, typeName(old.tag.Type), c.old, typeName(now.tag.Type), c.now)
}

func (c *comparison) retyped(old, now *property, path string) {
	change := fmt.Sprintf("%q is %s in %s and %s in %s", old.key, typeName(old.tag.Type), c.old, typeName(now.tag.Type), c.now)
	switch fateOf(old, now) {
	case unchanged:
	case widened:
		c.report(schema.Harmless, finding.SchemaTypeWidened, path, "", "%s. The engine converts it.", change)
	case converted:
		c.report(schema.Risky, finding.SchemaConverted, path, "load an old save in the packaged game, and look at the value",
			"%s. The engine can convert that, but what becomes of each value depends on the types' members and the engine's release.", change)
	case narrowed:
		if v, found := misfit(old, now); found {
			c.report(schema.Breaking, finding.SchemaTypeNarrowed, path, keepOld, "%s. The engine casts it, which changes the saved value %s. %s", change, v.Brief(), byTags)
		} else {
			c.report(schema.Risky, finding.SchemaTypeNarrowed, path, keepOld, "%s. The engine casts it. The samples' values fit, but other saves' may not.", change)
		}
	case lost:
		outcome := "the value is lost and the default stays"
		if old.tag.Type.Name == "Array" && now.tag.Type.Name == "Array" {
			outcome = "every item loads as a default one"
		}
		sureness := byTags
		if now.parts[0].Type.Name == "Struct" {
			sureness = "Certain, unless the new struct converts it in SerializeFromMismatchedTag."
		}
		c.report(schema.Breaking, finding.SchemaTypeChanged, path, keepOld, "%s. The engine does not convert that, so %s. %s", change, outcome, sureness)
	}
}

const byTags = "Certain: the tags show both types."

// enumerators returns the distinct names that a part holds.
func (p *part) enumerators() (names []string) {
	met := map[string]bool{}
	for _, v := range p.values {
		if name := v.Text(); name != "" && !met[name] {
			met[name], names = true, append(names, name)
		}
	}
	return names
}

func withoutEnum(name string) string { return name[strings.LastIndex(name, ":")+1:] }

func (c *comparison) compareEnums(old, now *part, path string, around *match) {
	isMax := func(name string) bool { return strings.HasSuffix(name, "_MAX") }
	was, is := old.enumerators(), now.enumerators()
	gone := slices.DeleteFunc(slices.Clone(was), func(name string) bool {
		return slices.ContainsFunc(is, func(other string) bool { return strings.EqualFold(withoutEnum(name), withoutEnum(other)) })
	})
	switch at := slices.IndexFunc(is, isMax); {
	case len(gone) == 0:
	case at < 0 || slices.ContainsFunc(was, isMax):
		c.unseenMembers = append(c.unseenMembers, gone...)
	default:
		level, sureness := schema.Risky, "Possible: a game may also use that value to mean none."
		if around.isOneMoment(1) {
			level, sureness = schema.Breaking, "Likely: the values around it are the same on both sides."
		}
		c.report(level, finding.SchemaMemberRemoved, path, "bring the enumerator back, or map it with a value change under EnumRedirects",
			"The old saves hold %s, and the new hold %s, which is what the engine loads for an enumerator that is gone. %s", listed(gone), is[at], sureness)
	}
}
