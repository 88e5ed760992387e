package acceptance

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A removal takes one check out of the example loader.
type removal struct {
	name, old, new string
	// rule is what must then fail. It is empty if the removal does no harm, and the name says why.
	rule string
}

var removals = []removal{
	{"size", `len(data) <= MAX_SIZE, "too large"`, `True, ""`, "hostile/size-limit"},
	{"size, off by one", `len(data) <= MAX_SIZE`, `len(data) < MAX_SIZE`, "hostile/size-limit"},
	{"size when written", `len(saved) <= MAX_SIZE`, `True`, "hostile/unstable"},
	{"depth", `depth <= MAX_DEPTH`, `True`, "hostile/depth-limit"},
	{"depth, off by one", `depth <= MAX_DEPTH`, `depth < MAX_DEPTH`, "hostile/depth-limit"},
	{"depth outside strings", `not in_string and token`, `token`, "hostile/depth-limit"},
	{"depth past escapes", `\\.|["\[\]{}]`, `["\[\]{}]`, "hostile/depth-limit"},
	{"doors", `len(typed(save["doors"], list)) <= DOORS[version]`, `True`, "counts/extra-slots"},
	{"ValueError", `(ValueError, KeyError, TypeError)`, `(KeyError, TypeError)`, "hostile/crash"},
	{"KeyError", `(ValueError, KeyError, TypeError)`, `(ValueError, TypeError)`, "hostile/crash"},
	{"TypeError", `(ValueError, KeyError, TypeError)`, `(ValueError, KeyError)`, "hostile/crash"},
	{"type of loot", `typed(chest["loot"], dict)`, `chest["loot"]`, "hostile/crash"},
	{"all types", `type(value) is kind`, `True`, "hostile/crash"},

	{"version: DOORS has no such key", `integer(save["version"], 1, 3)`, `save["version"]`, ""},
	{"ranges: the number is written back as it came", `low <= typed(value, int) <= high`, `typed(value, int) is not None`, ""},
	{"metal: the same", `chest["metal"] in ("iron", "gold")`, `True`, ""},
	{"ids: the same", `len(ids) == len(chests)`, `True`, ""},
	{"lastChest: the same, and it is never followed", `last is None or typed(last, int) in ids`, `True`, ""},
	{"type of name: the same", `typed(save["name"], str)`, `save["name"]`, ""},
	{"type of locked: the same", `typed(chest["locked"], bool)`, `chest["locked"]`, ""},
	{"type of open: the same", `typed(d["open"], bool)`, `d["open"]`, ""},
	{"type of chests: anything else is refused or reads as none", `typed(save["chests"], list)`, `save["chests"]`, ""},
	{"type of playSeconds: playMillis is checked later", `typed(save["playSeconds"], int)`, `save["playSeconds"]`, ""},
}

func copyExample(t *testing.T) project {
	t.Helper()
	onlyIfLong(t)
	p := project{t: t, dir: t.TempDir()}
	if err := os.CopyFS(p.dir, os.DirFS(repository+"/../shared/example")); err != nil {
		t.Skipf("the example loader is not beside the repository: %v", err)
	}
	return p.withPython()
}

func TestExampleLoaderStandsUpToDamage(t *testing.T) {
	result := copyExample(t).check("--only", "hostile,counts")
	require.Empty(t, result.Findings, describe(result))
	assert.Empty(t, result.Hostile[0].Missed)
}

func TestExampleLoaderNeedsItsChecks(t *testing.T) {
	for _, r := range removals {
		t.Run(r.name, func(t *testing.T) {
			if r.rule == "" && *seeds == 0 {
				t.Skip("does no harm; run with -seeds 1")
			}
			p := copyExample(t)
			p.apply(patch{"game.py", r.old, r.new})
			args := []string{"--only", "hostile,counts"}
			if r.rule != "" && r.rule != "hostile/crash" {
				args = append(args, "--cases", "1") // the limits are tested in every run
			}
			result := p.check(args...)
			var rules []string
			for _, f := range result.Findings {
				rules = append(rules, string(f.Rule))
			}
			if r.rule == "" {
				assert.Empty(t, rules, describe(result))
				return
			}
			assert.Contains(t, rules, r.rule, describe(result))
			assert.LessOrEqual(t, len(rules), 4, describe(result))
		})
	}
}
