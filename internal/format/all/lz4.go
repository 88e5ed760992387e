package all

import (
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/format/wrapper/lz4"
)

func init() { registry.Wrappers = append(registry.Wrappers, &lz4.Frame, &lz4.Block) }
