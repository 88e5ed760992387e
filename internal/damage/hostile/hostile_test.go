package hostile

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/schema"
)

const schemaText = `root: Save
types:
  Save:
    fields:
      name: string
      level: {type: int32, min: 1, max: 9}
      mood: {enum: [calm, cross], stored: ordinal}
      nodes: list<Node>
  Node:
    fields:
      id: {type: uint32, id: true}
      next: optional<ref<Node>>
      children: list<Node>
`

const valueText = `{"name": "Wren", "level": 2, "mood": 1, "nodes": [
  {"id": 1, "next": 2, "children": [{"id": 3, "next": null, "children": []}]}, {"id": 2, "next": null, "children": []}]}`

func subjectIn(t *testing.T, format string, limits Limits) *BaseSave {
	t.Helper()
	s := &BaseSave{Limits: limits, Canaries: []string{"Canary"}}
	var err error
	s.Schema, err = schema.Parse("schema.yaml", []byte(schemaText))
	require.NoError(t, err)
	s.Value, err = schema.ParseValue(valueText)
	require.NoError(t, err)
	s.Format, err = formats.Parse(format)
	require.NoError(t, err)
	s.Save, err = s.encode(s.Value)
	require.NoError(t, err)
	return s
}

func (s *BaseSave) made(t *testing.T, name, pattern string) []byte {
	t.Helper()
	attacks := s.Mutants()
	i := slices.IndexFunc(attacks, func(a Mutant) bool { return a.Name == name && a.Pattern == pattern })
	require.GreaterOrEqual(t, i, 0, "no attack %s at %q", name, pattern)
	save, err := attacks[i].Make()
	require.NoError(t, err)
	return save.Data()
}

func TestEditsFitTheirTypes(t *testing.T) {
	s := subjectIn(t, "json", Limits{})
	for _, c := range [][3]string{
		{"above-range", "/level", `"level":10,`},
		{"below-range", "/mood", `"mood":-1,`},
		{"missing", "/name", `{"level"`},
		{"invalid-utf8", "/name", "\"a\xff\xc3\""},
		{"dangling", "/nodes/*/next", `"next":4294967293,`},
		{"self-reference", "/nodes/*/next", `{"id":1,"next":1,`},
		{"reference-cycle", "/nodes/*/next", `{"id":2,"next":1,`},
		{"canary-member-escaped-tag", "", `{"\u0024type":"Canary"}`},
	} {
		assert.Contains(t, string(s.made(t, c[0], c[1])), c[2], c[0])
	}
}

func TestEditsNeedNoSchema(t *testing.T) {
	v := subjectIn(t, "json", Limits{}).Value
	edits := Edits(nil, v)
	i := slices.IndexFunc(edits, func(e Edit) bool { return e.Name == "null" && e.Pattern == "/nodes/*/children/*/id" })
	require.GreaterOrEqual(t, i, 0)
	assert.Contains(t, string(edits[i].JSON(v)), `"children":[{"id":null,`)
}

func TestEveryAttackHasItsOwnNameAndChangesTheSave(t *testing.T) {
	for _, format := range []string{"json", "base64+zlib+json", "binary", "gzip+gob"} {
		s, seen := subjectIn(t, format, Limits{Size: 5000, Depth: 12}), map[string]bool{}
		for _, a := range s.Mutants() {
			key := format + " " + a.Name + " " + a.Pattern
			assert.False(t, seen[key], key)
			seen[key] = true
			if save, err := a.Make(); !errors.Is(err, ErrDoesNotFit) {
				assert.NotEqual(t, s.Save, save, key)
			}
		}
	}
}

func depthOf(t *testing.T, text []byte) (deepest int) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(text))
	for depth := 0; ; deepest = max(deepest, depth) {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return deepest
		}
		require.NoError(t, err)
		if bracket, ok := token.(json.Delim); ok {
			depth += strings.Count("[{", bracket.String())*2 - 1
		}
	}
}

func TestDepthIsExact(t *testing.T) {
	s := subjectIn(t, "json", Limits{Depth: 12})
	for name, depth := range map[string]int{"at-depth-limit": 12, "past-depth-limit": 13, "objects-past-depth-limit": 13, "hidden-depth": 13, "brackets-in-text": 6} {
		assert.Equal(t, depth, depthOf(t, s.made(t, name, "")), name)
	}
}

func TestSizeIsExactBeforeAndAfterInflation(t *testing.T) {
	for _, format := range []string{"json", "gzip+json", "base64+json", "binary", "gob"} {
		s := subjectIn(t, format, Limits{Size: 4000})
		size := func(name string) int {
			data := s.made(t, name, "")
			_, err := s.Format.Decode(data, s.Schema.Root)
			require.NoError(t, err, format)
			plain, _ := formats.Plain(s.Format, data)
			return max(len(data), len(plain))
		}
		assert.Equal(t, 4000, size("at-size-limit"), format)
		assert.InDelta(t, 4002.5, size("past-size-limit"), 1.5, format) // base64 grows by fours
	}
}

func TestCountsPromiseTooMuch(t *testing.T) {
	assert.Equal(t, "\x00\x00\x00\x10Wren", string(subjectIn(t, "binary", Limits{}).made(t, "huge-count", "/name")[:8]))
	assert.Contains(t, string(subjectIn(t, "gob", Limits{}).made(t, "huge-count", "/name")), "\xfc\x10\x00\x00\x00Wren")
}

func TestRecursionIsDeepAndWellFormed(t *testing.T) {
	const pattern = "/nodes/*/children/*"
	assert.Greater(t, depthOf(t, subjectIn(t, "json", Limits{Size: 40_000}).made(t, "deep-recursion", pattern)), 1000)

	s := subjectIn(t, "binary", Limits{Size: 20_000})
	v, err := s.Format.Decode(s.made(t, "deep-recursion", pattern), s.Schema.Root)
	require.NoError(t, err)
	assert.Greater(t, depthOf(t, v.AppendJSON(nil)), 1000)
}

func TestABombIsSmallAndInflatesOn(t *testing.T) {
	bomb := subjectIn(t, "gzip+json", Limits{}).made(t, "bomb", "")
	assert.Less(t, len(bomb), 1<<20)
	r, err := gzip.NewReader(bytes.NewReader(bomb))
	require.NoError(t, err)
	_, err = io.CopyN(io.Discard, r, 8<<20)
	assert.NoError(t, err)
}

func TestACutThatMayLeaveAWholeSaveNeedNotBeRefused(t *testing.T) {
	demands := map[string]Demand{}
	for _, d := range ByteDamage([]byte("a whole save, and a tail\n\x00\x00"), func(rest []byte) bool { return len(rest) > 12 }) {
		demands[d.Name] = d.Demand
	}
	assert.Equal(t, MustRefuse, demands["cut-in-half"])
	assert.Equal(t, MustSurvive, demands["cut-at-end"])
}

func TestDrawsRepeatAndVary(t *testing.T) {
	s := subjectIn(t, "base64+json", Limits{Size: 5000})
	attacks, different := s.Mutants(), map[string]bool{}
	draw := func(c Choices) string {
		save, _ := s.Draw(attacks, &c).Make()
		return string(save.Data())
	}
	for i := range 200 {
		different[draw(seeded(1, i))] = true
		require.Equal(t, draw(seeded(1, i)), draw(seeded(1, i)))
	}
	assert.Greater(t, len(different), 100)
	assert.Empty(t, draw(nil), "with no choices, the first attack: the empty save")
}

// seeded returns choices that depend only on a seed and an index.
func seeded(seed int64, index int) Choices {
	const words = 8
	rng := rand.New(rand.NewPCG(uint64(seed), uint64(index)))
	var c Choices
	for range words {
		c = binary.LittleEndian.AppendUint64(c, rng.Uint64())
	}
	return c
}

func TestAMutationSaysWhatKindItIs(t *testing.T) {
	s, err := schema.Parse("schema.yaml", []byte("root: Save\ntypes: {Save: {fields: {name: string}}}"))
	require.NoError(t, err)
	f, err := formats.Parse("gzip+binary")
	require.NoError(t, err)
	v := schema.Object().With("name", schema.String("Ann"))
	save, err := formats.EncodeSave(f, v, s.Root)
	require.NoError(t, err)
	byName := map[string]Mutation{}
	for _, a := range (&BaseSave{Format: f, Schema: s, Value: v, Save: save, Canaries: []string{"Trap"}}).Mutants() {
		byName[a.Name] = a.Mutation
	}
	for name, want := range map[string][3]bool{
		"gzip/flipped-byte-1": {true, false, false}, "gzip/huge-length-1": {true, false, false},
		"canary-tag": {false, true, false}, "huge-count": {false, false, true}, "gzip/empty": {},
	} {
		require.Contains(t, byName, name)
		m := byName[name]
		assert.Equal(t, want, [3]bool{m.Blind, m.Canary, m.Count}, name)
		stored, _ := RecordIn(Record{Mutation: m}.Value(Limits{}), Limits{})
		assert.Equal(t, m.Count, stored.Count, "%s, as it is stored", name)
	}
}
