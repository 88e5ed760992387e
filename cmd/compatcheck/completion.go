package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/base/termtext"
	"github.com/compatcheck/compatcheck/internal/command/adopt"
	"github.com/compatcheck/compatcheck/internal/command/ci"
	"github.com/compatcheck/compatcheck/internal/demo/bugs"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/reports"
)

// addCompletion teaches the shells the words that flags and arguments take. It comes after every command is added.
func (a *app) addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	flags := map[string]cobra.CompletionFunc{
		"only": lastOf(",", finding.FamilyNames), "kind": lastOf(",", a.kindNames), "bug": oneOf(bugNames), "adapter": oneOf(adopt.Adapters),
		"ci": oneOf(func() []string { return ci.Systems }), "format": completeSaveFormat, "write": completeWrite, "output": completeOutput,
	}
	arguments := map[string]cobra.CompletionFunc{"explain": oneOf(ruleNames), "replay": oneOf(a.findingIDs), "bisect": oneOf(a.findingIDs)}
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		for name, complete := range flags {
			if cmd.LocalFlags().Lookup(name) != nil {
				cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, complete))
			}
		}
		if complete := arguments[cmd.Name()]; complete != nil {
			cmd.ValidArgsFunction = complete
		}
		if cmd.Name() == "completion" {
			cmd.Example = "  source <(compatcheck completion bash)\n  compatcheck completion powershell | Out-String | Invoke-Expression"
		}
	}
}

// oneOf offers words, each of which may have a tab and a description after it.
func oneOf(words func() []string) cobra.CompletionFunc { return lastOf("", words) }

// lastOf is [oneOf] for the last of several words that have a separator between them.
func lastOf(separator string, words func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return offers(separator, words(), typed), cobra.ShellCompDirectiveNoFileComp
	}
}

func offers(separator string, words []string, typed string) (fitting []string) {
	head := typed[:strings.LastIndexAny(typed, separator)+1]
	for _, word := range words {
		if strings.HasPrefix(head+word, typed) {
			fitting = append(fitting, head+word)
		}
	}
	return fitting
}

func completeSaveFormat(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	words := registry.FormatNames()
	for _, name := range registry.WrapperNames() {
		words = append(words, name+"+")
	}
	return offers("+", words, typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

func completeOutput(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return offers("", outputsOf(cmd), typed), cobra.ShellCompDirectiveNoFileComp
}

func completeWrite(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var words []string
	for _, format := range reports.Formats {
		words = append(words, format+"=")
	}
	return offers("", words, typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

func ruleNames() []string {
	names := finding.FamilyNames()
	for _, rule := range finding.All() {
		names = append(names, string(rule.Name))
	}
	return names
}

func bugNames() (names []string) {
	for _, bug := range bugs.All() {
		names = append(names, bug.Name+"\t"+string(bug.Rule))
	}
	return names
}

// configuredKinds returns none on a mistake, as a shell has nowhere to show one.
func (a *app) configuredKinds() []*config.Config {
	cfg, err := config.Locate(a.config)
	if err != nil {
		return nil
	}
	return cfg.Kinds()
}

func (a *app) kindNames() (names []string) {
	for _, kind := range a.configuredKinds() {
		if kind.Kind != "" {
			names = append(names, kind.Kind)
		}
	}
	return names
}

func (a *app) findingIDs() (ids []string) {
	for _, kind := range a.configuredKinds() {
		cases, _ := corpus.Open(kind.History).Cases()
		for _, c := range cases {
			ids = append(ids, termtext.Safe(c.ID)+"\t"+termtext.Safe(string(c.Rule)+" "+c.Path))
		}
	}
	return ids
}
