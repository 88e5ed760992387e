package gotypes

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

func (b *builder) markStamp(f *field) {
	schema.EachPlace(b.model.Schema.Root, func(pattern string, other *schema.Field) {
		if other == f.Field && !slices.Contains(b.model.Stamps, pattern) {
			b.model.Stamps = append(b.model.Stamps, pattern)
		}
	})
}
