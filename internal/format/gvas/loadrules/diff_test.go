package loadrules_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/gvas"
	"github.com/compatcheck/compatcheck/internal/format/gvas/loadrules"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

var hooks = gvas.Definition.Engine

func parsed(t *testing.T, text string) schema.Value {
	v, err := json.Parse([]byte(text))
	require.NoError(t, err)
	return v
}

// saveOf writes and reads a save. Each property is "Name Type JSON", and the members of structs take their types from their values.
func saveOf(t *testing.T, class, properties string) engine.Save {
	var values, types []schema.Member
	for property := range strings.SplitSeq(properties, "; ") {
		parts := strings.SplitN(property, " ", 3)
		types = append(types, schema.Member{Key: parts[0], Value: schema.String(parts[1])})
		values = append(values, schema.Member{Key: parts[0], Value: parsed(t, parts[2])})
	}
	v := parsed(t, fmt.Sprintf(`{"header":{"saveVersion":1,"ue4":522,"engine":{"major":4,"minor":27,"patch":0,"changelist":0,"branch":""},"class":%q},
		"properties":%s,"types":{%[1]q:%[3]s}}`, class, schema.Object(values...), schema.Object(types...)))
	data, err := gvas.Codec{}.Encode(v, nil)
	require.NoError(t, err)
	v, err = gvas.Codec{}.Decode(data, nil)
	require.NoError(t, err)
	return engine.Save{Data: data, Value: v}
}

func sideOf(saves ...engine.Save) engine.Side { return engine.Side{Label: "1", Saves: saves} }

// verdicts lists all but the notes.
func verdicts(changes []schema.Change) (lines []string) {
	for _, c := range changes {
		if severity := map[schema.Level]string{schema.Risky: "warning", schema.Breaking: "error"}[c.Level]; severity != "" {
			lines = append(lines, fmt.Sprint(severity, " ", strings.TrimPrefix(string(c.Rule), "schema/"), " ", strings.TrimPrefix(c.Path, "/properties")))
		}
	}
	return lines
}

func TestLoadRules(t *testing.T) {
	const (
		guid    = "_0123456789ABCDEF0123456789ABCDEF"
		message = `{"flags":0,"kind":11,"table":"T","key":"K"}`
	)
	for _, c := range [][3]string{
		{`A Int 1; B Bool true`, `A Int 2`, ``},
		{`A Int 1`, `B Str "x"; A Int 1`, ``},
		{`hp Int 1`, `HP Int 1`, ``},
		{`A Int 1; Muted Bool true`, `A Int 2; Inverted Bool true`, ``},
		{`A Int 1`, `A Int64 1`, ``},
		{`A Float 1.5`, `A Double 1.5`, ``},
		{`A Bool true`, `A Byte 1`, ``},
		{`A Name "x"`, `A Text ` + message, ``},
		{`A Array(Int16) [1]`, `A Array(Int) [1]`, ``},
		{`A Struct(Old,00000001-00000000-00000000-00000000) {"X":1}`, `A Struct(New,00000001-00000000-00000000-00000000) {"X":1}`, ``},
		{`A Enum(E) "E::X"`, `A Byte(E) "E::Y"`, ``},
		{`A Array(Byte) []`, `A Array(Byte)as(name) ["X"]`, ``},
		{`A Int 1`, `A Int16 1`, `warning type-narrowed /A`},
		{`A Int 70000`, `A Int16 1`, `error type-narrowed /A`},
		{`A Float 1.5`, `A Int 1`, `error type-narrowed /A`},
		{`A Int 1`, `A Enum(E) "E::X"`, `warning converted /A`},
		{`A Str "x"`, `A Name "x"`, `warning converted /A`},
		{`A Name "x"`, `A Str "x"`, `error type-changed /A`},
		{`A Float 1.0`, `A Byte 1`, `error type-changed /A`},
		{`A Bool true`, `A Int 1`, `error type-changed /A`},
		{`A Array(Int) [1]`, `A Set(Int) [1]`, `error type-changed /A`},
		{`A Array(Int) [1]`, `A Array(Str) ["1"]`, `error type-changed /A`},
		{`A Struct(Old) {"X":1}`, `A Struct(New) {"X":1}`, `error type-changed /A`},
		{`A Map(Int,Struct) {"1":{"X":1}}`, `A Map(Int,Struct) {"1":{"X":"1"}}`, `error type-changed /A/*/X`},
		{`A Int 1; Hp Int 7`, `A Int 1; Health Int 7`, `error property-renamed /Hp`},
		{`A Int 1; Hp Int 7`, `A Int 2; Health Int 9`, `warning property-renamed /Hp`},
		{`Hp_2` + guid + ` Int 7`, `Life_5` + guid + ` Int 9`, `error property-renamed /Hp_2` + guid},
		{`A Array(Struct(S)) [{"X":0,"Y":true}]`, `A Array(Struct(S)) [{"X":0}]`, `warning property-removed /A/*/Y`},
		{`A Array(Struct(S)) [{"X":1,"Y":true}]`, `A Array(Struct(S)) [{"X":1}]`, ``},
		{`A Struct(S) {"X":0,"Y":true}`, `A Struct(S) {"X":0}`, ``},
		{`A Int 1; B Enum(E) "E::X"`, `A Int 2; B Enum(E) "E::E_MAX"`, `warning member-removed /B`},
		{`A Int 1; B Enum(E) "E::X"`, `A Int 1; B Enum(E) "E::E_MAX"`, `error member-removed /B`},
	} {
		comparison, err := hooks.Diff(sideOf(saveOf(t, "S", c[0])), sideOf(saveOf(t, "S", c[1])))
		require.NoError(t, err)
		assert.Equal(t, c[2], strings.Join(verdicts(comparison.Changes), "; "), "%s to %s", c[0], c[1])
	}
}

func TestClassesAreComparedApart(t *testing.T) {
	progress, options := saveOf(t, "/Game/A.Progress_C", `A Int 1`), saveOf(t, "/Game/A.Options_C", `A Str "x"`)
	comparison, _ := hooks.Diff(sideOf(progress, options), sideOf(options, saveOf(t, "progress_c", `A Int 1`)))
	assert.Empty(t, verdicts(comparison.Changes))
	comparison, _ = hooks.Diff(sideOf(progress), sideOf(saveOf(t, "/Game/B.Progress_C", `A Int 1`)))
	assert.Equal(t, []string{"error class-changed /header/class"}, verdicts(comparison.Changes))
}

func TestScan(t *testing.T) {
	today := sideOf(saveOf(t, "S", `A Int 1`))
	for _, c := range [][3]string{{"S", `B Bool true`, "loads"}, {"S", `A Str "1"`, "loses-data"}, {"Old", `A Int 1`, "refused"}, {"Options", `B Int 1`, "untested"}} {
		j, err := hooks.Scan(saveOf(t, c[0], c[1]), today)
		require.NoError(t, err)
		assert.Equal(t, finding.Status(c[2]), j.Status, c)
	}
	j, _ := hooks.Scan(today.Saves[0], engine.Side{})
	assert.Equal(t, finding.StatusUntested, j.Status)
}

func TestInferredHistoryFollowsTheEngine(t *testing.T) {
	var versions []engine.Samples
	for i, properties := range []string{
		`gold Int 1; Lit Bool true; Gone Int 4; Tag Int 1; Xs Array(Int) [1]; Ys Array(Int) [2]`,
		`Gold Int64 1; Lit Byte 1; New Str "x"; Tag Str "x"`,
	} {
		versions = append(versions, engine.Samples{Label: fmt.Sprint(i), Saves: []schema.Value{saveOf(t, "S", properties).Value}})
	}
	history := hooks.Infer(versions, "").History
	assert.Equal(t, &schema.Range{Min: 1, Max: 1}, loadrules.FieldAt(history[0].Schema.Root, "/properties/Xs").Type.SeenLength)
	changes, err := history.Changes()
	require.NoError(t, err)
	assert.Equal(t, []string{"warning renamed /Gold", "error type-changed /Tag"}, verdicts(changes))
}

func TestHistoryHeedsTheSchema(t *testing.T) {
	old := engine.Side{Label: "1", Saves: []engine.Save{saveOf(t, "S", `gold Int 1; Tag Name "x"; Hp Int 7`)}}
	now := engine.Side{Label: "2", Saves: []engine.Save{saveOf(t, "S", `Gold Int 1; Tag Str "x"; Health Int 7`)}}
	inferred := hooks.Infer([]engine.Samples{{Label: "1", Saves: old.Values()}, {Label: "2", Saves: now.Values()}}, "")
	old.Schema, now.Schema = inferred.History[0].Schema, inferred.History[1].Schema
	require.Len(t, inferred.Renames, 1)

	changes, err := hooks.History([]engine.Side{old, now})
	require.NoError(t, err)
	assert.Equal(t, []string{"error property-renamed /Hp", "error type-changed /Tag"}, verdicts(changes))
	assert.Equal(t, "/properties/Gold", changes[len(changes)-1].Path, "the change of case is overruled")

	loadrules.FieldAt(now.Schema.Root, "/properties/Health").Was = "Hp"
	loadrules.FieldAt(now.Schema.Root, "/properties/Tag").From = "old.Tag"
	changes, err = hooks.History([]engine.Side{old, now})
	require.NoError(t, err)
	assert.Empty(t, verdicts(changes))
}
