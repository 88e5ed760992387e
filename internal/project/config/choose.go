package config

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
)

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
