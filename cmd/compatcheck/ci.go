package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/command/fetch"
	"github.com/compatcheck/compatcheck/internal/command/release"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/results/redact"
)

func (a *app) fetchCommand() *cobra.Command {
	options := fetch.Options{Progress: a.progress.Set}
	cmd := &cobra.Command{
		Use: "fetch", Short: "Give a fresh clone the commits, submodules and LFS files that the checks read", Args: cobra.NoArgs,
		Long: `fetch brings from origin the history, the files that the configuration names and what target.needs lists,
for the commit that is checked out and for each old build. It leaves every other asset on the server.`,
		Example: "  compatcheck fetch --against origin/main\n  compatcheck fetch --release v1.4",
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := a.findConfig()
			if err != nil {
				return err
			}
			options.Login = os.Getenv(fetch.LoginVariable)
			a.private = redact.New() // to learn what saves hold may take a build of the game, which must not get the token
			fetched, err := fetch.Run(cmd.Context(), cfg, options)
			if err != nil {
				return err
			}
			return a.print(fetched, true, fetched.WriteText)
		},
	}
	cmd.Flags().StringVar(&options.Against, "against", "", "also what check --against needs of this git `ref`")
	cmd.Flags().StringVar(&options.Release, "release", "", "also what report --release needs for this `tag`")
	return cmd
}

// reportRelease runs the gate on today's game, and on the release before a tag's.
func (a *app) reportRelease(ctx context.Context, kinds project.Kinds, tag string) error {
	before, err := release.Before(ctx, kinds[0].Repository, tag)
	if err != nil {
		return fmt.Errorf("--release: %w", err)
	}
	result, err := gate.CheckKinds(ctx, kinds, a.options)
	if err != nil {
		return err
	}
	baseline, skipped := release.Baseline(ctx, kinds, before, a.options)
	result.Skipped = append(result.Skipped, skipped...)
	if baseline != nil {
		result.Since = before
	}
	if ctx.Err() != nil && len(result.Incomplete) == 0 {
		result.Incomplete = []string{"the run was interrupted"}
		result.Settle()
	}
	return a.publish(result, baseline, nil)
}
