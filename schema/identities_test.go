package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	guidA = "5A1E07C4-0000BEEF-9D3C2B1A-00C0FFEE"
	guidB = "7f3b9c10-52aa-4e61-8c07-d41e6a90b2f3"
)

// declared reads versions 1, 2 and so on. One that starts with ^ is a hotfix of version 1.
func declared(t *testing.T, versions ...string) History {
	var h History
	for i, text := range versions {
		text, isHotfix := strings.CutPrefix(text, "^")
		if !strings.Contains(text, "root:") {
			text += "\nroot: bool"
		}
		s, err := Parse("schema.yaml", []byte(text))
		require.NoError(t, err)
		again, err := Parse("again.yaml", s.Marshal())
		require.NoError(t, err, "%s", s.Marshal())
		require.Equal(t, string(s.Marshal()), string(again.Marshal()))
		h = append(h, Version{Label: fmt.Sprint(i + 1), Schema: again, Parent: map[bool]string{true: "1"}[isHotfix]})
	}
	return h
}

func verdictsOn(t *testing.T, h History) string {
	changes, err := h.Changes()
	require.NoError(t, err)
	var lines []string
	for _, c := range changes {
		if c.Level != Harmless {
			lines = append(lines, fmt.Sprint(strings.TrimPrefix(string(c.Rule), "schema/"), map[Level]string{Risky: "?"}[c.Level], " ", c.Version, " ", c.Path))
		}
	}
	return strings.Join(lines, "; ")
}

func TestIdentitiesKeepTheirMeaning(t *testing.T) {
	concerns := func(text string) string {
		return "concerns: {" + strings.NewReplacer("$A", guidA, "$B", guidB).Replace(text) + "}"
	}
	const tutorial = "11111111-2222-2222-3333-333344444444"
	gui := func(controls string) string {
		return "root: {slots: {fields: {panel: {union: {tabs: {fields: {controls: {slots: bool, names: [" + controls + "]}}}}}}}, names: [main]}"
	}
	for name, c := range map[string]struct {
		versions []string
		want     string
	}{
		"two concerns":      {[]string{concerns("world: $A"), concerns("world: $A, quests: $B"), concerns("quests: $B")}, ""},
		"a shared GUID":     {[]string{concerns("world: $A, quests: $B"), concerns("world: $A, quests: [0x5A1E07C4, 0xBEEF, 0x9D3C2B1A, 0xC0FFEE]")}, "guid-shared 2 /concerns/quests"},
		"a GUID passed on":  {[]string{concerns("world: $A"), concerns(""), concerns("quests: $A")}, "guid-shared 1 /concerns/quests"},
		"a renamed concern": {[]string{concerns("a: $A"), concerns("b: {guid: $A, was: a}"), concerns("c: {guid: $A, was: b}"), concerns("c: {$A}")}, ""},
		"a changed GUID":    {[]string{concerns("world: $A"), concerns("world: $A"), concerns("world: $B")}, "guid-changed 2 /concerns/world"},
		"the tutorial's":    {[]string{concerns("world: " + tutorial)}, "guid-tutorial 1 /concerns/world"},
		"and then mended":   {[]string{concerns("world: " + tutorial), concerns("world: {guid: $A, was: " + tutorial + "}"), concerns("world: $A")}, ""},

		"a renamed slot":      {[]string{"saveSlots: [Save]", "saveSlots: [Save]", "", "saveSlots: [Profile]"}, "save-slot-lost 2 /saveSlots/Save/0"},
		"another user":        {[]string{"saveSlots: [Save]", "saveSlots: [{name: Save, user: 1}]"}, "save-slot-lost 1 /saveSlots/Save/0"},
		"slots looked in":     {[]string{"saveSlots: [a]", "saveSlots: [{name: b, was: a}]", "saveSlots: [{name: b, user: 1, was: {user: 0}}]"}, ""},
		"a slot found again":  {[]string{"saveSlots: [a]", "saveSlots: [b]", "saveSlots: [{name: b, was: a}]"}, ""},
		"a slot given up":     {[]string{"saveSlots: [a, b]", "saveSlots: [a, {name: b, gone: true}]", "saveSlots: [a]"}, ""},
		"a hotfix's own slot": {[]string{"saveSlots: [a]", "^saveSlots: [a, b]", "saveSlots: [a]"}, "save-slot-lost 2 /saveSlots/b/0"},

		"modules come and go":  {[]string{"ids: {modules: [a, b]}", "", "ids: {modules: [c, a]}"}, ""},
		"a module is back":     {[]string{"ids: {modules: [a, b]}", "ids: {modules: [a]}", "ids: {modules: [a, b]}", "ids: {modules: [a, b]}"}, "id-reused 1 /ids/modules/b"},
		"a room is reused":     {[]string{"ids: {rooms: {7: cellar}}", "ids: {rooms: [7]}", "ids: {rooms: {007: tower}}"}, "id-reused 2 /ids/rooms/7"},
		"a room said gone":     {[]string{"ids: {rooms: {7: {gone: true}}}", "ids: {rooms: {7: tower}}"}, "id-reused 1 /ids/rooms/7"},
		"a room is renamed":    {[]string{"ids: {rooms: {7: cellar}}", "ids: {rooms: {7: {is: crypt, was: cellar}}}", "ids: {rooms: {7: crypt}}"}, ""},
		"a sprite is reused":   {[]string{"ids: {sprites: {7: key}, rooms: {7: hall}}", "ids: {sprites: {7: coin}, rooms: {7: hall}}"}, "sprite-reused? 1 /ids/sprites/7"},
		"a hotfix is taken up": {[]string{"ids: {rooms: {1: a}}", "ids: {rooms: {}}", "^ids: {rooms: {1: a, 2: b}}", "ids: {rooms: {2: b}}"}, ""},
		"a hotfix's room":      {[]string{"ids: {rooms: {}}", "^ids: {rooms: {2: b}}", "ids: {rooms: {2: c}}"}, "id-reused 2 /ids/rooms/2"},

		"a field's name is back": {[]string{
			"root: {fields: {a: {fields: {x: int8}}}}", "root: {fields: {a: {fields: {}, dropped: x}}}", "root: {fields: {b: {fields: {x: {type: string, default: s}}, was: a}}}",
		}, "renamed? 2 /b; name-reused? 1 /b/x"},
		"at once":         {[]string{"root: {fields: {x: int8}}", "root: {fields: {x: {type: int8, default: 1}}, dropped: x}"}, "name-reused? 1 /x"},
		"nested, swapped": {[]string{gui("ok, cancel"), gui("cancel, ok")}, "slots-moved 1 /*/panel/controls"},
		"nested, grown":   {[]string{gui("ok, cancel"), gui("ok, cancel, help"), gui("ok, back, cancel, help")}, "slots-moved 2 /*/panel/controls"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, verdictsOn(t, declared(t, c.versions...))) })
	}
}

func TestJoinedIdentitiesRememberEveryBuildOfAVersion(t *testing.T) {
	h := declared(t, "ids: {rooms: {1: hall}}\nconcerns: {a: "+guidA+"}", "ids: {rooms: {1: {is: lobby, was: hall}, 2: cellar}}\nconcerns: {a: "+guidA+"}",
		"ids: {rooms: {1: {is: foyer, was: lobby}}}\nconcerns: {b: {guid: "+guidA+", was: a}}", "ids: {rooms: {1: foyer, 2: tower}}")
	h[1].Schema.Identities = h[1].Schema.Identities.Joined(h[2].Schema.Identities)
	assert.Equal(t, "id-reused 2 /ids/rooms/2", verdictsOn(t, History{h[0], h[1], h[3]}))
}

func TestBadIdentitiesNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"concerns: {world: 1234}":            `the concern "world" needs a GUID of 32 hexadecimal digits, not "1234"`,
		"concerns: {world: {was: a}}":        `needs a GUID`,
		"concerns: [a]":                      "concerns must be a mapping",
		"saveSlots: [a, {name: a, user: 0}]": `the save slot "a" is already declared on line 2`,
		"saveSlots: [{name: a, user: one}]":  `user must be a whole number, not "one"`,
		"saveSlots: [{user: 1}]":             "the save slot needs a name",
		"saveSlots: [{nmae: a}]":             `did you mean "name"?`,
		"ids: {rooms: [7, 07]}":              `the id "07" is already declared`,
		"ids: {rooms: [{7: hall}]}":          "rooms must list ids",
	} {
		_, err := Parse("s.yaml", []byte("root: bool\n"+text))
		assert.ErrorContains(t, err, "s.yaml:2: ", text)
		assert.ErrorContains(t, err, want, text)
	}
}
