package lua

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/cursor"
	"github.com/compatcheck/compatcheck/schema"
)

// A node is a scalar or a table. The zero node is nil.
type node struct {
	scalar schema.Value
	table  *table
}

func (n node) isNil() bool { return n.table == nil && !n.scalar.Exists() }

// A table may change until the file ends, and be held in several places.
type table struct {
	entries map[string]node // by [keyOf]
	offset  int

	isBeingBuilt bool
	built        built
}

func (t *table) set(key string, value node) {
	if value.isNil() {
		delete(t.entries, key)
		return
	}
	if t.entries == nil {
		t.entries = map[string]node{}
	}
	t.entries[key] = value
}

// keyOf spells a key as a member's name. The spelling does not depend on the table's other keys, as that of
// format.Map does, because one table may be a list, a sparse list and a record in three saves.
func keyOf(key schema.Value) string {
	switch f, _ := key.Float(); {
	case key.Kind() == schema.StringValue:
		return textKey(key.Text())
	case key.Kind() == schema.FloatValue && f == math.Trunc(f) && f >= math.MinInt64 && f < math.MaxInt64:
		return strconv.FormatInt(int64(f), 10)
	}
	return key.String()
}

func itemKey(index int) string { return strconv.Itoa(index + 1) }

// textKey puts quotes round text that would pass for a key of another kind, or for one in such quotes.
func textKey(text string) string {
	if scalarKey(strings.Trim(text, `"`)).Exists() {
		return `"` + text + `"`
	}
	return text
}

// keyValue is the reverse of [keyOf].
func keyValue(name string) schema.Value {
	if key := scalarKey(name); key.Exists() {
		return key
	}
	if len(name) > 2 && textKey(name[1:len(name)-1]) == name {
		return schema.String(name[1 : len(name)-1])
	}
	return schema.String(name)
}

// scalarKey returns the number or the boolean that a name spells, if any.
func scalarKey(name string) schema.Value {
	if name == "true" || name == "false" {
		return schema.Bool(name == "true")
	}
	if name == "" || (!isDigit(name[0]) && name[0] != '-' && name[0] != 'I') {
		return schema.Value{}
	}
	if key, isNumber := parseNumber(name); isNumber && keyOf(key) == name {
		return key
	}
	return schema.Value{}
}

// A built value comes with its depth, and with about the bytes that it has when written out.
type built struct {
	value       schema.Value
	depth, size int
}

// A builder turns tables into values, and copies those that are shared.
type builder struct {
	text   []byte
	limits limit.Limits
	copied int64
}

func (b *builder) build(n node, level int) (built, error) {
	t := n.table
	switch {
	case t == nil:
		return built{value: n.scalar, size: 1 + len(n.scalar.Text())}, nil
	case t.isBeingBuilt:
		return built{}, cursor.InText(b.text, t.offset, errors.New("this table holds itself, and cycles are not read"))
	case t.built.value.Exists():
		b.copied += int64(t.built.size)
		return t.built, cmp.Or(b.limits.CheckInflated(t.offset, b.copied), b.limits.CheckNesting(t.offset, level+t.built.depth-1))
	}
	if err := b.limits.CheckNesting(t.offset, level); err != nil {
		return built{}, err
	}
	const entrySize = 32
	t.isBeingBuilt, t.built.depth = true, 1
	members := sortedKeys(t)
	for i, m := range members {
		entry, err := b.build(t.entries[m.Key], level+1)
		if err != nil {
			return built{}, err
		}
		members[i].Value = entry.value
		t.built.depth = max(t.built.depth, entry.depth+1)
		t.built.size += entrySize + len(m.Key) + entry.size
	}
	t.isBeingBuilt, t.built.value = false, schema.Object(members...)
	if isSequence(t.built.value) {
		t.built.value = asList(t.built.value)
	}
	return t.built, nil
}

// sortedKeys returns members with no values: integer keys in order, then the others by name.
func sortedKeys(t *table) []schema.Member {
	var integers []int64
	var names []string
	for name := range t.entries {
		if n, isInteger := scalarKey(name).Int(); isInteger {
			integers = append(integers, n)
		} else {
			names = append(names, name)
		}
	}
	slices.Sort(integers)
	slices.Sort(names)
	members := make([]schema.Member, 0, len(t.entries))
	for _, n := range integers {
		members = append(members, schema.Member{Key: strconv.FormatInt(n, 10)})
	}
	for _, name := range names {
		members = append(members, schema.Member{Key: name})
	}
	return members
}
