package toml

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/cursor"
	"github.com/compatcheck/compatcheck/schema"
)

// A node is a value that is complete, a table that may get more keys, or an array of such tables.
type node struct {
	value schema.Value

	keys     []string
	children map[string]*node
	tables   []*node

	depth     int
	wire      format.Wire
	hasHeader bool
}

type reader struct {
	parser unstable.Parser
	limits limit.Limits

	// These are for detection.
	entries, failedAt                                int
	isUnspaced, hasOwnSyntax, hasTableArray, hasText bool
}

func (r *reader) read(data []byte) (top *node, err error) {
	r.parser.Reset(data)
	top = &node{depth: 1}
	current := top
	for err == nil && r.parser.NextExpression() {
		if e := r.parser.Expression(); e.Kind == unstable.KeyValue {
			err = r.entry(current, e)
		} else {
			current, err = r.header(top, e)
		}
	}
	var syntax *unstable.ParserError
	if errors.As(r.parser.Error(), &syntax) {
		offset := len(data)
		if len(syntax.Highlight) > 0 {
			offset = int(r.parser.Range(syntax.Highlight).Offset)
		}
		return nil, r.errorAt(offset, syntax)
	}
	return top, errors.Join(err, r.parser.Error())
}

func (r *reader) errorAt(offset int, cause error) error {
	r.failedAt = offset
	return cursor.InText(r.parser.Data(), offset, cause)
}

func (r *reader) definedTwice(key *unstable.Node) error {
	return r.errorAt(int(key.Raw.Offset), fmt.Errorf("%.40q is defined twice", key.Data))
}

func (n *node) child(key *unstable.Node, wire format.Wire) (child *node, isNew bool) {
	name := string(key.Data)
	if known := n.children[name]; known != nil {
		return known, false
	}
	if n.children == nil {
		n.children = map[string]*node{}
	}
	n.keys = append(n.keys, name)
	n.children[name] = &node{depth: n.depth + 1, wire: wire}
	return n.children[name], true
}

// follow returns the table that all but the last part of a key lead to, and that last part.
func (r *reader) follow(table *node, e *unstable.Node, wire format.Wire) (*node, *unstable.Node, error) {
	parts := e.Key()
	for parts.Next() && !parts.IsLast() {
		key := parts.Node()
		table, _ = table.child(key, wire)
		if table.value.Exists() || (wire == dotted && table.wire != dotted) {
			return nil, nil, r.definedTwice(key)
		}
		if len(table.tables) > 0 {
			table = table.tables[len(table.tables)-1]
		}
		if err := r.limits.CheckNesting(int(key.Raw.Offset), table.depth); err != nil {
			return nil, nil, err
		}
	}
	return table, parts.Node(), nil
}

// header returns the table that the following entries belong to.
func (r *reader) header(top *node, e *unstable.Node) (*node, error) {
	parent, key, err := r.follow(top, e, 0)
	if err != nil {
		return nil, err
	}
	table, isNew := parent.child(key, 0)
	switch {
	case e.Kind == unstable.ArrayTable && (isNew || len(table.tables) > 0):
		r.hasOwnSyntax, r.hasTableArray = true, true
		table.tables = append(table.tables, &node{depth: table.depth + 1})
		table = table.tables[len(table.tables)-1]
	case e.Kind == unstable.ArrayTable || table.hasHeader || table.wire == dotted || table.value.Exists() || len(table.tables) > 0:
		return nil, r.definedTwice(key)
	}
	table.hasHeader = true
	return table, r.limits.CheckNesting(int(key.Raw.Offset), table.depth)
}

func (r *reader) entry(table *node, e *unstable.Node) error {
	parent, key, err := r.follow(table, e, dotted)
	if err != nil {
		return err
	}
	slot, isNew := parent.child(key, 0)
	if !isNew {
		return r.definedTwice(key)
	}
	end := int(key.Raw.Offset + key.Raw.Length)
	if r.entries == 0 {
		r.isUnspaced = bytes.HasPrefix(r.parser.Data()[end:], []byte("="))
	}
	r.entries++
	slot.value, err = r.value(e.Value(), end, slot.depth)
	return err
}

// value takes the offset of its key, as the parser gives none for some kinds of value.
func (r *reader) value(n *unstable.Node, offset, depth int) (schema.Value, error) {
	if n.Kind == unstable.String {
		return r.text(n), nil
	}
	if n.Kind != unstable.Array && n.Kind != unstable.InlineTable {
		v, err := scalar(n.Kind, string(n.Data))
		if err != nil {
			return v, r.errorAt(offset, err)
		}
		r.hasText = r.hasText || v.Kind() == schema.StringValue
		return v, nil
	}
	r.hasOwnSyntax = true
	err := r.limits.CheckNesting(offset, depth)
	table := &node{depth: depth, wire: inline}
	var items []schema.Value
	for children := n.Children(); err == nil && children.Next(); {
		if n.Kind == unstable.InlineTable {
			err = r.entry(table, children.Node())
			continue
		}
		var item schema.Value
		item, err = r.value(children.Node(), offset, depth+1)
		items = append(items, item)
	}
	if n.Kind == unstable.InlineTable {
		return table.built(), err
	}
	return schema.List(items...), err
}

func (r *reader) text(n *unstable.Node) schema.Value {
	raw, v := r.parser.Raw(n.Raw), schema.String(string(n.Data))
	r.hasText = true
	switch {
	case bytes.HasPrefix(raw, []byte(`"""`)), bytes.HasPrefix(raw, []byte("'''")):
		r.hasOwnSyntax = true
	case raw[0] == '\'':
		return singleQuoted.On(v)
	}
	return v
}

// built puts a table's own keys before the tables that have headers, as a file must.
func (n *node) built() schema.Value {
	if n.value.Exists() {
		return n.value
	}
	if len(n.tables) > 0 {
		items := make([]schema.Value, len(n.tables))
		for i, table := range n.tables {
			items[i] = table.built()
		}
		return schema.List(items...)
	}
	var entries, sections []schema.Member
	for _, key := range n.keys {
		child := n.children[key]
		if m := (schema.Member{Key: key, Value: child.built()}); child.value.Exists() || child.wire == dotted {
			entries = append(entries, m)
		} else {
			sections = append(sections, m)
		}
	}
	return n.wire.On(schema.Object(append(entries, sections...)...))
}
