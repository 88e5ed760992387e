package ags

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/schema"
)

const (
	listStart, listEnd  = "<Components>", "</Components>"
	componentHeaderSize = 24 // from 3.6.3
	compressedFlag      = 1
	// unusedSize keeps an inflated size that says something else in a component that is not compressed.
	unusedSize = "inflated_size"
)

// components is an object by name. A name that comes again, as Dynamic Sprites does, is followed by #2, #3 and so on.
func (w *walk) components(format int) {
	w.literal(listStart)
	w.record("components", func() {
		for _, m := range w.object.Members() {
			name, _, _ := strings.Cut(m.Key, "#")
			w.within(m.Value, func() { w.writeComponent(name, format) })
		}
		seen := map[string]int{}
		for !w.writing && w.err == nil && !w.ahead(listEnd) {
			name := w.componentName()
			key := name
			seen[name]++
			if seen[name] > 1 {
				key += "#" + strconv.Itoa(seen[name])
			}
			w.record(key, func() { w.readComponent(name, format) })
		}
	})
	w.literal(listEnd)
}

func (w *walk) componentName() string {
	const longest = 64
	name, _, closed := bytes.Cut(w.data[w.pos:min(w.pos+longest, len(w.data))], []byte(">"))
	if !closed || !w.ahead("<") || bytes.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' || r == '#' || r == '/' }) {
		w.failAt(w.pos, "expected a component or %s: the file is cut off or damaged", listEnd)
		return ""
	}
	w.pos += len(name) + 1
	return string(name[1:])
}

// A frame is a component's header.
type frame struct{ flags, version, stored, plain int }

// frame walks the header, and writes the sizes given.
func (w *walk) frame(format int, f frame) frame {
	if format < format363 {
		f.version, f.stored = w.int32("version"), w.word("a component's size", f.stored)
		if format >= formatWideSize && w.word("a component's size", 0) != 0 {
			w.failAt(w.pos-8, "a component is said to be over 4 GB: the file is damaged")
		}
		return f
	}
	size := w.word("a component's header", componentHeaderSize+len(w.held("header_extra")))
	f.flags, f.version = w.int32("flags"), w.int32("version")
	f.stored, f.plain = w.word("a component's size", f.stored), w.word("a component's size", f.plain)
	w.int32("checksum")
	w.span("header_extra", size-componentHeaderSize)
	return f
}

func (w *walk) readComponent(name string, format int) {
	f := w.frame(format, frame{})
	start, payload := w.pos, w.take("the component "+name, f.stored)
	w.literal("</" + name + ">")
	compressed := f.flags&compressedFlag != 0
	if compressed && w.err == nil {
		// No two compressors agree, so only the stream itself gives the same file again.
		w.keep("zlib", schema.Bytes(payload))
		payload = w.inflate(name, start, payload, f.plain)
	} else if format >= format363 && f.plain != f.stored {
		w.keep(unusedSize, schema.Int(int64(f.plain)))
	}
	if w.err != nil {
		return
	}
	inner := &walk{data: payload, values: w.values, limits: w.limits}
	inner.payload(name, f.version)
	w.values = inner.values
	if damage := (*limit.Error)(nil); errors.As(inner.err, &damage) && compressed {
		w.failAt(start, "in the component %s, %d bytes into its inflated data: %w", name, damage.Offset, damage.Cause)
	} else if damage != nil {
		w.failAt(start+damage.Offset, "in the component %s: %w", name, damage.Cause)
	}
	w.keep("data", schema.Object(inner.members...))
}

func (w *walk) inflate(name string, offset int, stream []byte, size int) []byte {
	w.inflated += int64(uint32(size))
	if w.err = w.limits.CheckInflated(offset, w.inflated); w.err != nil {
		return nil
	}
	plain, err := inflate(stream, size)
	if err != nil {
		w.failAt(offset, "the compressed component %s is damaged: %w", name, err)
	}
	return plain
}

// inflate takes memory only as the data arrives.
func inflate(stream []byte, size int) ([]byte, error) {
	r, err := zlib.NewReader(bytes.NewReader(stream))
	if err != nil {
		return nil, err
	}
	plain, err := io.ReadAll(io.LimitReader(r, int64(size)+1))
	if err == nil && len(plain) != size {
		err = fmt.Errorf("it does not inflate to the %d bytes that its header gives", size)
	}
	return plain, err
}

func (w *walk) writeComponent(name string, format int) {
	version, _ := w.object.Get("version").Int()
	inner := newWriter(w.object.Get("data"))
	inner.payload(name, int(version))
	if inner.err != nil {
		w.failAt(0, "in the component %s: %w", name, inner.err)
	}
	stored := inner.data
	if flags, _ := w.object.Get("flags").Int(); format >= format363 && flags&compressedFlag != 0 {
		stored = deflate(inner.data, w.held("zlib"))
	}
	plain := len(inner.data)
	if size, differs := w.object.Get(unusedSize).Int(); differs {
		plain = int(size)
	}
	w.literal("<" + name + ">")
	w.frame(format, frame{stored: len(stored), plain: plain})
	w.data = append(w.data, stored...)
	w.literal("</" + name + ">")
}

// deflate returns the original stream if it still holds the data.
func deflate(plain, original []byte) []byte {
	if was, err := inflate(original, len(plain)); err == nil && bytes.Equal(was, plain) {
		return original
	}
	var stream bytes.Buffer
	z := zlib.NewWriter(&stream)
	_, _ = z.Write(plain) // a buffer takes everything
	_ = z.Close()
	return stream.Bytes()
}
