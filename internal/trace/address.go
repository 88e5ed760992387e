package trace

import (
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/schema"
)

// An address says where a part of a save is, at four levels of detail. Each is a JSON pointer.
type address struct {
	// pointer leads to this one part, by index and key.
	pointer string
	// name is the same in any save: it has * for an index, or the key of an item that has one.
	name string
	// place is the name with * for each key that may be a player's, and pattern has * for every key of a map.
	place, pattern string
	// entry is the key of the innermost map's entry that the part is or lies in.
	entry string
	// typ is nil where no schema names the part.
	typ *schema.Type
	// isTag marks a union's tag, and isKey a member that identifies its object.
	isTag, isKey bool
	isVolatile   bool
	// isDependent marks a field that the schema ties to others.
	isDependent bool
	// keys are those of the list that the part is an item of.
	keys []string
}

// shape returns the type of v itself, inside what only says that it may be null or which arm it is.
func (a address) shape(v schema.Value) *schema.Type {
	t := a.withoutOptional()
	if t == nil || t.Kind != schema.KindUnion {
		return t
	}
	switch arm := t.ChoiceOf(v); {
	case arm == nil:
		return nil
	case arm.Type.Kind == schema.KindStruct:
		return arm.Type
	default:
		return &schema.Type{Kind: schema.KindStruct, Fields: []*schema.Field{{Name: "value", Type: arm.Type}}}
	}
}

func (a address) withoutOptional() *schema.Type {
	if a.typ != nil && a.typ.Kind == schema.KindOptional {
		return a.typ.Elem
	}
	return a.typ
}

// isMap reports whether an object's keys are data.
func (a address) isMap(object schema.Value) bool {
	const mostFields = 64
	if t := a.shape(object); t != nil && t.Kind != schema.KindAny {
		return t.Kind == schema.KindMap
	}
	return len(object.Members()) > mostFields
}

func (a address) member(object schema.Value, key string) address {
	segment := "/" + schema.Escape(key)
	child := address{
		pointer: a.pointer + segment, name: a.name + segment, place: a.place + segment, pattern: a.pattern + segment,
		isKey: slices.Contains(a.keys, key), isVolatile: a.isVolatile, entry: a.entry,
	}
	if t := a.withoutOptional(); t != nil && t.Kind == schema.KindUnion {
		child.isTag = key == t.Tag
	}
	switch t := a.shape(object); {
	case a.isMap(object):
		child.pattern, child.entry = a.pattern+"/*", key
		if !infer.IsGameID(key) {
			child.place = a.place + "/*"
		}
		if t != nil {
			child.typ = t.Elem
		}
	case t != nil && t.Field(key) != nil:
		field := t.Field(key)
		child.typ = field.Type
		child.isKey = child.isKey || field.ID
		child.isDependent = field.AtLeast+field.AtMost+field.Is+field.Check != ""
		child.isVolatile = child.isVolatile || field.Volatile
	}
	return child
}

func (a address) item(index string, item schema.Value) address {
	child := address{pointer: a.pointer + "/" + index, isVolatile: a.isVolatile, entry: a.entry}
	if t := a.withoutOptional(); t != nil && t.Kind != schema.KindMap && t.Kind != schema.KindRef {
		child.typ, child.keys = t.Elem, t.ItemKey
	}
	var tag []string
	if t := child.withoutOptional(); t != nil && t.Kind == schema.KindUnion {
		tag = []string{t.Tag}
	}
	arm := selector(item, tag)
	child.place, child.pattern = a.place+arm, a.pattern+arm
	child.name = a.name + arm
	if len(child.keys) > 0 {
		child.name = a.name + selector(item, child.keys)
	}
	return child
}

// selector returns the segment that picks an item by some of its members, or * if it has none of them.
func selector(item schema.Value, members []string) string {
	var pairs []string
	for _, name := range members {
		if v := item.Get(name); v.Exists() {
			pairs = append(pairs, name+"="+v.Key())
		}
	}
	if pairs == nil {
		return "/*"
	}
	return schema.Join("", strings.Join(pairs, ","))
}

// child returns the address and the value of a container's i-th part.
func (a address) child(container schema.Value, i int) (address, schema.Value) {
	if container.Kind() == schema.ListValue {
		item := container.Items()[i]
		return a.item(strconv.Itoa(i), item), item
	}
	m := container.Members()[i]
	return a.member(container, m.Key), m.Value
}

// isSameName allows for one version's schema telling a list's items apart where the other's does not.
func isSameName(a, b string) bool {
	if a == b || !strings.Contains(a+b, "=") {
		return a == b
	}
	return slices.EqualFunc(strings.Split(a, "/"), strings.Split(b, "/"), func(x, y string) bool {
		return x == y || (x == "*" && strings.Contains(y, "=")) || (y == "*" && strings.Contains(x, "="))
	})
}

func parentOf(path string) string { return path[:max(0, strings.LastIndex(path, "/"))] }

// lastKey returns the last key of a path that is no index.
func lastKey(path string) string {
	for ; path != ""; path = parentOf(path) {
		key := path[len(parentOf(path))+1:]
		if _, err := strconv.Atoi(key); err != nil && key != "*" {
			return schema.Unescape(key)
		}
	}
	return "save"
}
