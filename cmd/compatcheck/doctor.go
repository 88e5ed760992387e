package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/command/doctor"
	"github.com/compatcheck/compatcheck/internal/project"
)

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
