package main

import (
	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/project/config"
)

// addLimitFlags adds the flags that bound reading.
func addLimitFlags(root *cobra.Command, given *limit.Limits) {
	add := func(name, usage string, into *int, parse func(string) (int, error)) {
		root.PersistentFlags().Func(name, usage, func(text string) (err error) {
			*into, err = parse(text)
			return err
		})
	}
	add("max-size", "read no save larger than this `size` (default 512MB)", &given.File, limit.ParseSize)
	add("max-inflated", "read no save that inflates past this `size` (default 512MB)", &given.Inflated, limit.ParseSize)
	add("max-nesting", "read no save nested more than this many `levels` (default 10000)", &given.Nesting, limit.ParseNesting)
}

// findConfig returns the configuration, with the flags' limits before its own.
func (a *app) findConfig() (*config.Config, error) {
	cfg, err := config.Locate(a.config)
	if err == nil {
		cfg.OverrideReading(a.limitFlags)
	}
	return cfg, err
}

// limits is for a command that needs no project, and takes a sound one's limits where no flag gives them.
func (a *app) limits() limit.Limits {
	if a.project == nil {
		return a.limitFlags
	}
	return a.project.Reading
}
