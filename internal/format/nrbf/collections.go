package nrbf

import (
	"math/big"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// A collection is how one of .NET's classes stores its content. The value shows the content alone, and Encode works out the rest.
type collection struct {
	class string
	// arrays are the members with the content: one of items, one of pairs, or one of keys and one of values.
	arrays   []string
	hasPairs bool
	// count is the member that says how much of the arrays is in use, and head the one that says where that starts.
	count, head string
	// capacity is the member that says how many buckets to make.
	capacity string
	// constants are the other members that no game chooses, with a value that is always right.
	constants []schema.Member
	// isHashed means that the member "Comparer" tells keys apart.
	isHashed bool
}

const (
	generics    = "System.Collections.Generic."
	pairClass   = generics + "KeyValuePair`2"
	comparerKey = "Comparer"
)

func zeros(keys ...string) (members []schema.Member) {
	for _, key := range keys {
		members = append(members, schema.Member{Key: key, Value: schema.Int(0)})
	}
	return members
}

var (
	list       = collection{class: generics + "List`1", arrays: []string{"_items"}, count: "_size", constants: zeros("_version")}
	dictionary = collection{
		class: generics + "Dictionary`2", arrays: []string{"KeyValuePairs"}, hasPairs: true, capacity: "HashSize", constants: zeros("Version"), isHashed: true,
	}

	collections = []*collection{
		&list, &dictionary,
		{class: generics + "HashSet`1", arrays: []string{"Elements"}, capacity: "Capacity", constants: zeros("Version"), isHashed: true},
		{class: generics + "Stack`1", arrays: []string{"_array"}, count: "_size", constants: zeros("_version")},
		{class: generics + "Queue`1", arrays: []string{"_array"}, count: "_size", head: "_head", constants: zeros("_head", "_tail", "_version")},
		{class: generics + "LinkedList`1", arrays: []string{"Data"}, count: "Count", constants: zeros("Version")},
		{class: generics + "SortedSet`1", arrays: []string{"Items"}, count: "Count", constants: zeros("Version")},
		{class: generics + "TreeSet`1", arrays: []string{"Items"}, count: "Count", constants: zeros("Version")}, // inside a SortedDictionary
		{class: generics + "SortedList`2", arrays: []string{"keys", "values"}, count: "_size", constants: zeros("version")},
		{class: "System.Collections.ArrayList", arrays: []string{"_items"}, count: "_size", constants: zeros("_version")},
		{class: plainStack, arrays: []string{"_array"}, count: "_size", constants: zeros("_version")},
		{class: "System.Collections.SortedList", arrays: []string{"keys", "values"}, count: "_size", constants: zeros("version")},
		{
			class: "System.Collections.Queue", arrays: []string{"_array"}, count: "_size", head: "_head",
			constants: append(zeros("_head", "_tail", "_version"), schema.Member{Key: "_growFactor", Value: schema.Int(200)}),
		},
		{
			class: "System.Collections.Hashtable", arrays: []string{"Keys", "Values"}, capacity: "HashSize",
			constants: append(zeros("Version"), schema.Member{Key: "LoadFactor", Value: primitives[single].wire.On(schema.Float(0.72))}),
		},
	}
)

// plainStack grows by doubling, so its array must never be empty.
const plainStack = "System.Collections.Stack"

// listPrefix is before the names of List's members in a class that derives from it.
const listPrefix = "List`1+"

// A form is a collection with its type's arguments.
type form struct {
	*collection
	base typeName
	// elements are the types of the arrays' items. There are none for a derived Dictionary that has never held anything.
	elements  []typeName
	isDerived bool
}

// formOf returns nil for a class that is no collection.
func formOf(class typeName, isDerived bool) *form {
	name, spelt := class.generic()
	i := slices.IndexFunc(collections, func(c *collection) bool { return c.class == name })
	if _, rank := class.element(); i < 0 || rank > 0 {
		return nil
	}
	f, arguments := &form{collection: collections[i], base: class, isDerived: isDerived}, class.arguments()
	switch {
	case f.hasPairs && isDerived && spelt == "":
	case f.hasPairs && len(arguments) == 2:
		f.elements = []typeName{{name: pairClass + spelt}}
	case !strings.Contains(name, "`"):
		f.elements = slices.Repeat([]typeName{{name: plainTypes[objectType]}}, len(f.arrays))
	case len(arguments) == len(f.arrays) && !f.hasPairs:
		for _, argument := range arguments {
			f.elements = append(f.elements, parseArgument(argument))
		}
	default:
		return nil
	}
	return f
}

// key returns the name that a member of the collection has in the file.
func (f *form) key(name string) string {
	if f.isDerived && f.collection == &list {
		return listPrefix + name
	}
	return name
}

func (f *form) isBookkeeping(key string) bool {
	isNamed := func(name string) bool { return name != "" && f.key(name) == key }
	return isNamed(f.count) || isNamed(f.capacity) || slices.ContainsFunc(f.arrays, isNamed) ||
		slices.ContainsFunc(f.constants, func(m schema.Member) bool { return isNamed(m.Key) })
}

// isDefaultComparer finds what EqualityComparer<T>.Default is in one runtime or another.
func isDefaultComparer(n *node) bool {
	if n == nil || n.class.library != "" || len(n.members) > 0 {
		return false
	}
	name, _ := n.class.generic()
	return strings.HasPrefix(name, generics) && (strings.Contains(name, "EqualityComparer") || name == generics+"InternalStringComparer")
}

// defaultComparer returns one that every runtime has for the keys.
func (f *form) defaultComparer() schema.Value {
	key, class := f.base.arguments()[0], "ObjectEqualityComparer`1"
	if t := parseArgument(key); primitiveNamed(t) != 0 || t.String() == plainTypes[stringType] {
		class = "GenericEqualityComparer`1"
	}
	return schema.Object(schema.Member{Key: typeKey, Value: schema.String(generics + class + "[[" + key + "]]")})
}

// bucketsFor returns a prime with room to spare, which a Hashtable takes on trust.
func bucketsFor(count int) int64 {
	buckets := int64(2*count + 3)
	for !big.NewInt(buckets).ProbablyPrime(0) {
		buckets += 2
	}
	return buckets
}
