package config

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
	"github.com/compatcheck/compatcheck/schema"
)

func (c *Config) readTidy(list *yamlfile.Node) error {
	if list.Kind != yamlfile.Sequence {
		return list.Errorf("tidy must be a list; start each rule with a dash")
	}
	for _, item := range list.Items {
		tidy, err := readTidyRule(item)
		if err != nil {
			return err
		}
		c.Tidy = append(c.Tidy, tidy)
	}
	return nil
}

func readTidyRule(mapping *yamlfile.Node) (schema.Tidy, error) {
	t := schema.Tidy{Pos: positionOf(mapping)}
	for i, entry := range mapping.Entries {
		// Inside braces, a comma ends the expression and starts a key.
		if i > 0 && entry.Value.Kind == yamlfile.Null && entry.Key.Line == mapping.Entries[i-1].Value.Line {
			return t, entry.Key.Errorf("unknown key %q in a tidy rule; put text that has a comma in quotes", entry.Key.Text)
		}
	}
	err := readKeys(mapping, "a tidy rule",
		word("path", &t.Path, pointerCheck("path", "/player/health")),
		expression("becomes", &t.Becomes), expression("drop", &t.Drop), expression("holds", &t.Holds),
		key{"within", func(node *yamlfile.Node) (err error) {
			t.Within, err = strconv.ParseFloat(node.Text, 64)
			if err != nil || !(t.Within > 0) || math.IsInf(t.Within, 0) {
				return node.Errorf("within must be a number above 0, such as 0.01%s", insteadOf(node))
			}
			return nil
		}},
	)
	switch {
	case err != nil:
		return t, err
	case t.Path == "":
		return t, mapping.Errorf("a tidy rule needs a path, such as /player/health")
	case t.Becomes+t.Drop+t.Holds == "" && t.Within == 0:
		return t, mapping.Errorf("a tidy rule needs becomes, drop, within or holds, to say what the loader does")
	}
	return t, nil
}

func expression(name string, into *string) key {
	return key{name, func(node *yamlfile.Node) error {
		if node.Kind != yamlfile.Scalar {
			return node.Errorf("%s is an expression; put one that has brackets or braces in quotes", name)
		}
		return word(name, into, func(text string) error {
			if strings.TrimSpace(text) == "" {
				return errors.New(name + ` is empty; for empty text write '""'`)
			}
			return nil
		}).read(node)
	}}
}
