package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/command/freeze"
	"github.com/compatcheck/compatcheck/internal/project"
)

func (a *app) freezeCommand() *cobra.Command {
	var amend bool
	var reason string
	cmd := &cobra.Command{
		Use: "freeze [--amend [VERSION] --reason TEXT]", Short: "Record the current version: its schema, its content, and saves that today's code wrote",
		Example: "  compatcheck freeze\n  compatcheck freeze --amend 2 --reason \"gold could always be negative\"",
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case amend && len(args) <= 1:
				return a.amend(cmd.Context(), append(args, "")[0], reason)
			case len(args) > 0 || reason != "":
				return errors.New("usage: compatcheck freeze, or compatcheck freeze --amend [VERSION] --reason TEXT")
			}
			return a.onProject(a.freeze)(cmd, args)
		},
	}
	cmd.Flags().IntVar(&a.options.Saves, "saves", 0, "the most saves to keep (default: 16)")
	cmd.Flags().BoolVar(&amend, "amend", false, "correct a frozen schema that was wrong about what its version wrote")
	cmd.Flags().StringVar(&reason, "reason", "", "why the schema is amended")
	return cmd
}

func (a *app) freeze(ctx context.Context, kinds project.Kinds, _ []string) error {
	frozen, err := freeze.Run(ctx, kinds, a.options)
	if err != nil {
		return err
	}
	a.redactor().Value(frozen.Check())
	return a.print(frozen, frozen.OK, frozen.WriteText)
}

func (a *app) amend(ctx context.Context, version, reason string) error {
	cfg, err := a.findConfig()
	if err != nil {
		return err
	}
	kinds, err := cfg.Choose(a.kinds)
	if err != nil {
		return err
	}
	if len(kinds) > 1 {
		return errors.New("--amend corrects one kind of save; name it with --kind")
	}
	amended, err := freeze.Amend(ctx, kinds[0], version, reason)
	if err != nil {
		return err
	}
	return a.print(amended, true, amended.WriteText)
}
