package config

import (
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
	"github.com/compatcheck/compatcheck/internal/format/registry"
)

// CustomFormat is the name of a format that the game's own commands convert.
var CustomFormat = registry.Custom.Name

// Converters are the commands that turn a game's own format into JSON and back.
type Converters struct{ Decode, Encode []string }

func (c *Config) readFormat(node *yamlfile.Node) error {
	const example = `{decode: [tool, unpack, "{in}", "{out}"], encode: [tool, pack, "{in}", "{out}"]}`
	if node.Kind != yamlfile.Mapping && node.Text != CustomFormat {
		return word("format", &c.Format, checkFormat).read(node)
	}
	if node.Kind == yamlfile.Mapping {
		if err := readKeys(node, "format", command("decode", &c.Converters.Decode), command("encode", &c.Converters.Encode)); err != nil {
			return err
		}
	}
	if c.Converters.Decode == nil || c.Converters.Encode == nil {
		return node.Errorf("a format of your own needs both decode and encode, as in format: %s", example)
	}
	c.Format = CustomFormat
	return nil
}
