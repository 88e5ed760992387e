package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/results/keepout"
	"github.com/compatcheck/compatcheck/internal/results/reportfile"
)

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
