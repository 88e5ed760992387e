// Package loadrules judges Unreal Engine's GVAS saves by that engine's load rules.
//
// The engine builds a default object of the class that a save names, and lays the save's
// properties over it by name. It leaves out what is at its default, so samples prove that
// a property exists and what its type is, but seldom that one is gone.
package loadrules

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// Engine returns the hooks for GVAS, given its codec's Encode.
func Engine(encode encoder) engine.Engine {
	return engine.Engine{
		Summary: encode.summary, Unpacked: encode.unpacked, Diff: diff, Scan: scan, History: history,
		GapRules: []finding.Rule{finding.SchemaClassUnseen},
		Stamp:    stamp, IgnoresStamp: true, Infer: inferSeries, NeedsRealSave: true,
		Align: align, OmitsDefaults: true, Varies: varies,
	}
}

type encoder func(schema.Value, *schema.Type) ([]byte, error)

const propertiesPath = "/properties"

// framing is the members of a save that are not its properties.
var framing = []string{"header", "prefix", "sizeAfterPrefix", "control", "tail", "types", "wrapper", unreal.FileKey}

// textLayout is the members of a translatable text that decide which others it has.
var textLayout = []string{"flags", "kind", "type"}

func varies(path []string, _ schema.Value) bool {
	return len(path) > 0 && !slices.Contains(framing, path[0]) && !slices.Contains(textLayout, path[len(path)-1]) &&
		!slices.Contains(path, unreal.RawKey) && !slices.Contains(path, unreal.RemovedKey)
}

// whole returns a save in the shape that it has with no schema, even if it was read with one of its properties alone.
func whole(save schema.Value) schema.Value {
	if file := save.Get(unreal.FileKey); file.Exists() {
		return file.With("properties", save.With(unreal.FileKey, schema.Value{}))
	}
	return save
}

func classOf(save schema.Value) string { return save.At("/header/class").Text() }

// bareName returns a class or enum without its package.
func bareName(path string) string { return path[strings.LastIndexAny(path, "./")+1:] }

// sameClass ignores case, as the engine does, and the package where an old engine wrote none.
func sameClass(a, b string) bool {
	if bareName(a) == a || bareName(b) == b {
		a, b = bareName(a), bareName(b)
	}
	return strings.EqualFold(a, b)
}
