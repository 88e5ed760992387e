package config

import "path/filepath"

// Relative names a path as a result does: from the configuration's folder, with slashes.
func (c *Config) Relative(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		if inside, err := filepath.Rel(c.Dir, absolute); err == nil {
			path = inside
		}
	}
	return filepath.ToSlash(path)
}
