package nrbf

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/compatcheck/compatcheck/internal/format/cursor"
	"github.com/compatcheck/compatcheck/schema"
)

// A node is an object of a stream: a string, a class's instance or an array.
type node struct {
	class typeName
	// offset is where its record starts.
	offset  int
	members []member
	// items are those of an array or, once it is folded, of a collection.
	items    []slot
	hasItems bool
	// whole is the value of a string, or the items of an array of bytes.
	whole    schema.Value
	isInline bool

	uses int
	// label is its $id, once it has been written out.
	label string
}

type member struct {
	key string
	slot
}

// A slot holds a value, a node, or until the stream is linked the id of a node.
type slot struct {
	value schema.Value
	node  *node
	id    int32
}

// A layout is what the instances of a class share.
type layout struct {
	class typeName
	keys  []string
	// primitives has zero for each member that is a record.
	primitives []primitive
}

type reader struct {
	cursor.Cursor
	// size is about how many bytes of text the value has. Shared strings and names can make that far more than the file has.
	size   int64
	labels int

	// The rest is of one stream.
	nodes     []*node
	byID      map[int32]*node
	layouts   map[int32]*layout
	libraries map[int32]string
	// untyped is a class whose record does not give the types of its members.
	untyped string
}

// grow reports whether reading may go on.
func (r *reader) grow(size int) bool {
	r.size += int64(size)
	if err := r.Limits.CheckInflated(r.Offset, r.size); err != nil && r.Err == nil {
		r.Err, r.Offset = err, len(r.Data)
	}
	return r.Err == nil
}

func (r *reader) int32() int32 { return int32(binary.LittleEndian.Uint32(r.Fixed(4))) }

func (r *reader) length() int {
	n := r.int32()
	if n < 0 {
		r.Failf("a length is negative")
	}
	return int(max(0, n))
}

func (r *reader) text() string {
	length, size := binary.Uvarint(r.Rest())
	if size < 0 || length > math.MaxInt32 {
		r.Failf("the length of a string is more than 31 bits")
	}
	r.Fixed(max(1, size))
	return string(r.Take(length))
}

func (r *reader) stream() schema.Value {
	r.nodes, r.byID, r.layouts, r.libraries = nil, map[int32]*node{}, map[int32]*layout{}, map[int32]string{}
	if r.Byte() != streamHeader {
		r.Offset--
		r.Failf("the file does not start with BinaryFormatter's header")
	}
	root := slot{id: r.int32()}
	r.Fixed(headerSize - 5)
	for kind := r.recordKind(); kind != messageEnd && r.Err == nil; kind = r.recordKind() {
		r.object(kind)
	}
	if r.Err != nil && r.untyped != "" {
		r.Err = fmt.Errorf("%w; the file leaves out the types of the members of %s, which FormatterTypeStyle.TypesAlways writes", r.Err, r.untyped)
	}
	return r.tree(root)
}

// recordKind takes in any libraries that come first.
func (r *reader) recordKind() byte {
	kind := r.Byte()
	for ; kind == binaryLibrary; kind = r.Byte() {
		id := r.int32()
		r.libraries[id] = r.text()
	}
	return kind
}

func (r *reader) library() string {
	id := r.int32()
	name, isKnown := r.libraries[id]
	if !isKnown {
		r.Failf("no record names library %d", id)
	}
	return name
}

func (r *reader) object(kind byte) *node {
	n := &node{offset: r.Offset - 1}
	r.CountValue() // besides the slot that holds it, which it may lack
	defer r.Leave()
	if !r.Enter() {
		return n
	}
	switch kind {
	case objectString:
		r.identify(n)
		n.whole = schema.String(r.text())
	case classWithID, systemClassWithMembers, classWithMembers, systemClassWithMembersAndTypes, classWithMembersAndTypes:
		r.instance(n, r.layout(kind, r.identify(n)))
	case binaryArray, arraySinglePrimitive, arraySingleObject, arraySingleString:
		r.identify(n)
		r.array(n, kind)
	case methodCall, methodReturn:
		r.Offset--
		r.Failf("this is a message of .NET Remoting, and not a saved object")
	default:
		r.Offset--
		r.Failf("a record of kind %d cannot stand here", kind)
	}
	return n
}

// identify lets a negative id repeat, as it is that of a struct and nothing refers to it.
func (r *reader) identify(n *node) int32 {
	id := r.int32()
	if r.byID[id] != nil && id >= 0 {
		r.Failf("two objects have the id %d", id)
	}
	r.nodes, r.byID[id] = append(r.nodes, n), n
	return id
}

func (r *reader) layout(kind byte, id int32) *layout {
	if kind == classWithID {
		earlier := r.int32()
		if r.layouts[earlier] == nil {
			r.Failf("no earlier record describes the class of object %d", earlier)
			return &layout{}
		}
		return r.layouts[earlier]
	}
	l := &layout{class: typeName{name: r.text()}}
	keys := r.Count(uint64(r.length()), 1)
	r.CountValues(keys)
	for len(l.keys) < keys && r.Err == nil {
		l.keys = append(l.keys, keyOf(r.text()))
	}
	l.primitives = make([]primitive, len(l.keys))
	if kind == systemClassWithMembersAndTypes || kind == classWithMembersAndTypes {
		for i, declared := range r.Take(uint64(len(l.keys))) {
			_, l.primitives[i] = r.declaredType(declared)
		}
	} else if len(l.keys) > 0 {
		r.untyped = l.class.name
	}
	if kind == classWithMembers || kind == classWithMembersAndTypes {
		l.class.library = r.library()
	}
	r.layouts[id] = l
	return l
}

func keyOf(name string) string {
	if name != "" && name[0] == '$' {
		return "$" + name
	}
	return name
}

func (r *reader) declaredType(kind byte) (typeName, primitive) {
	switch kind {
	case primitiveType:
		p := r.primitiveKind()
		return typeName{name: primitives[p].name}, p
	case primitiveArrayType:
		return typeName{name: primitives[r.primitiveKind()].name}.array(1), 0
	case systemClassType:
		return typeName{name: r.text()}, 0
	case classType:
		return typeName{r.text(), r.library()}, 0
	}
	if plainTypes[kind] == "" {
		r.Failf("%d is not a kind of type", kind)
	}
	return typeName{name: plainTypes[kind]}, 0
}

func (r *reader) instance(n *node, l *layout) {
	n.class = l.class
	r.grow(len(l.class.name) + len(l.class.library))
	for len(n.members) < len(l.keys) && r.Err == nil {
		s, times := r.slot(l.primitives[len(n.members)], len(l.keys)-len(n.members))
		for range times {
			key := l.keys[len(n.members)]
			n.members = append(n.members, member{key, s})
			r.grow(len(key))
		}
	}
}

// slot reads a member or an item, and how many it stands for: a run of nulls may be as long as there is room.
func (r *reader) slot(p primitive, room int) (s slot, times int) {
	s, times = slot{value: schema.Null()}, 1
	if p != 0 {
		r.CountValue()
		return slot{value: r.primitive(p)}, 1
	}
	switch kind := r.recordKind(); kind {
	case objectNull:
	case objectNullMultiple256:
		times = int(r.Byte())
	case objectNullMultiple:
		times = r.length()
	case memberPrimitiveTyped:
		s.value = r.primitive(r.primitiveKind())
	case memberReference:
		s = slot{id: r.int32()}
	default:
		s = slot{node: r.object(kind)}
		s.node.isInline = !s.node.hasItems
	}
	if times > room {
		r.Failf("%d nulls stand where there is room for %d", times, room)
	}
	if !r.CountValues(times) {
		return s, 0
	}
	return s, times
}
