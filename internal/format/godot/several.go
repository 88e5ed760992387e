package godot

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/flaw"
	"github.com/compatcheck/compatcheck/internal/format/wires"
	"github.com/compatcheck/compatcheck/schema"
)

// several is on the root of a file that has more than one value. Dictionaries are a list, as a game saves one for each node.
// Any other values are the members value1, value2 and so on, since each place has a meaning of its own.
var several = format.NewWire("several")

func isSeveral(v schema.Value) bool { return v.IsContainer() && format.WireOf(v) == several }

func keyAt(index int) string { return "value" + strconv.Itoa(index+1) }

func rootOf(values []schema.Value) schema.Value {
	if len(values) == 1 {
		return values[0]
	}
	return joined(values, !slices.ContainsFunc(values, func(v schema.Value) bool { return !isEntity(v) }))
}

func isEntity(v schema.Value) bool { return v.Kind() == schema.ObjectValue && format.WireOf(v) == 0 }

func joined(values []schema.Value, asList bool) schema.Value {
	if asList {
		return several.On(schema.List(values...))
	}
	members := make([]schema.Member, len(values))
	for i, v := range values {
		members[i] = schema.Member{Key: keyAt(i), Value: v}
	}
	return several.On(schema.Object(members...))
}

// valuesOf is the reverse of [rootOf].
func valuesOf(root schema.Value) ([]schema.Value, error) {
	switch {
	case !isSeveral(root):
		return []schema.Value{root}, nil
	case root.Len() == 0:
		return nil, errors.New("a file needs a value")
	}
	values := root.Items()
	for i, m := range root.Members() {
		if m.Key != keyAt(i) {
			return nil, fmt.Errorf("the file's values have no names, so %.40q cannot take the place of %s", m.Key, keyAt(i))
		}
		values = append(values, m.Value)
	}
	return values, nil
}

// asSeveral gives a root that has been read the one shape or the other.
func asSeveral(root schema.Value, asList bool) schema.Value {
	values, _ := valuesOf(root)
	return wires.Marked(joined(values, asList), root.Style()&(withoutLength|withNewNames))
}

// settled gives a save the shape of its type, which may be nil, where the file leaves that open.
func settled(v schema.Value, root *schema.Type) schema.Value {
	if root != nil && root.Wire == several.String() {
		v = asSeveral(v, root.Kind != schema.KindStruct && root.Kind != schema.KindMap)
	}
	return wires.Paired(v, root)
}

func unify(saves []schema.Value) []schema.Value {
	if !slices.ContainsFunc(saves, isSeveral) {
		return saves
	}
	asList := !slices.ContainsFunc(saves, func(v schema.Value) bool { return isSeveral(v) && v.Kind() == schema.ObjectValue })
	saves = slices.Clone(saves)
	for i, v := range saves {
		saves[i] = asSeveral(v, asList)
	}
	return saves
}

// deepFlaws tries no limit on a file of several values, whose root is no level to a loader.
func deepFlaws(codec format.Codec, file []byte, maxSize, maxDepth, levelSize int) []format.Flaw {
	if v, _ := codec.Decode(file, nil); isSeveral(v) {
		maxDepth = 0
	}
	return flaw.Deep(codec, file, maxSize, maxDepth, levelSize)
}
