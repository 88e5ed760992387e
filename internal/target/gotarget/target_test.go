package gotarget_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/schema"
)

func recurse(depth int) int {
	if depth < 0 {
		return 0
	}
	return recurse(depth+1) + 1
}

var (
	hoard [][]byte
	loads int32
)

// misbehave does what a hero's name says.
func misbehave(h *Hero) error {
	switch h.Name {
	case "refuse":
		return errors.New("too old\nsecond line")
	case "panic":
		h.Chests[5].ID++
	case "overflow":
		h.Health = int32(recurse(0))
	case "exit":
		fmt.Fprintln(os.Stderr, "giving up")
		os.Exit(3)
	case "goexit":
		runtime.Goexit()
	case "hoard":
		hoard = append(hoard, make([]byte, 1<<30), make([]byte, 1<<29))
	case "spin":
		for h.Health == 0 {
			runtime.Gosched()
		}
	case "count":
		loads++
		h.Health = loads
	}
	return nil
}

var stdout = os.Stdout

func unruly() worker.Game {
	return gameOf(func(h Hero) ([]byte, error) {
		h.Name, _ = strings.CutPrefix(h.Name, "saving ")
		if h.Name != "count" {
			if err := misbehave(&h); err != nil {
				return nil, err
			}
		}
		return json.Marshal(h)
	}, func(data []byte, h *Hero) error {
		_, _ = stdout.WriteString("loading\x00\x00")
		if err := json.Unmarshal(data, h); err != nil {
			return err
		}
		return misbehave(h)
	})
}

func heroNamed(name string) formats.Save {
	return formats.SingleFile([]byte(`{"Name":"` + name + `"}`))
}

func TestEveryEndingIsAnOutcome(t *testing.T) {
	fmt.Print("what a TestMain might print")
	loader := start(t, unruly())
	for _, c := range []struct {
		name           string
		status         target.Status
		reason, output string
	}{
		{"refuse", target.Refused, "too old", ""},
		{"panic", target.Crashed, "panic: runtime error: index out of range [5] with length 0", "gotarget_test.misbehave"},
		{"overflow", target.Crashed, "fatal error: stack overflow", "gotarget_test.recurse"},
		{"exit", target.Crashed, "exit status 3", "giving up"},
		{"goexit", target.Crashed, "ended its goroutine", "gotarget_test.misbehave"},
		{"hoard", target.Crashed, "runaway allocation", ""},
	} {
		for _, saving := range []bool{false, true} {
			name := map[bool]string{true: "saving "}[saving] + c.name
			outcome := run(t, loader, target.Request{Save: heroNamed(name)})
			assert.Equal(t, c.status, outcome.Status, name)
			assert.Equal(t, saving, outcome.Saving, name)
			assert.Equal(t, c.name == "hoard", outcome.Exhausted, name)
			assert.NotContains(t, outcome.Output, "gotarget/worker.", "our own frames are left out")
			assert.Contains(t, outcome.Reason, c.reason)
			assert.Contains(t, outcome.Output, c.output)
			assert.Less(t, strings.Count(outcome.Output, "\n"), 32, "the trace is trimmed")
			assert.Equal(t, target.Loaded, run(t, loader, target.Request{Save: heroNamed("Ada")}).Status)
		}
	}
}

func TestAnEndlessLoopHangs(t *testing.T) {
	loader, err := tryStart(t, unruly(), time.Second)
	require.NoError(t, err)
	outcome := run(t, loader, target.Request{Save: heroNamed("spin")})
	assert.Equal(t, target.Hung, outcome.Status)
	assert.Contains(t, outcome.Output, "gotarget_test.misbehave")

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err = loader.Run(ctx, target.Request{Save: heroNamed("spin")})
	require.ErrorIs(t, err, context.DeadlineExceeded)
	assert.Equal(t, target.Loaded, run(t, loader, target.Request{Save: heroNamed("Ada")}).Status)
}

func TestBeforeSharesAProcessAndFreshDoesNot(t *testing.T) {
	loader := start(t, unruly())
	count := func(request target.Request) string {
		request.Save = heroNamed("count")
		return run(t, loader, request).State.Get("Health").String()
	}
	assert.Equal(t, "1", count(target.Request{}))
	assert.Equal(t, "2", count(target.Request{}))
	assert.Equal(t, "1", count(target.Request{Fresh: true}))
	assert.Equal(t, "2", count(target.Request{Fresh: true, Before: heroNamed("count")}))
}

func TestConcurrentRequestsGetTheirOwnReplies(t *testing.T) {
	loader := start(t, unruly())
	var group errgroup.Group
	group.SetLimit(4)
	for i := range 500 {
		group.Go(func() error {
			outcome, err := loader.Run(t.Context(), target.Request{Save: heroNamed(strconv.Itoa(i))})
			assert.Equal(t, strconv.Itoa(i), outcome.State.Get("Name").Text())
			return err
		})
	}
	require.NoError(t, group.Wait())
	require.NoError(t, loader.Close())
	_, err := loader.Run(t.Context(), target.Request{Save: heroNamed("Ada")})
	assert.ErrorContains(t, err, "closed")
}

func TestGeneratorsAndOptions(t *testing.T) {
	target := start(t, with(jsonGame[Hero](), func(g *worker.Game) {
		g.Generators = map[reflect.Type]gopter.Gen{reflect.TypeFor[Chest](): gen.Const(Chest{ID: 7})}
		g.Options = []cmp.Option{cmp.Comparer(strings.EqualFold)}
	}))
	assert.JSONEq(t, `{"ID":7,"Loot":{}}`, target.Samples()["Chest"][0].String())

	named := func(name string) schema.Value { return schema.Object().With("Name", schema.String(name)) }
	for other, want := range map[string]bool{"ADA": true, "Eve": false} {
		same, err := target.Equivalent(t.Context(), named("Ada"), named(other))
		require.NoError(t, err)
		assert.Equal(t, want, same)
	}
}

func TestATestThatNeverServesIsAnError(t *testing.T) {
	_, err := gotarget.Self(t.Context(), "TestThatIsNotThere", "", gotarget.Options{Timeout: time.Minute})
	assert.ErrorContains(t, err, "did not reach harness.Check")
}

func TestBuild(t *testing.T) {
	target, err := gotarget.Build(t.Context(), "testdata", "./game", gotarget.Options{Timeout: time.Minute})
	require.NoError(t, err)
	defer func() { assert.NoError(t, target.Close()) }()
	assert.Equal(t, "internal/target/gotarget/testdata/game/game_test.go:12", target.Describe().Schema.Root.Field("Gold").Pos.String())
}

func TestBuildSaysWhatIsWrong(t *testing.T) {
	for message, test := range map[string]string{
		"no test calls harness.Check": "package game\n",
		"do not build":                "package game\nimport \"game/harness\"\nfunc TestSaves() { harness.Check() }\n",
	} {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module game\n"), 0o600))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "game_test.go"), []byte(test), 0o600))
		_, err := gotarget.Build(t.Context(), dir, ".", gotarget.Options{Timeout: time.Minute})
		require.ErrorContains(t, err, message)
	}
	_, err := gotarget.Build(t.Context(), ".", "./nowhere", gotarget.Options{Timeout: time.Minute})
	assert.ErrorContains(t, err, "cannot find the Go package ./nowhere")
}
