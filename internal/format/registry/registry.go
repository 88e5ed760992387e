// Package registry lists the formats and the wrappers. Whatever lists them, or asks what one is like, does so here.
package registry

import (
	"cmp"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/ags"
	"github.com/compatcheck/compatcheck/internal/format/binary"
	"github.com/compatcheck/compatcheck/internal/format/gob"
	"github.com/compatcheck/compatcheck/internal/format/gvas"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/internal/format/opaque"
	"github.com/compatcheck/compatcheck/internal/format/satisfactory"
	"github.com/compatcheck/compatcheck/internal/format/wrapper"
)

// Formats are listed to the user, and tried by detection, in this order.
var Formats = withDefaults(
	&json.Definition,
	&gvas.Definition,
	&satisfactory.Definition,
	&ags.Definition,
	&binary.Definition,
	&gob.Definition,
	&opaque.Definition,
)

// Wrappers are listed and tried in this order.
var Wrappers = []*format.Wrapper{
	&wrapper.Gzip,
	&wrapper.Zlib,
	&wrapper.Base64,
}

var (
	// Default is the format of a project that names none.
	Default = &json.Definition
	// Opaque is the format that only the game can read.
	Opaque = &opaque.Definition
	// Custom is a game's own format, which its converters turn into the default one. It has no codec without them.
	Custom = withDefaults(&format.Definition{Name: "custom", Extension: ".sav", ByName: true, HoldsAnyValue: true})[0]
)

func withDefaults(definitions ...*format.Definition) []*format.Definition {
	for _, d := range definitions {
		d.Title = cmp.Or(d.Title, d.Name)
		d.Graph = cmp.Or(d.Graph, Default.Graph)
		d.Dialects = cmp.Or(d.Dialects, Default.Dialects)
	}
	return definitions
}
