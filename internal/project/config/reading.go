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
