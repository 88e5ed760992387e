package adopt

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/compatcheck/compatcheck/adapters"
)

// An adapterKind is an adapter's file, with a likely command to start a game that has it.
type adapterKind struct {
	file    string
	command []string
	hookUp  string
}

var adapterKinds = map[string]adapterKind{
	"csharp": {"CompatCheck.cs", []string{"dotnet", "bin/Game.dll"}, "Compile CompatCheck.cs with the game, and call it from Main"},
	"unity": {
		"CompatCheck.cs",
		[]string{"Build/Game", "-batchmode", "-nographics", "-logFile", "-"},
		"Move CompatCheck.cs under Assets, and call it from a RuntimeInitializeOnLoadMethod",
	},
	"godot3": {"compatcheck_godot3.gd", []string{"godot3-server", "-s", "serve.gd"}, "Write serve.gd"},
	"godot4": {"compatcheck_godot4.gd", []string{"godot", "--headless", "-s", "serve.gd"}, "Write serve.gd"},
	"cpp":    {"compatcheck.hpp", []string{"build/game"}, "Include compatcheck.hpp, and call it from main"},
}

// Adapters returns the names that Options.Adapter takes.
func Adapters() []string { return slices.Sorted(maps.Keys(adapterKinds)) }

func (p *project) planAdapter() {
	if p.Adapter == "" {
		return
	}
	p.result.Adapter = adapterKinds[p.Adapter].file
	text, _ := adapters.Files.ReadFile(p.result.Adapter) // a test reads each
	p.files = append(p.files, file{p.result.Adapter, text})
}

// onlyAddsAdapter reports whether the project has been started already, and nothing else is asked for.
func (p *project) onlyAddsAdapter() bool {
	isConfigured := slices.ContainsFunc([]string{configName, "compatcheck.yml"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(p.Dir, name))
		return err == nil
	})
	return isConfigured && p.Adapter != "" && len(p.Paths) == 0 && p.Format == "" && p.Stamp == ""
}

func (p *project) addAdapter() (*Result, error) {
	p.planAdapter()
	if err := writeAll(p.Dir, p.files); err != nil {
		return nil, err
	}
	p.result.Written = []string{p.result.Adapter}
	p.notef("The configuration was there already, and is unchanged.")
	p.result.Next = slices.Concat([]string{"Give it a target like this, in place of any resave command: target: {serve: " + p.serveCommand() + "}"}, p.adapterSteps(false))
	return p.result, nil
}

func (p *project) serveCommand() string {
	if len(p.Resave) > 0 {
		return listInYAML(p.Resave)
	}
	return listInYAML(adapterKinds[p.Adapter].command)
}

func (p *project) adapterSteps(commandIsGuessed bool) []string {
	steps := []string{adapterKinds[p.Adapter].hookUp + ", as the top of the adapter shows."}
	if commandIsGuessed {
		steps = append(steps, "Correct target.serve in "+configName+", which is a guess: "+p.serveCommand())
	}
	return append(steps, "Run: compatcheck doctor")
}
