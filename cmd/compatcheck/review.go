package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/command/review"
	"github.com/compatcheck/compatcheck/internal/command/tracing"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/reports"
)

func (a *app) traceCommand() *cobra.Command {
	return &cobra.Command{
		Use: "trace [VERSION]", Short: "Show what the loader does with every place of a version's saves", Args: cobra.MaximumNArgs(1),
		Example: "  compatcheck trace\n  compatcheck trace 1.2 --output json",
		RunE: a.onProject(func(ctx context.Context, kinds project.Kinds, args []string) error {
			traced, err := tracing.Run(ctx, kinds, append(args, "")[0], a.options)
			if err != nil {
				return err
			}
			return a.print(traced, true, traced.WriteText)
		}),
	}
}

// check runs the gate, and keeps its errors for review.
func (a *app) check(ctx context.Context, kinds project.Kinds) (*reports.Result, []review.Question, error) {
	var faults review.Faults
	options := a.options
	options.OnError = faults.Add
	result, err := gate.CheckKinds(ctx, kinds, options)
	if err != nil {
		return nil, nil, err
	}
	questions := faults.Questions(slices.Clone(result.Findings))
	for i := range questions {
		questions[i].Finding = a.redactor().Copy(questions[i].Finding)
	}
	a.complain(review.Remember(a.project, questions))
	return result, questions, nil
}

// reviewFlags say what to settle with no question asked.
type reviewFlags struct {
	record bool
	ids    []string
	reason string
}

func (a *app) reviewCommand() *cobra.Command {
	var flags reviewFlags
	cmd := &cobra.Command{
		Use: "review [--record] [--accept ID... --reason TEXT]", Short: "Say which errors of the last check are meant, and record what the loader does",
		Long: `On a terminal, review goes through the errors of the last check one at a time. Elsewhere it lists them.
Once what the loader does is recorded, any change to it fails the gate until it is reviewed.`,
		Example: "  compatcheck review\n  compatcheck review --accept 3f9a1c --reason \"pets were cut in 1.4\"\n  compatcheck review --record",
		PreRunE: func(_ *cobra.Command, args []string) error {
			switch {
			case flags.ids == nil && (len(args) > 0 || flags.reason != ""):
				return errors.New("usage: compatcheck review, compatcheck review --record, or compatcheck review --accept ID... --reason TEXT")
			case flags.ids != nil && strings.TrimSpace(flags.reason) == "":
				return review.ErrNoReason
			}
			flags.ids = append(flags.ids, args...)
			return nil
		},
		RunE: a.onProject(func(ctx context.Context, kinds project.Kinds, _ []string) error { return a.review(ctx, kinds, flags) }),
	}
	cmd.Flags().BoolVar(&flags.record, "record", false, "record all that loses nothing")
	cmd.Flags().StringSliceVar(&flags.ids, "accept", nil, "say that the findings with these `ids` are meant")
	cmd.Flags().StringVar(&flags.reason, "reason", "", "why they are meant")
	return cmd
}

func (a *app) review(ctx context.Context, kinds project.Kinds, flags reviewFlags) (err error) {
	r := &review.Review{Kinds: kinds, Options: a.options, Open: review.Recall(a.project)}
	// An id may come from CI, and the last check here be of other code.
	if !r.AreOpen(flags.ids) || (r.Open == nil && !flags.record) {
		var result *reports.Result
		if result, r.Open, err = a.check(ctx, kinds); err != nil {
			return err
		}
		if len(result.Incomplete) > 0 {
			return errors.New("the check is incomplete: " + strings.Join(result.Incomplete, "; "))
		}
	}
	a.progress.Clear()
	console := review.Terminal(styleOfStdout())
	isAsking := flags.ids == nil && !flags.record && console != nil && a.output == "text"
	switch {
	case isAsking:
		r.Options.Progress = nil // it would write over the questions
		err = r.Ask(ctx, console)
	case flags.ids != nil:
		err = r.Accept(ctx, flags.ids, flags.reason)
	}
	if err == nil && flags.record {
		err = r.Record(ctx)
	}
	a.complain(review.Remember(a.project, r.Open))
	if err != nil {
		return err
	}
	result := r.Result()
	a.showsValues = true // the questions were redacted as they were kept
	if isAsking {
		return a.print(result, true, result.WriteSummary)
	}
	return a.print(result, true, result.WriteText)
}
