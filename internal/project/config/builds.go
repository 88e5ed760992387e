package config

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
)

// An OldBuild is the game as it was at a version. One of its fields is set.
type OldBuild struct {
	// Ref is a commit to build.
	Ref string
	// Binary is a kept program, which takes the place of today's in the target's command.
	Binary string
	// Resave and Serve are whole commands.
	Resave, Serve []string
}

var oldBuildKeys = []string{"ref", "binary", "resave", "serve"}

func (c *Config) readOldBuild(label string, item *yamlfile.Node) error {
	given := *item
	given.Entries = slices.DeleteFunc(slices.Clone(item.Entries), func(e yamlfile.Entry) bool {
		return !slices.Contains(oldBuildKeys, e.Key.Text) || e.Value.Kind == yamlfile.Null
	})
	switch len(given.Entries) {
	case 0:
		return nil
	case 1:
	default:
		return item.Errorf("version %s has both %s and %s; keep one", label, given.Entries[0].Key.Text, given.Entries[1].Key.Text)
	}
	var old OldBuild
	notBlank := func(text string) error {
		if strings.TrimSpace(text) == "" {
			return errors.New("an old build needs a name, as in {version: 1, ref: v1.0} or {version: 1, binary: builds/1/game}")
		}
		return nil
	}
	err := readKeys(&given, "a version", word("ref", &old.Ref, notBlank), word("binary", &old.Binary, notBlank),
		command("resave", &old.Resave), arguments("serve", &old.Serve, "[mono, builds/1/Game.exe]"))
	if c.OldBuilds == nil {
		c.OldBuilds = map[string]OldBuild{}
	}
	c.OldBuilds[label] = old
	return err
}

// An Environment is a player's machine that differs from this one by some variables.
type Environment struct {
	Name string
	// Variables are NAME=VALUE.
	Variables []string
}

func (t *Target) readEnvironments(mapping *yamlfile.Node) error {
	const example = "environments: {german: {LC_ALL: de_DE.UTF-8}, tokyo: {TZ: Asia/Tokyo}}"
	if mapping.Kind != yamlfile.Mapping {
		return mapping.Errorf("environments must name each one, as in %s", example)
	}
	for _, entry := range mapping.Entries {
		if len(entry.Value.Entries) == 0 {
			return entry.Key.Errorf("the environment %s needs its variables, as in %s", entry.Key.Text, example)
		}
		values := map[string]string{}
		for _, variable := range entry.Value.Entries {
			name := variable.Key.Text
			if name == "" || strings.ContainsAny(name, "=\x00") || variable.Value.Kind != yamlfile.Scalar || strings.Contains(variable.Value.Text, "\x00") {
				return variable.Key.Errorf("%q needs to be a variable's name with one value, as in %s", name, example)
			}
			values[name] = name + "=" + variable.Value.Text
		}
		t.Environments = append(t.Environments, Environment{entry.Key.Text, slices.Sorted(maps.Values(values))})
	}
	return nil
}
