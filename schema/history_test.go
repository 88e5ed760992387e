package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/schema"
)

func history(t *testing.T, versions ...string) schema.History {
	t.Helper()
	var h schema.History
	for i, text := range versions {
		if !strings.Contains(text, "root: ") {
			text = withFields(text)
		}
		h = append(h, schema.Version{Label: fmt.Sprint(i + 1), Schema: parse(t, text)})
	}
	return h
}

func TestStaticRules(t *testing.T) {
	const doors = "d: {slots: bool, names: [gate, cellar]}"
	for _, test := range []struct{ old, new, want string }{
		{"a: int32", "a: int32", ""},
		{"a: int32, b: bool", "a: int32", "error field-removed /b"},
		{"hp: int32", "health: int32", "error field-removed /hp"},
		{"hp: int32", "health: {type: int32, was: hp}", "warning renamed /health"},
		{"a: int32, b: bool", "root: {fields: {a: int32}, dropped: [b]}", ""},
		{"t: {type: int64, volatile: true}", "u: {type: int64, volatile: true}", ""},
		{"a: int32", "a: int32, b: bool", "error no-default /b"},
		{"a: int32", "a: int32, b: {type: bool, default: true}", ""},
		{"a: int32", "b: {type: int32, was: a}, a: int32", "warning renamed /b, error no-default /a"},
		{"a: int32", "a: int64", ""},
		{"a: int32", "a: float64", ""},
		{"a: int32", "a: optional<int32>", ""},
		{"a: {type: int32, min: 0, max: 100}", "a: uint8", ""},
		{"a: {type: int32, values: [1, 2]}", "a: uint8", ""},
		{"a: int64", "a: int32", "error type-narrowed /a"},
		{"a: int32", "a: uint32", "error type-narrowed /a"},
		{"a: int64", "a: float64", "error type-narrowed /a"},
		{"a: float64", "a: float32", "error type-narrowed /a"},
		{"a: float32", "a: int64", "error type-narrowed /a"},
		{"a: {type: int32, max: 100}", "a: {type: int32, max: 99}", "error type-narrowed /a"},
		{"a: {type: float32, nonfinite: true}", "a: float64", "error type-narrowed /a"},
		{"a: {type: string, values: [x, z]}", "a: {type: string, values: [x]}", "error type-narrowed /a"},
		{"a: string", "a: {type: string, length: [0, 9]}", "error type-narrowed /a"},
		{"a: string", "a: {enum: [x]}", "error type-narrowed /a"},
		{"a: {enum: [x]}", "a: string", ""},
		{"a: optional<bool>", "a: bool", "error type-narrowed /a"},
		{"a: list<bool>", "a: set<bool>", "error type-narrowed /a"},
		{"a: list<int32>", "a: list<string>", "error type-changed /a/*"},
		{"a: int32", "a: {type: string, from: string(old.a)}", "warning converted /a"},
		{"a: int32, b: int32", "a: {type: int32, from: old.b}", "warning converted /a, error field-removed /a"},
		{"p: {fields: {x: int8, z: int8}}", "x: {type: int8, from: old.p.x}", "warning converted /x, error field-removed /p/z"},
		{"x: int8, p: {fields: {}}", "p: {fields: {x: {type: int8, from: root.x}}}", "warning converted /p/x"},
		{"a: {enum: [x, z]}", "a: {enum: [x]}", "error member-removed /a"},
		{"a: {enum: [x, z]}", "a: {enum: [x], replaced: {z: x}}", "warning member-replaced /a"},
		{"a: {enum: [x, z]}", "a: {enum: [z, w, x]}", ""},
		{"a: {enum: [x, z], stored: ordinal}", "a: {enum: [x, w, z], stored: ordinal}", "warning ordinal-shift /a"},
		{"a: {enum: [x, z]}", "a: {enum: [x], open: true}", ""},
		{"a: {union: {x: bool, z: bool}}", "a: {union: {x: string}}", "error type-changed /a/value, error member-removed /a"},
		{doors, "d: {slots: bool, names: [gate, cellar, attic]}", ""},
		{doors, "d: {slots: bool, names: [gate]}", "error slots-removed /d"},
		{doors, "d: {slots: bool, names: [gate, attic, cellar]}", "error slots-moved /d"},
		{doors, "d: {slots: bool, names: [gate, vault], replaced: {cellar: vault}}", ""},
		{"d: {slots: {fields: {o: bool}}, names: [a]}", "d: {slots: {fields: {o: bool}}, names: [a, b]}", "error no-default /d/*/o"},
		{"a: {type: int8, absent: 0}", "a: {type: int8, absent: 1}", "warning absence-changed /a"},
		{withFields("a: A", "A: {fields: {next: optional<A>}}"), withFields("a: B", "B: {fields: {next: optional<B>}}"), ""},
		{withFields("a: A, b: A", "A: {fields: {x: int8}}"), withFields("a: A, b: A", "A: {fields: {}}"), "error field-removed /a/x"},
	} {
		changes, err := history(t, test.old, test.new).Changes()
		require.NoError(t, err)
		var got []string
		for _, c := range changes {
			if c.Level != schema.Harmless {
				got = append(got, fmt.Sprint([]string{"", "warning", "error"}[c.Level], " ", strings.TrimPrefix(string(c.Rule), "schema/"), " ", c.Path))
			}
		}
		assert.Equal(t, test.want, strings.Join(got, ", "), "%s  to  %s", test.old, test.new)
	}
}

func TestAStepThatNamesNothingIsAMistake(t *testing.T) {
	for next, want := range map[string]string{
		"h: {type: int32, was: helth}":                    "schema.yaml:1: `was` names \"helth\", which version 1 does not have here; did you mean \"health\"?",
		"health: {type: int32, from: old.seconds * 1000}": "remove it if it was copied from an earlier version",
		"root: {fields: {health: int32}, dropped: [x]}":   "`dropped` names \"x\"",
	} {
		_, err := history(t, "health: int32", next).Changes()
		assert.ErrorContains(t, err, want)
	}
}

func upgrade(t *testing.T, h schema.History, saved string) schema.Expectation {
	t.Helper()
	upgrader, err := h.Upgrader()
	require.NoError(t, err)
	expected, err := upgrader.Upgrade("1", value(t, saved))
	require.NoError(t, err)
	return expected
}

func TestUpgrade(t *testing.T) {
	for _, test := range []struct {
		versions    []string
		saved, want string
	}{
		{[]string{"v: {type: int8, const: 1}, hp: int8", "v: {type: int8, const: 2}, life: {type: int8, was: hp}", "v: {type: int8, const: 7}, h: {type: int32, from: old.life * 10}"},
			"{v: 1, hp: 5}", `{"v":7,"h":50}`},
		{[]string{"a: int8, b: int8", "a: {type: int8, was: b}, b: {type: int8, was: a}"}, "{a: 1, b: 2}", `{"a":2,"b":1}`},
		{[]string{"", "m: {type: int8, default: 10}", "m: {type: int8, default: 20}"}, "{}", `{"m":10}`},
		{[]string{"", "p: {fields: {x: {type: int8, default: 1}, z: bool, w: int8}, default: {w: 2}}"}, "{}", `{"p":{"w":2,"x":1,"z":false}}`},
		{[]string{"x: int8", "p: {fields: {x: {type: int8, from: old.x}}}"}, "{x: 4}", `{"p":{"x":4}}`},
		{[]string{"e: {enum: [x, z], stored: ordinal}", "e: {enum: [w, z, x], stored: ordinal}"}, "{e: 0}", `{"e":2}`},
		{[]string{"e: {enum: [x, z], stored: ordinal}", "big: {type: bool, from: 'old.e == \"z\"'}"}, "{e: 1}", `{"big":true}`},
		{[]string{withFields("m: {type: 'map<E,int8>'}, s: set<E>", "E: {enum: [tin, iron]}"), withFields("m: {type: 'map<E,int8>'}, s: set<E>", "E: {enum: [iron], replaced: {tin: iron}}")},
			"{m: {tin: 1}, s: [tin, iron]}", `{"m":{"iron":1},"s":["iron"]}`},
		{[]string{withFields("l: list<U>", "U: {union: {a: int8, b: bool}, tag: t}"), withFields("l: list<U>", "U: {union: {c: int8}, tag: t, replaced: {a: c}, dropped: [b]}")},
			"{l: [{t: b, value: true}, {t: a, value: 3}]}", `{"l":[{"t":"c","value":3}]}`},
		{[]string{"d: {slots: {fields: {s: int8}}, names: [a]}", "d: {slots: {fields: {s: {type: int8, default: 3}}}, names: [a, b]}"}, "{d: [{s: 9}]}", `{"d":[{"s":9},{"s":3}]}`},
		{[]string{"a: int64", "a: {type: int64, from: old.a + 2}"}, "{a: 9007199254740993}", `{"a":9007199254740995}`},
		{[]string{"a: int64", "a: {type: int64, from: old.a / 1000}"}, "{a: -1999}", `{"a":-1}`},
		{[]string{"a: optional<int8>", "a: {type: int8, from: old.a ?? 4}"}, "{a: null}", `{"a":4}`},
		{[]string{"a: {type: int8, absent: 3}", "a: int8"}, "{}", `{"a":3}`},
		{[]string{"l: list<int8>", "l: {type: list<int32>, from: 'map(old.l, # * 2)'}"}, "{l: [1, 2]}", `{"l":[2,4]}`},
	} {
		expected := upgrade(t, history(t, test.versions...), test.saved)
		assert.Equal(t, test.want, expected.Value.String(), test.versions)
		assert.Empty(t, expected.Stranded)
	}
}

func TestAValueWithNowhereToGoIsNotGuessed(t *testing.T) {
	for _, test := range []struct{ next, cause string }{
		{"a: {type: int64, from: old.a * 1000}, b: bool", "does not fit 64 bits"},
		{"a: {type: int8, from: old.a}, b: bool", "is outside -128 to 127"},
		{"a: int8, b: bool", ""},
	} {
		h := history(t, "a: int64, b: bool", test.next)
		expected := upgrade(t, h, "{a: 9223372036854775807, b: true}")
		require.Len(t, expected.Stranded, 1)
		assert.Contains(t, expected.Stranded[0].Cause, test.cause)
		differences := h[1].Schema.Compare(expected.Value, value(t, "{a: 1, b: false}"))
		require.Len(t, differences, 1, "the rest is still compared")
		assert.Equal(t, "/b", differences[0].Path)
	}
}

func TestFloatsAfterAStepAllowForRounding(t *testing.T) {
	h := history(t, "a: float32, b: float64", "a: float64, b: {type: float64, from: old.b * 3}")
	expected := upgrade(t, h, "{a: 0.1, b: 0.1}").Value
	assert.Empty(t, h[1].Schema.Compare(expected, value(t, "{a: 0.10000000149011612, b: 0.3}")))
	assert.Len(t, h[1].Schema.Compare(expected, value(t, "{a: 0.1001, b: 0.3001}")), 2)
}

func TestOriginTracesAValueBackToTheOldSave(t *testing.T) {
	upgrader, err := history(t,
		withFields("l: list<I>", "I: {fields: {hp: int8}}"),
		withFields("party: {type: list<I>, was: l}", "I: {fields: {health: {type: int8, was: hp}, mana: {type: int8, default: 1}}}"),
	).Upgrader()
	require.NoError(t, err)
	saved := value(t, "{l: [{hp: 4}, {hp: 5}]}")

	origin := upgrader.Origin("1", saved, "/party/1/health")
	assert.Equal(t, []any{"/l/1/hp", "5", schema.Renamed, "2"}, []any{origin.Path, origin.Saved.String(), origin.Event, origin.Version})
	assert.Equal(t, schema.Added, upgrader.Origin("1", saved, "/party/1/mana").Event)
}

func TestForgetStepsFollowsARenamedType(t *testing.T) {
	h := history(t, withFields("p: P", "P: {fields: {b: {type: int8, was: a}}}"), withFields("p: Hero", "Hero: {fields: {b: {type: int8, was: a}}}"))
	h[1].Schema.ForgetSteps(h[0].Schema)
	assert.Empty(t, h[1].Schema.Root.Field("p").Type.Field("b").Was)
}

func TestForgetStepsKeepsOnlyTheNewOnes(t *testing.T) {
	h := history(t, "b: {type: int8, was: a}, c: int8", "b: {type: int8, was: a}, d: {type: int8, was: c}")
	h[1].Schema.ForgetSteps(h[0].Schema)
	assert.Empty(t, h[1].Schema.Root.Field("b").Was)
	assert.Equal(t, "c", h[1].Schema.Root.Field("d").Was)
}
