package schema

import (
	"fmt"
	"maps"
)

// planExpression compiles one of a field's formulas over an old type. It returns nil if the formula names what that type lacks.
func (s *step) planExpression(f *Field, source string, old *Type, carries bool) *formula {
	if source == "" {
		return nil
	}
	compiled, err := compileFormula(source, stepVariables)
	if err != nil {
		s.mistakes = append(s.mistakes, fmt.Errorf("%s: %s: %w", f.Pos, source, err))
		return nil
	}
	if !carries {
		defer func(before map[*Field]reach) { s.carried = before }(maps.Clone(s.carried))
	}
	for _, chain := range compiled.reads {
		start := map[string]*Type{"old": old, "root": s.from.Schema.Root}[chain[0]]
		if start == nil {
			s.keyReads++
		} else if !s.noteRead(f, start, chain[1:]) {
			return nil
		}
	}
	return compiled
}

// noteRead counts the fields along a chain of names as carried over, if they all exist.
func (s *step) noteRead(reader *Field, t *Type, names []string) bool {
	if len(names) == 0 {
		for _, f := range t.Fields {
			s.carried[f] = inWhole
		}
	}
	for i, name := range names {
		if !s.statement(reader, "from", name, reader.Pos, t.fieldNames()) && t.Kind == KindStruct {
			return false
		}
		f := t.Field(name)
		if f == nil {
			s.statement(reader, "from", name, reader.Pos, []string{name}) // a map's key, or a union's member
			break
		}
		t = f.Type.withoutOptional()
		if i == len(names)-1 || t.Kind != KindStruct {
			s.carried[f] = inWhole
			break
		}
		s.carried[f] = max(s.carried[f], inPart)
	}
	return true
}
