package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/command/replay"
	"github.com/compatcheck/compatcheck/internal/command/scan"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/reports"
)

// onProject makes a command's body from one that needs the project open.
func (a *app) onProject(body func(context.Context, project.Kinds, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		cfg, err := a.findConfig()
		if err != nil {
			return err
		}
		a.progress.Set("building and starting the game")
		kinds, err := project.OpenKinds(cmd.Context(), cfg, a.kinds)
		if err != nil {
			return err
		}
		a.progress.Set("")
		err = body(cmd.Context(), kinds, args)
		// The result is out, and what is left behind does not change it.
		if closeErr := kinds.Close(); closeErr != nil {
			a.complain(fmt.Errorf("could not clean up: %w", closeErr))
		}
		return err
	}
}

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "check", Short: "Run the gate: every version's saves through today's loader", Args: cobra.NoArgs,
		Example: "  compatcheck check\n  compatcheck check --against origin/main --output json",
		RunE: a.onProject(func(ctx context.Context, kinds project.Kinds, _ []string) error {
			result, err := gate.CheckKinds(ctx, kinds, a.options)
			if err != nil {
				return err
			}
			return a.printResult(result, result.WriteText)
		}),
	}
	cmd.Flags().StringVar(&a.options.Against, "against", "", "also fail if a released version differs from what it was at this git `ref`")
	cmd.Flags().StringVar(&a.options.Engine, "engine", "", engineUsage)
	cmd.Flags().BoolVar(&a.options.UpdateBaseline, "update-baseline", false, "record today's errors as known, so that only new ones fail")
	return cmd
}

func (a *app) replayCommand() *cobra.Command {
	return &cobra.Command{
		Use: "replay [ID...]", Short: "Run stored findings again: fixed, still failing, or error",
		Example: "  compatcheck replay 3f9a1c\n  compatcheck replay          every stored finding",
		RunE: a.onProject(func(ctx context.Context, kinds project.Kinds, ids []string) error {
			replay, err := replay.Run(ctx, kinds, ids, a.options)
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
	inProject := a.onProject(func(ctx context.Context, kinds project.Kinds, args []string) error {
		a.scanned = args
		scan, err := scan.Run(ctx, kinds, args[0], a.options)
		if err != nil {
			return err
		}
		return a.printScan(scan)
	})
	cmd := &cobra.Command{
		Use: "scan DIR", Short: "Say of each save in a folder whether it loads, changing none", Args: exactly("DIR"),
		Example: "  compatcheck scan saves\n  compatcheck scan saves --against Game.agf",
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := a.findConfig(); a.options.Against == "" && (a.config != "" || !errors.Is(err, config.ErrNotFound)) {
				return inProject(cmd, args)
			}
			switch scan, err := scan.ByEngine(cmd.Context(), args[0], a.options, a.limits()); {
			case err != nil:
				return err
			case scan != nil:
				return a.printScan(scan)
			case a.options.Against != "":
				scannable := registry.Titles(func(d *format.Definition) bool { return d.Engine.Scan != nil })
				return fmt.Errorf("%s: --against is for %s saves, and there are none here", args[0], registry.List(scannable, "and"))
			}
			return inProject(cmd, args)
		},
	}
	cmd.Flags().StringVar(&a.options.Against, "against", "", "judge by the engine's load rules against this save, folder or AGS project (a `path`)")
	cmd.Flags().StringVar(&a.options.Engine, "engine", "", engineUsage)
	return cmd
}

// printScan tells a scan that found an error from one that could not test every save.
func (a *app) printScan(scan *reports.Scan) error {
	if err := a.print(scan, !scan.HasErrors(), scan.WriteText); err != nil || scan.OK {
		return err
	}
	return errReported
}
