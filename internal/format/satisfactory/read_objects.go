package satisfactory

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

const smallestEntry = 20 // bytes, in a table of objects

func (r *reader) objects(in context) (schema.Value, error) {
	count := r.table.Count(smallestEntry)
	if n := int(r.I32()); n != count && r.table.Err() == nil {
		r.Fail("the level has %d objects in its table, and data for %d", count, n)
	}
	if err := cmp.Or(r.Err(), r.table.Err()); err != nil {
		return schema.Value{}, err
	}
	objects := make([]schema.Value, 0, count) // hardly more bytes than their table has
	for i := range count {
		r.members = readEntry(r.table, r.members[:0], in)
		if r.table.Err() != nil {
			return schema.Value{}, r.table.Err()
		}
		object, err := r.object(in)
		if err != nil {
			return schema.Value{}, fmt.Errorf("object %d (%q): %w", i, schema.Object(r.members...).Get("path").Text(), err)
		}
		objects = append(objects, object)
	}
	return schema.List(objects...), nil
}

func readEntry(table *unreal.Decoder, members []schema.Member, in context) []schema.Member {
	members = objectName.read(table, members)
	if in.version >= sinceObjectFlags {
		members = objectFlags.read(table, members)
	}
	if members[actorAt].Value.Bool() {
		return actorPlace.read(table, members)
	}
	return objectOuter.read(table, members)
}

// object adds an object's data to its entry in r.members.
func (r *reader) object(in context) (schema.Value, error) {
	members := r.members
	if r.header.saveVersion >= sincePartition {
		members = objectVersion.read(r.Decoder, members)
		in.version = number(schema.Object(members...), "version")
	}
	content := r.skip(int64(r.I32()))
	if in.version >= sinceVersionData {
		members = objectEnd.read(r.Decoder, members)
		in.versionData = nearest(schema.Object(members...).Get("versionData"), in.versionData)
	}
	c := r.contentReader(eraOf(in.version, in.versionData))
	if err := r.Err(); err != nil {
		return schema.Value{}, err
	}
	r.members = c.read(content, members)
	return r.Object(r.members...), c.Err()
}

func (r *reader) contentReader(a era) *contentReader {
	const mostEras = 256 // each has tables of its own, and a real save has two or three
	if i := slices.IndexFunc(r.contents, func(c *contentReader) bool { return c.era == a }); i >= 0 {
		return r.contents[i]
	}
	if len(r.contents) == mostEras {
		r.Fail("the objects have more than %d different versions", mostEras)
	}
	c := &contentReader{Decoder: unreal.NewDecoder(r.body, a.dialect(r.header.build), r.limits), era: a, known: classLayouts(a.version), byClass: map[string]layouts{}}
	r.contents = append(r.contents, c)
	return c
}
