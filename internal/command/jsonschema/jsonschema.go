// Package jsonschema describes compatcheck's two YAML files to editors.
package jsonschema

//go:generate go test -run TestPublishedFilesAreCurrent -update

import (
	"embed"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/goccy/go-yaml"

	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
)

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
	}
	data, err := json.MarshalIndent(document, "", "  ")
	return append(data, '\n'), err
}

// Modeline returns the comment by which a YAML file tells an editor of its JSON Schema.
func Modeline(name string) string {
	return "# yaml-language-server: $schema=" + address(name) + "\n"
}

func address(name string) string {
	return "https://raw.githubusercontent.com/compatcheck/compatcheck/main/docs/schemas/" + name + ".json"
}
