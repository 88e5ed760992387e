package gvas

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// A writing is what a file shares with the saves and arrays inside it.
type writing struct {
	hints map[string]string
	// leavesPlain is for measuring: nothing is compressed.
	leavesPlain bool

	sampleBlocks func() blocks    // nil with no sample
	turns        map[blockKey]int // how often each has been used
}

// A closer turns the opened arrays of one save back into bytes.
type closer struct {
	*writing
	dialect unreal.Dialect
	lists   [2]*unreal.Encoder // with the save's own tags, and with old ones
}

func (w *writing) newCloser(dialect unreal.Dialect, nested schema.Value) *closer {
	c := &closer{writing: w, dialect: dialect}
	c.dialect.Hints, c.dialect.Bytes = w.hints, c.byteArray
	for i, d := range []unreal.Dialect{c.dialect, c.dialect.WithOldTags()} {
		c.lists[i] = unreal.NewEncoder(d, nested.Get(typeTables[i]))
	}
	return c
}

func (c *closer) byteArray(scope string) unreal.Codec { return unreal.Sized(c.rest(scope)) }

// rest is [unreal.Rest] for bytes that may be opened.
func (c *closer) rest(scope string) unreal.Codec {
	return unreal.Codec{Write: func(e *unreal.Encoder, v schema.Value) {
		if !unreal.IsOpened(v) {
			unreal.Rest.Write(e, v)
			return
		}
		data, err := c.close(scope, v)
		if err != nil {
			e.Fail("%w", err)
		}
		e.Out = append(e.Out, data...)
	}}
}

// close is the reverse of open. It also takes a part that is raw.
func (c *closer) close(scope string, v schema.Value) (data []byte, err error) {
	if data, isRaw := unreal.RawBytes(v); isRaw {
		return data, nil
	}
	if !unreal.IsOpened(v) {
		return nil, fmt.Errorf("%s is neither raw bytes nor an opened array", v.Brief())
	}
	f := formOf(v.Get(unreal.FormKey))
	if f.file.Exists() {
		data, err = c.nestedSave(f.file, v)
	} else {
		data, err = c.content(scope, f, v)
	}
	if err != nil {
		return nil, err
	}
	return c.wrap(f, data)
}

func (c *closer) nestedSave(save, v schema.Value) ([]byte, error) {
	for _, keys := range savedAs {
		save = save.With(keys[0], v.Get(keys[1]))
	}
	return c.writeSave(save, nil)
}

func (c *closer) content(scope string, f form, v schema.Value) (data []byte, err error) {
	if list := v.Get(unreal.PropertiesKey); list.Exists() {
		e := c.lists[0]
		if f.oldTags {
			e = c.lists[1]
		}
		if data, err = e.List(scope, list); err != nil {
			return nil, err
		}
	}
	for i, part := range v.Get(unreal.PartsKey).Items() {
		more, err := c.close(scope, part)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", schema.Join("/"+unreal.PartsKey, strconv.Itoa(i)), err)
		}
		data = append(data, more...)
	}
	tail := v.Get(unreal.TailKey)
	if !tail.Exists() {
		return data, nil
	}
	more, err := c.close(unreal.TailScope(scope), tail)
	if err != nil {
		return nil, fmt.Errorf("/%s: %w", unreal.TailKey, err)
	}
	return slices.Concat(data, more), nil
}

// plainSize returns the size of a decoded save once nothing in it is compressed, or false if nothing is.
func plainSize(save schema.Value) (int, bool) {
	if !save.At("/wrapper/compression").Exists() && !hasCompressedArrays(save) {
		return 0, false
	}
	plain, _ := (&writing{leavesPlain: true}).writeSave(save, nil) // what was decoded can be encoded
	return len(plain), true
}
