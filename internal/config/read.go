package config

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/label"
	"github.com/compatcheck/compatcheck/internal/yamlfile"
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

// parents holds the keys that end up at the top when their indentation is lost.
var parents = map[string]string{
	"resave": "target", "go": "target", "serve": "target", "refusal": "target", "timeout": "target",
	"size": "limits", "depth": "limits",
}

func (c *Config) read(root *yamlfile.Node) error {
	for _, entry := range root.Entries {
		if parent, ok := parents[entry.Key.Text]; ok {
			return entry.Key.Errorf("%s belongs under %s; indent it", entry.Key.Text, parent)
		}
	}
	err := readKeys(root, "the configuration",
		word("format", &c.Format, checkFormat),
		word("stamp", &c.Stamp, pointerCheck("stamp", "/version")),
		key{"versions", c.readVersions},
		word("oldest", &c.Oldest, c.checkOldest),
		key{"history", c.readHistory},
		key{"target", c.Target.read},
		key{"limits", c.Limits.read},
		key{"waivers", c.readWaivers},
	)
	if err == nil && len(c.Versions) == 0 && c.Target.Go == "" {
		return root.Errorf("versions is missing; list the save versions, oldest first, as in versions: [1, 2]")
	}
	return err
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

func (c *Config) readVersions(list *yamlfile.Node) error {
	labels, err := list.Words("versions")
	if err != nil {
		return err
	}
	for i, text := range labels {
		if err := label.Check(text); err != nil {
			return list.Items[i].Errorf("%v", err)
		}
		switch first := slices.IndexFunc(labels[:i], func(l string) bool { return strings.EqualFold(l, text) }); {
		case first < 0:
		case labels[first] == text:
			return list.Items[i].Errorf("version %q is listed twice", text)
		default:
			return list.Items[i].Errorf("versions %q and %q differ only by case, so would share a folder on Windows and macOS", labels[first], text)
		}
	}
	if len(labels) == 0 {
		return list.Errorf("versions is empty; list at least the current one")
	}
	c.Versions = labels
	return nil
}

func (c *Config) checkOldest(text string) error {
	if len(c.Versions) > 0 && !slices.Contains(c.Versions, text) {
		return fmt.Errorf("oldest is %q, which is not among the versions: %s", text, strings.Join(c.Versions, ", "))
	}
	return label.Check(text)
}

func (c *Config) readHistory(node *yamlfile.Node) error {
	text, err := node.Word("history")
	if err != nil {
		return err
	}
	if strings.TrimSpace(text) == "" {
		return node.Errorf("history is empty; name a folder, or leave it out for %s", defaultHistory)
	}
	// One file serves a team on Windows and a build machine on Linux.
	c.History = filepath.Clean(strings.ReplaceAll(text, `\`, "/"))
	if !filepath.IsAbs(c.History) {
		c.History = filepath.Join(c.Dir, c.History)
	}
	return nil
}

func (l *Limits) read(mapping *yamlfile.Node) error {
	return readKeys(mapping, "limits", count("size", "bytes", &l.Size), count("depth", "levels", &l.Depth))
}

func count(name, unit string, into *int) key {
	return key{name, func(node *yamlfile.Node) (err error) {
		if *into, err = wholeNumber(node); err != nil || *into < 1 {
			return node.Errorf("%s must be a whole number of %s above 0%s", name, unit, insteadOf(node))
		}
		return nil
	}}
}

func wholeNumber(node *yamlfile.Node) (int, error) {
	return strconv.Atoi(strings.ReplaceAll(node.Text, "_", ""))
}

// insteadOf ends a message about what a value must be with what it is.
func insteadOf(node *yamlfile.Node) string {
	if node.Kind != yamlfile.Scalar {
		return ""
	}
	return ", not " + strconv.Quote(node.Text)
}
