package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/internal/results/redact"
	"github.com/compatcheck/compatcheck/reports"
)

func (a *app) reportCommand() *cobra.Command {
	var baselineFile string
	var baseline *reports.Result
	fresh := a.onProject(func(ctx context.Context, kinds project.Kinds, _ []string) error {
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
	cmd.Flags().StringVar(&a.options.Against, "against", "", "also try the build at this git `ref`, as check does")
	cmd.Flags().StringVar(&a.options.Engine, "engine", "", engineUsage)
	return cmd
}

var flagsOfARun = []string{"seed", "cases", "only", "kind", "against", "engine"}

// reporting gives a command whose outcome is a result every format of the report.
func (a *app) reporting(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringArrayVar(&a.writes, "write", nil, "also write `FORMAT=FILE`, such as html=report.html; may be repeated")
	return cmd
}

// outputsOf returns the formats that a command has.
func outputsOf(cmd *cobra.Command) []string {
	if cmd.Flags().Lookup("write") == nil {
		return []string{"text", "json"}
	}
	return reports.Formats
}

func (a *app) checkFormat(cmd *cobra.Command) error {
	switch outputs := outputsOf(cmd); {
	case slices.Contains(outputs, a.output):
	case slices.Contains(reports.Formats, a.output):
		return fmt.Errorf("--output %s is for check, report, fuzz, merge and demo; %s has %s", a.output, cmd.Name(), strings.Join(outputs, " and "))
	default:
		return fmt.Errorf("--output cannot be %q%s", a.output, suggest.Hint(a.output, outputs))
	}
	return nil
}
