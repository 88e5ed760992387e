package nrbf

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/schema"
)

const highestRank = 32

func (r *reader) array(n *node, kind byte) {
	var (
		element typeName
		p       primitive
		lengths []int
	)
	if kind == binaryArray {
		lengths = r.dimensions(n)
		element, p = r.declaredType(r.Byte())
	} else {
		lengths = []int{r.length()}
		element, p = r.declaredType(map[byte]byte{arraySinglePrimitive: primitiveType, arraySingleObject: objectType, arraySingleString: stringType}[kind])
	}
	n.class, n.hasItems = element.array(len(lengths)), true
	if parseType(n.class.String()) != n.class || primitiveNamed(element) != p {
		r.Failf("%.80q is not the class of an array's elements", element)
	}
	r.grow(len(n.class.library))
	r.items(n, p, product(lengths))
}

// product stops at a number that no array reaches.
func product(lengths []int) int {
	count := int64(1)
	for _, length := range lengths {
		count = min(count*int64(length), math.MaxInt32)
	}
	return int(count)
}

func (r *reader) dimensions(n *node) (lengths []int) {
	shape, rank := r.Byte(), r.length()
	if shape >= 2*withStarts || rank < 1 || rank > highestRank {
		r.Failf("no array has shape %d and %d dimensions", shape, rank)
		return []int{0}
	}
	for range rank {
		lengths = append(lengths, r.length())
	}
	if rank > 1 {
		n.members = append(n.members, member{lengthsKey, slot{value: joined(lengths)}})
	}
	if shape >= withStarts {
		starts := make([]int, rank)
		for i := range starts {
			starts[i] = int(r.int32())
		}
		n.members = append(n.members, member{startsKey, slot{value: joined(starts)}})
	}
	return lengths
}

// joined makes text of the numbers, as the trace would grow a list.
func joined(numbers []int) schema.Value {
	return schema.String(strings.Trim(fmt.Sprint(numbers), "[]"))
}

func (r *reader) items(n *node, p primitive, count int) {
	if p == octet {
		n.whole = bytesWire.On(schema.Bytes(r.Take(uint64(count))))
		return
	}
	if p != 0 {
		count = r.Count(uint64(count), primitives[p].size)
	}
	for len(n.items) < count && r.Err == nil {
		if p == char {
			n.items = append(n.items, r.chars(count-len(n.items))...)
			continue
		}
		s, times := r.slot(p, count-len(n.items))
		n.items = append(n.items, slices.Repeat([]slot{s}, times)...)
	}
}

// chars reads one character. If it takes two of .NET's, the second is empty.
func (r *reader) chars(room int) []slot {
	r.CountValue()
	c := r.char(room)
	return []slot{{value: c}, {value: primitives[char].wire.On(schema.String(""))}}[:max(1, min(2, utf16Length(c)))]
}

func (w *writer) array(id int32, class typeName, v schema.Value) {
	element, rank := class.element()
	p, values := primitiveNamed(element), v.Get(valuesKey)
	data, isBytes := values.Bytes()
	count := len(values.Items())
	if isBytes && p == octet {
		count = len(data)
	} else if values.Kind() != schema.ListValue {
		w.fail(fmt.Errorf("the items of a %s are not a list", class.name))
	}
	lengths, starts := w.numbers(v.Get(lengthsKey), rank), w.numbers(v.Get(startsKey), rank)
	if lengths == nil {
		lengths = []int{count}
	}
	if len(lengths) != rank || product(lengths) != count {
		w.fail(fmt.Errorf("a %s of lengths %v cannot have %d items", class.name, lengths, count))
	}
	w.arrayHead(id, element, lengths, starts)
	w.out = append(w.out, data...)
	if p == char {
		w.chars(values.Items())
		return
	}
	for _, item := range values.Items() {
		w.slot(p, item)
	}
}

func (w *writer) chars(items []schema.Value) {
	var text []byte
	for _, item := range items {
		text = append(text, item.Text()...)
	}
	isLong := func(item schema.Value) bool { return utf8.RuneCountInString(item.Text()) > 1 }
	if !utf8.Valid(text) || utf16Length(schema.String(string(text))) != len(items) || slices.ContainsFunc(items, isLong) {
		w.fail(errors.New("each item of a System.Char[] is one character"))
	}
	w.out = append(w.out, text...)
}

// numbers is the reverse of joined.
func (w *writer) numbers(v schema.Value, rank int) (numbers []int) {
	for word := range strings.FieldsSeq(v.Text()) {
		if n, err := strconv.ParseInt(word, 10, 32); err == nil {
			numbers = append(numbers, int(n))
		}
	}
	if v.Exists() && len(numbers) != rank {
		w.fail(fmt.Errorf("%s is not a number for each of %d dimensions", v.Brief(), rank))
	}
	return numbers
}

func (w *writer) arrayHead(id int32, element typeName, lengths, starts []int) {
	declared := w.declared(element)
	record := map[byte]byte{primitiveType: arraySinglePrimitive, objectType: arraySingleObject, stringType: arraySingleString}[declared[0]]
	if record != 0 && len(lengths) == 1 && starts == nil {
		w.record(record, id, int32(lengths[0]))
		w.out = append(w.out, declared[1:]...)
		return
	}
	shape := byte(singleArray)
	if _, innerRank := element.element(); len(lengths) > 1 {
		shape = rectangularArray
	} else if innerRank > 0 {
		shape = jaggedArray
	}
	if starts != nil {
		shape += withStarts
	}
	w.record(binaryArray, id)
	w.record(shape, int32(len(lengths)))
	for _, n := range slices.Concat(lengths, starts) {
		w.out = appendInt32(w.out, int32(n))
	}
	w.out = append(w.out, declared...)
}

// declared returns a type as an array declares it, and writes the library that this needs.
func (w *writer) declared(t typeName) []byte {
	if t.library != "" {
		return appendInt32(appendText([]byte{classType}, t.name), w.library(t.library))
	}
	for kind, name := range plainTypes {
		if name == t.name {
			return []byte{kind}
		}
	}
	switch inner, rank := t.element(); {
	case primitiveNamed(t) != 0:
		return []byte{primitiveType, byte(primitiveNamed(t))}
	case rank == 1 && primitiveNamed(inner) != 0:
		return []byte{primitiveArrayType, byte(primitiveNamed(inner))}
	}
	return appendText([]byte{systemClassType}, t.name)
}
