// Package registry lists the formats and the wrappers. Whatever lists them, or asks what one is like, does so here.
package registry

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/ags"
	"github.com/compatcheck/compatcheck/internal/format/binary"
	"github.com/compatcheck/compatcheck/internal/format/cbor"
	"github.com/compatcheck/compatcheck/internal/format/gob"
	"github.com/compatcheck/compatcheck/internal/format/godot"
	"github.com/compatcheck/compatcheck/internal/format/gvas"
	"github.com/compatcheck/compatcheck/internal/format/ini"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/internal/format/jsonl"
	"github.com/compatcheck/compatcheck/internal/format/lua"
	"github.com/compatcheck/compatcheck/internal/format/nbt"
	"github.com/compatcheck/compatcheck/internal/format/nrbf"
	"github.com/compatcheck/compatcheck/internal/format/opaque"
	"github.com/compatcheck/compatcheck/internal/format/satisfactory"
	"github.com/compatcheck/compatcheck/internal/format/wrapper"
	"github.com/compatcheck/compatcheck/internal/format/xml"
	"github.com/compatcheck/compatcheck/internal/format/zip"
)

// Formats are listed to the user, and tried by detection, in this order.
var Formats = withDefaults(
	&jsonl.Definition,
	&godot.Text, // before JSON, which var_to_str starts like
	&json.Definition,
	&zip.Definition,
	&gvas.Definition,
	&satisfactory.Definition,
	&ags.Definition,
	&xml.Definition,
	&nrbf.Definition,
	&binary.Definition,
	&gob.Definition,
	&godot.Binary3,
	&godot.Binary4,
	&nbt.Java,
	&nbt.Bedrock,
	&cbor.Definition,
	&lua.Definition,
	&ini.Definition,
	&opaque.Definition,
)

// Wrappers are listed and tried in this order.
var Wrappers = []*format.Wrapper{
	&wrapper.Gzip,
	&wrapper.Zlib,
	&wrapper.Zstd,
	&wrapper.Base64,
	&wrapper.LZString,
	&wrapper.LZStringUTF16,
	&wrapper.Latin1,
	&wrapper.LengthLE,
	&wrapper.LengthBE,
	&wrapper.Varint,
	&wrapper.RawDeflate,
	&wrapper.Header,
	&wrapper.Prefix,
	&wrapper.Suffix,
	&wrapper.Replace,
}

var (
	// Default is the format of a project that names none.
	Default = &json.Definition
	// Opaque is the format that only the game can read.
	Opaque = &opaque.Definition
	// Custom is a game's own format, which its converters turn into the default one. It has no codec without them.
	Custom = withDefaults(&format.Definition{Name: "custom", Extension: ".sav", ByName: true, HoldsAnyValue: true})[0]
	// Dump is one that a command only prints.
	Dump = withDefaults(&format.Definition{Name: "dump", Extension: ".sav", ByName: true})[0]
)

func init() {
	for _, d := range append(slices.Clip(Formats), Custom, Dump) {
		d.Named = Named
	}
}

// Add lists a format before another. It is for package all.
func Add(d *format.Definition, before string) {
	d.Named = Named
	Formats = slices.Insert(Formats, slices.Index(Formats, Format(before)), withDefaults(d)...)
}

func withDefaults(definitions ...*format.Definition) []*format.Definition {
	for _, d := range definitions {
		d.Title = cmp.Or(d.Title, d.Name)
		d.Graph = cmp.Or(d.Graph, Default.Graph)
		d.Dialects = cmp.Or(d.Dialects, Default.Dialects)
	}
	return definitions
}

// IsOwn reports whether a name is that of a format which needs the game's own commands.
func IsOwn(name string) bool { return name == Custom.Name || name == Dump.Name }

// Of returns the definition of a format inside any wrappers.
func Of(f interface{ Name() string }) *format.Definition { return Named(f.Name()) }

// Named is [Of] for a name such as "gzip+json". No name means [Default], and an unknown one [Opaque].
func Named(name string) *format.Definition {
	switch name {
	case "":
		return Default
	case Custom.Name:
		return Custom
	case Dump.Name:
		return Dump
	}
	return cmp.Or(Format(name[strings.LastIndexByte(name, '+')+1:]), Opaque)
}

// Format returns the format that one word names, or nil.
func Format(word string) *format.Definition {
	for _, d := range Formats {
		if d.Name == word {
			return d
		}
	}
	return nil
}

// ProjectIn returns the format whose engine has a game's sources in a folder, or nil.
func ProjectIn(folder string) *format.Definition {
	for _, d := range Formats {
		if d.Engine.ProjectFile == "" {
			continue
		}
		if _, err := os.Stat(filepath.Join(folder, d.Engine.ProjectFile)); err == nil {
			return d
		}
	}
	return nil
}

// FormatNames returns the name of each format.
func FormatNames() (names []string) {
	for _, d := range Formats {
		names = append(names, d.Name)
	}
	return names
}

// WrapperNames returns the name of each wrapper.
func WrapperNames() (names []string) {
	for _, w := range Wrappers {
		names = append(names, w.Name)
	}
	return names
}

// Titles returns, for a message, the formats that have a trait.
func Titles(has func(*format.Definition) bool) (titles []string) {
	for _, d := range Formats {
		if has(d) {
			titles = append(titles, d.Title)
		}
	}
	return titles
}

// SelfDescribing reports whether a format gives values without being told their type.
func SelfDescribing(d *format.Definition) bool { return d != Opaque && !d.NeedsSchema }

// List joins words for a sentence, as in "a, b or c".
func List(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
