package trace

import (
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/schema"
)

// A node is a part of a real save.
type node struct {
	address
	value    schema.Value
	parent   *node
	children []*node
	// column holds the leaves at the same pattern in the items of the nearest list, this one among them at row.
	column *column
	row    int

	// The rest is for a leaf. isBack means that the loaded save has the value in the same place.
	isBack bool
	// returned is what it has there otherwise, if anything.
	returned schema.Value
	// isGone means that the loaded save has nothing in the place of this part.
	isGone bool
	// steadyAs is the last value that it was changed to in a save that did not drift.
	steadyAs schema.Value
	probe    *probe
	// filling is set for a leaf that holds nothing, if something was put there.
	filling *filling
}

// A column is the values that the items of one list have for one leaf.
type column struct {
	values []schema.Value
	has    map[string]bool
}

func (n *node) isLeaf() bool { return len(n.children) == 0 }

// field is the pattern, but for the key of a part that is itself an entry of a map, as that may be a field of the game's.
func (n *node) field() string {
	if n.parent == nil {
		return n.pattern
	}
	return n.parent.pattern + n.place[len(n.parent.place):]
}

func (n *node) each(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		child.each(visit)
	}
}

func (n *node) leaves() (leaves []*node) {
	n.each(func(part *node) {
		if part.isLeaf() {
			leaves = append(leaves, part)
		}
	})
	return leaves
}

// holdsNothing reports whether a leaf is null or empty, and so has no value to lose.
func (n *node) holdsNothing() bool { return n.value.Kind() == schema.NullValue || isEmpty(n.value) }

// isSetAnew reports whether a leaf says which build wrote the save, or when.
func (n *node) isSetAnew() bool {
	key := lastKey(n.pointer)
	isConstant := n.typ != nil && n.typ.Const.Exists()
	return n.isVolatile || isConstant || infer.IsStamp(key, n.value)
}

// A planter grows the tree of a save. Of a long list or map it takes the ends, and whatever did not come back.
type planter struct {
	// differs holds the pointer of each part that the loaded save does not have as it was.
	differs map[string]bool
}

func (p planter) plant(at address, v schema.Value, parent *node, columns map[string]*column) *node {
	const atEachEnd, mostDiffering = 128, 256
	n := &node{address: at, value: v, parent: parent}
	if v.Len() == 0 || strings.Count(at.pointer, "/") == deepest {
		n.join(columns)
		return n
	}
	if v.Kind() == schema.ListValue {
		columns = map[string]*column{}
	}
	isCollection := v.Kind() == schema.ListValue || at.isMap(v)
	differing := 0
	for i := range v.Len() {
		isInMiddle := isCollection && i >= atEachEnd && i < v.Len()-atEachEnd
		// The entries of a map may each be another field of the game's.
		isInMiddle = isInMiddle && (v.Kind() == schema.ListValue || i >= mostEntries)
		if isInMiddle && (len(p.differs) == 0 || differing == mostDiffering) {
			continue
		}
		child, part := at.child(v, i)
		if isInMiddle && !p.differs[child.pointer] {
			continue
		}
		if isInMiddle {
			differing++
		}
		n.children = append(n.children, p.plant(child, part, n, columns))
	}
	return n
}

const mostEntries = 4096

func (n *node) join(columns map[string]*column) {
	if columns == nil || n.holdsNothing() {
		return
	}
	if columns[n.place] == nil {
		columns[n.place] = &column{has: map[string]bool{}}
	}
	n.column, n.row = columns[n.place], len(columns[n.place].values)
	n.column.values = append(n.column.values, n.value)
	n.column.has[n.value.String()] = true
}

// A change puts a value in the place of a part of a real save.
type change struct {
	*node
	to schema.Value
}

// changed returns a save with all the changes made. One inside a part that is replaced has no effect.
func changed(save schema.Value, changes []change) schema.Value {
	e := editor{to: map[string]schema.Value{}, above: map[string]bool{}}
	for _, c := range changes {
		e.to[c.pointer] = c.to
		for n := c.parent; n != nil && !e.above[n.pointer]; n = n.parent {
			e.above[n.pointer] = true
		}
	}
	return e.edit("", save)
}

type editor struct {
	to    map[string]schema.Value
	above map[string]bool
}

func (e editor) edit(pointer string, v schema.Value) schema.Value {
	if to, isChanged := e.to[pointer]; isChanged {
		return to.WithStyle(v.Style())
	}
	if !e.above[pointer] {
		return v
	}
	if v.Kind() == schema.ListValue {
		items := make([]schema.Value, v.Len())
		for i, item := range v.Items() {
			items[i] = e.edit(pointer+"/"+strconv.Itoa(i), item)
		}
		return schema.List(items...).WithStyle(v.Style())
	}
	members := make([]schema.Member, v.Len())
	for i, m := range v.Members() {
		members[i] = schema.Member{Key: m.Key, Value: e.edit(schema.Join(pointer, m.Key), m.Value)}
	}
	return schema.Object(members...).WithStyle(v.Style())
}

// repeatsItsKey reports whether a leaf holds the key that its object is under, as an id often does.
func (n *node) repeatsItsKey() bool {
	return n.parent != nil && n.value.Text() != "" && n.value.Text() == lastKey(n.parent.pointer)
}
