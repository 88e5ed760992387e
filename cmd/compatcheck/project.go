package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/command/bisect"
	"github.com/compatcheck/compatcheck/internal/command/doctor"
	"github.com/compatcheck/compatcheck/internal/command/freeze"
	"github.com/compatcheck/compatcheck/internal/command/merge"
	"github.com/compatcheck/compatcheck/internal/command/replay"
	"github.com/compatcheck/compatcheck/internal/command/review"
	"github.com/compatcheck/compatcheck/internal/command/scan"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/fuzz/search"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/internal/results/redact"
	"github.com/compatcheck/compatcheck/reports"
)

// onProject makes a command's body from one that needs the project open.
func (a *app) onProject(body func(context.Context, project.Kinds, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		cfg, err := a.findConfig()
		if err != nil {
			return err
		}
		if cmd.Name() == "freeze" {
			a.options.NextVersions = freeze.SetAside(cfg)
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
	var shard string
	var budget time.Duration
	cmd := &cobra.Command{
		Use: "check", Short: "Run the gate: every version's saves through today's loader", Args: cobra.NoArgs,
		Example: "  compatcheck check\n  compatcheck check --against origin/main --output json\n" +
			"  compatcheck check --time 30s\n  compatcheck check --shard 1/4 --write json=shard1.json",
		PreRunE: func(cmd *cobra.Command, _ []string) (err error) {
			if cmd.Flags().Changed("time") {
				if budget <= 0 {
					return fmt.Errorf("--time must be above 0, not %s", budget)
				}
				a.options.Deadline = time.Now().Add(budget)
			}
			if cmd.Flags().Changed("shard") {
				a.options.Shard, err = parseShard(shard)
			}
			a.options.Preview = a.previewer()
			return err
		},
		RunE: a.onProject(func(ctx context.Context, kinds project.Kinds, _ []string) error {
			result, questions, err := a.check(ctx, kinds)
			if err != nil {
				return err
			}
			pending := review.Review{Kinds: kinds, Options: a.options, Open: questions}
			return a.publish(result, nil, result.TextWith(pending.Steps(result.OK)...))
		}),
	}
	cmd.Flags().StringVar(&a.options.Against, "against", "", "also fail if a released version differs from what it was at this git `ref`")
	cmd.Flags().StringVar(&a.options.Engine, "engine", "", engineUsage)
	cmd.Flags().BoolVar(&a.options.UpdateBaseline, "update-baseline", false, "record today's errors as known, so that only new ones fail")
	cmd.Flags().DurationVar(&budget, "time", 0, "start no more work after this `long`, such as 30s; stored saves and findings always run")
	cmd.Flags().StringVar(&shard, "shard", "", shardUsage)
	return cmd
}

const shardUsage = "do only part I of N (`I/N`); merge joins the results"

func parseShard(text string) (results.Shard, error) {
	shard, err := results.ParseShard(text)
	if err != nil {
		return shard, fmt.Errorf("--shard: %w", err)
	}
	return shard, nil
}

func (a *app) replayCommand() *cobra.Command {
	return &cobra.Command{
		Use: "replay [ARTIFACT] [ID...]", Short: "Run stored findings again: fixed, still failing, or error",
		Long:    "ARTIFACT is what a CI job kept, as a zip or unpacked. Its findings are copied into the history, and replayed.",
		Example: "  compatcheck replay 3f9a1c\n  compatcheck replay          every stored finding\n  compatcheck replay compatcheck-check.zip",
		RunE: a.onProject(func(ctx context.Context, kinds project.Kinds, args []string) error {
			ids, err := replay.WithArtifact(kinds, args)
			if err != nil {
				return err
			}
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
		return a.printScan(scan.Run(ctx, kinds, args[0], a.options))
	})
	cmd := &cobra.Command{
		Use: "scan DIR", Short: "Say of each save in a folder whether it loads, changing none", Args: exactly("DIR"),
		Example: "  compatcheck scan saves\n  compatcheck scan saves --against Game.agf",
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := a.findConfig(); a.options.Against == "" && (a.config != "" || !errors.Is(err, config.ErrNotFound)) {
				return inProject(cmd, args)
			}
			switch scan, err := scan.ByEngine(cmd.Context(), args[0], a.options, a.limits()); {
			case err != nil || scan != nil:
				return a.printScan(scan, err)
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
func (a *app) printScan(scan *reports.Scan, err error) error {
	if err != nil {
		return err
	}
	if err := a.print(scan, !scan.HasErrors(), scan.WriteText); err != nil || scan.OK {
		return err
	}
	return errReported
}

func (a *app) reportCommand() *cobra.Command {
	var baselineFile, tag string
	var baseline *reports.Result
	fresh := a.onProject(func(ctx context.Context, kinds project.Kinds, _ []string) error {
		if tag != "" {
			return a.reportRelease(ctx, kinds, tag)
		}
		result, err := gate.CheckKinds(ctx, kinds, a.options)
		if err != nil {
			return err
		}
		return a.publish(result, baseline, nil)
	})
	cmd := &cobra.Command{
		Use: "report [RESULT...]", Short: "Say which versions' saves still load, for a release",
		Long: `report runs the gate, or reads the results that earlier runs stored with --write json=FILE.
It says which saves load, what was tested, what changed, and what to tell players.`,
		Example: "  compatcheck report --write html=report.html --write json=result.json\n  compatcheck report result.json --baseline last-release.json --output markdown",
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			if cmd.Flags().Changed("baseline") {
				if baseline, err = results.Read(baselineFile); err != nil {
					return fmt.Errorf("--baseline: %w", err)
				}
				redact.Stored(baseline)
			}
			if len(paths) == 0 {
				return fresh(cmd, nil)
			}
			if i := slices.IndexFunc(flagsOfARun, cmd.Flags().Changed); i >= 0 {
				return fmt.Errorf("--%s is for a fresh run, and cannot change a stored result", flagsOfARun[i])
			}
			result, err := results.ReadAll(paths)
			if err != nil {
				return err
			}
			return a.publish(result, baseline, nil)
		},
	}
	cmd.Flags().StringVar(&baselineFile, "baseline", "", "say what got better or worse since this stored result (a `file`)")
	cmd.Flags().StringVar(&tag, "release", "", "say what got better or worse since the release before this `tag`, whose gate is run too")
	cmd.MarkFlagsMutuallyExclusive("baseline", "release")
	cmd.Flags().StringVar(&a.options.Against, "against", "", "also try the build at this git `ref`, as check does")
	cmd.Flags().StringVar(&a.options.Engine, "engine", "", engineUsage)
	return cmd
}

var flagsOfARun = []string{"seed", "cases", "only", "kind", "against", "engine", "release"}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Start the target, say what it can do, and find what changes from save to save", Args: cobra.NoArgs,
		Example: "  compatcheck doctor",
		RunE: a.onProject(func(ctx context.Context, kinds project.Kinds, _ []string) error {
			diagnosis, err := doctor.Run(ctx, kinds, a.options)
			if err != nil {
				return err
			}
			return a.print(diagnosis, diagnosis.OK, diagnosis.WriteText)
		}),
	}
}

func (a *app) bisectCommand() *cobra.Command {
	var good, bad string
	cmd := &cobra.Command{
		Use: "bisect ID", Short: "Name the commit that brought in a finding", Args: exactly("ID"),
		Long: `Builds earlier commits away from the working tree, and replays a stored finding on each.
A merge stands for all that it brought in; to look inside one, name its branch as --bad.`,
		Example: "  compatcheck bisect 3f9a1c\n  compatcheck bisect 3f9a1c --good v1.4",
		RunE: a.onProject(func(ctx context.Context, kinds project.Kinds, args []string) error {
			found, err := bisect.Run(ctx, kinds, args[0], good, bad, a.options)
			if err != nil {
				return err
			}
			if err := a.print(found, true, found.WriteText); err != nil || !found.Interrupted {
				return err
			}
			return errReported
		}),
	}
	cmd.Flags().StringVar(&good, "good", "", "a git `ref` that is known not to have the finding (default: search back)")
	cmd.Flags().StringVar(&bad, "bad", "", "a git `ref` that has it (default HEAD)")
	return cmd
}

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
	if frozen.OK {
		a.complain(review.Remember(a.project, nil)) // the last check was of another history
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
			options.Shard, err = parseShard(shard)
			return err
		},
		RunE: a.onProject(func(ctx context.Context, kinds project.Kinds, _ []string) error {
			options.Options = a.options
			return a.printResult(search.Run(ctx, kinds, options))
		}),
	}
	cmd.Flags().DurationVar(&options.Time, "time", time.Minute, "how long to search, such as 90s or 8h")
	cmd.Flags().StringVar(&shard, "shard", "", shardUsage)
	cmd.Flags().StringVar(&options.Corpus, "corpus", "", corpusUsage)
	return cmd
}

func (a *app) mergeCommand() *cobra.Command {
	var corpusFolder string
	cmd := &cobra.Command{
		Use: "merge RESULT...", Short: "Join the results and stored findings of shards, and the corpora of fuzzing runs",
		Example: "  compatcheck merge shard*/result.json",
		RunE: func(_ *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("merge needs the files that `compatcheck check --shard I/N` or `compatcheck fuzz` printed with --output json")
			}
			cfg, err := a.findConfig()
			if err != nil && (a.config != "" || !errors.Is(err, config.ErrNotFound)) {
				return err
			}
			return a.printResult(merge.Merge(cfg, paths, corpusFolder))
		},
	}
	cmd.Flags().StringVar(&corpusFolder, "corpus", "", corpusUsage)
	return cmd
}
