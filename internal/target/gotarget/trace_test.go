package gotarget

import (
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

func TestATraceHasOnlyTheGamesFramesWhereverItIsCut(t *testing.T) {
	frame := func(function string) string { return function + "(0x1)\n\tfile.go:1 +0x2\n" }
	serve := runtime.FuncForPC(reflect.ValueOf(worker.Serve).Pointer()).Name()
	callers := frame("game.TestSaves") + frame("testing.tRunner")
	inner := frame("game.Load") + frame(reflect.TypeFor[worker.Game]().PkgPath()+".Game.Read")

	cut := process.NewOutput()
	_, err := cut.Write([]byte(strings.Repeat(inner, 200) + frame(serve) + strings.Repeat(callers, 200)))
	require.NoError(t, err)
	for _, dump := range []string{inner + frame(serve) + callers, cut.String()} {
		assert.Equal(t, "game.Load\n\tfile.go:1", trimTrace(dump))
	}
}
