// Package jsonschema describes compatcheck's two YAML files to editors.
package jsonschema

import (
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	_ "github.com/compatcheck/compatcheck/internal/gate" // and through it, every package that declares a rule
	"github.com/compatcheck/compatcheck/internal/project/config"
)

//go:generate go test -run TestPublishedFilesAreCurrent -update

// The files that are described: compatcheck.yaml, and a version's schema.yaml.
const (
	Config = "config"
	Schema = "schema"
)

// Names lists them.
var Names = []string{Config, Schema}

//go:embed *.yaml
var sources embed.FS

// Of returns the JSON Schema of one of [Names].
func Of(name string) ([]byte, error) {
	if !slices.Contains(Names, name) {
		return nil, fmt.Errorf("there is no JSON Schema named %q%s", name, suggest.Hint(name, Names))
	}
	source, err := sources.ReadFile(name + ".source.yaml")
	if err != nil {
		return nil, err
	}
	var document map[string]any
	if err := yaml.Unmarshal(source, &document); err != nil {
		return nil, err
	}
	delete(document, "anchors")
	document["$schema"], document["$id"] = "http://json-schema.org/draft-07/schema#", address(name)
	if definitions, ok := document["definitions"].(map[string]any); ok && name == Config {
		definitions["rule"] = map[string]any{"enum": config.Rules()}
		if format, ok := definitions["format"].(map[string]any); ok {
			format["pattern"], format["examples"] = formatPattern(), formatExamples()
		}
	}
	data, err := json.MarshalIndent(document, "", "  ")
	return append(data, '\n'), err
}

func formatPattern() string {
	return fmt.Sprintf(`^(((%s)(\(.*\))?\+)*(%s)|adapter)$`, strings.Join(registry.WrapperNames(), "|"), strings.Join(registry.FormatNames(), "|"))
}

// formatExamples has every format, and the first one also in one wrapper and in two.
func formatExamples() []string {
	names, wrappers := registry.FormatNames(), registry.WrapperNames()
	wrapped := wrappers[0] + "+" + names[0]
	return slices.Insert(names, 1, wrapped, "base64+"+wrapped)
}

// Modeline returns the comment by which a YAML file tells an editor of its JSON Schema.
func Modeline(name string) string {
	return "# yaml-language-server: $schema=" + address(name) + "\n"
}

func address(name string) string {
	return "https://raw.githubusercontent.com/compatcheck/compatcheck/main/docs/schemas/" + name + ".json"
}
