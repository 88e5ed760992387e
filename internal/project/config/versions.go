package config

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
)

// Stamps returns the pointers, or patterns, to where a save names its version.
func (c *Config) Stamps() []string {
	if c.Stamp == "" {
		return nil
	}
	return append([]string{c.Stamp}, c.MoreStamps...)
}

func (c *Config) readStamps(node *yamlfile.Node) error {
	items := slices.Clone(node.Items)
	for _, entry := range node.Entries {
		items = append(items, entry.Value)
	}
	if node.Kind == yamlfile.Scalar {
		items = append(items, node)
	}
	for _, item := range items {
		var stamp string
		if err := word("stamp", &stamp, pointerCheck("stamp", "/version")).read(item); err != nil {
			return err
		}
		switch {
		case slices.Contains(c.Stamps(), stamp):
			return item.Errorf("the stamp %s is listed twice", stamp)
		case c.Stamp == "":
			c.Stamp = stamp
		default:
			c.MoreStamps = append(c.MoreStamps, stamp)
		}
	}
	return nil
}

// labelsOf returns a list of versions with only the label of each.
func labelsOf(list *yamlfile.Node) (*yamlfile.Node, error) {
	plain := *list
	plain.Items = slices.Clone(list.Items)
	for i, item := range list.Items {
		if item.Kind != yamlfile.Mapping {
			continue
		}
		if err := item.Only("a version", append([]string{"version", "parent"}, oldBuildKeys...)...); err != nil {
			return nil, err
		}
		plain.Items[i] = item.Get("version")
		if plain.Items[i] == nil {
			return nil, item.Errorf("a version needs its label, as in {version: 1.1, parent: 1}")
		}
	}
	return &plain, nil
}

func (c *Config) readVersions(list *yamlfile.Node) error {
	plain, err := labelsOf(list)
	if err != nil {
		return err
	}
	if err := c.readLabels(plain); err != nil {
		return err
	}
	for i, item := range list.Items {
		if err := c.readOldBuild(c.Versions[i], item); err != nil {
			return err
		}
		if parent := item.Get("parent"); parent != nil {
			if err := c.readParent(i, parent); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Config) readParent(i int, node *yamlfile.Node) error {
	parent, err := node.Word("parent")
	switch earlier := c.Versions[:i]; {
	case err != nil:
		return err
	case !slices.Contains(earlier, parent):
		return node.Errorf("the parent of %s is %q, which is not listed before it%s", c.Versions[i], parent, suggest.Hint(parent, earlier))
	case i == len(c.Versions)-1 && parent != earlier[i-1]:
		return node.Errorf("the last version is the current one, so it cannot branch from %s; freeze %s on its own branch, "+
			"where it follows %[1]s, then copy its history folder here and list it before the current version", parent, c.Versions[i])
	}
	if c.Parents == nil {
		c.Parents = map[string]string{}
	}
	c.Parents[c.Versions[i]] = parent
	return nil
}

// VersionsIn returns a kind's versions from a configuration file that may be of an earlier day, so nothing else in it is checked.
func VersionsIn(name string, data []byte, kind string) ([]string, error) {
	root, err := yamlfile.Parse(name, data)
	if err != nil {
		return nil, err
	}
	list, kinds := root.Get("versions"), root.Get("kinds")
	if kind != "" {
		if kinds == nil || kinds.Get(kind) == nil {
			return nil, nil
		}
		list = cmp.Or(kinds.Get(kind).Get("versions"), list)
	}
	if list == nil {
		return nil, nil
	}
	if list, err = labelsOf(list); err != nil {
		return nil, err
	}
	return list.Words("versions")
}

func (c *Config) readLabels(list *yamlfile.Node) error {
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
	if len(given.Entries) == 0 {
		return nil
	}
	if len(given.Entries) > 1 {
		return item.Errorf("version %s has both %s and %s; keep one", label, given.Entries[0].Key.Text, given.Entries[1].Key.Text)
	}
	var old OldBuild
	notBlank := func(text string) error {
		if isBlank(text) {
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
