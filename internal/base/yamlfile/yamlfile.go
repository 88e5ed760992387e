// Package yamlfile reads YAML into nodes that know their line and keep their
// spelling, so that errors can point at the cause and the label 1.10 stays 1.10.
package yamlfile

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
)

// Kind is a node's shape.
type Kind int

// The shapes of node.
const (
	Null Kind = iota
	Scalar
	Sequence
	Mapping
)

// A Node is a part of a YAML file, with aliases and merges resolved.
type Node struct {
	Kind    Kind
	File    string
	Line    int
	Text    string // a scalar as it is spelt, less its quotes
	Quoted  bool
	Items   []*Node
	Entries []Entry
}

// An Entry is one key of a mapping.
type Entry struct{ Key, Value *Node }

// Parse reads one YAML document. The name is for messages.
func Parse(name string, data []byte) (root *Node, err error) {
	text, err := textfile.UTF8(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, fmt.Errorf("%s: not UTF-8 text; save the file as UTF-8", name)
	}
	defer func() {
		// The parser is not proof against every malformed file.
		if recover() != nil {
			root, err = nil, fmt.Errorf("%s: not valid YAML", name)
		}
	}()
	source := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))
	file, err := parser.ParseBytes([]byte(source), 0)
	if err != nil {
		return nil, syntaxError(name, source, err)
	}
	docs := slices.DeleteFunc(file.Docs, func(d *ast.DocumentNode) bool {
		return d.Body == nil || d.Body.Type() == ast.DirectiveType
	})
	switch len(docs) {
	case 0:
		return nil, &Error{name, 1, "the file is empty"}
	case 1:
		return (&converter{file: name, anchors: map[string]anchor{}}).convert(docs[0].Body)
	}
	return nil, &Error{name, docs[1].Body.GetToken().Position.Line, "a second YAML document starts here; keep one"}
}

type anchor struct {
	node *Node
	size int
}

type converter struct {
	file    string
	anchors map[string]anchor
	size    int // nodes so far, counting an alias as all that it stands for
}

func (c *converter) convert(source ast.Node) (*Node, error) {
	const mostNodes = 5_000_000
	at := source.GetToken()
	node := &Node{File: c.file, Line: at.Position.Line}
	c.size++
	if c.size > mostNodes {
		return nil, node.Errorf("the file is too large once its aliases are expanded")
	}
	switch source := source.(type) {
	case *ast.NullNode:
		// The parser spells a value that was left out as "null", which the user never typed.
		if at.Type != token.ImplicitNullType {
			node.Text = at.Value
		}
	case *ast.AnchorNode:
		before := c.size
		named, err := c.convert(source.Value)
		c.anchors[source.Name.GetToken().Value] = anchor{named, c.size - before}
		return named, err
	case *ast.AliasNode:
		name := source.Value.GetToken().Value
		named, ok := c.anchors[name]
		if !ok {
			return nil, node.Errorf("no anchor named %q; put text that starts with * in quotes", name)
		}
		c.size += named.size
		return named.node, nil
	case *ast.TagNode:
		tagged, err := c.convert(source.Value)
		if err == nil && at.Value == "!!str" {
			tagged.Kind, tagged.Quoted = Scalar, true
		}
		return tagged, err
	case *ast.MappingKeyNode:
		return c.convert(source.Value)
	case *ast.LiteralNode:
		node.Kind, node.Text, node.Quoted = Scalar, source.Value.Value, true
	case *ast.StringNode:
		node.Kind, node.Text = Scalar, source.Value
		node.Quoted = at.Type == token.SingleQuoteType || at.Type == token.DoubleQuoteType
	case *ast.SequenceNode:
		return node, c.fillSequence(node, source.Values)
	case *ast.MappingNode:
		return node, c.fillMapping(node, source.Values...)
	case *ast.MappingValueNode:
		return node, c.fillMapping(node, source)
	default:
		node.Kind, node.Text = Scalar, at.Value
	}
	return node, nil
}

func (c *converter) fillSequence(node *Node, items []ast.Node) error {
	node.Kind = Sequence
	for _, source := range items {
		item, err := c.convert(source)
		if err != nil {
			return err
		}
		node.Items = append(node.Items, item)
	}
	return nil
}

func (c *converter) fillMapping(node *Node, pairs ...*ast.MappingValueNode) error {
	node.Kind = Mapping
	var merged []Entry
	for _, pair := range pairs {
		key, err := c.convert(pair.Key)
		if err != nil {
			return err
		}
		value, err := c.convert(pair.Value)
		if err != nil {
			return err
		}
		if !pair.Key.IsMergeKey() {
			node.Entries = append(node.Entries, Entry{key, value})
			continue
		}
		for _, other := range append([]*Node{value}, value.Items...) {
			merged = append(merged, other.Entries...)
		}
	}
	for _, entry := range merged {
		if node.Get(entry.Key.Text) == nil {
			node.Entries = append(node.Entries, entry)
		}
	}
	return nil
}

// Errorf returns an [Error] at the node's file and line.
func (n *Node) Errorf(format string, args ...any) error {
	return &Error{n.File, n.Line, fmt.Sprintf(format, args...)}
}

// Get returns the value of a mapping's key, or nil.
func (n *Node) Get(key string) *Node {
	for _, entry := range n.Entries {
		if entry.Key.Text == key {
			return entry.Value
		}
	}
	return nil
}

// Only checks that n is a mapping with none but the known keys. What names n in the error.
func (n *Node) Only(what string, known ...string) error {
	if n.Kind != Mapping {
		return n.Errorf("%s must be a mapping of keys to values", what)
	}
	for _, entry := range n.Entries {
		if key := entry.Key.Text; !slices.Contains(known, key) {
			return entry.Key.Errorf("unknown key %q in %s%s", key, what, suggest.Hint(key, known))
		}
	}
	return nil
}

// Word returns a scalar's text.
func (n *Node) Word(what string) (string, error) {
	if n.Kind != Scalar {
		return "", n.Errorf("%s must be a single value", what)
	}
	return n.Text, nil
}

// Words returns the texts of a sequence of scalars.
func (n *Node) Words(what string) ([]string, error) {
	if n.Kind != Sequence {
		return nil, n.Errorf("%s must be a list, such as [a, b]", what)
	}
	words := make([]string, len(n.Items))
	for i, item := range n.Items {
		if item.Kind == Null && item.Text == "" {
			return nil, item.Errorf("%s has an empty item", what)
		}
		if item.Kind != Scalar && item.Text == "" {
			return nil, item.Errorf("each item of %s must be a single value; quote one that has braces or brackets", what)
		}
		words[i] = item.Text
	}
	return words, nil
}

// Bool returns the value of true or false.
func (n *Node) Bool(what string) (bool, error) {
	switch strings.ToLower(n.Text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, n.Errorf("%s must be true or false", what)
}
