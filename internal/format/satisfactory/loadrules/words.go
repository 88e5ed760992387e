package loadrules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var english = message.NewPrinter(language.English)

func counted(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	case strings.HasSuffix(noun, "y"):
		noun = noun[:len(noun)-1] + "ies"
	default:
		noun += "s"
	}
	return english.Sprintf("%d %s", n, noun)
}

// some lists the first few names.
func some(names []string) string {
	const most = 8
	if len(names) > most+1 {
		names = append(names[:most:most], fmt.Sprintf("%d more", len(names)-most))
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// largestFirst returns the keys by a size, and then by name.
func largestFirst[T any](entries map[string]T, size func(T) int) []string {
	return slices.SortedFunc(maps.Keys(entries), func(a, b string) int {
		return cmp.Or(size(entries[b])-size(entries[a]), strings.Compare(a, b))
	})
}

func itself(n int) int { return n }

func (f *footprint) size() int {
	return f.objects + f.parts + f.lightweight + f.references + f.inRawBytes
}

func (f *footprint) String() string {
	parts := []string{counted(f.objects, "object")}
	if f.parts > 0 {
		parts[0] += " with " + counted(f.parts, "component") + " of other classes"
	}
	if f.lightweight > 0 {
		parts = append(parts, counted(f.lightweight, "lightweight buildable"))
	}
	parts = append(parts, counted(f.references, "reference")+" from the rest of the world")
	if f.inRawBytes > 0 {
		parts = append(parts, counted(f.inRawBytes, "mention")+" in bytes left raw")
	}
	return some(parts)
}
