package constants_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/target/gotypes/constants"
)

// Kind is declared anew by each source.
type Kind int

func read(t *testing.T, source string) string {
	t.Helper()
	dir, kind := t.TempDir(), reflect.TypeFor[Kind]()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "kind_test.go"), []byte("package constants_test\n"+source), 0o600))
	set, found := constants.NewReader(dir, strings.TrimSuffix(kind.PkgPath(), "_test"), dir, nil).Of(kind)
	require.True(t, found)
	text := string(set.Meaning)
	for _, c := range set.Constants {
		text += fmt.Sprintf(" %s=%s", c.Name, c.Value.Key())
	}
	return strings.TrimSpace(text)
}

func TestWhatConstantsMean(t *testing.T) {
	const whole = "type Kind int\n"
	for source, want := range map[string]string{
		whole + "const (Axe Kind = iota; _; Bow)":                                      "Axe=0 Bow=2",
		whole + "const (Axe Kind = 1; Bow Kind = 2; Usual = Axe)":                      "Axe=1 Bow=2",
		whole + "const (Axe = Kind(iota + 10); Bow)":                                   "Axe=10 Bow=11",
		whole + "const (A Kind = 100; B Kind = 200)\nvar _ = map[Kind]int{A: 1, B: 2}": "A=100 B=200",
		"type Kind string\n" + `const (Axe Kind = "axe"; Bow Kind = "bow")`:            "Axe=axe Bow=bow",

		whole + "const (Cold Kind = 1 << iota; Wet; Both = Cold | Wet)": "flags Cold=1 Wet=2",
		whole + "const (Cold Kind = 1; Wet Kind = 2; Ill Kind = 4)":     "flags Cold=1 Wet=2 Ill=4",

		whole + "const (Purse Kind = 100; Chest Kind = 5000)":             "amounts Purse=100 Chest=5000",
		whole + "const (_ Kind = 1 << (10 * iota); KB; MB)":               "amounts KB=1024 MB=1048576",
		whole + "const (Tick Kind = 1; Second = 60 * Tick)":               "amounts Tick=1",
		whole + "const (MinLevel Kind = 1; MaxLevel Kind = 2)":            "",
		whole + "const (Axe Kind = iota; Bow; beyond)\nvar _ [beyond]int": "Axe=0 Bow=1",

		whole + "const (Easy Kind = iota; Hard)\nfunc f(k Kind) bool { return k < Hard || k >= Hard }": "Easy=0 Hard=1",
	} {
		assert.Equal(t, want, read(t, source), source)
	}
}

func TestALastConstantIsACountOnlyByAWholeWord(t *testing.T) {
	last := func(name string) string { return read(t, "type Kind int\nconst (A Kind = iota; B; "+name+")") }
	for _, count := range []string{"numKinds", "NKinds", "KindCount", "kindMax", "KIND_END", "_last", "MAX_KINDS", "count", "MaxKind"} {
		assert.Equal(t, "A=0 B=1", last(count))
	}
	for _, member := range []string{"Legend", "Ninja", "None", "NPC", "Stolen", "Blast", "Countess", "Maximus", "LastStand", "FIEND", "MaxHealth"} {
		assert.Equal(t, "A=0 B=1 "+member+"=2", last(member))
	}
}
