package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
)

// attributeKeys are applied in this order, so that values are checked against all the rest.
var attributeKeys = []string{
	"min", "max", "nonfinite", "length", "seenLength", "keys", "items", "key", "always", "wire", "in", "none", "content", "constants", "constantsAre",
	"values", "const", "seen",
}

// attributeKeysOf adds the keys that go with those of a mapping.
func attributeKeysOf(n *yamlfile.Node) []string {
	if n.Get("constants") == nil {
		return attributeKeys
	}
	return slices.Concat(attributeKeys, []string{"replaced"})
}

// withAttributes returns t narrowed by the attributes in n. It changes a copy, as t may be shared.
func (p *parser) withAttributes(t *Type, n *yamlfile.Node) *Type {
	for _, key := range attributeKeys {
		if n.Get(key) != nil && p.err == nil {
			t = p.withAttribute(t, n, key, nil)
		}
	}
	return t
}

// withAttribute hands an attribute that does not fit a container to what it contains.
func (p *parser) withAttribute(original *Type, n *yamlfile.Node, key string, outer []*Type) *Type {
	p.resolve(original)
	t := new(*original)
	t.Name = ""
	p.valueChecks = append(p.valueChecks, func() { copyValues(t, original) })
	switch {
	case p.err != nil:
	case p.setAttribute(t, n, key):
	case t.Elem != nil && t.Kind != KindRef && !slices.Contains(outer, original):
		t.Elem = p.withAttribute(t.Elem, n, key, append(outer, original))
	default:
		p.failAt(n.Get(key), "%s does not apply to %s", key, original)
	}
	return t
}

// copyValues gives a copy the values that were read for its original after it was made.
func copyValues(t, original *Type) {
	t.Const, t.Values, t.Seen, t.SlotDefault = original.Const, original.Values, original.Seen, original.SlotDefault
	t.None = original.None
}

// takesValues tells values of a container from values of what it contains.
func takesValues(t *Type, given ...*yamlfile.Node) bool {
	has := func(kind yamlfile.Kind) bool {
		return slices.ContainsFunc(given, func(n *yamlfile.Node) bool { return n.Kind == kind })
	}
	switch {
	case t.Kind == KindOptional:
		return has(yamlfile.Null)
	case t.Kind == KindMap:
		return has(yamlfile.Mapping)
	case t.Kind.isSequence():
		return has(yamlfile.Sequence)
	}
	return true
}

// setAttribute returns false for an attribute that does not apply to t itself.
func (p *parser) setAttribute(t *Type, n *yamlfile.Node, key string) bool {
	hasLength := slices.Contains([]Kind{KindString, KindBytes, KindList, KindSet, KindMap}, t.Kind)
	switch given := n.Get(key); {
	case (key == "min" || key == "max") && t.Kind.isNumber():
		p.setBound(t, given, key)
	case key == "nonfinite" && t.Kind.IsFloat():
		t.NonFinite = p.flag(n, key)
	case key == "in" && t.Kind == KindRef:
		t.In = p.word(n, key)
	case key == "none" && t.Kind == KindRef:
		p.valueChecks = append(p.valueChecks, func() { t.None = t.coerce(valueOf(given)) })
	case key == "content" && (t.Kind == KindString || t.Kind == KindStruct || t.Kind.IsInteger()):
		t.Content = p.word(n, key)
	case key == "constants" && (t.Kind == KindString || t.Kind.IsInteger()):
		p.setConstants(t, n)
	case key == "constantsAre" && t.Constants != nil:
		p.setMeaning(t, n)
	case key == "wire":
		t.Wire = p.word(n, key)
	case key == "length" && hasLength:
		t.Length = p.lengthRange(given, key)
	case key == "seenLength" && hasLength:
		t.SeenLength = p.lengthRange(given, key)
	case key == "keys" && t.Kind == KindMap:
		p.fail(given.Only(key, attributeKeysOf(given)...))
		t.Key = p.withAttributes(t.Key, given)
	case key == "items" && t.Elem != nil && t.Kind != KindRef:
		p.fail(given.Only(key, attributeKeysOf(given)...))
		t.Elem = p.withAttributes(t.Elem, given)
	case key == "key" && t.Kind == KindList:
		t.ItemKey = p.words(n, key)
		p.shapeChecks = append(p.shapeChecks, func() { p.checkNames(given, key, t.ItemKey, memberNames(t.Elem)) })
	case key == "always" && t.Kind == KindList:
		t.Always = p.words(n, key)
		p.shapeChecks = append(p.shapeChecks, func() { p.checkNames(given, key, t.Always, t.Elem.choiceNames()) })
	case key == "const" && takesValues(t, given):
		p.valueChecks = append(p.valueChecks, func() { t.Const = p.validValue(given, t, key) })
	case key == "values" && takesValues(t, given.Items...):
		p.valueChecks = append(p.valueChecks, func() { t.Values = p.validValues(given, t, key) })
	case key == "seen" && takesValues(t, given.Items...):
		p.valueChecks = append(p.valueChecks, func() { t.Seen = p.validValues(given, t, key) })
	default:
		return false
	}
	return true
}

func (p *parser) setBound(t *Type, given *yamlfile.Node, key string) {
	bound := p.validValue(given, &Type{Kind: t.Kind}, key)
	if p.err != nil {
		return
	}
	if key == "min" {
		t.Min = bound
	} else {
		t.Max = bound
	}
	if low, high := t.Bounds(); compareNumbers(low, high) > 0 {
		p.failAt(given, "min %s is above max %s", low, high)
	}
}

func (p *parser) lengthRange(given *yamlfile.Node, key string) *Range {
	ends := valueOf(given).Items()
	if given.Kind == yamlfile.Scalar {
		ends = []Value{valueOf(given), valueOf(given)}
	}
	if len(ends) == 2 {
		low, lowOK := ends[0].Int()
		high, highOK := ends[1].Int()
		if ends[1].Kind() == NullValue {
			high, highOK = NoMaxLength, true
		}
		if lowOK && highOK && 0 <= low && low <= high && low <= longestMinimum {
			return &Range{int(low), int(min(high, NoMaxLength))}
		}
	}
	p.failAt(given, "%s must be a count up to %d, or a range such as [1, 8] or [1, null]", key, longestMinimum)
	return nil
}

const longestMinimum = 1 << 24

func (p *parser) checkNames(given *yamlfile.Node, key string, names, known []string) {
	for _, name := range names {
		if !slices.Contains(known, name) {
			p.failAt(given, "%s names %q, which the list's items lack%s", key, name, suggest.Hint(name, known))
		}
	}
}

// memberNames returns the keys that a struct's or a union's values can have.
func memberNames(t *Type) []string {
	names := t.fieldNames()
	if t.Kind == KindUnion {
		names = append(names, t.Tag, armContent)
		for _, arm := range t.Choices {
			names = append(names, arm.Type.fieldNames()...)
		}
	}
	return names
}

var mentionsTheSave = regexp.MustCompile(`\b(self|root|all|highest)\b`)

// takeFormula takes a bound that is an expression out of a field's mapping, and leaves one that is a number.
func takeFormula(n *yamlfile.Node, key string) (rest, formula *yamlfile.Node) {
	rest = new(*n)
	rest.Entries = nil
	for _, entry := range n.Entries {
		if entry.Key.Text != key {
			rest.Entries = append(rest.Entries, entry)
			continue
		}
		parts := entry.Value.Items
		if len(parts) != 2 {
			parts = []*yamlfile.Node{entry.Value}
		}
		for _, part := range parts {
			if mentionsTheSave.MatchString(part.Text) && formula == nil {
				formula = part
			} else {
				rest.Entries = append(rest.Entries, yamlfile.Entry{Key: entry.Key, Value: part})
			}
		}
		if formula == nil {
			return n, nil
		}
	}
	return rest, formula
}

func (p *parser) formula(n *yamlfile.Node, what string, variables []string) string {
	if n == nil {
		return ""
	}
	source, err := n.Word(what)
	p.fail(err)
	expanded := source
	if what == "merge" {
		expanded = mergeSource(source)
	}
	if _, err := compileFormula(expanded, variables); err != nil {
		p.failAt(n, "%s: %v", what, err)
	}
	return source
}

func (p *parser) entriesOf(n *yamlfile.Node) *Entries {
	if n == nil {
		return nil
	}
	n = rejoin(n)
	p.fail(n.Only("entries", "where", "key", "value", "merge", "dropped"))
	return &Entries{
		Where: p.formula(n.Get("where"), "where", stepVariables), Key: p.formula(n.Get("key"), "key", stepVariables),
		Value: p.formula(n.Get("value"), "value", stepVariables), Merge: p.formula(n.Get("merge"), "merge", mergeVariables),
		Dropped: p.words(n, "dropped"),
	}
}

func (s *Schema) checkFiles() error {
	isFolder := slices.ContainsFunc(s.Root.Fields, func(f *Field) bool { return f.File != "" })
	for _, t := range s.Types() {
		for _, f := range t.Fields {
			switch stars, onRoot := strings.Count(f.File, "*"), slices.Contains(s.Root.Fields, f); {
			case f.File == "" && f.Format != "":
				return f.Pos.errorf("format applies to a field that has a file")
			case f.File != "" && !onRoot:
				return f.Pos.errorf("only the root's own fields can be files")
			case f.File == "" && onRoot && isFolder:
				return f.Pos.errorf("%q needs a file, as the other fields of the root have", f.Name)
			case stars > 1 || (stars == 1 && f.Type.Kind != KindMap):
				return f.Pos.errorf("a file's name can have one *, for the key of a map")
			case strings.HasPrefix(f.File, "/") || strings.ContainsAny(f.File, `\:`) || slices.Contains(strings.Split(f.File, "/"), ".."):
				return f.Pos.errorf("a file must be inside the save's folder, and named with slashes")
			}
		}
	}
	return nil
}

var quotedPath = regexp.MustCompile(`\b(?:all|highest)\(\s*["']([^"']*)["']\s*\)`)

// checkDependencies finds names and paths that lead nowhere, which would make a dependency hold for nothing.
func (s *Schema) checkDependencies() error {
	for _, t := range s.Types() {
		for _, f := range t.Fields {
			for _, source := range []string{f.AtLeast, f.AtMost, f.Is, f.Check} {
				if err := s.checkReads(t, source); err != nil {
					return f.Pos.errorf("%s: %v", source, err)
				}
			}
			for held := f.Type; held != nil && (held == f.Type || held.Name == "" || held.Kind == KindRef); held = held.Elem {
				for _, ref := range []*Type{held, held.Key} {
					if ref != nil && ref.In != "" && !s.leadsSomewhere(t, ref.In) {
						return f.Pos.errorf("in: the schema has nothing at %s", ref.In)
					}
				}
				if held.Elem == f.Type {
					break
				}
			}
		}
	}
	return nil
}

func (s *Schema) leadsSomewhere(self *Type, pattern string) bool {
	if strings.HasPrefix(pattern, "/") {
		return len(s.Root.typesAt(segments(pattern))) > 0
	}
	return len(self.typesAt(segments("/"+pattern))) > 0
}

func (s *Schema) checkReads(self *Type, source string) error {
	if source == "" {
		return nil
	}
	for _, match := range quotedPath.FindAllStringSubmatch(source, -1) {
		if !s.leadsSomewhere(self, match[1]) {
			return fmt.Errorf("the schema has nothing at %s", match[1])
		}
	}
	compiled, err := compileFormula(source, dependencyVariables)
	if err != nil {
		return err
	}
	for _, chain := range compiled.reads {
		t := map[string]*Type{"self": self, "root": s.Root}[chain[0]]
		for i := 1; i < len(chain) && t != nil && t.Kind == KindStruct; i++ {
			f := t.Field(chain[i])
			if f == nil {
				return fmt.Errorf("there is no field %q%s", chain[i], suggest.Hint(chain[i], t.fieldNames()))
			}
			t = f.Type.withoutOptional()
		}
	}
	return nil
}
