package jsonschema

import (
	"bytes"
	"encoding/json"
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	validator "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	_ "github.com/compatcheck/compatcheck/internal/format/all"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/schema"
)

const repository = "../../.."

var update = flag.Bool("update", false, "write the files in docs/schemas again")

func TestPublishedFilesAreCurrent(t *testing.T) {
	for _, name := range Names {
		data, err := Of(name)
		require.NoError(t, err)
		path := filepath.Join(repository, "docs", "schemas", name+".json")
		if *update {
			require.NoError(t, os.WriteFile(path, data, 0o644))
		}
		published, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.True(t, bytes.Equal(data, published), "%s is out of date; run go generate ./internal/command/jsonschema", path)
	}
}

// editor judges YAML as an editor would, by the JSON Schema alone.
func editor(t *testing.T, name string) func(text string) error {
	data, err := Of(name)
	require.NoError(t, err)
	document, err := validator.UnmarshalJSON(bytes.NewReader(data))
	require.NoError(t, err)
	compiler := validator.NewCompiler()
	require.NoError(t, compiler.AddResource(address(name), document))
	compiled, err := compiler.Compile(address(name))
	require.NoError(t, err)
	return func(text string) error {
		finite := strings.ReplaceAll(text, ".inf", "1.5") // to an editor it is a number, but JSON cannot spell it
		data, err := yaml.YAMLToJSON([]byte(finite))
		require.NoError(t, err, text)
		value, err := validator.UnmarshalJSON(bytes.NewReader(data))
		require.NoError(t, err, text)
		return compiled.Validate(value)
	}
}

// reader judges it as the commands do.
func reader(t *testing.T, name string) func(text string) error {
	path := filepath.Join(t.TempDir(), config.FileName)
	return func(text string) (err error) {
		if name == Schema {
			_, err = schema.Parse("schema.yaml", []byte(text))
		} else if err = os.WriteFile(path, []byte(text), 0o600); err == nil {
			_, err = config.Load(path)
		}
		return err
	}
}

func TestAcceptsEveryFileInTheRepository(t *testing.T) {
	editors := map[string]func(string) error{config.FileName: editor(t, Config), "schema.yaml": editor(t, Schema)}
	seen := map[string]int{}
	require.NoError(t, filepath.WalkDir(repository, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || editors[entry.Name()] == nil {
			return err
		}
		data, err := os.ReadFile(path)
		seen[entry.Name()]++
		assert.NoError(t, editors[entry.Name()](string(data)), path)
		return err
	}))
	assert.Len(t, seen, 2)
}

func TestRejectsWhatTheReadersReject(t *testing.T) {
	const versions, field = "versions: [1]\n", "root:\n  fields:\n    a: "
	for name, mistakes := range map[string][]string{
		Config: {
			"verions: [1]", "versions: 1", "versions: []", "versions: [{ref: v1}]",
			versions + "format: jsno", versions + "stamp: version", versions + "resave: [game]",
			versions + "target: {resave: game in out}", versions + "target: {resave: [game, in, out]}",
			versions + "target: {go: ./save, serve: [game]}", versions + "target: {timeout: 5s}",
			versions + "target:", versions + "target: {go: ./save, home: mine}",
			versions + "target: {go: ./save, timeout: 5}", versions + "target: {go: ./save, refusal: [0]}",
			versions + "waivers: [{rule: forward/lost}]", versions + "severity: {forward/lots: warning}",
			versions + "severity: {forward/lost: warn}", versions + "limits: {size: 4MB}", versions + "tidy: [{path: /a}]",
			versions + "content: {items: {at: /id}}", "kinds: {world: {version: [1]}}",
		},
		Schema: {
			"types: {}", "root: int32\nformat: 2", "root: {fields: [a, b]}", field + "{min: 0}", field + "{type: int32, mni: 0}",
			field + "{type: int32, volatile: maybe}", field + "{type: string, length: [1, 2, 3]}", field + "{type: int32, values: 3}",
			field + "{enum: [a], stored: index}", field + "{slots: bool}", "root: {type: int32, was: hp}",
		},
	} {
		inEditor, inReader := editor(t, name), reader(t, name)
		for _, text := range mistakes {
			assert.Error(t, inReader(text), text)
			assert.Error(t, inEditor(text), text)
		}
	}
}

// places has, for each mapping that a JSON Schema defines, files with KEY in such a mapping.
var places = map[string]map[string][]string{
	Config: {
		"": {"KEY: x"}, "kind": {"kinds: {a: {KEY: x}}"}, "format": {"format: {KEY: x}"}, "version": {"versions: [{KEY: x}]"},
		"target": {"target: {KEY: x}"}, "canary": {"target: {canary: {KEY: x}}"}, "limits": {"limits: {KEY: x}"},
		"reading": {"reading: {KEY: x}"}, "waiver": {"waivers: [{KEY: x}]"}, "tidy": {"tidy: [{KEY: x}]"},
		"catalogue": {"content: {a: {KEY: x}}"}, "alias": {"content: {a: {aliases: [{KEY: x}]}}"},
	},
	Schema: {
		"": {"KEY: 1"}, "attributes": {"root: {type: list<bool>, items: {KEY: x}}"},
		"type": definitions("root: {%}"), "field": definitions("root: {fields: {a: {%}}}"),
		"arm": definitions("root: {union: {a: {%}}}"), "slot": definitions("root: {names: [a], slots: {%}}"),
		"entries":  {"root: {fields: {a: {type: list<bool>, entries: {KEY: x}}}}"},
		"concern":  {"root: bool\nconcerns: {a: {guid: x, KEY: x}}", "root: bool\nconcerns: {a: {was: x, KEY: x}}"},
		"saveSlot": {"root: bool\nsaveSlots: [{KEY: x}]"}, "id": {"root: bool\nids: {a: {b: {KEY: x}}}"},
	},
}

func definitions(around string) (files []string) {
	for _, start := range []string{"type: bool", "fields: {}", "enum: [a]", "union: {a: bool}", "slots: bool"} {
		files = append(files, strings.Replace(around, "%", start+", KEY: x", 1))
	}
	return files
}

// TestKnowsTheKeysThatTheReadersKnow offers each reader every word of its own source, in every place.
func TestKnowsTheKeysThatTheReadersKnow(t *testing.T) {
	for name, source := range map[string]string{Config: "internal/project/config/*.go", Schema: "schema/*.go"} {
		read, words := reader(t, name), quotedWords(t, source)
		for place, described := range keysByDefinition(t, name) {
			require.Contains(t, places[name], place)
			known := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
				return !slices.ContainsFunc(places[name][place], func(file string) bool { return takes(read, file, word) })
			})
			assert.Equal(t, known, described, "the keys of %q in %s.source.yaml", place, name)
		}
	}
}

// takes also counts a key whose value is then refused. One that the file has already is not valid YAML twice.
func takes(read func(string) error, file, key string) bool {
	err := read(strings.Replace(file, "KEY", `"`+key+`"`, 1))
	return err == nil || (!strings.Contains(err.Error(), "unknown key") && !strings.Contains(err.Error(), "belongs under"))
}

func quotedWords(t *testing.T, pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(repository, pattern))
	require.NoError(t, err)
	quoted, words := regexp.MustCompile(`"([a-z][A-Za-z]+)"`), map[string]bool{}
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		for _, match := range quoted.FindAllSubmatch(source, -1) {
			words[string(match[1])] = true
		}
	}
	return slices.Sorted(maps.Keys(words))
}

func keysByDefinition(t *testing.T, name string) map[string][]string {
	type object struct {
		Properties  map[string]any
		Definitions map[string]object
	}
	var root object
	data, err := Of(name)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &root))
	root.Definitions[""] = object{Properties: root.Properties}
	keys := map[string][]string{}
	for place, definition := range root.Definitions {
		if definition.Properties != nil {
			keys[place] = slices.Sorted(maps.Keys(definition.Properties))
		}
	}
	return keys
}
