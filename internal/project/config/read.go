package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
)

// A key is one that a mapping may have, and what reads its value.
type key struct {
	name string
	read func(*yamlfile.Node) error
}

// readKeys reads in the order of keys, so that each can rely on those before it.
// A key with no value counts as left out.
func readKeys(mapping *yamlfile.Node, what string, keys ...key) error {
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.name
	}
	if err := mapping.Only(what, names...); err != nil {
		return err
	}
	for _, k := range keys {
		if value := mapping.Get(k.name); value != nil && value.Kind != yamlfile.Null {
			if err := k.read(value); err != nil {
				return err
			}
		}
	}
	return nil
}

// section returns a key whose value is a mapping of more keys.
func section(name string, keys ...key) key {
	return key{name, func(mapping *yamlfile.Node) error { return readKeys(mapping, name, keys...) }}
}

// word returns a key whose value is one piece of text, which must pass the check.
func word(name string, into *string, check func(string) error) key {
	return key{name, func(node *yamlfile.Node) (err error) {
		if *into, err = node.Word(name); err != nil {
			return err
		}
		if err := check(*into); err != nil {
			return node.Errorf("%v", err)
		}
		return nil
	}}
}

// listOf returns a key whose value is a list, each item of which is added to those there are.
func listOf[T any](name, itemName string, into *[]T, read func(*yamlfile.Node) (T, error)) key {
	return key{name, func(list *yamlfile.Node) error {
		if list.Kind != yamlfile.Sequence {
			return list.Errorf("%s must be a list; start each %s with a dash", name, itemName)
		}
		for _, node := range list.Items {
			item, err := read(node)
			if err != nil {
				return err
			}
			*into = append(*into, item)
		}
		return nil
	}}
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// parents holds the keys that end up at the top when their indentation is lost.
var parents = map[string]string{
	"resave": "target", "go": "target", "serve": "target", "refusal": "target", "timeout": "target", "home": "target",
	"size": "limits", "depth": "limits", "inflated": "reading", "nesting": "reading", "decode": "format", "encode": "format", "dump": "format",
}

func (c *Config) readMapping(mapping *yamlfile.Node, what string, more ...key) error {
	for _, entry := range mapping.Entries {
		if parent, ok := parents[entry.Key.Text]; ok {
			return entry.Key.Errorf("%s belongs under %s; indent it", entry.Key.Text, parent)
		}
	}
	return readKeys(mapping, what, append([]key{
		{"format", c.readFormat},
		{"stamp", c.readStamps},
		{"versions", c.readVersions},
		word("oldest", &c.Oldest, c.checkOldest),
		{"history", c.readHistory},
		{"target", c.Target.read},
		section("limits", count("size", "bytes", &c.Limits.Size), count("depth", "levels", &c.Limits.Depth), count("text", "characters", &c.Limits.Text)),
		section("reading",
			bound("size", &c.Reading.File, limit.ParseSize),
			bound("inflated", &c.Reading.Inflated, limit.ParseSize),
			bound("values", &c.Reading.Values, limit.ParseValues),
			bound("nesting", &c.Reading.Nesting, limit.ParseNesting)),
		listOf("waivers", "waiver", &c.Waivers, readWaiver),
		{"content", c.readContent},
		listOf("tidy", "rule", &c.Tidy, readTidyRule),
		{"severity", c.readSeverity},
		c.path("baseline", &c.Baseline),
	}, more...)...)
}

func (c *Config) checkComplete(mapping *yamlfile.Node) error {
	for _, entry := range mapping.Entries {
		// Taken as left out, a command that was commented out would pass the gate.
		if entry.Key.Text == "target" && entry.Value.Kind == yamlfile.Null {
			c.emptyTarget = entry.Key.Errorf(noCommand)
		}
	}
	if c.Converters.ByAdapter && c.Target.Serve == nil {
		return mapping.Errorf("format is adapter, which needs a serve target")
	}
	if len(c.Versions) == 0 && c.Target.Go == "" && !c.isBeginning {
		return cmp.Or(c.emptyTarget, mapping.Errorf("versions is missing; list the save versions, oldest first, as in versions: [1, 2]"))
	}
	for i := range c.Content {
		c.Content[i].RealHome = c.Target.RealHome
	}
	return nil
}

func checkFormat(name string) error {
	_, err := formats.Parse(name)
	return err
}

var pointer = regexp.MustCompile(`^(/([^~/]|~[01])*)+$`)

func pointerCheck(what, example string) func(string) error {
	return func(text string) error {
		if strings.TrimSpace(text) != text {
			return fmt.Errorf("%s %q starts or ends with a space", what, text)
		}
		if pointer.MatchString(text) {
			return nil
		}
		if strings.HasPrefix(text, "/") {
			return fmt.Errorf("%s %q is not a JSON pointer; write ~ in a key as ~0", what, text)
		}
		if meant := "/" + strings.ReplaceAll(strings.TrimLeft(text, "$#./"), ".", "/"); meant != "/" {
			example = meant
		}
		return fmt.Errorf("%s %q is not a JSON pointer; write it like %s", what, text, example)
	}
}

func (c *Config) checkOldest(text string) error {
	if len(c.Versions) > 0 && !slices.Contains(c.Versions, text) {
		return fmt.Errorf("oldest is %q, which is not among the versions: %s", text, strings.Join(c.Versions, ", "))
	}
	return label.Check(text)
}

func (c *Config) readHistory(node *yamlfile.Node) error {
	if text, err := node.Word("history"); err == nil && isBlank(text) {
		return node.Errorf("history is empty; name a folder, or leave it out for %s", defaultHistory)
	}
	return c.path("history", &c.History).read(node)
}

// path returns a key whose value names a file or folder, from the configuration's own.
func (c *Config) path(name string, into *string) key {
	return word(name, into, func(text string) error {
		if isBlank(text) {
			return fmt.Errorf("%s is empty; name a file", name)
		}
		// One file serves a team on Windows and a build machine on Linux.
		*into = filepath.Clean(strings.ReplaceAll(text, `\`, "/"))
		if !filepath.IsAbs(*into) {
			*into = filepath.Join(c.Dir, *into)
		}
		return nil
	})
}

// scalar returns a key whose text must fit a description. Its parse stores the value, and reports whether it fits.
func scalar(name, description string, parse func(text string) bool) key {
	return key{name, func(node *yamlfile.Node) error {
		if !parse(node.Text) {
			return node.Errorf("%s must be %s%s", name, description, insteadOf(node))
		}
		return nil
	}}
}

func count(name, unit string, into *int) key {
	return scalar(name, "a whole number of "+unit+" above 0", func(text string) bool {
		var err error
		*into, err = wholeNumber(text)
		return err == nil && *into > 0
	})
}

func wholeNumber(text string) (int, error) { return strconv.Atoi(strings.ReplaceAll(text, "_", "")) }

// insteadOf ends a message about what a value must be with what it is.
func insteadOf(node *yamlfile.Node) string {
	if node.Kind != yamlfile.Scalar {
		return ""
	}
	return ", not " + strconv.Quote(node.Text)
}

func bound(name string, into *int, parse func(string) (int, error)) key {
	return word(name, new(string), func(text string) (err error) {
		if *into, err = parse(text); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
}

// shareReading gives every kind the same limits. Where they differ, the highest holds.
func (c *Config) shareReading() {
	var most limit.Limits
	for _, kind := range c.Kinds() {
		own := kind.Reading
		most = limit.Limits{File: max(most.File, own.File), Inflated: max(most.Inflated, own.Inflated), Nesting: max(most.Nesting, own.Nesting), Values: max(most.Values, own.Values)}
	}
	c.OverrideReading(most)
}

// OverrideReading puts limits, such as those of flags, before the configuration's own, in every kind.
func (c *Config) OverrideReading(limits limit.Limits) {
	c.Reading = limits.Or(c.Reading)
	for _, kind := range c.Kinds() {
		kind.Reading = limits.Or(kind.Reading)
	}
}
