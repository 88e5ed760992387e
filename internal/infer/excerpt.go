package infer

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// An Excerpter cuts saves down to what inference can still learn from them, so that any number fit in memory.
//
// An excerpt has its save's stamp and shape, and of each collection the entries that show something new.
// It cannot show that an id repeats or a reference dangles, so its save must be checked with [Admit].
type Excerpter struct {
	// Stamp is where saves name their version, or "" if that is still to be found.
	Stamp string

	versions map[string]*versionSoFar // by the likeliest stamp
}

type versionSoFar struct {
	whole, size int // the saves that are held whole, and their bytes
	shown       traits
	// latest has an excerpt for each combination of all that may be stamps.
	latest map[string]schema.Value
}

// A version's saves are cut once so many are held whole, and those come to so many bytes. A cut save has to be read twice.
const fewestWhole, mostWhole = 2, 8 << 20

// Cut returns what to hold of a save of that size. Saves that show nothing new share one excerpt.
func (e *Excerpter) Cut(save schema.Value, size int) (_ schema.Value, isCut bool) {
	likeliest, stamps := e.stampsOf(save)
	version := e.version(spelt(save, likeliest))
	if version.whole < fewestWhole || version.size < mostWhole {
		version.whole++
		version.size += size
		return save, false
	}
	parts, key := news{}, spelt(save, stamps...)
	if version.shown.add(save, parts) || !version.latest[key].Exists() {
		for _, stamp := range stamps {
			parts.noteWayTo(save, stamp)
		}
		version.latest[key] = parts.cut(save, true).Detached()
	}
	return version.latest[key], true
}

func (e *Excerpter) stampsOf(save schema.Value) (likeliest string, all []string) {
	if e.Stamp != "" {
		return e.Stamp, []string{e.Stamp}
	}
	candidates := stampCandidates(save, "", deepestStamp)
	all = sortedSet(mapped(candidates, func(c stampCandidate) string { return c.pointer }))
	return bestStamp(candidates, [][]schema.Value{{save}}), all
}

func (e *Excerpter) version(stamp string) *versionSoFar {
	if e.versions == nil {
		e.versions = map[string]*versionSoFar{}
	}
	if e.versions[stamp] == nil {
		e.versions[stamp] = &versionSoFar{latest: map[string]schema.Value{}}
	}
	return e.versions[stamp]
}

// spelt returns a text that tells saves apart by what they have at some pointers.
func spelt(save schema.Value, pointers ...string) string {
	var text []byte
	for _, pointer := range pointers {
		if part := save.At(pointer); !part.IsContainer() {
			text = part.AppendJSON(append(text, pointer...))
		}
	}
	return string(text)
}

// noteWayTo keeps a stamp, and all that is beside it, as an object on the way to one is a struct however large.
func (n news) noteWayTo(save schema.Value, stamp string) {
	for _, segment := range strings.Split(stamp, "/")[1:] {
		members, items, next := save.Members(), save.Items(), save.At("/"+segment)
		for i := range members {
			n.note(&members[i].Value)
		}
		if i := slices.IndexFunc(items, next.Equal); i >= 0 {
			n.note(&items[i])
		}
		save = next
	}
}

// cut leaves enough of a collection that a list does not pass for a tuple, nor a map that is new for a struct.
func (n news) cut(v schema.Value, isNew bool) schema.Value {
	switch v.Kind() {
	case schema.ListValue:
		var kept []schema.Value
		for i, items := 0, v.Items(); i < len(items); i++ {
			if n[&items[i]] || i == 0 || (i <= longestTuple && (isNew || !items[i].IsContainer())) {
				kept = append(kept, n.cut(items[i], n[&items[i]]))
			}
		}
		return schema.List(kept...).WithStyle(v.Style())
	case schema.ObjectValue:
		var kept []schema.Member
		for i, members := 0, v.Members(); i < len(members); i++ {
			if m := &members[i]; n[&m.Value] || i == 0 || len(members) <= mostFields || (isNew && i <= mostFields) {
				kept = append(kept, schema.Member{Key: m.Key, Value: n.cut(m.Value, n[&m.Value])})
			}
		}
		return schema.Object(kept...).WithStyle(v.Style())
	case schema.StringValue:
		return cutText(v, veryLong+4) // still very long, and whole groups of base64
	}
	return v
}

// Admit returns an error unless a save fits the schema that was inferred from its excerpt, and gives the schema its lengths.
func Admit(s *schema.Schema, save schema.Value) error {
	addLengths(s.Root, save)
	return s.Validate(save)
}

func addLengths(t *schema.Type, v schema.Value) {
	switch {
	case !v.IsContainer():
	case t.Kind == schema.KindOptional:
		addLengths(t.Elem, v)
	case t.Kind == schema.KindUnion:
		if arm, content := t.Unwrap(v); arm != nil {
			addLengths(arm.Type, content)
		}
	case t.Kind == schema.KindStruct:
		for _, f := range t.Fields {
			if f.Type.Elem != nil || containerClass(f.Type) != 0 {
				addLengths(f.Type, v.Get(f.Name))
			}
		}
	case containerClass(t) == classOf(v):
		t.SeenLength = widened(t.SeenLength, v.Len())
		for i := range v.Len() {
			addLengths(t.Elem, contentAt(v, i))
		}
	}
}
