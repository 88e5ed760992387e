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

	body := func() error {
		bodyStart(w.version).write(w.Encoder, save)
		return w.levels(levels, context{w.version, save.Get("versionData")})
	}
	var err error
	if w.version < sinceChunks {
		err = body()
	} else {
		err = w.withLength(body)
	}
	return w.Out, err
}

// withLength puts the length of a part before it.
func (w *writer) withLength(part func() error) error {
	at := len(w.Out)
	if w.version < sinceUE5 {
		w.I32(0)
	} else {
		w.I64(0)
	}
	start := len(w.Out)
	err := part()
	copy(w.Out[at:start], le.AppendUint64(nil, uint64(len(w.Out)-start)))
	return err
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
		write := w.streamedLevel
		if i == streamed {
			write = w.persistentLevel
		}
		if err := write(level, world); err != nil {
			return fmt.Errorf("/levels/%d: %w", i, err)
		}
	}
	return nil
}

func (w *writer) streamedLevel(level schema.Value, world context) error {
	own := context{world.version, nearest(level.Get("versionData"), world.versionData)}
	if w.version >= sinceLevelVersions {
		own.version = number(level, "version")
	}
	w.Str(level.Get("name"))
	if err := w.tableAndObjects(level, own); err != nil {
		return err
	}
	w.levelEnd.write(w.Encoder, level)
	return w.Err()
}

func (w *writer) persistentLevel(level schema.Value, world context) error {
	if err := w.tableAndObjects(level, world); err != nil {
		return err
	}
	w.Put(destroyedAtEnd.codec(), level.Get("destroyed"))
	return w.Err()
}

func (w *writer) tableAndObjects(level schema.Value, in context) error {
	objects := level.Get("objects").Items()
	part := func(write func(schema.Value, context) error, end unreal.Codec, endKey string) error {
		list := func() error {
			w.I32(int32(len(objects)))
			for i, object := range objects {
				if err := write(object, in); err != nil {
					return fmt.Errorf("object %d (%q): %w", i, object.Get("path").Text(), err)
				}
			}
			return nil
		}
		if w.version < sinceLevels {
			return list()
		}
		return w.withLength(func() error {
			err := list()
			w.Put(end, level.Get(endKey))
			return err
		})
	}
	if err := part(w.tableEntry, destroyedInTable.codec(), "destroyedInTable"); err != nil {
		return err
	}
	return part(w.object, onlyRaw, "tail")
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
