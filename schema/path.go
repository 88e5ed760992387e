package schema

import (
	"slices"
	"strconv"
	"strings"
)

var (
	segmentEscaper   = strings.NewReplacer("~", "~0", "/", "~1")
	segmentUnescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// Join returns a JSON pointer with one more key.
func Join(pointer, key string) string { return pointer + "/" + Escape(key) }

// Escape returns a key as a segment of a JSON pointer.
func Escape(key string) string { return segmentEscaper.Replace(key) }

// Unescape returns the key that a segment of a JSON pointer stands for.
func Unescape(segment string) string { return segmentUnescaper.Replace(segment) }

func segments(pointer string) []string { return mapped(strings.Split(pointer, "/")[1:], Unescape) }

// At returns the part of v at a JSON pointer, or the zero Value. In a list, a
// segment such as type=version picks the first item whose "type" is "version".
func (v Value) At(pointer string) Value {
	for _, segment := range segments(pointer) {
		v = v.child(segment)
	}
	return v
}

func (v Value) child(segment string) Value {
	if i := v.itemIndex(segment); i >= 0 {
		return v.Items()[i]
	}
	return v.Get(segment)
}

func (v Value) itemIndex(segment string) int {
	if strings.Contains(segment, "=") {
		return slices.IndexFunc(v.Items(), func(item Value) bool { return item.isSelectedBy(segment) })
	}
	if i, err := strconv.Atoi(segment); err == nil && i >= 0 && i < len(v.Items()) {
		return i
	}
	return -1
}

// WithAt returns v with the part at a pointer replaced, or removed if part is
// the zero Value. It adds a last key, but otherwise ignores a pointer that leads nowhere.
func (v Value) WithAt(pointer string, part Value) Value { return v.withAt(segments(pointer), part) }

func (v Value) withAt(path []string, part Value) Value {
	if len(path) == 0 {
		return part
	}
	child := v.child(path[0]).withAt(path[1:], part)
	if v.Kind() == ObjectValue {
		return v.With(path[0], child)
	}
	i := v.itemIndex(path[0])
	if i < 0 {
		return v
	}
	items := slices.Clone(v.Items())
	items[i] = child
	if !child.Exists() {
		items = slices.Delete(items, i, i+1)
	}
	return List(items...).WithStyle(v.Style())
}

// A trail is the way from the root to the value in hand. Walkers keep one, and
// spell it out only when they have something to report.
type trail []turn

type turn struct {
	key   string
	index int
	kind  turnKind
	list  *Type // and its item, where they are known
	item  Value
}

type turnKind uint8

const (
	intoField turnKind = iota
	intoItem
	intoEntry
)

func (t *trail) field(name string) { *t = append(*t, turn{key: name}) }
func (t *trail) entry(key string)  { *t = append(*t, turn{key: key, kind: intoEntry}) }
func (t *trail) back()             { *t = (*t)[:len(*t)-1] }

func (t *trail) itemOf(list *Type, index int, item Value) {
	*t = append(*t, turn{index: index, kind: intoItem, list: list, item: item})
}

// keyed is the pattern with each map key, and each item of a keyed list, spelt out.
func (t trail) keyed() string {
	pattern := ""
	for _, turn := range t {
		if turn.kind == intoItem && turn.list != nil && len(turn.list.ItemKey) > 0 {
			var pairs []string
			for _, name := range turn.list.ItemKey {
				if member := turn.item.Get(name); member.Exists() {
					pairs = append(pairs, name+"="+member.Key())
				}
			}
			turn.key = strings.Join(pairs, ",")
		}
		if turn.kind == intoItem && turn.key == "" {
			turn.key = "*"
		}
		pattern = Join(pattern, turn.key)
	}
	return pattern
}

// arm notes that the item in hand holds this arm of a union, for the pattern.
func (t trail) arm(union *Type, arm *Choice) {
	if last := len(t) - 1; last >= 0 && t[last].kind == intoItem {
		t[last].key = armSelector(union, arm)
	}
}

// tagged is [trail.arm] for an arm that the union does not have.
func (t trail) tagged(union *Type, v Value) {
	if last := len(t) - 1; last >= 0 && t[last].kind == intoItem && v.Get(union.Tag).Exists() {
		t[last].key = union.Tag + "=" + v.Get(union.Tag).Key()
	}
}

func armSelector(union *Type, arm *Choice) string {
	if arm.Name == "" {
		return ""
	}
	return union.Tag + "=" + union.Stored(arm).Key()
}

func (t trail) pointer() string {
	pointer := ""
	for _, turn := range t {
		if turn.kind == intoItem {
			turn.key = strconv.Itoa(turn.index)
		}
		pointer = Join(pointer, turn.key)
	}
	return pointer
}

// pattern is the pointer with what varies between saves left open: * for a map
// key or an index, or the arm where an item is a union's.
func (t trail) pattern() string {
	pattern := ""
	for _, turn := range t {
		if turn.kind == intoEntry || (turn.kind == intoItem && turn.key == "") {
			turn.key = "*"
		}
		pattern = Join(pattern, turn.key)
	}
	return pattern
}

// Find returns a pointer to each part of v that a pattern matches. A pattern is
// a JSON pointer in which * is any index or key, ** is any depth, and
// type=level,key=cave picks a list's items by their members.
func (v Value) Find(pattern string) []string {
	var pointers []string
	v.find(segments(pattern), new(trail), func(at trail, _ Value) { pointers = append(pointers, at.pointer()) })
	return pointers
}

func (v Value) find(pattern []string, at *trail, found func(trail, Value)) {
	if len(pattern) == 0 {
		found(*at, v)
		return
	}
	rest := pattern[1:]
	if pattern[0] == "**" {
		v.find(rest, at, found)
		rest = pattern
	}
	descend := func(part Value) {
		if (*at)[len(*at)-1].matches(pattern[0]) {
			part.find(rest, at, found)
		}
		at.back()
	}
	for i, item := range v.Items() {
		at.itemOf(nil, i, item)
		descend(item)
	}
	for _, m := range v.Members() {
		at.field(m.Key)
		descend(m.Value)
	}
}

func (t turn) matches(segment string) bool {
	switch {
	case segment == "*" || segment == "**":
		return true
	case t.kind != intoItem:
		return segment == t.key
	case strings.Contains(segment, "="):
		return t.item.isSelectedBy(segment)
	}
	return segment == strconv.Itoa(t.index)
}

// isSelectedBy also takes a comma as part of a value, as in $type=Sword, Assembly-CSharp.
func (v Value) isSelectedBy(selector string) bool {
	key, rest, _ := strings.Cut(selector, "=")
	if !v.Get(key).Exists() {
		return false
	}
	rest, begins := strings.CutPrefix(rest, v.Get(key).Key())
	return begins && (rest == "" || (rest[0] == ',' && strings.Contains(rest, "=") && v.isSelectedBy(rest[1:])))
}

// matches reports whether the trail is at a pattern.
func (t trail) matches(pattern []string) bool {
	switch {
	case len(pattern) == 0:
		return len(t) == 0
	case pattern[0] == "**":
		return t.matches(pattern[1:]) || (len(t) > 0 && t[1:].matches(pattern))
	}
	return len(t) > 0 && t[0].matches(pattern[0]) && t[1:].matches(pattern[1:])
}

// typesAt returns the types that a pattern can lead to.
func (t *Type) typesAt(pattern []string) []*Type {
	if len(pattern) == 0 || t.Kind == KindAny {
		return []*Type{t}
	}
	var found []*Type
	switch segment := pattern[0]; {
	case segment == "**":
		for _, inner := range (&Schema{Root: t}).Types() {
			found = append(found, inner.typesAt(pattern[1:])...)
		}
	case t.Kind == KindOptional:
		return t.Elem.typesAt(pattern)
	case t.Kind == KindUnion:
		for _, arm := range t.Choices {
			if arm.Type.Kind == KindStruct {
				found = append(found, arm.Type.typesAt(pattern)...)
			} else if segment == armContent || segment == "*" {
				found = append(found, arm.Type.typesAt(pattern[1:])...)
			}
		}
	case t.Kind == KindMap:
		return t.Elem.typesAt(pattern[1:])
	case t.Kind.isSequence():
		if _, err := strconv.Atoi(segment); err == nil || segment == "*" || strings.Contains(segment, "=") {
			return t.Elem.typesAt(pattern[1:])
		}
	}
	for _, f := range t.Fields {
		if f.Name == pattern[0] || pattern[0] == "*" {
			found = append(found, f.Type.typesAt(pattern[1:])...)
		}
	}
	return slices.Compact(found)
}

// EachPlace visits every field at each of its patterns, short of those that pass through one type twice.
func EachPlace(root *Type, visit func(pattern string, f *Field)) {
	budget := 100_000 // types that all hold each other have more paths than could ever be walked
	var enter func(t *Type, pattern string, outer []*Type)
	enter = func(t *Type, pattern string, outer []*Type) {
		budget--
		if t == nil || t.Kind == KindRef || budget < 0 || slices.Contains(outer, t) {
			return
		}
		outer = append(slices.Clip(outer), t)
		for _, f := range t.Fields {
			visit(Join(pattern, f.Name), f)
		}
		for _, f := range t.Fields {
			enter(f.Type, Join(pattern, f.Name), outer)
		}
		for _, arm := range t.Choices {
			enter(arm.Type, pattern, outer)
		}
		if t.Kind != KindOptional {
			pattern += "/*"
		}
		enter(t.Elem, pattern, outer)
	}
	enter(root, "", nil)
}

// IsAt reports whether a pointer may be at a pattern, or below it. Any index may be the item that a selector picks.
func IsAt(pointer, pattern string) bool {
	path, wanted := segments(pointer), segments(pattern)
	return len(path) >= len(wanted) && slices.EqualFunc(path[:len(wanted)], wanted, func(segment, want string) bool {
		_, err := strconv.Atoi(segment)
		return segment == want || want == "*" || (err == nil && strings.Contains(want, "="))
	})
}
