package all

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/format/wrapper/lz4"
)

func init() {
	registry.Wrappers = slices.Insert(registry.Wrappers, slices.Index(registry.Wrappers, registry.Wrapper("base64")), &lz4.Frame, &lz4.Block)
}
