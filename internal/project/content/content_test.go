package content_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/project/content"
	"github.com/compatcheck/compatcheck/schema"
)

func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "list":
		fmt.Println("- axe\n- hat")
	case "fail":
		fmt.Fprintln(os.Stderr, "no assets")
		os.Exit(3)
	case "stall":
		time.Sleep(time.Minute)
	default:
		os.Exit(m.Run())
	}
}

func read(t *testing.T, s content.Source, timeout time.Duration) string {
	ids, err := s.Read(t.Context(), t.TempDir(), timeout)
	if err != nil {
		return err.Error()
	}
	return schema.List(ids...).String()
}

func TestReadAFile(t *testing.T) {
	for _, c := range []struct {
		name, text, at string
		fields         []string
		want           string
	}{
		{"a.json", `["axe", 7, "axe"]`, "", nil, `["axe",7]`},
		{"a.json", "\uFEFF" + `{"axe": {}, "hat": {}}`, "", nil, `["axe","hat"]`},
		{"a.json", `[{"id": "axe"}, {"id": "hat"}]`, "/*/id", nil, `["axe","hat"]`},
		{"a.json", `{"items": {"axe": 1}}`, "/items", nil, `["axe"]`},
		{"a.json", `[{"i": 1, "g": "A", "cost": 5}]`, "/*", []string{"g", "i"}, `[{"g":"A","i":1}]`},
		{"a.yml", "axe: {}\n007: {}", "", nil, `["axe","007"]`},
		{"a.txt", "# tools\r\nbase:axe\r\n\r\nold hat\r\n", "", nil, `["base:axe","old hat"]`},
		{"a.txt", "7", "", nil, `["7"]`},
		{"a.txt", "", "", nil, "there are no ids"},
		{"a.json", `["axe"`, "", nil, "a.json: "},
		{"a.json", `[{"id": "axe"}]`, "", nil, "at: /*/id"},
		{"a.json", `[{"id": "axe"}]`, "/*/name", nil, "nothing at /*/name"},
		{"a.json", `[{"g": "A"}]`, "", []string{"g", "i"}, `named "i"`},
	} {
		file := filepath.Join(t.TempDir(), c.name)
		require.NoError(t, os.WriteFile(file, []byte(c.text), 0o600))
		assert.Contains(t, read(t, content.Source{File: file, At: c.at, Fields: c.fields}, 0), c.want, c.text)
	}
}

func TestReadACommand(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	assert.JSONEq(t, `["axe","hat"]`, read(t, content.Source{Command: []string{self, "list"}}, time.Minute))
	assert.Contains(t, read(t, content.Source{Command: []string{self, "fail"}}, time.Minute), "no assets")
	assert.Contains(t, read(t, content.Source{Command: []string{self, "stall"}}, 50*time.Millisecond), "did not finish")
	assert.Contains(t, read(t, content.Source{Command: []string{"./missing"}}, time.Minute), "cannot start")
}

func ids(names ...string) (list []schema.Value) {
	for _, name := range names {
		list = append(list, schema.String(name))
	}
	return list
}

func TestAliasesResolveOrAreReported(t *testing.T) {
	source := content.Source{Name: "items"}
	for _, pair := range [][]string{{"a", "b"}, {"b", "axe"}, {"c", "d"}, {"d"}, {"e", "f"}, {"f", "axee"}, {"g", "g"}} {
		both := append(ids(pair...), schema.Value{})
		source.Aliases = append(source.Aliases, content.Alias{From: both[0], To: both[1]})
	}
	c := content.New(source, ids("axe", "hat"), []content.Release{{Version: "1", IDs: ids("a", "c", "e", "cap")}})
	resolved := map[string]string{}
	for _, alias := range c.Resolved() {
		resolved[alias.From.Text()] = alias.To.Text()
	}
	assert.Equal(t, map[string]string{"a": "axe", "b": "axe", "c": "", "d": ""}, resolved)
	assert.JSONEq(t, `["a","c"]`, schema.List(c.FrozenUnder("1")...).String())

	findings := c.Findings()
	require.Len(t, findings, 3)
	for i, want := range []string{`removed /items/cap .*become "hat"`, `alias /items/f .*nearest is "axe"`, `alias /items/g .*circle`} {
		assert.Regexp(t, want, string(findings[i].Rule)+" "+findings[i].Path+" "+findings[i].Message)
	}
}
