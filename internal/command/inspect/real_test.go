package inspect_test

import (
	"crypto/sha256"
	stdjson "encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/command/inspect"
	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

const realJSON = "../../../../shared/saves/json"

func manifestRows(t *testing.T) (rows []map[string]string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(realJSON, "manifest.tsv"))
	if err != nil {
		t.Skip("there are no real saves in ../shared beside the repository")
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	for _, line := range lines[1:] {
		row, cells := map[string]string{}, strings.Split(line, "\t")
		for i, name := range strings.Split(lines[0], "\t") {
			row[name] = cells[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func lastNumberIn(v schema.Value, at string) (pointer string) {
	if v.Kind() == schema.IntValue {
		return at
	}
	for i := len(v.Items()) - 1; i >= 0 && pointer == ""; i-- {
		pointer = lastNumberIn(v.Items()[i], fmt.Sprint(at, "/", i))
	}
	for i := len(v.Members()) - 1; i >= 0 && pointer == ""; i-- {
		pointer = lastNumberIn(v.Members()[i].Value, schema.Join(at, v.Members()[i].Key))
	}
	return pointer
}

func TestRealJSONAgreesWithItsManifest(t *testing.T) {
	for _, row := range manifestRows(t) {
		report, err := inspect.File(filepath.Join(realJSON, row["file"]), nil, nil, limit.Limits{})
		require.NoError(t, err)
		text, err := stdjson.Marshal(report.WithoutValue())
		require.NoError(t, err)
		shown, err := json.Parse(text)
		require.NoError(t, err)
		assert.Equal(t, row["bytes"], shown.At("/summary/bytes").Key())
		// Godot writes plain JSON, with nothing to tell it by.
		assert.Equal(t, strings.TrimSuffix(row["dialect"], "godot3-json"), shown.At("/summary/dialect").Text(), row["file"])
		assert.Equal(t, row["strict_json"] == "no", shown.At("/summary/strict_json").Equal(schema.Bool(false)), row["file"])

		data, err := report.Rewrite()
		require.NoError(t, err)
		assert.Equal(t, row["sha256"], fmt.Sprintf("%x", sha256.Sum256(data)), row["file"])
		assertOneValueChanges(t, data)
	}
}

func assertOneValueChanges(t *testing.T, data []byte) {
	t.Helper()
	var f json.Codec
	before, err := f.Decode(data, nil)
	require.NoError(t, err)
	pointer := lastNumberIn(before, "")
	original, err := f.Encode(before, nil)
	require.NoError(t, err)
	changed, err := f.Encode(before.WithAt(pointer, schema.Int(-987654321)), nil)
	require.NoError(t, err)
	assert.Equal(t, string(original), strings.Replace(string(changed), "-987654321", before.At(pointer).String(), 1))
	after, err := f.Decode(changed, nil)
	require.NoError(t, err)
	assert.Equal(t, "-987654321", after.At(pointer).String())
}
