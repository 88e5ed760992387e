package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/command/merge"
	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/fuzz/search"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
)

const corpusUsage = "the `folder` of inputs that are kept between runs (default: .compatcheck/fuzz beside the configuration)"

func (a *app) fuzzCommand() *cobra.Command {
	var options search.Options
	var shard string
	cmd := &cobra.Command{
		Use: "fuzz", Short: "Search for longer than the gate does, for a time or a number of cases", Args: cobra.NoArgs,
		Long: `fuzz changes valid saves and entries, and puts each to the checks that fit it.
It goes on after a finding, and Ctrl-C ends it early with the findings so far.
With --cases, which here counts the whole run, the result does not depend on time or --jobs.`,
		Example: "  compatcheck fuzz --time 10m\n  compatcheck fuzz --cases 20000 --shard 1/4 --output json > shard1.json",
		PreRunE: func(cmd *cobra.Command, _ []string) (err error) {
			switch timed := cmd.Flags().Changed("time"); {
			case options.Time <= 0:
				return fmt.Errorf("--time must be above 0, not %s", options.Time)
			case timed && a.options.Cases > 0:
				return errors.New("give --time or --cases, not both")
			case a.options.Cases == 0 && !cmd.Flags().Changed("seed"):
				a.options.Seed = 1 + time.Now().UnixMilli()%1e9 // or each night would try the same
			}
			if options.Shard, err = fuzz.ParseShard(shard); err != nil {
				return fmt.Errorf("--shard: %w", err)
			}
			return nil
		},
		RunE: a.onProject(func(ctx context.Context, kinds project.Kinds, _ []string) error {
			options.Options = a.options
			result, err := search.Run(ctx, kinds, options)
			if err != nil {
				return err
			}
			return a.printResult(result, result.WriteText)
		}),
	}
	cmd.Flags().DurationVar(&options.Time, "time", time.Minute, "how long to search, such as 90s or 8h")
	cmd.Flags().StringVar(&shard, "shard", "", "do only part I of N (`I/N`); merge joins the results")
	cmd.Flags().StringVar(&options.Corpus, "corpus", "", corpusUsage)
	return cmd
}

func (a *app) mergeCommand() *cobra.Command {
	var corpusFolder string
	cmd := &cobra.Command{
		Use: "merge RESULT...", Short: "Join the results, stored findings and corpora of fuzzing runs",
		Example: "  compatcheck merge shard*/result.json",
		RunE: func(_ *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("merge needs the files that `compatcheck fuzz --output json` printed")
			}
			cfg, err := a.findConfig()
			if err != nil && (a.config != "" || !errors.Is(err, config.ErrNotFound)) {
				return err
			}
			result, err := merge.Merge(cfg, paths, corpusFolder)
			if err != nil {
				return err
			}
			return a.printResult(result, result.WriteText)
		},
	}
	cmd.Flags().StringVar(&corpusFolder, "corpus", "", corpusUsage)
	return cmd
}
