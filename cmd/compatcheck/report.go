package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/progress"
	"github.com/compatcheck/compatcheck/internal/render"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/internal/runner"
	"github.com/compatcheck/compatcheck/internal/suggest"
	"github.com/compatcheck/compatcheck/reports"
)

func (a *app) reportCommand() *cobra.Command {
	var baselineFile string
	var baseline *reports.Result
	fresh := a.onProject(func(ctx context.Context, p *runner.Suite, _ []string) error {
		result, err := p.Check(ctx, a.options)
		if err != nil {
			return err
		}
		return a.publish(render.New(result, baseline), nil)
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
			return a.publish(render.New(result, baseline), nil)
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
	return render.Formats
}

// checkOutputs comes before the run, so that a long one is not lost to a mistyped name.
func (a *app) checkOutputs(cmd *cobra.Command) (err error) {
	switch outputs := outputsOf(cmd); {
	case slices.Contains(outputs, a.output):
	case slices.Contains(render.Formats, a.output):
		return fmt.Errorf("--output %s is for check, report, fuzz, merge and demo; %s has %s", a.output, cmd.Name(), strings.Join(outputs, " and "))
	default:
		return fmt.Errorf("--output cannot be %q%s", a.output, suggest.Hint(a.output, outputs))
	}
	if a.files, err = render.ParseFiles(a.writes); err != nil {
		return fmt.Errorf("--write: %w", err)
	}
	return nil
}

// printResult is [app.publish] for a command that has a text of its own, and whose JSON is the same for one seed.
func (a *app) printResult(result *reports.Result, text render.Text) error {
	report := render.New(result, nil)
	if a.output != "json" {
		return a.publish(report, text)
	}
	if err := a.writeFiles(report, text); err != nil {
		return err
	}
	return cmp.Or(a.print(render.Repeatable(result), true, text), verdictOf(report))
}

// verdictOf returns the error that chooses the exit code.
func verdictOf(report *render.Report) error {
	switch {
	case report.OK:
		return nil
	case report.HasErrors():
		return errFindings
	}
	return errReported
}

// publish writes the files and standard output, and returns errFindings if the gate fails.
func (a *app) publish(report *render.Report, text render.Text) error {
	unwritten := a.writeFiles(report, text)
	data, err := report.Render(a.output, reports.Style{Color: progress.UseColor(os.Stdout)}, text)
	if err == nil && (unwritten == nil || a.output != "json") {
		_, err = os.Stdout.Write(data)
	}
	return cmp.Or(errors.Join(unwritten, err), verdictOf(report))
}

func (a *app) writeFiles(report *render.Report, text render.Text) error {
	a.progress.Clear()
	report.Tool = version()
	return report.WriteFiles(a.files, text)
}
