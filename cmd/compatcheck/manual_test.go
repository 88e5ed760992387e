package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/base/yamlfile"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/schema"
)

const repository = "../.."

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	codeSpan  = regexp.MustCompile("`[^`]+`")
)

// pages returns the text of every Markdown file, by its path.
func pages(t *testing.T) map[string]string {
	all := map[string]string{}
	require.NoError(t, filepath.WalkDir(repository, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".md") && !strings.Contains(path, "testdata") {
			all[path] = readText(t, path)
		}
		return err
	}))
	require.NotEmpty(t, all)
	return all
}

func readText(t *testing.T, path ...string) string {
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(data)
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	all := pages(t)
	for path, text := range all {
		prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(text, ""), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); assert.NoError(t, err, path) && match[2] != "" {
				assert.True(t, anchors(all[target])[match[2]], "%s: %s has no heading #%s", path, target, match[2])
			}
		}
		if name := filepath.Base(path); filepath.Base(filepath.Dir(path)) == "docs" {
			assert.True(t, strings.Contains(all[filepath.Join(repository, "README.md")], "(docs/"+name), "the README does not list %s", name)
		}
	}
}

func anchors(page string) map[string]bool {
	found, punctuation := map[string]bool{}, regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(page, -1) {
		found[strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-")] = true
	}
	return found
}

// commandLines returns the arguments of each compatcheck command in some lines, up to a comment or a redirection.
func commandLines(text string) (all [][]string) {
	line := regexp.MustCompile(`(?m)^\s*(?:\$ )?(?:compatcheck|go run ./cmd/compatcheck) (.*?)(?:  .*| [#>|].*)?$`)
	word := regexp.MustCompile(`"[^"]*"|[^\s\[\]]+`)
	for _, match := range line.FindAllStringSubmatch(text, -1) {
		all = append(all, word.FindAllString(match[1], -1))
	}
	return all
}

func parses(args []string) error {
	cmd, rest, err := newApp().root().Find(args)
	if err != nil {
		return err
	}
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	if err := cmd.ParseFlags(rest); err != nil {
		return err
	}
	return cmd.ValidateArgs(cmd.Flags().Args())
}

func TestManualCommandsParse(t *testing.T) {
	require.Error(t, parses([]string{"check", "--colour"}))
	placeholder := regexp.MustCompile(`^([A-Z]|\.\.\.)$`)
	for path, text := range pages(t) {
		for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
			for _, args := range commandLines(block[2]) {
				if !placeholder.MatchString(args[len(args)-1]) {
					assert.NoError(t, parses(args), "%s: %v", path, args)
				}
			}
		}
	}
}

func TestEveryCommandHasExamplesAndIsInTheManual(t *testing.T) {
	page, root := readText(t, repository, "docs", "commands.md"), newApp().root()
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		examples := commandLines(cmd.Example)
		assert.NotEmpty(t, examples, cmd.Name())
		for _, args := range examples {
			assert.NoError(t, parses(args), "%v", args)
		}
		assert.True(t, strings.Contains(page, "`"+cmd.Name()), "docs/commands.md lacks %s", cmd.Name())
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			assert.True(t, strings.Contains(page, "--"+flag.Name), "docs/commands.md lacks %s --%s", cmd.Name(), flag.Name)
		})
	}
}

func TestManualConfigurationAndSchemasAreRead(t *testing.T) {
	for path, text := range pages(t) {
		for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
			if block[1] == "yaml" {
				assert.NoError(t, readExcerpt(t.TempDir(), block[2]), "%s:\n%s", path, block[2])
			}
		}
	}
}

// readExcerpt tells by its keys what a block is part of, and supplies the least that makes it whole.
func readExcerpt(dir, text string) error {
	top, err := yamlfile.Parse("block", []byte(text))
	if err != nil {
		return err
	}
	has := func(keys ...string) (found bool) {
		for _, key := range keys {
			found = found || top.Get(key) != nil
		}
		return found
	}
	indented := strings.ReplaceAll("\n"+text, "\n", "\n    ")
	switch {
	case top.Kind == yamlfile.Sequence: // a workflow's steps
		return nil
	case has("versions", "kinds"):
	case has("format", "stamp", "target", "limits", "reading", "waivers", "content", "tidy", "severity") && !has("root"):
		text += "versions: [1]\n"
	case has("root"):
		return readSchemaExcerpt(text)
	case has("types", "concerns", "saveSlots", "ids"):
		return readSchemaExcerpt("root: any\n" + text)
	case strings.ToLower(top.Entries[0].Key.Text[:1]) != top.Entries[0].Key.Text[:1]:
		return readSchemaExcerpt("root: any\ntypes:" + indented)
	default:
		return readSchemaExcerpt("root:\n  fields:" + indented)
	}
	if err := os.WriteFile(filepath.Join(dir, config.FileName), []byte(text), 0o600); err != nil {
		return err
	}
	_, err = config.Read(dir)
	return err
}

// readSchemaExcerpt lets an excerpt name types that it does not show.
func readSchemaExcerpt(text string) error {
	_, err := schema.Parse("block", []byte(text))
	if err != nil && regexp.MustCompile(`unknown type "[A-Z]`).MatchString(err.Error()) {
		return nil
	}
	return err
}

// manualPages lists the pages in docs that are written, and not generated.
func manualPages(t *testing.T) []string {
	paths, err := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	require.NoError(t, err)
	return slices.DeleteFunc(paths, func(path string) bool { return filepath.Base(path) == "rules.md" })
}

// A manual that outgrows these is no longer read. Say each thing once, and leave inner workings to the code's comments.
func TestManualStaysShort(t *testing.T) {
	const mostPages, mostWords = 20, 27_000
	paths, words := manualPages(t), 0
	for _, path := range paths {
		words += len(strings.Fields(readText(t, path)))
	}
	assert.LessOrEqual(t, len(paths), mostPages, "pages")
	assert.LessOrEqual(t, words, mostWords, "words, as wc -w counts them")
}
