package formats

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/format/ags"
	"github.com/compatcheck/compatcheck/internal/format/gvas"
	"github.com/compatcheck/compatcheck/internal/format/satisfactory"
)

// An engineFormat is one that a game engine defines, and that its first bytes give away.
type engineFormat struct {
	Format
	sniff func([]byte) bool
}

var engineFormats = []engineFormat{
	{gvas.Format{}, gvas.Sniff},
	{satisfactory.Format{}, satisfactory.Sniff},
	{ags.Format{}, ags.Sniff},
}

func withEngines(byName map[string]Format) map[string]Format {
	for _, engine := range engineFormats {
		byName[engine.Name()] = engine.Format
	}
	return byName
}

func isEngineFormat(f Format) bool {
	return slices.ContainsFunc(engineFormats, func(engine engineFormat) bool { return engine.Name() == f.Name() })
}
