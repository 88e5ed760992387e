package rules

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/oracles"
)

func TestPageIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../../docs/rules.md")
	require.NoError(t, err)
	assert.True(t, strings.ReplaceAll(string(page), "\r\n", "\n") == Page(), "run go generate ./internal/finding")
}

func TestEveryEntryIsWhole(t *testing.T) {
	all := All()
	require.Len(t, all, len(catalogue), "a rule is of no family")
	for i, r := range all {
		assert.Regexp(t, `^[a-z]+/[a-z]+(-[a-z]+)*$`, r.Name)
		assert.True(t, i == 0 || all[i-1].Name != r.Name, "%s is there twice", r.Name)
		assert.Contains(t, []oracles.Severity{oracles.Error, oracles.Warning, oracles.Note}, r.Severity, r.Name)
		for _, text := range []string{r.Meaning, r.Example, r.Fix} {
			assert.Regexp(t, `^\S.*\.$`, text, r.Name)
			assert.Zero(t, strings.Count(text, "`")%2, "%s: %s", r.Name, text)
		}
	}
}

// The seeded bugs are source too, so their rules are among those found.
func TestEveryRuleInTheSourceIsInTheCatalogue(t *testing.T) {
	var names []string
	for _, family := range families {
		names = append(names, family.Name)
	}
	whole := regexp.MustCompile(`"((?:` + strings.Join(names, "|") + `)/[a-z][-a-z]*)"`)
	ofAStep := regexp.MustCompile(`\.report\((?:Harmless|Risky|Breaking|level), "([-a-z]+)"`)
	ofAnyFamily := regexp.MustCompile(`[fF]amily(?:\(\))? ?\+ ?"(/[-a-z]+)"`)
	found := 0
	eachSourceFile(t, func(path, source string) {
		for pattern, prefix := range map[*regexp.Regexp]string{whole: "", ofAStep: "schema/", ofAnyFamily: ""} {
			for _, match := range pattern.FindAllStringSubmatch(source, -1) {
				found++
				name := prefix + match[1]
				assert.True(t, slices.ContainsFunc(catalogue, func(r Rule) bool { return strings.HasSuffix(r.Name, name) }), "%s names the rule %s", path, name)
			}
		}
	})
	assert.Greater(t, found, len(catalogue))
}

func eachSourceFile(t *testing.T, visit func(path, source string)) {
	require.NoError(t, filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains([]string{".git", "testdata", "examples"}, entry.Name()):
			return filepath.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		source, err := os.ReadFile(path)
		visit(path, string(source))
		return err
	}))
}

func TestExplainSuggestsTheNearestName(t *testing.T) {
	for typed, want := range map[string]string{
		"forward/lots": `"forward/lost"`, "foward": `"forward"`, "extra-slot": `"counts/extra-slots"`,
		"forward/drift": `"roundtrip/drift"`, "schema.unbumped": `"schema/unbumped"`, "what is this": "lists them all",
	} {
		_, err := Explain(typed)
		assert.ErrorContains(t, err, want, typed)
	}
}
