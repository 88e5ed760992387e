package adopt

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/adapters"
	"github.com/compatcheck/compatcheck/internal/command/jsonschema"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/project/config"
)

const exampleTarget = `
# Without a target only the static rules run. To test the game's own loader, name
# a command that loads {in}, saves to {out} and exits 0, or a Go package.
# target:
#   resave: [python3, game.py, "{in}", "{out}"]
`

const starterSchema = `# What a save of version 1 holds. Replace these fields with your own, or
# delete this folder and compatcheck.yaml and run: compatcheck init SAVES
root: Save
types:
  Save:
    fields:
      version: {type: int32, const: 1}
      savedAt: {type: int64, volatile: true} # never compared
      health: {type: int32, min: 0, max: 100}
      inventory: map<string,uint16>
`

func (p *project) planStarter() {
	p.result.Format = cmp.Or(p.Format, registry.Default.Name)
	name := path.Join(historyFolder, "1", "schema.yaml")
	p.result.Stamp = cmp.Or(p.Stamp, "/version")
	p.result.Versions = append(p.result.Versions, Version{Label: "1", Schema: name})
	p.files = append(p.files, file{name: name, data: []byte(jsonschema.Modeline(jsonschema.Schema) + starterSchema)})
}

func (p *project) configuration() []byte {
	return []byte(jsonschema.Modeline(jsonschema.Config) + p.settings(&config.Config{}))
}

// settings spells those that are not given already.
func (p *project) settings(given *config.Config) string {
	var text strings.Builder
	if p.result.Format != "" && given.Format == "" {
		fmt.Fprintf(&text, "format: %s\n", config.InYAML(p.result.Format))
	}
	if p.result.Stamp != "" && given.Stamp == "" {
		fmt.Fprintf(&text, "stamp: %s # where a save names its version\n", config.InYAML(p.result.Stamp))
	}
	if len(p.result.Versions) > 0 && given.Versions == nil {
		labels := make([]string, len(p.result.Versions))
		for i, v := range p.result.Versions {
			labels[i] = v.Label
		}
		fmt.Fprintf(&text, "versions: %s # oldest first; the last is current\n", listInYAML(labels))
	}
	switch {
	case p.Go != "":
		fmt.Fprintf(&text, "target:\n  go: %s\n", config.InYAML(p.Go))
		if p.Tags != nil {
			fmt.Fprintf(&text, "  tags: %s\n", listInYAML(p.Tags))
		}
	case p.importCommand() != "":
		fmt.Fprintf(&text, "target:\n  build: %s # a fresh clone needs it\n  serve: %s\n", p.importCommand(), p.serveCommand())
	case p.Adapter != "":
		fmt.Fprintf(&text, "target:\n  serve: %s\n  # build: [make, game] # runs first\n", p.serveCommand())
	case len(p.Resave) > 0:
		fmt.Fprintf(&text, "target:\n  resave: %s\n", listInYAML(p.Resave))
	case !given.Target.Exists():
		text.WriteString(exampleTarget)
	}
	return text.String()
}

func listInYAML(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = config.InYAML(word)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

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
	"godot3": {"compatcheck_godot3.gd", []string{"godot3-server", "-s", "serve.gd"}, "Write the script that serves"},
	"godot4": {"compatcheck_godot4.gd", []string{"godot", "--headless", "-s", "serve.gd"}, "Write the script that serves"},
	"cpp":    {"compatcheck.hpp", []string{"build/game"}, "Include compatcheck.hpp, and call it from main"},
	"lua":    {"compatcheck.lua", []string{"lua", "serve.lua"}, "Write the script that serves, or in LÖVE call the adapter from love.load"},
	"python": {"compatcheck.py", []string{"python3", "game.py"}, "Import compatcheck.py, and call it before the game opens its window"},
	"java": {
		"CompatCheck.java",
		// Without that flag, an exception that is thrown often loses its message and its trace.
		[]string{"java", "-XX:-OmitStackTraceInFastThrow", "-jar", "build/libs/game.jar"},
		"Move CompatCheck.java to a folder compatcheck among the game's sources, and call it from main",
	},
	"node": {"compatcheck.cjs", []string{"node", "serve.js"}, "Write the script that serves"},
}

// Adapters returns the names that Options.Adapter takes.
func Adapters() []string { return slices.Sorted(maps.Keys(adapterKinds)) }

func (p *project) planAdapter() {
	if p.Adapter == "" {
		return
	}
	p.result.Adapter = adapterKinds[p.Adapter].file
	text, _ := adapters.Files.ReadFile(p.result.Adapter)            // a test reads each
	there, _ := os.ReadFile(filepath.Join(p.Dir, p.result.Adapter)) // one that differs is refused when it is written
	if !bytes.Equal(bytes.ReplaceAll(there, []byte("\r\n"), []byte("\n")), text) {
		p.files = append(p.files, file{name: p.result.Adapter, data: text})
	}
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
	settings := "serve: " + p.serveCommand()
	if build := p.importCommand(); build != "" {
		settings = "build: " + build + ", " + settings
	}
	p.result.Next = slices.Concat([]string{"Give it a target like this, in place of any resave command: target: {" + settings + "}"}, p.adapterSteps(false))
	return p.result, nil
}

// command is the one that starts a game with an adapter: the user's, or else a likely one.
func (p *project) command() []string {
	if len(p.Resave) > 0 {
		return p.Resave
	}
	return adapterKinds[p.Adapter].command
}

func (p *project) serveCommand() string { return listInYAML(p.command()) }

// importCommand has Godot 4 find a project's classes and resources, which it keeps out of version control.
// It is "" for any other game, and for one that is exported and so runs no script by name.
func (p *project) importCommand() string {
	command := p.command()
	script := slices.IndexFunc(command, func(word string) bool { return word == "-s" || word == "--script" })
	if p.Adapter != "godot4" || script < 0 {
		return ""
	}
	return listInYAML(slices.Concat(command[:script], []string{"--import"}, command[min(script+2, len(command)):]))
}

func (p *project) adapterSteps(commandIsGuessed bool) []string {
	steps := []string{adapterKinds[p.Adapter].hookUp + ", as the top of the adapter shows."}
	if commandIsGuessed {
		steps = append(steps, "Correct target.serve in "+configName+", which is a guess: "+p.serveCommand())
	}
	return append(steps, "Run: compatcheck doctor")
}
