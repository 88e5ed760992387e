package satisfactory

import (
	"fmt"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// A reader reads what holds the objects together. Their content is a contentReader's.
type reader struct {
	*unreal.Decoder
	body     []byte
	header   header
	limits   limit.Limits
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

func readBody(h header, body []byte, limits limit.Limits) (schema.Value, error) {
	r := &reader{body: body, header: h, limits: limits, levelEnd: levelEnd(h.saveVersion)}
	r.Decoder, r.table = unreal.NewDecoder(body, unreal.Dialect{}, limits), unreal.NewDecoder(body, unreal.Dialect{}, limits)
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
	streamed, last := 0, r.onlyLevel
	if world.version >= sinceLevels {
		streamed, last = r.Count(smallestLevel), r.persistentLevel
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	for i := range streamed + 1 {
		read := r.streamedLevel
		if i == streamed {
			read = last
		}
		level, err := read(world)
		if err != nil {
			return nil, fmt.Errorf("/levels/%d: %w", i, err)
		}
		levels = append(levels, level)
	}
	return levels, nil
}

func (r *reader) streamedLevel(world context) (schema.Value, error) {
	level := []schema.Member{{Key: "name", Value: r.Str()}}
	table, data := r.skip(r.length()), r.skip(r.length())
	level = r.levelEnd.read(r.Decoder, level)
	own := context{world.version, nearest(schema.Object(level...).Get("versionData"), world.versionData)}
	if world.version >= sinceLevelVersions {
		own.version = number(schema.Object(level...), "version")
	}
	return r.withObjects(level, table, data, own)
}

func (r *reader) persistentLevel(world context) (schema.Value, error) {
	table, data := r.skip(r.length()), r.skip(r.length())
	return r.withObjects(r.endOfBody(), table, data, world)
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
