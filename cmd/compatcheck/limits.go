package main

import (
	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/base/limit"
)

// addLimitFlags adds the flags that bound reading. Each takes effect as it is parsed.
func addLimitFlags(root *cobra.Command) {
	var given limit.Limits
	add := func(name, usage string, into *int, parse func(string) (int, error)) {
		root.PersistentFlags().Func(name, usage, func(text string) (err error) {
			*into, err = parse(text)
			limit.Override(given)
			return err
		})
	}
	add("max-size", "read no save larger than this `size` (default 512MB)", &given.File, limit.ParseSize)
	add("max-inflated", "read no save that inflates past this `size` (default 512MB)", &given.Inflated, limit.ParseSize)
	add("max-nesting", "read no save nested more than this many `levels` (default 10000)", &given.Nesting, limit.ParseNesting)
}

// useConfiguredLimits is for a command that needs no project, and so minds a broken one only if it was named.
func (a *app) useConfiguredLimits() error {
	if a.config != "" {
		_, err := config.Load(a.config)
		return err
	}
	if path, err := config.Find("."); err == nil {
		_, _ = config.Load(path)
	}
	return nil
}
