package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/runner"
	"github.com/compatcheck/compatcheck/reports"
)

// onProject makes a command's body from one that needs the project open.
func (a *app) onProject(body func(context.Context, *runner.Project, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		cfg, err := runner.FindConfig(a.config)
		if err != nil {
			return err
		}
		if cfg.Target.Go != "" {
			a.progress.Set("building " + cfg.Target.Go)
		}
		project, err := runner.Open(cmd.Context(), cfg)
		if err != nil {
			return err
		}
		err = body(cmd.Context(), project, args)
		if closeErr := project.Close(); err == nil {
			return closeErr
		}
		return err
	}
}

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "check", Short: "Run the gate: every version's saves through today's loader", Args: cobra.NoArgs,
		Example: "  compatcheck check\n  compatcheck check --against origin/main --output json",
		RunE: a.onProject(func(ctx context.Context, p *runner.Project, _ []string) error {
			result, err := p.Check(ctx, a.options)
			if err != nil {
				return err
			}
			return a.print(result, result.OK, result.WriteText)
		}),
	}
	cmd.Flags().StringVar(&a.options.Against, "against", "", "also fail if a released version differs from what it was at this git `ref`")
	return cmd
}

func (a *app) freezeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "freeze", Short: "Record the current version: its schema, and saves that today's code wrote", Args: cobra.NoArgs,
		RunE: a.onProject(func(ctx context.Context, p *runner.Project, _ []string) error {
			frozen, err := p.Freeze(ctx, a.options)
			if err != nil {
				return err
			}
			return a.print(frozen, frozen.OK, frozen.WriteText)
		}),
	}
}

func (a *app) replayCommand() *cobra.Command {
	return &cobra.Command{
		Use: "replay [ID...]", Short: "Run stored findings again: fixed, still failing, or error",
		RunE: a.onProject(func(ctx context.Context, p *runner.Project, ids []string) error {
			replay, err := p.Replay(ctx, ids, a.options)
			if err != nil {
				return err
			}
			err = a.print(replay, replay.OK, replay.WriteText)
			if errors.Is(err, errFindings) && !slices.ContainsFunc(replay.Findings, func(f reports.Replayed) bool { return f.Finding != nil }) {
				return errReported
			}
			return err
		}),
	}
}

func (a *app) scanCommand() *cobra.Command {
	return &cobra.Command{
		Use: "scan DIR", Short: "Say of each save in a folder whether it loads, changing none", Args: exactly("DIR"),
		RunE: a.onProject(func(ctx context.Context, p *runner.Project, args []string) error {
			scan, err := p.Scan(ctx, args[0], a.options)
			if err != nil {
				return err
			}
			return a.print(scan, scan.OK, scan.WriteText)
		}),
	}
}
