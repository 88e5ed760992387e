package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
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

// Locate loads the named configuration, or else the nearest one. A Go
// package whose test calls harness.Check needs none.
func Locate(path string) (*Config, error) {
	if path != "" {
		return Load(path)
	}
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	path, err = Find(dir)
	if errors.Is(err, ErrNotFound) && callsHarness() {
		cfg := Default(dir)
		cfg.Target = cfg.Target.OrOwnTest()
		return cfg, nil
	}
	if err != nil {
		return nil, err
	}
	return Load(path)
}

func callsHarness() bool {
	tests, _ := filepath.Glob("*_test.go")
	return slices.ContainsFunc(tests, func(name string) bool {
		source, err := os.ReadFile(name)
		return err == nil && bytes.Contains(source, []byte(`compatcheck/harness"`))
	})
}

// Choose returns the configurations of the named kinds of save, or of all.
func (c *Config) Choose(names []string) ([]*Config, error) {
	var known []string
	var chosen []*Config
	for _, kind := range c.Kinds() {
		known = append(known, kind.Kind)
		if len(names) == 0 || slices.Contains(names, kind.Kind) {
			chosen = append(chosen, kind)
		}
	}
	for _, name := range names {
		if known[0] == "" {
			return nil, errors.New("--kind: the configuration has no kinds")
		}
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("--kind: there is no kind %q%s", name, suggest.Hint(name, known))
		}
	}
	return chosen, nil
}

// InKind says of an error which kind of save it is about, where there are several.
func (c *Config) InKind(err error) error {
	if err == nil || c.Kind == "" {
		return err
	}
	return fmt.Errorf("kind %s: %w", c.Kind, err)
}
