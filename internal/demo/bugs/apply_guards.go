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
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/savekit"
	"github.com/compatcheck/compatcheck/savekit/guard"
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
		wire:    guards(func(g *savekit.Guards) { g.GUID = anyGUID }),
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
				if data, _ := entry["Data"].(tree); construct(data["$type"]) != nil {
					return nil, errors.New("the entry is of another type")
				}
				return guard.ForceType(entry, class)
			}
		}),
	})
}

// A tree is a parsed JSON object.
type tree = map[string]any

type wiring = func(*game.Session, *gotarget.Live)

// guards changes the steps that the game's Apply is made of.
func guards(change func(*savekit.Guards)) wiring {
	return func(s *game.Session, _ *gotarget.Live) { change(&s.Guards) }
}

func anyGUID(tree, string) error { return nil }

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

// construct stands for an engine that can build any of its own types by name. It returns nil for other names.
func construct(name any) any {
	if name != "Canary" {
		return nil
	}
	canary := &game.Canary{}
	canary.SetDefaults()
	return canary
}
