package runner

import (
	"bytes"
	"errors"
	"os"
	"strings"

	"github.com/compatcheck/compatcheck/internal/project/config"
)

// FindConfig loads the named configuration, or else the nearest one. A Go
// package whose test calls harness.Check needs none.
func FindConfig(path string) (*config.Config, error) {
	if path != "" {
		return config.Load(path)
	}
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	path, err = config.Find(dir)
	if errors.Is(err, config.ErrNotFound) && callsHarness() {
		cfg := config.Default(dir)
		cfg.Target.Go = "."
		return cfg, nil
	}
	if err != nil {
		return nil, err
	}
	return config.Load(path)
}

func callsHarness() bool {
	entries, _ := os.ReadDir(".")
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), "_test.go") {
			if source, err := os.ReadFile(entry.Name()); err == nil && bytes.Contains(source, []byte(`compatcheck/harness"`)) {
				return true
			}
		}
	}
	return false
}
