// Package engines finds the hooks of a format's engine.
package engines

import (
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/engine/ags"
	"github.com/compatcheck/compatcheck/internal/format/engine/gvas"
	"github.com/compatcheck/compatcheck/internal/format/engine/satisfactory"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/schema"
)

var byFormat = map[string]engine.Engine{
	"gvas":         gvas.Engine,
	"satisfactory": satisfactory.Engine,
	"ags":          ags.Engine,
}

// Of returns the hooks for a format inside any wrappers, and whether an engine defines it. If none does, all are nil.
func Of(f formats.Format) (engine.Engine, bool) {
	hooks, found := byFormat[Name(f)]
	return hooks, found
}

// Name returns a format's name without its wrappers.
func Name(f formats.Format) string {
	name := f.Name()
	return name[strings.LastIndexByte(name, '+')+1:]
}

// Stamp returns where saves of a format name their version, or "". Files are those of saves that are folders.
func Stamp(f formats.Format, versions [][]schema.Value, files []*schema.Field) string {
	if hooks, _ := Of(f); hooks.Stamp != nil && files == nil {
		return hooks.Stamp(versions)
	}
	return infer.FindFolderStamp(versions, files)
}

// Infer is [infer.Series], or what the format's engine has in its place.
func Infer(f formats.Format, versions []infer.Version, stamp string) infer.Result {
	if hooks, _ := Of(f); hooks.Infer != nil && versions[len(versions)-1].Files == nil {
		return hooks.Infer(versions, stamp)
	}
	return infer.Series(versions, stamp)
}

// Read decodes a file with no schema.
func Read(f formats.Format, path string, data []byte) (engine.Save, error) {
	plain, err := formats.Plain(f, data)
	if err != nil {
		return engine.Save{}, err
	}
	value, err := f.Decode(data, nil)
	return engine.Save{Path: path, Data: plain, Value: value}, err
}
