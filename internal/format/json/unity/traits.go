package unity

import (
	"cmp"
	"slices"

	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// Graph is how these serializers write shared objects.
var Graph = format.Graph{
	IDKey: IDKey, RefKey: RefKey, VersionKey: VersionKey,
	IsReserved: isReserved, HasIDs: HasIDs, HasMetadata: hasMetadata, HasLinks: hasLinks, Mend: Mend, Align: Align,
}

// Dialects tells inference of these serializers.
var Dialects = format.Dialects{
	Of: dialectOf, IsPairs: isPairs, HasTextKeys: hasTextKeys,
	NewSpeller: func() func(schema.Value) schema.Value { return speller{}.respellSave },
}

func hasLinks(s *schema.Schema) bool {
	return Declared(s.Root) != Plain && slices.ContainsFunc(s.Types(), func(t *schema.Type) bool { return t.Field(RefKey) != nil })
}

// dialectOf goes by the first save that has a serializer's marks.
func dialectOf(saves []schema.Value) string {
	dialect := Plain
	for _, save := range saves {
		if dialect == Plain || dialect == Relaxed {
			dialect = cmp.Or(Detect(save), dialect)
		}
	}
	return string(dialect)
}

// hasTextKeys knows the serializers that write integer keys in a way of their own, so that keys in quotes are text.
func hasTextKeys(dialect string, maps []schema.Value) bool {
	hasBareKeys := func(v schema.Value) bool { return v.Style()&BareKeys != 0 }
	return Dialect(dialect) == FullSerializer || (Dialect(dialect) == EasySave && !slices.ContainsFunc(maps, hasBareKeys))
}
