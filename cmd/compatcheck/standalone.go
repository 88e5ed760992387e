package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/base/parallel"
	"github.com/compatcheck/compatcheck/internal/command/adopt"
	"github.com/compatcheck/compatcheck/internal/command/ci"
	"github.com/compatcheck/compatcheck/internal/command/inspect"
	"github.com/compatcheck/compatcheck/internal/command/jsonschema"
	"github.com/compatcheck/compatcheck/internal/command/savediff"
	"github.com/compatcheck/compatcheck/internal/demo"
	"github.com/compatcheck/compatcheck/internal/demo/bugs"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target/conformance"
	"github.com/compatcheck/compatcheck/reports"
)

const (
	foldersUsage = "each save is a folder of files"
	engineUsage  = "for AGS, the `release` of the engine that loads, such as 3.6.1"
)

// exactly names the arguments that a command needs, where cobra would only count them.
func exactly(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != len(names) {
			return fmt.Errorf("usage: %s %s", cmd.CommandPath(), strings.Join(names, " "))
		}
		return nil
	}
}

func (a *app) initCommand() *cobra.Command {
	options := adopt.Options{Dir: "."}
	jobs := ci.Options{Release: version()}
	cmd := &cobra.Command{
		Use: "init [PATH...] [-- COMMAND...]", Short: "Write the configuration, and a history inferred from real saves",
		Long: `Each PATH, a folder or a file, holds one version's saves, oldest first. One folder
of stamped saves is sorted by stamp. What follows -- becomes the resave command, or
with --adapter the serve command. In a project that has a configuration, --adapter
and --ci write only their own files.`,
		Example: "  compatcheck init saves/1.0 saves/1.1\n  compatcheck init saves -- python3 game.py {in} {out}\n  compatcheck init --go ./save\n  compatcheck init saves --adapter csharp -- mono Game.exe\n  compatcheck init --ci github",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			options.Paths, options.Limits = args, a.limits()
			if cmd.ArgsLenAtDash() >= 0 {
				options.Paths, options.Resave = args[:cmd.ArgsLenAtDash()], args[cmd.ArgsLenAtDash():]
			}
			if a.config != "" {
				options.Dir = filepath.Dir(a.config)
				if filepath.Base(a.config) != "compatcheck.yaml" {
					return fmt.Errorf("init writes compatcheck.yaml, so --config can only choose its folder, as in %s", filepath.Join(options.Dir, "compatcheck.yaml"))
				}
			}
			var result *adopt.Result
			switch {
			case cmd.Flags().Changed("ci"):
				result, err = adopt.InitWithCI(cmd.Context(), options, jobs)
			case cmd.Flags().Changed("shards"):
				err = errors.New("--shards is for the jobs that --ci writes")
			default:
				result, err = adopt.Init(cmd.Context(), options)
			}
			if err != nil {
				return err
			}
			return a.print(result, true, withoutStyle(result.WriteText))
		},
	}
	cmd.Flags().StringVar(&options.Go, "go", "", "the Go `package` that saves the game; it is given a test if none calls harness.Check")
	cmd.Flags().StringSliceVar(&options.Tags, "tags", nil, "with --go, the build `tags` that the package needs")
	cmd.Flags().StringVar(&options.Adapter, "adapter", "", "write the adapter of this `name`: "+strings.Join(adopt.Adapters(), ", "))
	cmd.Flags().StringVar(&jobs.System, "ci", "", "write the gate, nightly and release jobs of this `system`: github or gitlab")
	cmd.Flags().IntVar(&jobs.Shards, "shards", 1, "with --ci, share the gate among this many `jobs`, and merge their results")
	cmd.Flags().StringVar(&options.Format, "format", "", "the saves' format, such as gzip+json, or adapter to have the game read them (default: detected)")
	cmd.Flags().BoolVar(&options.Folders, "folders", false, foldersUsage)
	cmd.Flags().StringVar(&options.Stamp, "stamp", "", "JSON `pointer` to the version in a save, or none (default: looked for)")
	return cmd
}

func (a *app) diffCommand() *cobra.Command {
	var options savediff.Options
	cmd := &cobra.Command{
		Use: "diff OLD NEW", Short: "Compare two saves, folders of saves, schemas or AGS projects; exit 1 if old saves break", Args: exactly("OLD", "NEW"),
		Long:    diffHelp,
		Example: "  compatcheck diff saves/1.0 saves/1.1\n  compatcheck diff compat/1/schema.yaml compat/2/schema.yaml",
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := config.Beginning(a.config)
			if err != nil && a.config != "" {
				return err // a broken configuration matters only if it was named
			}
			options.Limits = a.limits()
			if err == nil {
				var done func()
				options.Format, done, err = project.StatedFormat(cmd.Context(), cfg)
				defer done()
				if err != nil {
					return err
				}
			}
			var diff *reports.Diff
			err = parallel.UntilCancelled(cmd.Context(), func() (err error) {
				diff, err = options.Diff(args[0], args[1])
				return err
			})
			if err != nil {
				return err
			}
			return a.print(diff, diff.OK, diff.WriteText)
		},
	}
	cmd.Flags().BoolVar(&options.Folders, "folders", false, foldersUsage)
	cmd.Flags().StringVar(&options.Engine, "engine", "", engineUsage)
	return cmd
}

func (a *app) inspectCommand() *cobra.Command {
	var rewrite string
	var summary bool
	cmd := &cobra.Command{
		Use: "inspect FILE", Short: "Show a save, detecting its format", Args: exactly("FILE"),
		Long:    inspectHelp,
		Example: "  compatcheck inspect slot1.sav\n  compatcheck inspect slot1.sav --summary --output json",
		RunE: func(cmd *cobra.Command, args []string) error {
			report, err := inspect.Run(cmd.Context(), args[0], a.config, rewrite, a.kinds, a.limits())
			if err != nil {
				return err
			}
			if summary || rewrite != "" {
				report = report.WithoutValue()
			}
			return a.print(report, true, withoutStyle(report.WriteText))
		},
	}
	cmd.Flags().StringVar(&rewrite, "rewrite", "", "decode the save and encode it again, into this `file`")
	cmd.Flags().BoolVar(&summary, "summary", false, "leave the value out")
	return cmd
}

func (a *app) conformCommand() *cobra.Command {
	return &cobra.Command{
		Use: "conform -- COMMAND...", Short: "Test an adapter that you wrote, through the protocol's echo game",
		Long:    conformHelp,
		Example: "  compatcheck conform -- ruby echo.rb",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("usage: compatcheck conform -- COMMAND...; the command starts the echo game that --help describes")
			}
			result, err := conformance.Run(cmd.Context(), args, ".")
			if err != nil {
				return err
			}
			return a.print(result, result.OK, result.WriteText)
		},
	}
}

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
			return a.publish(report.Result, nil, report.WriteText)
		},
	}
	cmd.Flags().StringArrayVar(&names, "bug", nil, "plant the bug with this `name` in the game")
	cmd.Flags().BoolVar(&list, "list", false, "list the bugs")
	cmd.MarkFlagsMutuallyExclusive("bug", "list")
	a.reporting(cmd).MarkFlagsMutuallyExclusive("write", "list")
	return cmd
}

func (a *app) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use: "explain [RULE]", Short: "Say what a rule means, with an example and the usual fix",
		Example: "  compatcheck explain forward/lost\n  compatcheck explain counts   list one family\n  compatcheck explain          list every rule",
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return errors.New("usage: compatcheck explain [RULE]")
			}
			explanation, err := finding.Explain(append(args, "")[0])
			if err != nil {
				return err
			}
			return a.print(explanation, true, withoutStyle(explanation.WriteText))
		},
	}
}

func jsonSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use: "json-schema config|schema", Short: "Print the JSON Schema of compatcheck.yaml or schema.yaml, for an editor",
		Args: exactly("config|schema"), ValidArgs: jsonschema.Names,
		Example: "  compatcheck json-schema config > compatcheck.schema.json",
		RunE: func(cmd *cobra.Command, args []string) error {
			data, err := jsonschema.Of(args[0])
			if err == nil {
				_, err = cmd.OutOrStdout().Write(data)
			}
			return err
		},
	}
}
