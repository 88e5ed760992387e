package gate_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/reports"
)

// A loader answers a save's bytes, as a command would.
type loader func(data []byte) target.Outcome

func (loader) Abilities() target.Abilities { return target.Abilities{} }
func (loader) Close() error                { return nil }

func (l loader) Run(_ context.Context, request target.Request) (target.Outcome, error) {
	return l(request.Save.Data()), nil
}

type purse struct {
	Name  string `json:"name"`
	Coins int32  `json:"coins"`
}

func writing(v any) target.Outcome {
	data, _ := json.Marshal(v)
	return target.Outcome{Status: target.Loaded, Saved: single(string(data))}
}

// purseLoader is sound but for what it makes of a save that it cannot read.
func purseLoader(onDamage func(error) target.Outcome) loader {
	return func(data []byte) target.Outcome {
		var p purse
		if err := json.Unmarshal(data, &p); err != nil {
			return onDamage(err)
		}
		return writing(p)
	}
}

func ending(status target.Status) func(error) target.Outcome {
	return func(err error) target.Outcome {
		return target.Outcome{Status: status, Reason: fmt.Sprintf("%T: %v", err, err)}
	}
}

var soundLoader = purseLoader(ending(target.Refused))

func inPurseProject(t *testing.T, more string) {
	t.Helper()
	inProject(t, config.FileName, "format: json\nversions: [1]\n"+more, "compat/1/schema.yaml", withFields("name: string", "coins: {type: int32, min: 0, max: 9}"))
}

func withLoader(t *testing.T, l loader) opened {
	t.Helper()
	s := suite(t, nil)
	s.projects[0].Game.Target = l
	return s
}

func siegeOf(t *testing.T, l loader, cases int) *reports.Result {
	t.Helper()
	result, err := withLoader(t, l).Check(t.Context(), run.Options{Seed: 1, Cases: cases, Only: []string{"hostile"}, ReplayCommand: brief.ReplayCommand})
	require.NoError(t, err)
	return result
}

func TestOneMissingCheckIsOneHostileFinding(t *testing.T) {
	for name, c := range map[string]struct {
		loader loader
		want   []string
	}{
		"refuses":         {soundLoader, nil},
		"takes a backup":  {purseLoader(ending(target.Recovered)), nil},
		"catches nothing": {purseLoader(ending(target.Crashed)), []string{"hostile/crash"}},
		"hangs":           {purseLoader(ending(target.Hung)), []string{"hostile/hang"}},
		"starts afresh":   {purseLoader(func(error) target.Outcome { return writing(purse{}) }), []string{"hostile/empty"}},
		"closes the last bracket, and loses nothing": {func(data []byte) target.Outcome {
			if outcome := soundLoader(data); outcome.Status == target.Loaded || bytes.Count(data, []byte(":")) < 2 || bytes.HasSuffix(data, []byte(":")) {
				return outcome
			}
			return soundLoader(append(bytes.Clone(data), '}'))
		}, nil},
		"repairs by halves": {func(data []byte) target.Outcome {
			var p purse
			if json.Unmarshal(data, &p) == nil && p.Coins > 9 {
				return writing(purse{p.Name, p.Coins / 2})
			}
			return soundLoader(data)
		}, []string{"hostile/unstable /coins"}},
	} {
		t.Run(name, func(t *testing.T) {
			inPurseProject(t, "")
			result := siegeOf(t, c.loader, 0)
			assert.Equal(t, c.want, named(result.Findings), textOf(t, result))
		})
	}
}

func upTo(size int) loader {
	return func(data []byte) target.Outcome {
		if outcome := soundLoader(data); len(data) <= size && outcome.Saved.Size() <= size {
			return outcome
		}
		return target.Outcome{Status: target.Refused}
	}
}

func TestTheSizeLimitIsTestedOnBothSides(t *testing.T) {
	for size, want := range map[int][]string{999: {"hostile/size-limit"}, 1000: nil, 1001: {"hostile/size-limit"}} {
		inPurseProject(t, "limits: {size: 1000}")
		assert.Equal(t, want, named(siegeOf(t, upTo(size), 0).Findings), size)
	}
}

func TestALoaderThatTakesNoUnknownMemberPassesTheDepthLimit(t *testing.T) {
	inPurseProject(t, "limits: {depth: 8}")
	assert.Equal(t, []string{"hostile/depth-limit"}, named(siegeOf(t, soundLoader, 0).Findings))
	assert.Empty(t, siegeOf(t, func(data []byte) target.Outcome {
		if bytes.Contains(data, []byte("compatcheck")) {
			return target.Outcome{Status: target.Refused}
		}
		return soundLoader(data)
	}, 0).Findings)
}

func TestAHostileFindingIsSmallAndReplays(t *testing.T) {
	inPurseProject(t, "")
	faulty := loader(func(data []byte) target.Outcome {
		if bytes.Contains(data, []byte(`"coins":10`)) {
			return target.Outcome{Status: target.Crashed, Reason: "IndexError: 10"}
		}
		return soundLoader(data)
	})
	result := siegeOf(t, faulty, 0)
	require.Equal(t, []string{"hostile/crash /coins"}, named(result.Findings))
	input, err := os.ReadFile(result.Findings[0].Input)
	require.NoError(t, err)
	assert.Equal(t, `{"name":"","coins":10}`, string(input))

	for status, l := range map[string]loader{"still-failing": faulty, "fixed": soundLoader} {
		replay, err := withLoader(t, l).Replay(t.Context(), nil, run.Options{})
		require.NoError(t, err)
		assert.EqualValues(t, status, replay.Findings[0].Status)
	}
}

func TestFewCasesSayWhatWasLeftOut(t *testing.T) {
	inPurseProject(t, "")
	all, few := siegeOf(t, soundLoader, 0).Hostile[0], siegeOf(t, soundLoader, 3)
	assert.Equal(t, reports.Count{Covered: 2, Total: 2}, all.Fields)
	assert.Equal(t, all.Mutations.Total, all.Mutations.Covered)
	assert.Less(t, few.Hostile[0].Mutations.Covered, all.Mutations.Total/3)
	assert.Contains(t, textOf(t, few), "not tried: version 1 ")
}

func TestManyFieldsShareSavesAndTheOneAtFaultIsStillFound(t *testing.T) {
	var fields []string
	for i := range 120 {
		fields = append(fields, fmt.Sprintf("f%d: int8", i))
	}
	inProject(t, config.FileName, "format: json\nversions: [1]\n", "compat/1/schema.yaml", withFields(fields...))
	var starts atomic.Int64
	result := siegeOf(t, func(data []byte) target.Outcome {
		starts.Add(1)
		switch {
		case strings.Contains(string(data), `"f77":null`):
			return target.Outcome{Status: target.Crashed}
		case !json.Valid(data):
			return target.Outcome{Status: target.Refused}
		}
		return target.Outcome{Status: target.Loaded, Saved: single(string(data))}
	}, 0)
	assert.Equal(t, []string{"hostile/crash /f77"}, named(result.Findings))
	assert.Equal(t, reports.Count{Covered: 120, Total: 120}, result.Hostile[0].Fields)
	assert.Less(t, starts.Load(), int64(result.Hostile[0].Mutations.Total/2))
}
