package harness_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/harness"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
)

// A verdict is a test that records what Check says, and does not fail.
type verdict struct {
	testing.TB
	failed bool
	text   string
}

func (v *verdict) Logf(format string, args ...any) { v.text += fmt.Sprintf(format, args...) }

func (v *verdict) Errorf(format string, args ...any) {
	v.failed = true
	v.Logf(format, args...)
}

func (v *verdict) Fatalf(format string, args ...any) {
	v.Errorf(format, args...)
	runtime.Goexit()
}

func (v *verdict) Fatal(args ...any) { v.Fatalf("%s", fmt.Sprint(args...)) }

// judge runs Check in a new folder, which holds these files. Workers start again at t, so a test calls it once.
func judge[T any](t *testing.T, game harness.Game[T], files map[string]string) *verdict {
	t.Helper()
	if worker.IsWorker() {
		harness.Check(t, game) // never returns, so a folder made before it would stay
	}
	t.Chdir(t.TempDir())
	t.Setenv("COMPATCHECK_CASES", "100")
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o750))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
	v, done := &verdict{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		harness.Check(v, game)
	}()
	<-done
	return v
}

func TestAnEmptyTargetStillRunsTheTestsOwnGame(t *testing.T) {
	game := harness.Game[struct{ Gold int32 }]{
		Version: 1,
		Save:    func(purse struct{ Gold int32 }) ([]byte, error) { return json.Marshal(purse) },
		Load:    func([]byte) (purse struct{ Gold int32 }, err error) { return purse, nil },
	}
	assert.Contains(t, judge(t, game, map[string]string{"compatcheck.yaml": "versions: [1]\ntarget:\n"}).text, "roundtrip/lost")
}

type postcode string

type town struct {
	Name     string         `json:"name"`
	Postcode postcode       `json:"postcode"`
	Gold     int64          `json:"gold" compat:"was=coins"`
	Stock    map[string]int `json:"stock" compat:"length=0..4"`
}

// townGame returns a JSON game that calls afterLoad on what it has read.
func townGame(afterLoad func(t *town, data []byte) error) harness.Game[town] {
	return harness.Game[town]{
		Version: 2,
		Save:    func(t town) ([]byte, error) { return json.Marshal(t) },
		Load: func(data []byte) (t town, err error) {
			err = json.Unmarshal(data, &t)
			if err == nil {
				err = afterLoad(&t, data)
			}
			return t, err
		},
	}
}

var townHistory = map[string]string{"compat/1/schema.yaml": `
root: town
types:
  town:
    fields:
      name: string
      postcode: string
      coins: int64
      stock: {type: "map<string,int64>", length: [0, 4]}
`}

func migrateCoins(t *town, data []byte) error {
	var old struct{ Coins *int64 }
	err := json.Unmarshal(data, &old)
	if old.Coins != nil {
		t.Gold = *old.Coins
	}
	return err
}

func TestCheckPassesACorrectGame(t *testing.T) {
	v := judge(t, townGame(migrateCoins), townHistory)
	assert.False(t, v.failed, v.text)
	assert.Contains(t, v.text, "200 cases in 2 versions (seed 1)")
	assert.NoDirExists(t, "compat/findings")
}

func TestCheckFailsAMissingMigration(t *testing.T) {
	v := judge(t, townGame(func(*town, []byte) error { return nil }), townHistory)
	assert.True(t, v.failed)
	assert.Contains(t, v.text, "FAIL forward/lost  version 1  /gold")
	inputs, err := filepath.Glob("compat/findings/*/input.json")
	require.NoError(t, err)
	assert.Len(t, inputs, 1)
}

func TestCheckFailsLostPrecision(t *testing.T) {
	v := judge(t, townGame(func(t *town, _ []byte) error {
		t.Gold = int64(float64(t.Gold))
		return nil
	}), nil)
	assert.True(t, v.failed)
	assert.Regexp(t, `FAIL roundtrip/\w+  version 2  /gold`, v.text)
}

func TestCheckSurvivesAPanic(t *testing.T) {
	v := judge(t, townGame(func(t *town, _ []byte) error {
		t.Name = t.Name[:1] + t.Name[1:]
		return nil
	}), nil)
	assert.True(t, v.failed)
	assert.Contains(t, v.text, "FAIL roundtrip/crash")
	assert.Contains(t, v.text, "slice bounds out of range")
}

func TestCheckReadsWaivers(t *testing.T) {
	v := judge(t, townGame(func(t *town, _ []byte) error {
		t.Stock = nil
		return nil
	}), map[string]string{"compatcheck.yaml": "target: {go: .}\nwaivers:\n  - {rule: roundtrip/*, path: /stock/**, reason: Shops restock.}\n"})
	assert.False(t, v.failed, v.text)
	assert.Contains(t, v.text, "Shops restock.")
}

func TestGeneratorsReplaceTheBuiltInOne(t *testing.T) {
	postcodes := func(codes ...any) map[reflect.Type]gopter.Gen {
		return map[reflect.Type]gopter.Gen{reflect.TypeFor[postcode](): gen.OneConstOf(codes...)}
	}
	for _, test := range []struct {
		name       string
		generators map[reflect.Type]gopter.Gen
		want       string
	}{
		{"none", nil, "FAIL roundtrip/refused"},
		{"valid", postcodes(postcode("N1"), postcode("N22")), "PASSED"},
		{"one invalid", postcodes(postcode("N1"), postcode("SE5")), "no such postcode: SE5"},
	} {
		t.Run(test.name, func(t *testing.T) {
			game := townGame(func(t *town, _ []byte) error {
				if !strings.HasPrefix(string(t.Postcode), "N") {
					return errors.New("no such postcode: " + string(t.Postcode))
				}
				return nil
			})
			game.Generators = test.generators
			v := judge(t, game, nil)
			assert.Equal(t, test.want != "PASSED", v.failed)
			assert.Contains(t, v.text, test.want)
		})
	}
}

func TestOptionsSayWhichDifferencesDoNotCount(t *testing.T) {
	anyCase := []cmp.Option{cmp.Comparer(func(a, b postcode) bool { return strings.EqualFold(string(a), string(b)) })}
	for _, test := range []struct {
		name      string
		options   []cmp.Option
		dropsGold bool
		failsAt   []string
	}{
		{"none", nil, false, []string{"/postcode"}},
		{"any case", anyCase, false, nil},
		{"another fault", anyCase, true, []string{"/gold"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			game := townGame(func(t *town, _ []byte) error {
				t.Postcode = postcode(strings.ToUpper(string(t.Postcode)))
				if test.dropsGold {
					t.Gold = 0
				}
				return nil
			})
			game.Options = test.options
			v := judge(t, game, nil)
			var paths []string
			for line := range strings.Lines(v.text) {
				if words := strings.Fields(line); strings.HasPrefix(line, "FAIL ") {
					paths = append(paths, words[len(words)-1])
				}
			}
			assert.Equal(t, test.failsAt, paths, v.text)
			assert.Equal(t, test.failsAt != nil, v.failed)
		})
	}
}

func TestCheckNeedsSaveAndLoad(t *testing.T) {
	v := judge(t, harness.Game[town]{Version: 1}, nil)
	assert.True(t, v.failed)
	assert.Contains(t, v.text, "needs a Version, a Save and a Load")
}

func TestCheckTakesItsSeedFromTheEnvironment(t *testing.T) {
	for seed, want := range map[string]string{"42": "(seed 42)", "lucky": `COMPATCHECK_SEED must be a whole number, not "lucky"`} {
		t.Run(seed, func(t *testing.T) {
			t.Setenv("COMPATCHECK_SEED", seed)
			assert.Contains(t, judge(t, townGame(migrateCoins), nil).text, want)
		})
	}
}
