package acceptance

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/format/satisfactory"
	"github.com/compatcheck/compatcheck/internal/format/satisfactory/testworld"
	"github.com/compatcheck/compatcheck/schema"
)

const worldArgument = "resave-world"

func init() {
	if len(os.Args) == 5 && os.Args[1] == worldArgument {
		os.Exit(resaveWorld(os.Args[2], os.Args[3], os.Args[4]))
	}
}

// resaveWorld is a save editor that changes what it is free to change, and has the bug that it is given.
func resaveWorld(bug, in, out string) int {
	const refused, newest = 65, 46
	data, err := os.ReadFile(in)
	if err != nil {
		return 1
	}
	world, err := satisfactory.Codec{}.Decode(data, nil)
	if err != nil && bug == "trusts-the-body" && strings.Contains(err.Error(), "inflated body") {
		panic(err)
	}
	if version, _ := world.At("/header/saveVersion").Int(); err != nil || version > newest {
		fmt.Fprintln(os.Stderr, "cannot load:", err)
		return refused
	}
	levels := slices.Clone(world.Get("levels").Items())
	for i, level := range levels {
		objects := slices.Clone(level.Get("objects").Items())
		slices.Reverse(objects)
		for j, object := range objects {
			if bug == "drops-a-property" {
				objects[j] = object.WithAt("/properties/mCount", schema.Value{})
			}
		}
		levels[i] = level.With("objects", schema.List(objects...))
	}
	world = world.With("levels", schema.List(levels...)).WithAt("/header/savedAtTicks", schema.Int(int64(os.Getpid())))
	if bug == "ascii-names" {
		world = world.WithAt("/header/sessionName", schema.String(strings.Map(func(r rune) rune { return min(r, '~') }, world.At("/header/sessionName").Text())))
	}
	data, err = (satisfactory.Codec{}).Encode(world, nil)
	if err != nil || os.WriteFile(out, data, 0o600) != nil {
		return 1
	}
	return 0
}

func TestSatisfactoryEditor(t *testing.T) {
	if os.Getenv("COMPATCHECK_LONG") == "" {
		t.Skip("starts several hundred processes; set COMPATCHECK_LONG")
	}
	self, err := os.Executable()
	require.NoError(t, err)
	for _, c := range []struct{ bug, only, rule, path string }{
		{"none", "schema,roundtrip,forward,hostile", "", ""},
		{"drops-a-property", "roundtrip", "roundtrip/lost", "/levels/*/objects/*/properties/*"},
		{"ascii-names", "roundtrip", "roundtrip/corrupted", "/header/sessionName"},
		{"trusts-the-body", "hostile", "hostile/crash", ""},
	} {
		t.Run(c.bug, func(t *testing.T) {
			p := project{t: t, dir: t.TempDir()}
			p.write("old.sav", string(testworld.Random(36, 1).File()))
			p.write("new.sav", string(testworld.Random(46, 1).File()))
			p.mustRun("init", "old.sav", "new.sav")
			p.write("compatcheck.yaml", p.read("compatcheck.yaml")+fmt.Sprintf("target:\n  resave: [%q, %s, %s, \"{in}\", \"{out}\"]\n", self, worldArgument, c.bug))
			result := p.check("--only", c.only, "--cases", "20")
			if c.rule == "" {
				assert.Empty(t, result.Findings, describe(result))
				return
			}
			require.Len(t, result.Findings, 1, describe(result))
			assert.Equal(t, []string{c.rule, c.path}, []string{string(result.Findings[0].Rule), result.Findings[0].Path})
		})
	}
}
