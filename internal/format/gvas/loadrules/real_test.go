package loadrules_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

var realFolder = filepath.Join("..", "..", "..", "..", "..", "shared", "saves", "gvas")

// manifest returns a row for each real save, by column.
func manifest(t *testing.T) (rows []map[string]string) {
	text, err := os.ReadFile(filepath.Join(realFolder, "manifest.tsv"))
	if err != nil {
		t.Skip("there is no folder of real saves beside the checkout")
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	columns := strings.Split(lines[0], "\t")
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, cell := range strings.SplitN(line, "\t", len(columns)) {
			row[columns[i]] = cell
		}
		rows = append(rows, row)
	}
	return rows
}

func readReal(t *testing.T, row map[string]string) engine.Save {
	data, err := os.ReadFile(filepath.Join(realFolder, row["file"]))
	require.NoError(t, err)
	format := formats.Detect(data)
	require.Equal(t, "gvas", format.Name())
	v, err := format.Decode(data, nil)
	require.NoError(t, err)
	return engine.Save{Data: data, Value: v}
}

func TestRealSaves(t *testing.T) {
	for _, row := range manifest(t) {
		t.Run(filepath.Base(row["file"]), func(t *testing.T) {
			save := readReal(t, row)
			facts := schema.Object(hooks.Summary(save)...)
			for _, column := range strings.Fields("wrapper save_game_version package_version_ue4 package_version_ue5 engine_version " +
				"custom_version_count save_class top_level_property_count") {
				assert.Equal(t, row[column], strings.Replace(facts.Get(column).Key(), "null", "-", 1), column)
			}
			_, size := hooks.Unpacked(save)
			assert.Less(t, undecoded(save.Value), 1+size/1000)

			format := formats.Like(formats.Detect(save.Data), save.Data)
			again, err := format.Encode(save.Value, nil)
			require.NoError(t, err)
			assert.True(t, bytes.Equal(save.Data, again), "the rewrite differs")

			edited := save.Value.With("properties", withOneChange(save.Value.Get("properties")))
			require.False(t, edited.Equal(save.Value))
			written, err := format.Encode(edited, nil)
			require.NoError(t, err)
			back, err := format.Decode(written, nil)
			require.NoError(t, err)
			assert.True(t, back.Equal(edited), "more or less than the one value changed")

			inferred := hooks.Infer([]engine.Samples{{Label: "1", Saves: []schema.Value{save.Value}}}, hooks.Stamp([][]schema.Value{{save.Value}}))
			s, err := schema.Parse("schema.yaml", inferred.History[0].Schema.Marshal())
			require.NoError(t, err)
			typed, err := format.Decode(save.Data, s.Root)
			require.NoError(t, err)
			assert.NoError(t, s.Validate(typed))
		})
	}
}

// undecoded counts the bytes of what fits no layout, which a byte array does.
func undecoded(v schema.Value) int {
	data, _ := unreal.RawBytes(v)
	size := len(data)
	for _, m := range v.Members() {
		size += undecoded(m.Value)
	}
	for _, item := range v.Items() {
		size += undecoded(item)
	}
	return size
}

// withOneChange changes the last value that it can: text to a longer one, so that every size around it moves.
func withOneChange(v schema.Value) schema.Value {
	_, mayBeBytes := v.Bytes()
	switch n, _ := v.Int(); {
	case v.Kind() == schema.BoolValue:
		return schema.Bool(!v.Bool())
	case v.Kind() == schema.IntValue:
		return schema.Int(n&1 ^ 1)
	case v.Kind() == schema.FloatValue:
		return schema.Float(123.5)
	case v.Kind() == schema.StringValue && !mayBeBytes && strings.Count(v.Text(), "-") != 3:
		return schema.String(v.Text() + "é")
	}
	for i := len(v.Members()) - 1; i >= 0; i-- {
		if m := v.Members()[i]; hooks.Varies([]string{m.Key}, m.Value) {
			if changed := withOneChange(m.Value); !changed.Equal(m.Value) {
				return v.With(m.Key, changed)
			}
		}
	}
	if len(v.Items()) > 0 {
		return v.WithAt("/0", withOneChange(v.Items()[0]))
	}
	return v
}

func TestRealSeries(t *testing.T) {
	rows := manifest(t)
	side := func(id string) engine.Side {
		for _, row := range rows {
			if strings.HasSuffix(row["file"], id+".sav") {
				return engine.Side{Label: id, Saves: []engine.Save{readReal(t, row)}}
			}
		}
		t.Skip("the manifest has no save " + id)
		return engine.Side{}
	}
	for series, want := range map[string][]string{
		"cdbc fdcf bf98 25fd 2fe6 497b": {"warning property-removed"},
		"fbf7 8de0 8f97":                {"error type-changed", "warning property-renamed", "warning property-renamed"},
	} {
		var found []string
		ids := strings.Fields(series)
		old := side(ids[0])
		for _, id := range ids[1:] {
			now := side(id)
			comparison, err := hooks.Diff(old, now)
			require.NoError(t, err)
			assert.LessOrEqual(t, len(comparison.Changes), 8)
			for _, verdict := range verdicts(comparison.Changes) {
				found = append(found, strings.Join(strings.Fields(verdict)[:2], " "))
			}
			old = now
		}
		assert.Equal(t, want, found, series)
	}
}
