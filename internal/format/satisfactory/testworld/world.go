// Package testworld makes Satisfactory saves for tests. It spells out their
// bytes by itself, so that the format's own writer is not its reader's only witness.
package testworld

import (
	"bytes"
	"compress/zlib"
	"crypto/md5" //nolint:gosec // the format's own checksum
	"slices"
)

// A World is one save.
type World struct {
	Version, Build int
	Modded         bool
	Metadata       string
	Streamed       []Level // from version 29
	Persistent     Level
}

// A Level holds objects. A zero Version is the world's.
type Level struct {
	Name      string
	Version   int
	Objects   []Object
	Destroyed []string
}

// An Object is an actor unless it has an Outer. A zero Version is its level's.
type Object struct {
	Class, Path, Outer string
	Version            int
	Components         []string
	Properties         []Property
	Native             []byte
}

func (w World) headerVersion() int {
	for _, pair := range [][2]int{{51, 14}, {41, 13}, {36, 10}, {28, 9}, {26, 8}} {
		if w.Version >= pair[0] {
			return pair[1]
		}
	}
	return 6
}

// File returns the whole save.
func (w World) File() []byte {
	var chunks []byte
	for payload := range slices.Chunk(w.Body(), 1<<17) {
		var stream bytes.Buffer
		z := zlib.NewWriter(&stream)
		_, _ = z.Write(payload) // a buffer takes everything
		_ = z.Close()
		framing := Pack(uint32(0x9E2A83C1), 0, int64(1<<17))
		if w.Version >= 37 {
			framing = Pack(uint32(0x9E2A83C1), 0x22222222, int64(1<<17), uint8(3))
		}
		sizes := Pack(int64(stream.Len()), int64(len(payload)))
		chunks = slices.Concat(chunks, framing, sizes, sizes, stream.Bytes())
	}
	h, sum := w.headerVersion(), md5.Sum(chunks) //nolint:gosec // the format's own checksum
	return Pack(h, w.Version, w.Build, only(h >= 14, "slot"), "Persistent_Level", "?startloc=Test", "Test world", 3600, int64(638e15), uint8(1),
		only(h >= 7, 40), only(h >= 8, w.Metadata, w.Modded), only(h >= 10, "identifier"), only(h >= 11, true),
		only(h >= 12, true, sum[:]), only(h >= 13, false), chunks)
}

var versionData = Pack(0, 522, 1017, 3, uint16(5), uint16(6), uint16(1), 1234, "branch", 1, make([]byte, 16), 7)

// Body returns what the save's chunks inflate to.
func (w World) Body() []byte {
	if w.Version < 29 {
		table, data := w.objects(w.Persistent, w.Version)
		return w.sized(Pack(table, data, refs(w.Persistent.Destroyed)))
	}
	body := Pack(only(w.Version >= 53, versionData), only(w.Version >= 38, 1, "None", 0, 99, 1, "cell", 5), len(w.Streamed))
	for i, level := range w.Streamed {
		version := w.Version
		if w.Version >= 51 && level.Version != 0 {
			version = level.Version
		}
		table, data := w.objects(level, version)
		hasVersionData := version >= 53 && i%2 == 0
		body = Pack(body, level.Name, w.sized(Pack(table, only(i%2 == 0, refs(level.Destroyed)))), w.sized(data),
			only(w.Version >= 51, version), refs(level.Destroyed), only(w.Version >= 53, hasVersionData, only(hasVersionData, versionData)))
	}
	table, data := w.objects(w.Persistent, w.Version)
	byLevel := only(w.Version >= 41, 1, "Persistent_Level")
	return w.sized(Pack(body, w.sized(table), w.sized(data), byLevel, refs(w.Persistent.Destroyed), only(w.Version%2 == 0, 0)))
}

func (w World) sized(part []byte) []byte {
	if w.Version < 37 {
		return Pack(len(part), part)
	}
	return Pack(int64(len(part)), part)
}

func (w World) objects(level Level, levelVersion int) (table, data []byte) {
	table, data = Pack(len(level.Objects)), Pack(len(level.Objects))
	for i, o := range level.Objects {
		isActor, version := o.Outer == "", levelVersion
		if w.Version >= 38 && o.Version != 0 {
			version = o.Version
		}
		place := Pack(true, []float32{0, 0, 0, 1, float32(i), 2.5, -3, 1, 1, 1}, false)
		table = append(table, Pack(isActor, o.Class, Ref(o.Path), only(levelVersion >= 49, 8), only(isActor, place), only(!isActor, o.Outer))...)
		content := Pack(only(isActor, Ref(""), refs(o.Components)), only(version >= 53, uint8(0)), properties(o.Properties, version), false, o.Native)
		data = append(data, Pack(only(w.Version >= 38, version, false), len(content), content, only(version >= 53, i%3 == 2, only(i%3 == 2, versionData)))...)
	}
	return table, data
}

func refs(paths []string) []byte {
	list := Pack(len(paths))
	for _, path := range paths {
		list = Pack(list, Ref(path))
	}
	return list
}
