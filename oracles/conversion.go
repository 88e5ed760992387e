package oracles

import (
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// blameConversion names the cause when a field holds content ids that have an
// alias, or enum members that a step changed, and so had to be converted.
func (g *Game) blameConversion(f Failure, d schema.Difference, c Case, upgraded, tidied schema.Value) Failure {
	if d.Field == nil {
		return f
	}
	segment := schema.Join("", d.Field.Name)
	end := strings.LastIndex(d.Path+"/", segment+"/")
	if end < 0 {
		return f
	}
	pointer := d.Path[:end+len(segment)]
	for _, t := range idTypesIn(d.Field.Type) {
		switch {
		case t.Content != "" && !upgraded.At(pointer).Equal(tidied.At(pointer)) && g.Normalizer.Aliases(t.Content, upgraded.At(pointer)):
			f.CauseName, f.Declare = "content "+t.Content, ""
			f.Fix = fmt.Sprintf("apply the aliases and retired ids of the catalogue %q wherever a save holds one", t.Content)
		case t.Kind == schema.KindEnum && f.Rule == finding.ForwardLost && g.changesEnum(c, pointer, upgraded):
			f.CauseName = fmt.Sprint("enum ", t.Choices)
			if g.Upgrader.Origin(c.Version, c.Value, d.Path).Event != schema.Replaced {
				f.Fix = "convert the old enum members or their numbers, wherever they occur"
			}
		}
	}
	return f
}

// changesEnum reports whether the steps change a field's value without a formula.
func (g *Game) changesEnum(c Case, pointer string, upgraded schema.Value) bool {
	origin := g.Upgrader.Origin(c.Version, c.Value, pointer)
	return origin.Event != schema.Computed && origin.Saved.Exists() && !origin.Saved.Equal(upgraded.At(pointer))
}

// idTypesIn returns a field's type and what its containers hold, a few levels deep.
func idTypesIn(t *schema.Type) []*schema.Type {
	const deepest = 4
	var types []*schema.Type
	for depth := 0; t != nil && t.Kind != schema.KindRef && depth < deepest; t, depth = t.Elem, depth+1 {
		types = append(types, t)
		if t.Key != nil {
			types = append(types, t.Key)
		}
	}
	return types
}
