package all

import (
	"github.com/compatcheck/compatcheck/internal/format/msgpack"
	"github.com/compatcheck/compatcheck/internal/format/registry"
)

func init() { registry.Add(&msgpack.Definition, "cbor") }
