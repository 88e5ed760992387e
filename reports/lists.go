package reports

import "slices"

func first[T any](list []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(list, matches); i >= 0 {
		return list[i]
	}
	return nil
}

func those[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !keep(item) })
}

func each[T, U any](list []T, convert func(T) U) (converted []U) {
	for _, item := range list {
		converted = append(converted, convert(item))
	}
	return converted
}

// A group is the items that share a key.
type group[K comparable, T any] struct {
	key   K
	items []T
}

// grouped keeps the order in which keys first appear.
func grouped[K comparable, T any](items []T, key func(T) K) (groups []group[K, T]) {
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := index[k]; !seen {
			index[k] = len(groups)
			groups = append(groups, group[K, T]{key: k})
		}
		groups[index[k]].items = append(groups[index[k]].items, item)
	}
	return groups
}

// distinct returns each of the items' keys once.
func distinct[K comparable, T any](items []T, key func(T) K) []K {
	return each(grouped(items, key), func(g group[K, T]) K { return g.key })
}
