package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
)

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
				return fmt.Errorf("%s: format applies to a field that has a file", f.Pos)
			case f.File != "" && !onRoot:
				return fmt.Errorf("%s: only the root's own fields can be files", f.Pos)
			case f.File == "" && onRoot && isFolder:
				return fmt.Errorf("%s: %q needs a file, as the other fields of the root have", f.Pos, f.Name)
			case stars > 1 || (stars == 1 && f.Type.Kind != KindMap):
				return fmt.Errorf("%s: a file's name can have one *, for the key of a map", f.Pos)
			case strings.HasPrefix(f.File, "/") || strings.ContainsAny(f.File, `\:`) || slices.Contains(strings.Split(f.File, "/"), ".."):
				return fmt.Errorf("%s: a file must be inside the save's folder, and named with slashes", f.Pos)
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
					return fmt.Errorf("%s: %s: %w", f.Pos, source, err)
				}
			}
			for held := f.Type; held != nil && (held == f.Type || held.Name == "" || held.Kind == KindRef); held = held.Elem {
				for _, ref := range []*Type{held, held.Key} {
					if ref != nil && ref.In != "" && !s.leadsSomewhere(t, ref.In) {
						return fmt.Errorf("%s: in: the schema has nothing at %s", f.Pos, ref.In)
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
