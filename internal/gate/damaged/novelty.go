package damaged

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/schema"
)

// A novelty tells which mutants on one version would repeat what its other saves, or a later version, have met.
type novelty struct {
	version *project.Version
	planned map[string]bool // shared by all versions
	format  string
	// byName is false for a format that is read by position, so that each version has a reader of its own.
	byName bool
	// formulas is the text of all that the next version works out from this one.
	formulas string
	shapes   map[*schema.Type]string
}

func noveltyOf(versions project.History, v *project.Version, planned map[string]bool) *novelty {
	n := &novelty{version: v, planned: planned, format: v.SaveFormat.Name(), shapes: map[*schema.Type]string{}}
	n.byName = v.Traits().ByName
	if v.Schema != nil {
		n.format += v.Schema.Root.Wire
	}
	if next := v.Index + 1; next < len(versions) && versions[next].Schema != nil {
		for _, t := range versions[next].Schema.Types() {
			for _, f := range t.Fields {
				n.formulas += f.From
				if f.Entries != nil {
					n.formulas += f.Entries.Where + f.Entries.Key + f.Entries.Value
				}
			}
		}
	}
	return n
}

func (n *novelty) isRepeat(a hostile.Mutant) bool {
	return n.planned[n.siteKey(a)] || n.planned[n.pathKey(a)]
}

func (n *novelty) note(a hostile.Mutant) {
	n.planned[n.siteKey(a)], n.planned[n.pathKey(a)] = true, true
}

// siteKey is the same for a mutant on a field in all of a version's saves, wherever they have it.
func (n *novelty) siteKey(a hostile.Mutant) string {
	if a.Edit == nil {
		return n.pathKey(a)
	}
	return "version " + n.version.Label + " " + a.Name + " " + a.Edit.Site
}

// pathKey is the same in two versions unless the loader has reason to treat them apart:
// the format differs, or a migration reads the field or has to pass through it.
func (n *novelty) pathKey(a hostile.Mutant) string {
	key := n.format + " " + a.Name + " " + a.Pattern
	switch {
	case !n.byName || a.Name == hostile.Full || (a.Edit != nil && n.isRead(a.Edit.Field)):
		return key + " " + n.version.Label
	case a.Edit == nil || a.Pattern == "" || a.Canary:
		return key
	}
	return key + " " + n.shapeOf(a.Edit.Type)
}

func (n *novelty) isRead(f *schema.Field) bool {
	return f != nil && (strings.Contains(n.formulas, "."+f.Name) || strings.Contains(n.formulas, `"`+f.Name+`"`))
}

// shapeOf returns a text that changes with anything that a type holds, but not with the names of types or the order of fields.
func (n *novelty) shapeOf(t *schema.Type) string {
	if shape, known := n.shapes[t]; known || t == nil {
		return shape
	}
	var facts []string
	for _, part := range (&schema.Schema{Root: t}).Types() {
		facts = append(facts, fmt.Sprint(part.Kind, part.Min, part.Max, part.Const, part.Values, part.SlotNames, part.Wire))
		for _, f := range part.Fields {
			facts = append(facts, f.Name+" "+string(f.Type.Kind))
		}
		for _, c := range part.Choices {
			facts = append(facts, fmt.Sprint(c.Name, " ", c.Number))
		}
	}
	slices.Sort(facts)
	n.shapes[t] = fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(slices.Compact(facts), "\n"))))
	return n.shapes[t]
}
