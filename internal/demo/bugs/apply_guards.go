package bugs

import (
	"encoding/json"
	"errors"
	"math"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/savekit"
	"github.com/compatcheck/compatcheck/savekit/guard"
	"github.com/compatcheck/compatcheck/savekit/typename"
)

func init() {
	add("an entry's text is checked before it is parsed", Bug{
		Name: "entry-length-unchecked", Rule: finding.ApplyLimit, Path: "/limit/length",
		Mistake: "Apply has no limit on an entry's length.",
		wire:    checksText(func(text string) error { return guard.CheckText(text, len(text), guard.MaxDepth) }),
	}, Bug{
		Name: "entry-length-in-runes", Rule: finding.ApplyLimit, Path: "/limit/length",
		Mistake: "An entry's length is counted in characters, so an emoji counts once and not twice.",
		wire:    measures(utf8.RuneCountInString),
	}, Bug{
		Name: "entry-length-in-bytes", Rule: finding.ApplyRefused, Path: "/limit/length",
		Mistake: "An entry's length is counted in bytes, so one within the limit is refused.",
		wire:    measures(func(text string) int { return len(text) }),
	}, Bug{
		Name: "entry-depth-unchecked", Rule: finding.ApplyLimit, Path: "/limit/depth",
		Mistake: "Apply has no limit on an entry's depth.",
		wire:    checksText(func(text string) error { return guard.CheckText(text, guard.MaxLength, math.MaxInt) }),
	}, Bug{
		Name: "entry-depth-off-by-one", Rule: finding.ApplyRefused, Path: "/limit/depth",
		Mistake: "An entry exactly at the depth limit is refused.",
		wire:    checksText(func(text string) error { return guard.CheckText(text, guard.MaxLength, guard.MaxDepth-1) }),
	}, Bug{
		Name: "slash-in-string-refused", Rule: finding.ApplyRefused, Path: "/string",
		Mistake: "Every slash in an entry is refused, even inside a string.",
		wire: checksText(func(text string) error {
			if strings.Contains(text, "/") {
				return guard.ErrSlash
			}
			return guard.CheckText(text, guard.MaxLength, guard.MaxDepth)
		}),
	}, Bug{
		Name: "extra-bracket-unchecked", Rule: finding.ApplyMalformed, Path: "/malformed/unbalanced",
		Mistake: "Nothing refuses a bracket too many, and the parser stops reading at the entry's end.",
		wire:    forgives(guard.ErrUnbalanced),
	}, Bug{
		Name: "slash-unchecked", Rule: finding.ApplyMalformed, Path: "/malformed/slash",
		Mistake: "Nothing refuses a slash outside a string, and the parser passes over comments.",
		wire:    forgives(guard.ErrSlash),
	})

	add("an entry is for one object", Bug{
		Name: "guid-unchecked", Rule: finding.ApplyWrongGUID, Path: "/guid",
		Mistake: "Apply does not compare the entry's GUID with the object's.",
		wire:    guards(func(g *savekit.Guards) { g.GUID = func(tree, string) error { return nil } }),
	}, Bug{
		Name: "data-type-unchecked", Rule: finding.ApplyWrongType, Path: "/data",
		Mistake: "Data that is not an object is taken for an empty one, which resets the object.",
		wire: guards(func(g *savekit.Guards) {
			g.Type = func(entry tree, _ string) (tree, error) {
				data, _ := entry["Data"].(tree)
				return data, nil
			}
		}),
	}, Bug{
		Name: "root-type-trusted", Rule: finding.ApplySmuggled, Path: "/type/root",
		Mistake: "Apply builds the type that Data names, and only then compares it with the object's.",
		wire: guards(func(g *savekit.Guards) {
			g.Type = func(entry tree, class string) (tree, error) {
				if data, _ := entry["Data"].(tree); data["$type"] == "Canary" {
					new(game.Canary).SetDefaults() // as an engine builds any of its own types by name
					return nil, errors.New("the entry is of another type")
				}
				return guard.ForceType(entry, class)
			}
		}),
	})
}

// A tree is a parsed JSON object.
type tree = map[string]any

type wiring = func(*game.Session, *worker.Live)

// guards changes the steps that the game's Apply is made of.
func guards(change func(*savekit.Guards)) wiring {
	return func(s *game.Session, _ *worker.Live) { change(&s.Guards) }
}

func checksText(check func(string) error) wiring {
	return guards(func(g *savekit.Guards) { g.Text = check })
}

func measures(length func(string) int) wiring {
	return checksText(func(text string) error {
		if length(text) > guard.MaxLength {
			return guard.ErrTooLong
		}
		return guard.CheckText(text, len(text), guard.MaxDepth)
	})
}

var leadingComment = regexp.MustCompile(`^/\*.*?\*/`)

// forgives drops one refusal. Since savekit's own parser would refuse the text anyway,
// it also brings in one as lenient as FullSerializer's, which is what these guards are for.
func forgives(refusal error) wiring {
	return guards(func(g *savekit.Guards) {
		check, parse := g.Text, g.Parse
		g.Text = func(text string) error {
			if err := check(text); !errors.Is(err, refusal) {
				return err
			}
			return nil
		}
		g.Parse = func(text string) (tree, error) {
			var first json.RawMessage
			if err := json.NewDecoder(strings.NewReader(leadingComment.ReplaceAllString(text, ""))).Decode(&first); err != nil {
				return nil, err
			}
			return parse(string(first))
		}
	})
}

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
	return func(s *game.Session, _ *worker.Live) {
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
