package fuzz

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

// Fewest returns a short part of a list that still fails. It takes out halves, then quarters, and so on.
func Fewest[T any](list []T, fails func([]T) bool) []T {
	for size := (len(list) + 1) / 2; size > 0; size /= 2 {
		for at := 0; at < len(list); {
			if shorter := slices.Concat(list[:at], list[min(len(list), at+size):]); fails(shorter) {
				list = shorter
			} else {
				at += size
			}
		}
	}
	return list
}

// Shorten returns short bytes that still fail, asking at most so many times. JSON loses whole members and items.
func Shorten(data []byte, budget int, fails func([]byte) bool) []byte {
	const mostCut = 4 << 10 // past this, merely making every shorter copy takes long
	within := func(data []byte) bool {
		budget--
		return budget >= 0 && fails(data)
	}
	if v, err := json.Parse(data); err == nil && within(v.AppendJSON(nil)) {
		return pruned(v, func(v schema.Value) bool { return budget > 0 && within(v.AppendJSON(nil)) }).AppendJSON(nil)
	}
	chunks := slices.Collect(slices.Chunk(data, 1+len(data)/mostCut))
	return slices.Concat(Fewest(chunks, func(chunks [][]byte) bool { return budget > 0 && within(slices.Concat(chunks...)) })...)
}

func pruned(v schema.Value, fails func(schema.Value) bool) schema.Value {
	switch v.Kind() {
	case schema.ListValue:
		return prunedParts(v.Items(), schema.List, func(item *schema.Value) *schema.Value { return item }, fails)
	case schema.ObjectValue:
		return prunedParts(v.Members(), schema.Object, func(m *schema.Member) *schema.Value { return &m.Value }, fails)
	default:
		return v
	}
}

func prunedParts[T any](parts []T, join func(...T) schema.Value, valueOf func(*T) *schema.Value, fails func(schema.Value) bool) schema.Value {
	parts = slices.Clone(Fewest(parts, func(fewer []T) bool { return fails(join(fewer...)) }))
	for i := range parts {
		*valueOf(&parts[i]) = pruned(*valueOf(&parts[i]), func(smaller schema.Value) bool {
			changed := slices.Clone(parts)
			*valueOf(&changed[i]) = smaller
			return fails(join(changed...))
		})
	}
	return join(parts...)
}
