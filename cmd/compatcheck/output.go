package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/base/cilog"
	"github.com/compatcheck/compatcheck/internal/base/progress"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/base/termtext"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/results/keepout"
	"github.com/compatcheck/compatcheck/internal/results/redact"
	"github.com/compatcheck/compatcheck/internal/results/reportfile"
	"github.com/compatcheck/compatcheck/reports"
)

// redactor knows what is private in all that this command has read.
func (a *app) redactor() *redact.Redactor {
	a.readPrivate.Do(func() { a.private = project.Redactor(a.project, a.scanned...) })
	return a.private
}

// print redacts a result in place and writes it in the chosen form. It returns errFindings if it is not ok.
func (a *app) print(result any, ok bool, text reports.Text) error {
	if !a.showsValues {
		a.redactor().Value(result)
	}
	data, err := a.inTextOrJSON(result, text)
	shown := a.show(data, err, text)
	switch {
	case !ok:
		return errFindings
	case !shown:
		return errReported
	}
	return nil
}

func (a *app) inTextOrJSON(result any, text reports.Text) ([]byte, error) {
	if a.output == "json" {
		return reports.JSON(result)
	}
	return text.Render(styleOfStdout())
}

func styleOfStdout() reports.Style { return reports.Style{Color: progress.UseColor(os.Stdout)} }

// printResult publishes what a run has returned, with the result's own text.
func (a *app) printResult(result *reports.Result, err error) error {
	if err != nil {
		return err
	}
	return a.publish(result, nil, result.WriteText)
}

// publish writes the files and standard output, each whatever becomes of the others. The baseline and the text may be nil.
func (a *app) publish(result, baseline *reports.Result, text reports.Text) error {
	a.redactor().Value(result)
	a.redactor().Value(baseline)
	report := reports.Report{Result: result, Baseline: baseline, Tool: version(), Text: text}
	unwritten := reportfile.Write(report, a.files)

	data, err := report.Render(a.output, styleOfStdout())
	if a.output == "json" && text != nil {
		data, err = reports.JSON(result.Repeatable())
	}
	shown := a.show(data, err, result.WriteText)
	a.complain(unwritten)
	switch {
	case finding.HasError(result.Findings):
		return errFindings
	case !result.OK || !shown || unwritten != nil:
		return errReported
	}
	return nil
}

// show writes to standard output. If that fails, it writes the text to standard error, so that the work is not lost.
func (a *app) show(data []byte, err error, text reports.Text) (shown bool) {
	a.progress.Clear()
	if err == nil {
		_, err = os.Stdout.Write(data)
	}
	// A reader that has left, as head does, has had all that it wants.
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return true
	}
	data, _ = text.Render(reports.Style{})
	_, _ = os.Stderr.Write(data) // there is nowhere else
	a.complain(fmt.Errorf("cannot print the result: %w", err))
	return false
}

// complain writes an error, if there is one, to standard error.
func (a *app) complain(err error) {
	if err == nil {
		return
	}
	a.progress.Clear()
	var text bytes.Buffer
	for _, line := range termtext.Lines(a.redactor().Text(err.Error())) {
		fmt.Fprintln(&text, "compatcheck:", line)
	}
	_, _ = os.Stderr.Write(cilog.Text(text.Bytes())) // the exit code says it too
}

// fail reports an error that left no result.
func (a *app) fail(err error) {
	a.complain(err)
	if a.output == "json" {
		data, _ := reports.JSON(map[string]any{"ok": false, "error": a.redactor().Text(err.Error())})
		_, _ = os.Stdout.Write(data) // the exit code says it too
	}
}

func withoutStyle(writeText func(io.Writer) error) reports.Text {
	return func(w io.Writer, _ reports.Style) error { return writeText(w) }
}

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

// checkOutputFiles comes before the run, so that a long one is not lost to a mistyped name.
func (a *app) checkOutputFiles(cmd *cobra.Command, args []string) error {
	var places []keepout.Place
	if a.project != nil {
		places = keepout.OfProject(a.project)
	}
	for _, input := range append([]string{flagText(cmd, "baseline")}, args...) {
		if input != "" {
			places = append(places, keepout.Place{Path: input, What: "an input of this command"})
		}
	}
	var err error
	if a.files, err = reportfile.Parse(a.writes, places...); err != nil {
		return fmt.Errorf("--write: %w", err)
	}
	others := map[string]string{"rewrite": flagText(cmd, "rewrite")}
	if folder := flagText(cmd, "corpus"); folder != "" {
		others["corpus"] = filepath.Dir(fuzz.Corpus(folder).Shelves(""))
	}
	for flag, path := range others {
		if path == "" {
			continue
		}
		if err := keepout.Check(path, places); err != nil {
			return fmt.Errorf("--%s: %w", flag, err)
		}
	}
	return nil
}

// flagText returns "" for a flag that the command does not have.
func flagText(cmd *cobra.Command, name string) string {
	text, _ := cmd.Flags().GetString(name)
	return text
}
