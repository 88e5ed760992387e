package main

import (
	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/command/jsonschema"
)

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
