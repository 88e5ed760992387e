package config

import (
	"math"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
	"github.com/compatcheck/compatcheck/internal/project/content"
	"github.com/compatcheck/compatcheck/schema"
)

// A Catalogue is an entry of "content".
type Catalogue struct {
	content.Source
	Shared bool // it stands above the kinds, so it concerns only those whose schemas name it
}

func positionOf(node *yamlfile.Node) schema.Position {
	return schema.Position{File: node.File, Line: node.Line}
}

func (c *Config) readContent(mapping *yamlfile.Node) error {
	if mapping.Kind != yamlfile.Mapping {
		return mapping.Errorf("content must name each catalogue, as in content: {items: {file: items.json}}")
	}
	for _, entry := range mapping.Entries {
		source, err := c.readCatalogue(entry)
		if err != nil {
			return err
		}
		c.Content = slices.DeleteFunc(c.Content, func(other Catalogue) bool { return other.Name == source.Name })
		c.Content = append(c.Content, Catalogue{Source: source})
	}
	return nil
}

func (c *Config) readCatalogue(entry yamlfile.Entry) (content.Source, error) {
	s := &catalogueReader{content.Source{Name: entry.Key.Text, Pos: positionOf(entry.Key)}}
	what := "the catalogue " + s.Name
	err := readKeys(entry.Value, what,
		c.path("file", &s.File),
		program("command", &s.Command, "[python3, list_items.py]"),
		word("at", &s.At, pointerCheck("at", "/*/id")),
		key{"fields", s.readFields},
		key{"aliases", s.readAliases},
		key{"retired", s.readRetired},
	)
	if err == nil && (s.File == "") == (s.Command == nil) {
		err = entry.Key.Errorf("%s needs either file or command, to say where its ids are", what)
	}
	return s.Source, err
}

type catalogueReader struct{ content.Source }

func (s *catalogueReader) readFields(list *yamlfile.Node) (err error) {
	s.Fields, err = list.Words("fields")
	if err == nil && len(s.Fields) == 0 {
		return list.Errorf("fields is empty; name the parts of an id, as in [group, index]")
	}
	return err
}

func (s *catalogueReader) readAliases(node *yamlfile.Node) error {
	if node.Kind == yamlfile.Scalar {
		return node.Errorf("aliases must be {old: new}, or a list of {from: old, to: new}")
	}
	pairs := slices.Clone(node.Entries)
	for _, item := range node.Items {
		if err := item.Only("an alias", "from", "to"); err != nil {
			return err
		}
		if item.Get("from") == nil || item.Get("to") == nil {
			return item.Errorf("an alias needs from and to; an id with no successor goes under retired")
		}
		pairs = append(pairs, yamlfile.Entry{Key: item.Get("from"), Value: item.Get("to")})
	}
	for _, pair := range pairs {
		if pair.Value.Kind == yamlfile.Null {
			return pair.Key.Errorf("the alias has no new id; an id with no successor goes under retired")
		}
		to, err := s.id(pair.Value)
		if err == nil {
			err = s.add(pair.Key, to)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *catalogueReader) readRetired(list *yamlfile.Node) error {
	if list.Kind != yamlfile.Sequence {
		return list.Errorf("retired must be a list of ids, such as [beta_hat]")
	}
	for _, item := range list.Items {
		if err := s.add(item, schema.Value{}); err != nil {
			return err
		}
	}
	return nil
}

func (s *catalogueReader) add(old *yamlfile.Node, to schema.Value) error {
	from, err := s.id(old)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(s.Aliases, func(a content.Alias) bool { return content.Name(a.From) == content.Name(from) }) {
		return old.Errorf("%s is listed twice among aliases and retired; keep one", from.Brief())
	}
	s.Aliases = append(s.Aliases, content.Alias{From: from, To: to, Pos: positionOf(old)})
	return nil
}

func (s *catalogueReader) id(node *yamlfile.Node) (schema.Value, error) {
	if s.Fields == nil {
		_, err := node.Word("an id of a catalogue without fields")
		return content.ValueOf(node), err
	}
	if err := node.Only("an id of a catalogue with fields", s.Fields...); err != nil {
		return schema.Value{}, err
	}
	id, err := s.ID(content.ValueOf(node))
	if err != nil {
		return id, node.Errorf("%v", err)
	}
	return id, nil
}

// ParseTidyRule reads one line of the list "tidy".
func ParseTidyRule(line string) (schema.Tidy, error) {
	mapping, err := yamlfile.Parse("tidy", []byte(line))
	if err != nil {
		return schema.Tidy{}, err
	}
	return readTidyRule(mapping)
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
		scalar("within", "a number above 0, such as 0.01", func(text string) bool {
			t.Within, _ = strconv.ParseFloat(text, 64) // 0 or infinite if it is none
			return t.Within > 0 && !math.IsInf(t.Within, 0)
		}),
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
		if isBlank(node.Text) {
			return node.Errorf(`%s is empty; for empty text write '""'`, name)
		}
		*into = node.Text
		return nil
	}}
}
