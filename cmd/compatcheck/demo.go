package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/demo"
	"github.com/compatcheck/compatcheck/internal/demo/bugs"
)

func (a *app) demoCommand() *cobra.Command {
	var names []string
	var list bool
	cmd := &cobra.Command{
		Use: "demo", Short: "Check a built-in game, with or without a planted bug", Args: cobra.NoArgs,
		Example: "  compatcheck demo\n  compatcheck demo --bug old-key-ignored\n  compatcheck demo --list",
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if list && a.output != "text" && a.output != "json" {
				return fmt.Errorf("--list is printed as text or json, not as %s", a.output)
			}
			if list {
				all := demo.List{Bugs: bugs.All()}
				return a.print(all, true, withoutStyle(all.WriteText))
			}
			planted := make([]bugs.Bug, len(names))
			for i, name := range names {
				if planted[i], err = bugs.Named(name); err != nil {
					return fmt.Errorf("%w\n`compatcheck demo --list` names them all", err)
				}
			}
			report, err := demo.Check(cmd.Context(), a.options, planted...)
			if err != nil {
				return err
			}
			return a.printResult(report.Result, report.WriteText)
		},
	}
	cmd.Flags().StringArrayVar(&names, "bug", nil, "plant the bug with this `name` in the game")
	cmd.Flags().BoolVar(&list, "list", false, "list the bugs")
	cmd.MarkFlagsMutuallyExclusive("bug", "list")
	a.reporting(cmd).MarkFlagsMutuallyExclusive("write", "list")
	return cmd
}
