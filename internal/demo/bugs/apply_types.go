package bugs

import (
	"strings"

	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/savekit"
	"github.com/compatcheck/compatcheck/savekit/guard"
	"github.com/compatcheck/compatcheck/savekit/typename"
)

func init() {
	smuggles := func(name, path, mistake string, wire wiring) Bug {
		return Bug{Name: name, Rule: finding.ApplySmuggled, Path: "/type/" + path, Mistake: mistake, wire: wire}
	}
	add("an entry names only the game's types",
		smuggles("pair-unchecked", "pair", "Apply lets a Type and Data pair through.",
			guards(func(g *savekit.Guards) { g.Pairs = func(tree) error { return nil } })),
		smuggles("tags-unchecked", "unknown", "Apply does not look at the type names below Data.",
			guards(func(g *savekit.Guards) { g.Tags = func(tree) error { return nil } })),
		smuggles("tag-not-text-ignored", "not-text", "A type name that is not text is passed over.", guards(passesOverOddTags)),
		smuggles("escaped-tag-missed", "escaped", "Type names are checked only if the text has \"$type\" in it twice, spelt just so.", guards(searchesTheText)),
		smuggles("type-name-length-unchecked", "length", "A type name may be of any length.", limitsNames(1<<20, typename.MaxParts)),
		smuggles("type-name-parts-unchecked", "parts", "A type name may have any number of parts.", limitsNames(typename.MaxLength, 1<<20)),
		smuggles("unknown-type-allowed", "unknown", "Only types that are known to be forbidden are refused.",
			judgesNames(func(types guard.Types, name typename.Name) error {
				if _, known := types[name.Path]; !known {
					return nil
				}
				return types.Check(name)
			})),
		smuggles("forbidden-type-allowed", "member", "Any type that exists may be named.", knows("Canary", guard.Type{})),
		smuggles("array-element-unchecked", "array", "An array is allowed whatever its elements are.",
			judgesNames(func(types guard.Types, name typename.Name) error {
				if len(name.Ranks) > 0 {
					return nil
				}
				return types.Check(name)
			})),
		smuggles("generic-argument-unchecked", "generic", "A generic type is judged without its arguments.",
			judgesNames(func(types guard.Types, name typename.Name) error { return types.Check(typename.Name{Path: name.Path}) })),
		smuggles("base-type-unchecked", "reaching", "A type is judged without its base type.", knows("Chick", guard.Type{})),
		smuggles("collection-unchecked", "reaching", "A type is judged without the collections that it implements.", knows("Flock", guard.Type{})),
	)
}

func checksNames(check func(guard.Types, string) error) wiring {
	return func(s *game.Session, _ *gotarget.Live) {
		types := s.Types()
		s.Guards.Tags = func(data tree) error {
			return guard.CheckTags(data, func(name string) error { return check(types, name) })
		}
	}
}

func parsesNames(maxLength, maxParts int, judge func(guard.Types, typename.Name) error) wiring {
	return checksNames(func(types guard.Types, text string) error {
		name, err := typename.Parse(text, maxLength, maxParts)
		if err != nil {
			return err
		}
		return judge(types, name)
	})
}

func limitsNames(maxLength, maxParts int) wiring {
	return parsesNames(maxLength, maxParts, guard.Types.Check)
}

func judgesNames(judge func(guard.Types, typename.Name) error) wiring {
	return parsesNames(typename.MaxLength, typename.MaxParts, judge)
}

// knows replaces what Apply knows of one type.
func knows(name string, known guard.Type) wiring {
	return checksNames(func(types guard.Types, text string) error {
		types[name] = known
		return types.CheckName(text)
	})
}

func passesOverOddTags(g *savekit.Guards) {
	check := g.Tags
	g.Tags = func(data tree) error {
		dropOddTags(data)
		return check(data)
	}
}

func dropOddTags(value any) {
	items, _ := value.([]any)
	object, _ := value.(tree)
	if _, isText := object["$type"].(string); !isText {
		delete(object, "$type")
	}
	for _, member := range object {
		dropOddTags(member)
	}
	for _, item := range items {
		dropOddTags(item)
	}
}

// searchesTheText saves the walk for an entry that seems to have no tag but its root's.
func searchesTheText(g *savekit.Guards) {
	parse, check, tags := g.Parse, g.Tags, 0
	g.Parse = func(text string) (tree, error) {
		tags = strings.Count(text, `"$type"`)
		return parse(text)
	}
	g.Tags = func(data tree) error {
		if tags < 2 {
			return nil
		}
		return check(data)
	}
}
