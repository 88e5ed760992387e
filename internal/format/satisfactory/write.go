package satisfactory

import (
	"errors"
	"fmt"

	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// A writer is the reverse of a reader.
type writer struct {
	*unreal.Encoder
	version, build int
	types          schema.Value
	contents       map[era]*contentWriter
	levelEnd       fields
}

func writeBody(save schema.Value) ([]byte, error) {
	const usualObject = 1200 // bytes
	w := &writer{
		Encoder: unreal.NewEncoder(unreal.Dialect{}, schema.Value{}), types: save.Get("types"), contents: map[era]*contentWriter{},
		version: number(save.Get("header"), "saveVersion"), build: number(save.Get("header"), "buildVersion"),
	}
	w.levelEnd = levelEnd(w.version)
	levels, objects := save.Get("levels").Items(), 0
	for _, level := range levels {
		objects += len(level.Get("objects").Items())
	}
	w.Out = make([]byte, 0, objects*usualObject)

	var length span
	if w.version >= sinceChunks {
		length = w.reserveLength()
	}
	bodyStart(w.version).write(w.Encoder, save)
	err := w.levels(levels, context{w.version, save.Get("versionData")})
	w.fillLength(length)
	return w.Out, err
}

// reserveLength leaves room for the length of a part, which fillLength gives once the part is written.
func (w *writer) reserveLength() span {
	start := len(w.Out)
	if w.version < sinceUE5 {
		w.I32(0)
	} else {
		w.I64(0)
	}
	return span{start, len(w.Out)}
}

// fillLength does nothing with the zero span.
func (w *writer) fillLength(room span) {
	copy(w.Out[room.start:room.end], le.AppendUint64(nil, uint64(len(w.Out)-room.end)))
}

func (w *writer) levels(levels []schema.Value, world context) error {
	streamed := len(levels) - 1
	switch {
	case w.Err() != nil:
		return w.Err()
	case streamed < 0 || levels[streamed].Get("name").Text() != "":
		return errors.New("/levels: the last must be the persistent level, which has no name")
	case w.version >= sinceLevels:
		w.I32(int32(streamed))
	case streamed > 0:
		return fmt.Errorf("/levels: save version %d has only one level", w.version)
	}
	for i, level := range levels {
		if err := w.level(level, world, i < streamed); err != nil {
			return fmt.Errorf("/levels/%d: %w", i, err)
		}
	}
	return nil
}

func (w *writer) level(level schema.Value, world context, isStreamed bool) error {
	if isStreamed {
		w.Str(level.Get("name"))
		world = world.within(level)
	}
	objects := level.Get("objects").Items()
	if err := w.part(objects, world, w.tableEntry, destroyedInTable.codec(), level.Get("destroyedInTable")); err != nil {
		return err
	}
	if err := w.part(objects, world, w.object, onlyRaw, level.Get("tail")); err != nil {
		return err
	}
	if isStreamed {
		w.levelEnd.write(w.Encoder, level)
	} else {
		w.Put(destroyedAtEnd.codec(), level.Get("destroyed"))
	}
	return w.Err()
}

// part writes a level's table or its data: something for each object, and then an end, which versions without levels lack.
func (w *writer) part(objects []schema.Value, in context, write func(schema.Value, context) error, end unreal.Codec, endValue schema.Value) error {
	var length span
	if w.version >= sinceLevels {
		length = w.reserveLength()
	}
	w.I32(int32(len(objects)))
	for i, object := range objects {
		if err := write(object, in); err != nil {
			return fmt.Errorf("object %d (%q): %w", i, object.Get("path").Text(), err)
		}
	}
	if w.version >= sinceLevels {
		w.Put(end, endValue)
		w.fillLength(length)
	}
	return nil
}

func (w *writer) tableEntry(object schema.Value, in context) error {
	objectName.write(w.Encoder, object)
	if in.version >= sinceObjectFlags {
		objectFlags.write(w.Encoder, object)
	}
	if object.Get("actor").Bool() {
		actorPlace.write(w.Encoder, object)
	} else {
		objectOuter.write(w.Encoder, object)
	}
	return w.Err()
}

func (w *writer) object(object schema.Value, in context) error {
	if w.version >= sincePartition {
		objectVersion.write(w.Encoder, object)
		in.version = number(object, "version")
	}
	a := eraOf(in.version, nearest(object.Get("versionData"), in.versionData))
	c := w.contents[a]
	if c == nil {
		c = newContentWriter(a, w.build, w.types.Get(a.String()))
		w.contents[a] = c
	}
	size := w.Begin()
	c.Out = w.Out
	c.write(object)
	w.Out = c.Out
	w.End(size)
	if in.version >= sinceVersionData {
		objectEnd.write(w.Encoder, object)
	}
	return errors.Join(c.Err(), w.Err())
}
