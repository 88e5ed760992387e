package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/finding"
)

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
