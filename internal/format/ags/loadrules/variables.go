package loadrules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/ags/agsproject"
	"github.com/compatcheck/compatcheck/schema"
)

type variables = []agsproject.Variable

// compareVariables finds those whose bytes a save gives to another, since it holds no names.
func (t *comparison) compareVariables() {
	for _, file := range slices.Sorted(maps.Keys(t.old.scripts.ByFile)) {
		old, now := t.old.scripts.ByFile[file], t.now.scripts.ByFile[t.successorOf(file)]
		if !lackTheSame(old, now) {
			continue
		}
		d := layoutDifference{seen: map[[2]*agsproject.Variable]bool{}}
		d.compare("", old.Variables, now.Variables)
		t.reportAny(d.moved, schema.Breaking, finding.SchemaSlotsMoved, scriptPath(file), fixMoved,
			"Some variables of %s have moved, so a save that loads fills them with the bytes of others: %s.", file)
		t.reportAny(d.retyped, schema.Breaking, finding.SchemaTypeChanged, scriptPath(file), "keep the old variable, and add one of the new type at the end",
			"Some variables of %s have another type, so a save that loads fills them with bytes of the old one: %s.", file)
		t.reportAny(d.renamed, schema.Harmless, ruleSlotRenamed, scriptPath(file), "", "Some variables of %s are renamed in place, and keep their saved values: %s.", file)
	}
}

// successorOf returns the script that gets a script's saved bytes. It is another if a module that matches by position was renamed.
func (t *comparison) successorOf(file string) string {
	if !t.modulesByName() {
		for _, p := range stayed(moduleItems(t.old.project), moduleItems(t.now.project)) {
			if p.old.Name == file {
				return p.now.Name
			}
		}
	}
	return file
}

type layoutDifference struct {
	moved, retyped, renamed []string
	// seen has the pairs of structs that were compared, each by its first member.
	seen map[[2]*agsproject.Variable]bool
}

func (d *layoutDifference) compare(prefix string, old, now variables) {
	oldNames, byName, byOffset := map[string]bool{}, map[string]agsproject.Variable{}, map[int]agsproject.Variable{}
	for _, v := range old {
		oldNames[v.Name] = true
	}
	for _, v := range now {
		byName[v.Name], byOffset[v.Offset] = v, v
	}
	for _, was := range old {
		is, named := byName[was.Name]
		successor, occupied := byOffset[was.Offset]
		switch {
		case named && isReserve(was, is, successor, oldNames):
		case named && is.Offset != was.Offset:
			d.moved = append(d.moved, fmt.Sprintf("%s%s from byte %d to %d", prefix, was.Name, was.Offset, is.Offset))
		case named:
			d.compareInPlace(prefix, was, is)
		case occupied && !oldNames[successor.Name]:
			d.renamed = append(d.renamed, fmt.Sprintf("%s%s to %s", prefix, was.Name, successor.Name))
			if was.Count == successor.Count { // or else a reserve has been used up
				d.compareInPlace(prefix, was, successor)
			}
		}
	}
}

// isReserve recognises the usual way to leave room: an unused array that gives up its start to new variables.
func isReserve(was, is, successor agsproject.Variable, oldNames map[string]bool) bool {
	return is.Count < was.Count && is.End() == was.End() && !oldNames[successor.Name]
}

func (d *layoutDifference) compareInPlace(prefix string, was, is agsproject.Variable) {
	name := prefix + was.Name
	switch {
	case len(was.Members) == 0 || len(is.Members) == 0:
		if meaning(was) != meaning(is) {
			d.retyped = append(d.retyped, fmt.Sprintf("%s from %s to %s", name, was.Type, is.Type))
		}
	case was.Count > 1 && was.Stride != is.Stride:
		d.moved = append(d.moved, fmt.Sprintf("each item of %s after the first, as %s has gone from %d bytes to %d", name, is.Type, was.Stride, is.Stride))
	default:
		if structs := [2]*agsproject.Variable{&was.Members[0], &is.Members[0]}; !d.seen[structs] {
			d.seen[structs] = true
			d.compare(name+".", was.Members, is.Members)
		}
	}
}

// meaning is the same for types whose bytes read alike, such as int, bool and every enum.
// What a pointer points at is left out, as a renamed struct looks like another.
func meaning(v agsproject.Variable) string {
	switch {
	case len(v.Members) > 0:
		return "struct"
	case strings.HasSuffix(v.Type, "[]"):
		return "dynamic array"
	case strings.HasSuffix(v.Type, "*"):
		return "pointer"
	case slices.Contains([]string{"float", "String", "string", "char", "short"}, v.Type):
		return v.Type
	}
	return "integer"
}
