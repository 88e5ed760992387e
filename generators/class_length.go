package generators

import (
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// variety returns how many different values a site has, or more.
func (s *site) variety() int {
	if s.shape != leaf || s.custom != nil || len(s.classes) == 0 {
		return schema.NoMaxLength
	}
	if s.listed != nil {
		return s.core
	}
	low, high := s.typ.Bounds()
	l, _ := low.Float()
	if h, _ := high.Float(); s.typ.Kind.IsInteger() && h-l < huge {
		return int(h-l) + 1
	}
	return schema.NoMaxLength
}

// mostItems returns how long a list or set can get before its items or their ids must repeat.
func (s *site) mostItems() int {
	items := s.parts[0]
	unique := items.typ.IDField()
	if len(s.typ.ItemKey) == 1 {
		unique = items.typ.Field(s.typ.ItemKey[0])
	}
	if i := slices.Index(items.typ.Fields, unique); items.shape == record && i >= 0 && i < len(items.parts) {
		return items.parts[i].variety()
	}
	if s.typ.Kind == schema.KindSet {
		return items.variety()
	}
	return schema.NoMaxLength
}

func lengthClasses(t *schema.Type, mostItems int) (core, others []class) {
	allowed := allowedLengths(t)
	if t.SeenLength != nil && t.Length == nil {
		allowed.Min = min(allowed.Min, mostItems)
	}
	allowed.Max = max(allowed.Min, min(allowed.Max, mostItems))
	within := func(n int) int { return min(max(n, allowed.Min), allowed.Max) }
	named := func(n int) class {
		return class{name: fmt.Sprintf("%d items", n), count: n, role: edge, huge: n > max(allowed.Min, 4*long)}
	}
	core = []class{named(allowed.Min)}
	if allowed.Min == allowed.Max {
		return core, nil
	}
	for _, n := range []int{1, 2, 3, 1, 2, 5, 1, 2, 3, 8} {
		core = append(core, class{count: within(allowed.Min + n)})
	}
	core[1] = named(core[1].count)
	for _, n := range []int{long, huge} {
		if core[1].count < n && n < allowed.Max {
			others = append(others, named(n))
		}
	}
	if core[1].count < allowed.Max && allowed.Max <= 2*huge {
		others = append(others, named(allowed.Max))
	}
	return core, others
}
