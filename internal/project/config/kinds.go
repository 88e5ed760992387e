package config

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
)

// Kinds returns a whole configuration for each kind of save. Without "kinds", that is c alone.
func (c *Config) Kinds() []*Config {
	if len(c.kinds) == 0 {
		return []*Config{c}
	}
	return c.kinds
}

// readKinds reads the keys beside "kinds" again for each kind, as its defaults.
func (c *Config) readKinds(root, kinds *yamlfile.Node) error {
	if len(kinds.Entries) == 0 {
		return kinds.Errorf("kinds must name each kind of save, as in kinds: {world: {versions: [1]}}")
	}
	for _, entry := range kinds.Entries {
		if err := label.CheckName(entry.Key.Text); err != nil {
			return entry.Key.Errorf("%q cannot name a kind: %v", entry.Key.Text, err)
		}
		kind, err := c.readKind(root, entry)
		if err != nil {
			return err
		}
		for _, other := range c.kinds {
			if strings.EqualFold(other.History, kind.History) {
				return entry.Key.Errorf("the kinds %s and %s would share a history folder; give each its own", other.Kind, kind.Kind)
			}
		}
		c.kinds = append(c.kinds, kind)
	}
	return nil
}

func (c *Config) readKind(root *yamlfile.Node, entry yamlfile.Entry) (*Config, error) {
	kind := Default(c.Dir)
	kind.Path, kind.Kind, kind.History = c.Path, entry.Key.Text, filepath.Join(c.History, entry.Key.Text)
	// These add to the top level's. Every other key replaces it.
	kind.Waivers, kind.Content, kind.Severity = slices.Clone(c.Waivers), slices.Clone(c.Content), maps.Clone(c.Severity)
	for i := range kind.Waivers {
		kind.Waivers[i].Shared = true
	}
	for i := range kind.Content {
		kind.Content[i].Shared = true
	}
	own := *entry.Value
	if own.Kind == yamlfile.Null {
		own.Kind = yamlfile.Mapping
	}
	own.Line, own.Entries = entry.Key.Line, slices.Clone(own.Entries)
	for _, shared := range root.Entries {
		if name := shared.Key.Text; own.Get(name) == nil && !slices.Contains([]string{"kinds", "history", "waivers", "content", "severity"}, name) {
			own.Entries = append(own.Entries, shared)
		}
	}
	if err := kind.readMapping(&own, "the kind "+kind.Kind); err != nil {
		return nil, err
	}
	return kind, kind.checkComplete(&own)
}

// BaselineFile returns where the known findings are kept, whether or not the file exists.
func (c *Config) BaselineFile() string {
	return cmp.Or(c.Baseline, filepath.Join(c.History, "baseline.json"))
}
