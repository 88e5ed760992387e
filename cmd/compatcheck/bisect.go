package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/command/bisect"
	"github.com/compatcheck/compatcheck/internal/project"
)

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
