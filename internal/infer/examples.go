package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

const (
	fewValues = 5
	manyKeys  = 48  // keys must differ, so their number bounds a collection's length
	manyIDs   = 400 // all the collections of a struct share its ids
	longText  = 120 // bytes; longer values make a schema hard to read
)

// examples picks up to limit of the values to generate, the extremes among them.
func examples(seen observations, limit int) []schema.Value {
	values := seen.distinct()
	if len(values) == 0 {
		return nil
	}
	bySize := func(a, b schema.Value) int { return cmp.Compare(size(a), size(b)) }
	short := slices.DeleteFunc(slices.Clone(values), func(v schema.Value) bool { return classOf(v) != number && size(v) > longText })
	if len(short) == 0 {
		return []schema.Value{shortened(slices.MinFunc(values, bySize))}
	}
	slices.SortStableFunc(short, bySize)
	if len(short) <= limit {
		return short
	}
	picked := make([]schema.Value, limit)
	for i := range picked {
		picked[i] = short[i*(len(short)-1)/(limit-1)]
	}
	return picked
}

func keyExamples(keys observations) []schema.Value { return examples(keys, manyKeys) }

// size orders numbers by value and all else by length.
func size(v schema.Value) float64 {
	if f, ok := v.Float(); ok {
		return f
	}
	return float64(len(v.String()))
}

// shortened cuts very long text such as a screenshot. It leaves whole what a
// loader may parse, such as JSON inside text.
func shortened(v schema.Value) schema.Value {
	const veryLong, kept = 2000, 64 // whole groups of base64
	content := v.Text()
	if len(content) <= veryLong || strings.ContainsAny(content[:1], "{[<") {
		return v
	}
	return schema.String(strings.ToValidUTF8(content[:kept], ""))
}

func lengths(containers observations) *schema.Range {
	span := schema.Range{Min: schema.NoMaxLength}
	for _, s := range containers {
		span.Min, span.Max = min(span.Min, lengthOf(s.value)), max(span.Max, lengthOf(s.value))
	}
	return &span
}
