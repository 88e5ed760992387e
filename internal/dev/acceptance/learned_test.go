package acceptance

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/reports"
)

// worldFromSamples gives the example's world no history but what init makes of three saves of each version.
func worldFromSamples(t *testing.T) project {
	p := copyModule(t, "rpg").withPython()
	args := []string{"init", "--folders"}
	for _, version := range []string{"1", "1.1", "2", "3"} {
		saves, err := filepath.Glob(filepath.Join(p.dir, "compat/world", version, "saves/*"))
		require.NoError(t, err)
		for i, save := range saves {
			require.NoError(t, os.CopyFS(filepath.Join(p.dir, "samples", version, "slot"+strconv.Itoa(i)), os.DirFS(save)))
		}
		args = append(args, "samples/"+version)
	}
	require.NoError(t, os.RemoveAll(filepath.Join(p.dir, "compat")))
	require.NoError(t, os.Remove(filepath.Join(p.dir, config)))
	p.mustRun(append(args, "--", "python3", "-S", "game/resave.py", "{in}", "{out}")...)
	return p
}

func errorsIn(result reports.Result) (errors []string) {
	for _, f := range result.Findings {
		if f.Severity == finding.Error {
			errors = append(errors, string(f.Rule)+" "+f.Path)
		}
	}
	return errors
}

const ofValues = "schema,roundtrip,forward"

// givenUp is what the example's history drops: the retired hat, and the pouches that are spoilt.
var givenUp = []string{"forward/lost /players/*/items/*", "forward/lost /players/*/pouches/*/kind"}

func TestFromSamplesAloneTheWorldLosesOnlyWhatItGivesUp(t *testing.T) {
	onlyIfLong(t)
	p := worldFromSamples(t)
	for seed := range max(1, *seeds) {
		result := p.check("--seed", strconv.Itoa(seed+1), "--only", ofValues)
		assert.ElementsMatch(t, givenUp, errorsIn(result), describe(result))
	}
}

func TestWorldBugsFoundFromSamplesAlone(t *testing.T) {
	if *seeds == 0 {
		t.Skip("slow; run with -seeds 20")
	}
	first, recorded := worldFromSamples(t), worldFromSamples(t)
	for _, f := range recorded.check().Findings {
		if f.Severity == finding.Error {
			recorded.mustRun("review", "--accept", f.ID, "--reason", "given up")
		}
	}
	recorded.mustRun("review", "--record")
	recorded.mustRun("check")

	var all, atFirst, onceRecorded int
	for _, b := range worldBugs {
		if !strings.HasPrefix(b.rule, "roundtrip/") && !strings.HasPrefix(b.rule, "forward/") {
			continue
		}
		errorsWithBug := func(p project) []string {
			sound := p.read(b.patch.file)
			defer p.write(b.patch.file, sound)
			p.apply(b.patch)
			require.NoError(t, os.RemoveAll(filepath.Join(p.dir, "compat/findings")))
			return errorsIn(p.check("--only", ofValues))
		}
		news := slices.DeleteFunc(errorsWithBug(first), func(e string) bool { return slices.Contains(givenUp, e) })
		changes := errorsWithBug(recorded)
		t.Logf("%s\n\t%q\n\t%q", b.name, news, changes)
		all, atFirst, onceRecorded = all+1, atFirst+min(1, len(news)), onceRecorded+min(1, len(changes))
	}
	t.Logf("of %d bugs, %d are found on a first run and %d once the correct game is recorded", all, atFirst, onceRecorded)
	assert.GreaterOrEqual(t, 100*onceRecorded, 80*all)
}
