package config

import (
	"fmt"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
	"github.com/compatcheck/compatcheck/internal/format/registry"
)

func (c *Config) readReading(mapping *yamlfile.Node) error {
	return readKeys(mapping, "reading",
		bound("size", &c.Reading.File, limit.ParseSize),
		bound("inflated", &c.Reading.Inflated, limit.ParseSize),
		bound("nesting", &c.Reading.Nesting, limit.ParseNesting))
}

func bound(name string, into *int, parse func(string) (int, error)) key {
	return word(name, new(string), func(text string) (err error) {
		if *into, err = parse(text); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
}

// shareReading gives every kind the same limits. Where they differ, the highest holds.
func (c *Config) shareReading() {
	var most limit.Limits
	for _, kind := range c.Kinds() {
		own := kind.Reading
		most = limit.Limits{File: max(most.File, own.File), Inflated: max(most.Inflated, own.Inflated), Nesting: max(most.Nesting, own.Nesting)}
	}
	c.OverrideReading(most)
}

// OverrideReading puts limits, such as those of flags, before the configuration's own, in every kind.
func (c *Config) OverrideReading(limits limit.Limits) {
	c.Reading = limits.Or(c.Reading)
	for _, kind := range c.Kinds() {
		kind.Reading = limits.Or(kind.Reading)
	}
}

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
