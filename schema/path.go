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

func segments(pointer string) []string {
	parts := strings.Split(pointer, "/")[1:]
	for i, part := range parts {
		if strings.Contains(part, "~") {
			parts[i] = Unescape(part)
		}
	}
	return parts
}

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
func (t *trail) item(index int)    { *t = append(*t, turn{index: index, kind: intoItem}) }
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
