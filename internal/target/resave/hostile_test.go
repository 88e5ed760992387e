package resave_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/resave"
)

const engineVariable = "RESAVE_TEST_ENGINE"

var (
	engineSizes = map[string]int{"heavy": 128 << 20}
	engine      []byte
)

// misbehave does what a save says, if that is one of these, and returns the exit code.
func misbehave(save string) (code int, known bool) {
	const megabytes = 96
	switch save {
	case "backup":
		return 66, true
	case "canary":
		fmt.Print(strings.Repeat("log\n", 20_000), "BUILT", strings.Repeat("log\n", 20_000))
		return 65, true
	case "child grows":
		_ = exec.Command(os.Args[0], "game", "--load="+os.Args[3], "grow").Run()
		return 65, true
	case "grow":
		held := []byte(strings.Repeat("x", megabytes<<20))
		time.Sleep(time.Minute)
		return int(held[len(os.Args)]), true
	}
	return 0, false
}

func TestDeclaredEndings(t *testing.T) {
	game := newGame(t, resave.Options{Recovered: []int{66}, Canaries: []string{"Canary"}, CanaryMark: "BUILT"})
	assert.Equal(t, []string{"Canary"}, game.Abilities().Canary)

	outcome, err := game.Run(t.Context(), load("backup"))
	require.NoError(t, err)
	assert.Equal(t, target.Recovered, outcome.Status)
	assert.Zero(t, outcome.Canaries)

	outcome, err = game.Run(t.Context(), load("canary"))
	require.NoError(t, err)
	assert.Equal(t, 1, outcome.Canaries)
	assert.NotContains(t, outcome.Output, "BUILT", "it is counted though the middle of the output is not kept")
}

func TestAnEnginesOwnMemoryIsNoRunaway(t *testing.T) {
	game := newGame(t, resave.Options{Env: []string{engineVariable + "=heavy"}, Memory: 48 << 20, Timeout: time.Minute})
	outcome, err := game.Run(t.Context(), load("{}"))
	require.NoError(t, err)
	assert.Equal(t, target.Loaded, outcome.Status, outcome.Reason)

	outcome, err = game.Run(t.Context(), load("grow"))
	require.NoError(t, err)
	assert.True(t, outcome.Exhausted)
	assert.Contains(t, outcome.Reason, "more than 48 MB")
}

func TestTheMemoryCapHoldsForChildren(t *testing.T) {
	outcome, err := newGame(t, resave.Options{Memory: 80 << 20, Timeout: time.Minute}).Run(t.Context(), load("child grows"))
	require.NoError(t, err)
	assert.Equal(t, target.Crashed, outcome.Status)
	assert.True(t, outcome.Exhausted)
	assert.Contains(t, outcome.Reason, "more than 80 MB")
}
