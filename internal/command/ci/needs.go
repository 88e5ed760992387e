package ci

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/project/config"
)

// A runtime is something that a game's commands need, and how each system gets it.
type runtime struct {
	programs      *regexp.Regexp
	Action, Input string
	image, debian string
}

var runtimes = []runtime{
	{regexp.MustCompile(`^dotnet$`), "actions/setup-dotnet@v5", "dotnet-version: 8.x", "mcr.microsoft.com/dotnet/sdk:8.0", ""},
	{regexp.MustCompile(`^python[\d.]*$`), "actions/setup-python@v6", "python-version: 3.x", "python:3", "python3"},
	{regexp.MustCompile(`^(node|npm|npx)$`), "actions/setup-node@v6", "node-version: lts/*", "node:lts", "npm"},
	{regexp.MustCompile(`^go$`), "actions/setup-go@v6", "go-version: stable", "golang:1.26", "golang"},
	{regexp.MustCompile(`^(mono|mcs)$`), "", "", "", "mono-complete"},
	{regexp.MustCompile(`^godot3-server$`), "", "", "", "godot3-server"},
	{regexp.MustCompile(`^cmake$`), "", "", "", "cmake"},
}

var (
	everywhere     = []string{"sh", "bash", "env", "make", "cc", "c++", "gcc", "g++"}
	windowsProgram = regexp.MustCompile(`(?i)\.(exe|bat|cmd)$`)
	localeSetting  = regexp.MustCompile(`^(?:LANG|LC_[A-Z]+)=([a-z]{2,3}_[\w.@-]+)$`)
)

// needs are what a machine must have to run a game.
type needs struct {
	Runtimes         []runtime
	unknown, locales []string
	windows          bool
}

func (n *needs) add(kind *config.Config) {
	t := kind.Target
	commands := [][]string{t.Resave, t.Serve, t.Build, kind.Converters.Decode, kind.Converters.Encode}
	for _, catalogue := range kind.Content {
		commands = append(commands, catalogue.Command)
	}
	for _, command := range commands {
		if len(command) > 0 {
			n.addProgram(strings.ReplaceAll(command[0], `\`, "/"), t.Build != nil)
		}
	}
	for _, environment := range t.Environments {
		for _, variable := range environment.Variables {
			if match := localeSetting.FindStringSubmatch(variable); match != nil {
				n.locales = append(n.locales, match[1])
			}
		}
	}
}

func (n *needs) addProgram(program string, hasBuild bool) {
	n.windows = n.windows || windowsProgram.MatchString(program)
	name := windowsProgram.ReplaceAllString(path.Base(program), "")
	matches := func(r runtime) bool { return r.programs.MatchString(name) }
	isBuilt := hasBuild && strings.Contains(program, "/")
	switch i := slices.IndexFunc(runtimes, matches); {
	case i >= 0 && !slices.ContainsFunc(n.Runtimes, matches):
		n.Runtimes = append(n.Runtimes, runtimes[i])
	case i < 0 && !isBuilt && !slices.Contains(everywhere, name):
		n.unknown = append(n.unknown, strings.Join(strings.Fields(program), " "))
	}
}

// Runner is the GitHub runner that can start the game.
func (n needs) Runner() string {
	if n.windows {
		return "windows-latest"
	}
	return "ubuntu-latest"
}

// Unknown names the programs that only the user knows how to get.
func (n needs) Unknown() string { return distinct(n.unknown, ", ") }

// Locales names the locales to generate. Windows has them all.
func (n needs) Locales() string {
	if n.windows {
		return ""
	}
	return distinct(n.locales, " ")
}

func distinct(words []string, separator string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(words))), separator)
}
