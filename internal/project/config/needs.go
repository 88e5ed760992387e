package config

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
)

func (t *Target) readNeeds(list *yamlfile.Node) error {
	err := texts("needs", &t.Needs, "[engine, data/items.db]").read(list)
	t.Needs = append([]string{}, t.Needs...) // an empty list says something too
	return err
}

// Commands returns every command of a kind's configuration.
func (c *Config) Commands() [][]string {
	t := c.Target
	all := [][]string{t.Resave, t.Serve, t.Build, c.Converters.Decode, c.Converters.Encode, c.Converters.Dump}
	for _, catalogue := range c.Content {
		all = append(all, catalogue.Command)
	}
	for _, version := range c.Versions {
		all = append(all, c.OldBuilds[version].Resave, c.OldBuilds[version].Serve)
	}
	return slices.DeleteFunc(all, func(command []string) bool { return len(command) == 0 })
}
