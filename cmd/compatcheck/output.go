package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/compatcheck/compatcheck/internal/base/cilog"
	"github.com/compatcheck/compatcheck/internal/base/progress"
	"github.com/compatcheck/compatcheck/internal/base/termtext"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/results/redact"
	"github.com/compatcheck/compatcheck/internal/results/reportfile"
	"github.com/compatcheck/compatcheck/reports"
)

// redactor knows what is private in all that this command has read.
func (a *app) redactor() *redact.Redactor {
	if a.private == nil {
		a.private = project.Redactor(a.project, a.scanned...)
	}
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

// printResult is [app.publish] for a command that has a text of its own.
func (a *app) printResult(result *reports.Result, text reports.Text) error {
	return a.publish(result, nil, text)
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
