package satisfactory

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// A reader reads what holds the objects together. Their content is a contentReader's.
type reader struct {
	*unreal.Decoder
	body     []byte
	header   header
	contents []*contentReader
	levelEnd fields
	table    *unreal.Decoder // reads a level's table of objects in step with their data
	members  []schema.Member // of one object
}

// A span is a part of the body.
type span struct{ start, end int }

// A context is what a level's objects inherit.
type context struct {
	version     int
	versionData schema.Value
}

// within returns a streamed level's own context, given the world's.
func (c context) within(level schema.Value) context {
	c.versionData = nearest(level.Get("versionData"), c.versionData)
	if c.version >= sinceLevelVersions {
		c.version = number(level, "version")
	}
	return c
}

func readBody(h header, body []byte, limits limit.Limits) (schema.Value, error) {
	r := &reader{body: body, header: h, levelEnd: levelEnd(h.saveVersion)}
	r.Decoder = unreal.NewDecoder(body, unreal.Dialect{}, limits)
	r.table = r.Beside(unreal.Dialect{})
	if h.saveVersion >= sinceChunks {
		if n := r.length(); n != int64(r.Left()) {
			return schema.Value{}, limit.Errorf(0, "the body should have %d bytes after its length, and has %d: the file is cut off or damaged", n, r.Left())
		}
	}
	save := bodyStart(h.saveVersion).read(r.Decoder, []schema.Member{{Key: "header", Value: h.value}})
	levels, err := r.levels(context{h.saveVersion, schema.Object(save...).Get("versionData")})
	if err != nil {
		return schema.Value{}, err
	}
	var types []schema.Member
	for _, c := range r.contents {
		types = append(types, schema.Member{Key: c.era.String(), Value: c.Types()})
	}
	return schema.Object(append(save,
		schema.Member{Key: "levels", Value: schema.List(levels...)}, schema.Member{Key: "types", Value: schema.Object(types...)})...), nil
}

func (r *reader) length() int64 {
	if r.header.saveVersion < sinceUE5 {
		return int64(r.I32())
	}
	return r.I64()
}

// skip passes over a part of n bytes, to be read later.
func (r *reader) skip(n int64) span {
	if n < 0 || n > int64(r.Left()) {
		r.Fail("a part should have %d bytes, and %d are left", n, r.Left())
		return span{}
	}
	start := r.Offset()
	r.Take(int(n))
	return span{start, r.Offset()}
}

// levels gives the persistent level last.
func (r *reader) levels(world context) ([]schema.Value, error) {
	const smallestLevel = 24
	var levels []schema.Value
	streamed := 0
	if world.version >= sinceLevels {
		streamed = r.Count(smallestLevel)
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	for i := range streamed + 1 {
		level, err := r.level(world, i < streamed)
		if err != nil {
			return nil, fmt.Errorf("/levels/%d: %w", i, err)
		}
		levels = append(levels, level)
	}
	return levels, nil
}

func (r *reader) level(world context, isStreamed bool) (schema.Value, error) {
	if world.version < sinceLevels {
		return r.onlyLevel(world)
	}
	if !isStreamed {
		table, data := r.skip(r.length()), r.skip(r.length())
		return r.withObjects(r.endOfBody(), table, data, world)
	}
	level := []schema.Member{{Key: "name", Value: r.Str()}}
	table, data := r.skip(r.length()), r.skip(r.length())
	level = r.levelEnd.read(r.Decoder, level)
	return r.withObjects(level, table, data, world.within(schema.Object(level...)))
}

// onlyLevel reads the body of a save from before levels.
func (r *reader) onlyLevel(world context) (schema.Value, error) {
	r.table.Seek(r.Offset(), len(r.body))
	for n := r.Count(smallestEntry); n > 0 && r.Err() == nil; n-- { // nothing else says where the table ends
		r.members = readEntry(r.Decoder, r.members[:0], world)
	}
	objects, err := r.objects(world)
	if err != nil {
		return schema.Value{}, err
	}
	return r.Object(append(r.endOfBody(), schema.Member{Key: "objects", Value: objects})...), r.Err()
}

// endOfBody gives the persistent level's own members. It has no name in the file.
func (r *reader) endOfBody() []schema.Member {
	return fields{field("destroyed", destroyedAtEnd.codec())}.read(r.Decoder, []schema.Member{{Key: "name", Value: schema.String("")}})
}

func (r *reader) withObjects(level []schema.Member, table, data span, in context) (schema.Value, error) {
	next := r.Offset()
	r.table.Seek(table.start, table.end)
	r.Seek(data.start, data.end)
	objects, err := r.objects(in)
	if err != nil {
		return schema.Value{}, err
	}
	if destroyed := destroyedInTable.read(r.table); destroyed.Exists() {
		level = append(level, schema.Member{Key: "destroyedInTable", Value: destroyed})
	}
	level = append(level, schema.Member{Key: "objects", Value: objects})
	if r.Left() > 0 {
		level = append(level, schema.Member{Key: "tail", Value: r.KeepRaw(r.Left())})
	}
	r.Seek(next, len(r.body))
	return r.Object(level...), r.Err()
}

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
	c := &contentReader{Decoder: r.Beside(a.dialect(r.header.build)), era: a, known: classLayouts(a.version), byClass: map[string]layouts{}}
	r.contents = append(r.contents, c)
	return c
}
