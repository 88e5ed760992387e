package loadrules

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// A place is a property of a class or struct.
type place struct{ scope, name string }

// propertyTypes gathers the types that each property is saved with.
func (c *census) propertyTypes() map[place][]unreal.Type {
	types := map[place][]unreal.Type{}
	for _, save := range c.saves {
		for _, era := range save.Get("types").Members() {
			for _, scope := range era.Value.Members() {
				for _, m := range scope.Value.Members() {
					if tag, err := unreal.ParseTag(m.Key, m.Value.Text()); err == nil {
						at := place{scope.Key, tag.Name}
						types[at] = append(types[at], tag.Type)
					}
				}
			}
		}
	}
	return types
}

func (c *comparison) compareTypes() {
	old, now := c.old.propertyTypes(), c.now.propertyTypes()
	changed := map[string]int{}
	for at, types := range old {
		for _, before := range types {
			if now[at] != nil && !slices.ContainsFunc(now[at], func(after unreal.Type) bool { return sameType(before, after) }) {
				changed[shortName(at.scope)+"."+at.name+" from "+outline(before).String()+" to "+outline(now[at][0]).String()]++
			}
		}
	}
	if names := largestFirst(changed, itself); names != nil {
		c.add(rulePropertyRetyped, schema.Risky, "/properties", "keep the old property, add one of the new type, and convert after loading",
			"%s with another type: %s. Numbers convert among themselves; most other changes leave the default.", counted(len(names), "property"), some(names))
	}
}

// sameType allows for what old tags leave out: packages, and the names of structs and enums in containers.
func sameType(a, b unreal.Type) bool {
	if a.IsContainer() {
		return a.Name == b.Name && slices.EqualFunc(a.Args, b.Args, sameType)
	}
	return a.Name == b.Name && (len(a.Args) == 0 || len(b.Args) == 0 || a.Arg(0).Name == b.Arg(0).Name)
}

// outline is a type without packages and GUIDs.
func outline(t unreal.Type) unreal.Type {
	short := unreal.Type{Name: t.Name}
	for _, arg := range t.Args {
		if !t.IsContainer() {
			return unreal.Type{Name: t.Name, Args: []unreal.Type{{Name: arg.Name}}}
		}
		short.Args = append(short.Args, outline(arg))
	}
	return short
}
