package satisfactory_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/format/satisfactory/testworld"
	"github.com/compatcheck/compatcheck/schema"
)

// lastText returns the path of a text property near the end of a save.
func lastText(t *testing.T, save schema.Value) (pointer string) {
	t.Helper()
	for _, found := range save.Find("/levels/*/objects/*/properties/*") {
		if v := save.At(found); v.Kind() == schema.StringValue && v.Size() < 100 && !strings.Contains(v.Text(), "/") && strings.HasSuffix(found, "Name") {
			pointer = found
		}
	}
	require.NotEmpty(t, pointer)
	return pointer
}

func TestRealSaves(t *testing.T) {
	for _, real := range testworld.RealSaves(t) {
		t.Run(filepath.Base(real.Facts["file"]), func(t *testing.T) {
			file := real.Read(t)
			v := decode(t, file)
			require.True(t, bytes.Equal(file, encodeLike(t, file, v)), "the file does not come back")

			changed := v.WithAt(lastText(t, v), schema.String("Größer als zuvor"))
			back := decode(t, encodeLike(t, file, changed))
			assert.True(t, back.Equal(changed) && !back.Equal(v), "the change is not the only difference")
		})
	}
}

// npmParser returns the folder of another parser of these saves, or skips.
func npmParser(t testing.TB) string {
	t.Helper()
	const name = "@etothepii/satisfactory-file-parser"
	folder := os.Getenv("COMPATCHECK_SATISFACTORY_PARSER")
	if folder == "" {
		t.Skipf("run `npm install --prefix DIR %s@2.0.1`, and set COMPATCHECK_SATISFACTORY_PARSER to DIR/node_modules/%[1]s", name)
	}
	return folder
}

const readWithParser = `
const {Parser} = require(process.argv[1]);
const save = Parser.ParseSave("changed", new Uint8Array(require("fs").readFileSync(process.argv[2])).buffer);
const objects = save.levels.flatMap(level => level.objects);
const object = objects.find(o => o.instanceName === process.argv[3]);
console.log(objects.length, object.properties[process.argv[4]].value);`

func TestAnotherParserSeesAChange(t *testing.T) {
	parser := npmParser(t)
	if os.Getenv("COMPATCHECK_LONG") == "" {
		t.Skip("set COMPATCHECK_LONG")
	}
	tried := 0
	for _, real := range testworld.RealSaves(t) {
		if real.Facts["save_version"] != "46" {
			continue
		}
		file := real.Read(t)
		v := decode(t, file)
		pointer, out := lastText(t, v), filepath.Join(t.TempDir(), "changed.sav")
		require.NoError(t, os.WriteFile(out, encodeLike(t, file, v.WithAt(pointer, schema.String("Größer als zuvor"))), 0o600))
		object, property, _ := strings.Cut(pointer, "/properties/")
		said, err := exec.CommandContext(t.Context(), "node", "-e", readWithParser, parser, out, v.At(object+"/path").Text(), property).CombinedOutput()
		require.NoError(t, err, "%s", said)
		assert.Contains(t, string(said), real.Facts["object_count"]+" Größer als zuvor\n")
		tried++
	}
	assert.Positive(t, tried)
}
