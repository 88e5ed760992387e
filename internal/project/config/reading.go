package config

import (
	"fmt"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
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

// applyReading puts the configuration's limits in force. Where kinds differ, the highest holds.
func (c *Config) applyReading() {
	var most limit.Limits
	for _, kind := range c.Kinds() {
		own := kind.Reading
		most = limit.Limits{File: max(most.File, own.File), Inflated: max(most.Inflated, own.Inflated), Nesting: max(most.Nesting, own.Nesting)}
	}
	limit.Configure(most)
}
