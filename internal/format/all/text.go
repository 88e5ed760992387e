package all

import (
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/format/toml"
	"github.com/compatcheck/compatcheck/internal/format/yaml"
)

// INI takes much that is TOML, and YAML almost any text.
func init() {
	registry.Add(&toml.Definition, "ini")
	registry.Add(&yaml.Definition, "opaque")
}
