package adopt

import (
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/command/jsonschema"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/internal/infer/samples"
	"github.com/compatcheck/compatcheck/schema"
)

func schemaText(s *schema.Schema) []byte {
	const heading = "# Inferred from real saves. It needs no edit: compatcheck learns from the loader what becomes of each value.\n"
	return append([]byte(jsonschema.Modeline(jsonschema.Schema)+heading), s.Marshal()...)
}

// Describe returns the schema of the saves in a folder, and its text, as [Init] would write it for one version.
// Both are nil if the format has no schemas. Previous is the schema of the version before, or nil.
func Describe(dir string, areFolders bool, format formats.Format, stamp string, previous *schema.Schema) (*schema.Schema, []byte, error) {
	read, options := samples.Read, samples.Options{Format: format, Limits: limit.Of(format)}
	if areFolders {
		read, options.Format = samples.ReadFolders, nil // each file may have its own
	}
	set, err := read(dir, options)
	if err == nil {
		err = samples.Assemble([]*samples.Set{set}, nil)
	}
	if err != nil {
		return nil, nil, err
	}
	version := infer.Version{Saves: samples.Values(set.Saves), Files: samples.Fields(set.Saves), Format: format.Name(), Previous: previous}
	s := infer.History(registry.Of(format), []infer.Version{version}, stamp, true).History[0].Schema
	if s == nil {
		return nil, nil, nil
	}
	return s, schemaText(s), nil
}
