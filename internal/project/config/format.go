package config

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/registry"
)

// ByAdapter is the format of a game whose adapter has the hooks Decode and Encode.
const ByAdapter = "adapter"

// Converters turn a game's own format into JSON and back.
type Converters struct {
	Decode, Encode []string
	// Dump, or ByAdapter, stands in place of both.
	Dump      []string
	ByAdapter bool
}

// HasOwnFormat reports whether saves are read by the game's own commands or its adapter.
func (c *Config) HasOwnFormat() bool { return registry.IsOwn(c.Format) }

// StatesFormat reports whether the format is one that detection cannot find.
func (c *Config) StatesFormat() bool {
	return c.HasOwnFormat() || slices.ContainsFunc(registry.WrappersOf(c.Format), func(w *format.Wrapper) bool { return w.Sniff == nil })
}

func (c *Config) readFormat(node *yamlfile.Node) error {
	const example = `{decode: [tool, unpack, "{in}", "{out}"], encode: [tool, pack, "{in}", "{out}"]}`
	c.Converters = Converters{ByAdapter: node.Text == ByAdapter}
	own := &c.Converters
	switch {
	case node.Kind == yamlfile.Mapping:
		if err := readKeys(node, "format", command("decode", &own.Decode), command("encode", &own.Encode), dumpCommand(&own.Dump)); err != nil {
			return err
		}
	case !own.ByAdapter && !registry.IsOwn(node.Text):
		return word("format", &c.Format, checkFormat).read(node)
	}
	switch {
	case own.ByAdapter, own.Decode != nil && own.Encode != nil && own.Dump == nil:
		c.Format = registry.Custom.Name
	case own.Dump != nil && own.Decode == nil && own.Encode == nil:
		c.Format = registry.Dump.Name
	default:
		return node.Errorf("a format of your own needs both decode and encode, or else dump alone, as in format: %s", example)
	}
	return nil
}

func dumpCommand(into *[]string) key {
	const example = `[sqlite3, "{in}", .dump]`
	return key{"dump", func(list *yamlfile.Node) error {
		if err := arguments("dump", into, example).read(list); err != nil {
			return err
		}
		if !slices.ContainsFunc((*into)[1:], func(arg string) bool { return strings.Contains(arg, "{in}") }) {
			return list.Errorf(`dump needs "{in}" among its arguments, and no shell splits them: %s`, example)
		}
		return nil
	}}
}
