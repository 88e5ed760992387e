package harness_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAGameImportsNoLibraryOfAFormat(t *testing.T) {
	imported, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", ".").Output()
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{
		"github.com/compatcheck/compatcheck", "github.com/agnivade/levenshtein", "github.com/expr-lang/expr", "github.com/goccy/go-yaml",
		"github.com/gofrs/flock", "github.com/google/go-cmp", "github.com/klauspost/compress", "github.com/leanovate/gopter", "github.com/natefinch/atomic",
		"golang.org/x/exp", "golang.org/x/sys", "golang.org/x/text",
	}, slices.Compact(slices.Sorted(strings.FieldsSeq(string(imported)))))
}
