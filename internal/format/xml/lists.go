package xml

import (
	"slices"
	"strings"
)

var (
	// Serializers name a list's items so when the game has no class for them.
	itemNames = strings.Fields("item li entry element anytype string int long short float double decimal boolean unsignedint unsignedlong guid datetime")
	// These end the name of a collection that is no plural.
	collectionWords = strings.Fields("list array collection inventory")
	// These end the name of a class that is named after what it saves.
	classEndings = []string{"", "data", "savedata", "info", "entry", "state"}
)

// isListOf reports whether the names leave no doubt that an only child is a list of one. A wrong guess is a false
// alarm, as the trace adds an item that the game ignores: so <Stats><Health> is none, nor is <key><string>.
func isListOf(parent, child string) bool {
	parent, child = strings.ToLower(localName(parent)), strings.ToLower(localName(child))
	if strings.HasPrefix(parent, "arrayof") || strings.HasPrefix(child, "keyvalueof") {
		return true
	}
	for _, word := range collectionWords {
		if stem, isCollection := strings.CutSuffix(parent, word); isCollection {
			return slices.Contains(itemNames, child) || strings.HasSuffix(stem, child)
		}
	}
	isPlural := strings.HasSuffix(parent, "s") && !slices.Contains([]string{"ss", "us", "is"}, parent[max(0, len(parent)-2):])
	if isPlural && slices.Contains(itemNames, child) {
		return true
	}
	return slices.ContainsFunc(classEndings, func(ending string) bool {
		noun, hasEnding := strings.CutSuffix(child, ending)
		return hasEnding && noun != "" && endsInPluralOf(parent, noun)
	})
}

func endsInPluralOf(name, noun string) bool {
	plurals := []string{noun + "s", noun + "es", strings.TrimSuffix(noun, "y") + "ies"}
	if noun == "child" {
		plurals = []string{"children"}
	}
	const shortest = 3 // or <Axes> would hold a list of <X>
	return len(noun) >= shortest && slices.ContainsFunc(plurals, func(plural string) bool { return strings.HasSuffix(name, plural) })
}
