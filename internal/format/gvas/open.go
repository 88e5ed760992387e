package gvas

import (
	"bytes"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

const (
	// deepestArray is how many arrays inside each other are opened.
	deepestArray = 8
	// effortPerByte is how often a byte may be looked at, which keeps failed attempts inside each other to linear time.
	effortPerByte = 4 * deepestArray
)

// A reading is what a file shares with the saves and arrays inside it.
type reading struct {
	limits limit.Limits // what is left of them
	hints  map[string]string
	opens  bool

	depth, effort int
	// unopened has what each opened value would otherwise be, by its first member.
	unopened map[*schema.Member]schema.Value
	blocks   blocks // nil unless they are wanted
}

func newReading(size int, limits limit.Limits, root *schema.Type) *reading {
	r := &reading{
		limits: limits.Filled(), hints: unreal.HintsIn(root), opens: unreal.Opens(root),
		effort: effortPerByte * size, unopened: map[*schema.Member]schema.Value{},
	}
	r.spend(size)
	return r
}

// An opener reads the byte arrays of one save. Their tags have tables of their own,
// so that the rest of the save is read the same whether they are opened or not.
type opener struct {
	*reading
	dialect unreal.Dialect
	// lists reads property lists: with the save's own tags, and then with old ones if those differ.
	lists                []*unreal.Decoder
	isUsed, isCompressed bool
}

// newOpener shares the limits of the save's own decoder.
func (r *reading) newOpener(dialect unreal.Dialect, save *unreal.Decoder) *opener {
	o := &opener{reading: r, dialect: dialect}
	o.dialect.Hints = r.hints
	if !r.opens {
		return o
	}
	o.dialect.Bytes = o.byteArray
	o.lists = append(o.lists, save.Beside(o.dialect))
	if o.hasControl() {
		o.lists = append(o.lists, save.Beside(o.dialect.WithOldTags()))
	}
	return o
}

func (o *opener) hasControl() bool { return len(usualControl(o.dialect)) > 0 }

// typeTables names the table of each of an opener's decoders.
var typeTables = []string{"types", "oldTypes"}

// framing returns the save's member "nested", or nothing if no array was opened.
func (o *opener) framing() schema.Value {
	if !o.isUsed {
		return schema.Value{}
	}
	v := schema.Object()
	for i, d := range o.lists {
		if types := d.Types(); types.Len() > 0 {
			v = v.With(typeTables[i], types)
		}
	}
	if o.isCompressed {
		v = v.With("compressed", schema.Bool(true))
	}
	return v
}

func (o *opener) byteArray(scope string) unreal.Codec {
	return unreal.Codec{Read: func(d *unreal.Decoder) schema.Value {
		data := d.Take(d.Count(1))
		if d.Left() > 0 {
			return schema.Bytes(data) // they are enumerators, which the caller goes on to try
		}
		return o.openedOr(schema.Bytes(data), scope, data, d.Depth())
	}}
}

// openedOr returns the data opened, or else as it is. It lies inside that many values of the list being read.
func (o *opener) openedOr(asItIs schema.Value, scope string, data []byte, depth int) schema.Value {
	const ownLevels = 3 // the array, its parts and one of them
	o.limits.Nesting -= depth + ownLevels
	v := o.open(scope, data)
	o.limits.Nesting += depth + ownLevels
	if !v.Exists() {
		return asItIs
	}
	o.isUsed, o.unopened[&v.Members()[0]] = true, asItIs
	return v
}

// open returns nothing for data that holds no property list, or none within the limits.
func (o *opener) open(scope string, data []byte) schema.Value {
	const shortestList = 9
	if !o.opens || len(data) < shortestList || o.depth == deepestArray || o.limits.Nesting <= 0 || o.effort < len(data) {
		return schema.Value{}
	}
	o.effort -= len(data)
	o.depth++
	defer func() { o.depth-- }()

	f, inside := o.peel(data, o.hasControl())
	isCompressed := slices.ContainsFunc(f.layers, isCompression)
	if isCompressed {
		for _, d := range o.lists {
			d.Allow(len(inside))
		}
	}
	members := o.nestedSave(inside, &f)
	if members == nil {
		members = o.content(scope, inside, &f)
	}
	if members == nil {
		return schema.Value{}
	}
	o.isCompressed = o.isCompressed || isCompressed
	return opened(f, members...)
}

func opened(f form, members ...schema.Member) schema.Value {
	if v := f.value(); v.Exists() {
		members = slices.Insert(members, 0, member(unreal.FormKey, v))
	}
	return schema.Object(members...)
}

func raw(data []byte) schema.Value { return schema.Object(member(unreal.RawKey, schema.Bytes(data))) }

// savedAs pairs the members of a save that are the game's with their keys in an opened array.
var savedAs = [][2]string{{"prefix", unreal.PrefixKey}, {"properties", unreal.PropertiesKey}, {"tail", unreal.TailKey}}

func (o *opener) nestedSave(data []byte, f *form) (members []schema.Member) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return nil
	}
	save, err := o.readSave(data)
	if err != nil || !save.Get("properties").Exists() {
		return nil
	}
	o.isCompressed = o.isCompressed || hasCompressedArrays(save)
	for _, keys := range savedAs {
		if v := save.Get(keys[0]); v.Exists() {
			members = append(members, member(keys[1], v))
			save = save.With(keys[0], schema.Value{})
		}
	}
	f.file = save
	return members
}

func hasCompressedArrays(save schema.Value) bool {
	return save.Get(unreal.NestedKey).Get("compressed").Bool()
}

// content reads one property list and its tail, or else the parts that can be found among bytes of the game's own.
func (o *opener) content(scope string, data []byte, f *form) []schema.Member {
	if !startsWithList(data) {
		return withParts(o.parts(scope, data))
	}
	list, size, oldTags := o.list(scope, data)
	if !list.Exists() {
		return nil
	}
	members, tail := []schema.Member{member(unreal.PropertiesKey, list)}, data[size:]
	f.oldTags = oldTags
	switch {
	case len(tail) == 0:
	case string(tail) == usualTail:
		f.layers = append(f.layers, zerosAfter)
	default:
		rest := raw(tail)
		if parts := withParts(o.parts(unreal.TailScope(scope), tail)); parts != nil {
			rest = schema.Object(parts...)
		}
		members = append(members, member(unreal.TailKey, rest))
	}
	return members
}

func withParts(parts []schema.Value) []schema.Member {
	if parts == nil {
		return nil
	}
	return []schema.Member{member(unreal.PartsKey, schema.List(parts...))}
}

func (o *opener) list(scope string, data []byte) (v schema.Value, size int, oldTags bool) {
	for i, d := range o.lists {
		v, size = d.ListIn(data, scope, o.limits.Nesting)
		if v.Exists() {
			return v, size, i > 0
		}
	}
	return v, 0, false
}

// parts returns nil if all of the data would be raw. It stops at a list that is not sound, as the tags after its first may be inside it.
func (o *opener) parts(scope string, data []byte) (parts []schema.Value) {
	add := func(before []byte, part schema.Value) {
		if len(before) > 0 {
			parts = append(parts, raw(before))
		}
		parts = append(parts, part)
	}
	for len(data) > 0 {
		start := unreal.FindTag(data)
		if at := blockOffset(data, start); at >= 0 {
			if block := o.open(scope, data[at:]); block.Exists() {
				add(data[:at], block)
				return parts
			}
		}
		if start < 0 {
			break
		}
		list, size, oldTags := o.list(scope, data[start:])
		if !list.Exists() {
			break
		}
		layers, from, to := sizedList(data, start, start+size)
		add(data[:from], opened(form{layers: layers, oldTags: oldTags}, member(unreal.PropertiesKey, list)))
		data = data[to:]
	}
	if parts != nil && len(data) > 0 {
		parts = append(parts, raw(data))
	}
	return parts
}

// sizedList widens a list's span to the size in front of it, if there is one.
func sizedList(data []byte, start, end int) (layers []string, from, to int) {
	for control := range 2 {
		from = start - control - sizeBytes
		if from < 0 || !isZero(data[start-control:start]) {
			break
		}
		layers = []string{sizeLayer, controlLayer}[:1+control]
		size := control + end - start
		if startsWithSize(data[from:], size) {
			return layers, from, end
		}
		if startsWithSize(data[from:], size+len(usualTail)) && bytes.HasPrefix(data[end:], []byte(usualTail)) {
			return append(layers, zerosAfter), from, end + len(usualTail)
		}
	}
	return nil, start, end
}

// blockOffset returns where a nested save or a compressed block seems to start, with any size, or -1.
// It looks only near the start, and before the first tag if there is one.
func blockOffset(data []byte, firstTag int) int {
	const farthest, farthestZlib = 1024, 16
	head := data[:min(len(data), farthest)]
	if firstTag >= 0 {
		head = head[:min(len(head), firstTag)]
	}
	at := bytes.Index(head, []byte(unreal.ChunkTag[:sizeBytes]))
	if at < 0 {
		at = bytes.Index(head, []byte(magic))
	}
	for i := 0; at < 0 && i <= farthestZlib && i < len(head); i += sizeBytes {
		if startsLikeZlib(data[i:]) {
			at = i
		}
	}
	if at >= sizeBytes && startsWithSize(data[at-sizeBytes:], len(data)-at) {
		return at - sizeBytes
	}
	return at
}
