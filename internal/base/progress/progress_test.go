package progress

import (
	"bytes"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

type screen struct{ bytes.Buffer }

func (*screen) Fd() uintptr { return 1 << 20 }

func newScreen(t *testing.T) *screen {
	t.Setenv("TERM", "xterm")
	t.Setenv("NO_COLOR", "")
	original := isTerminal
	isTerminal = func(int) bool { return true }
	t.Cleanup(func() { isTerminal = original })
	return new(screen)
}

func TestSilentWithoutATerminal(t *testing.T) {
	var out bytes.Buffer
	for _, line := range []*Line{New(&out), nil} {
		line.Set("version 1")
		line.Clear()
	}
	assert.Empty(t, out.String())
	assert.False(t, UseColor(&out))
}

func TestThrottlesAndShowsTheLatest(t *testing.T) {
	out := newScreen(t)
	synctest.Test(t, func(t *testing.T) {
		line := New(out)
		line.Set("first text")
		var workers sync.WaitGroup
		for range 8 {
			workers.Go(func() { line.Set("passing") })
		}
		workers.Wait()
		line.Set("last")
		time.Sleep(interval + interval/2)
		line.Set("cleared before it is due")
		line.Clear()
		time.Sleep(time.Second)
		synctest.Wait()
		assert.Equal(t, "first text\rlast      \r    \r", out.String())
	})
}

func TestStaysOnOneLine(t *testing.T) {
	out := newScreen(t)
	line := New(out)
	defer line.Clear()
	line.Set("a\n" + strings.Repeat("b", 200))
	assert.Equal(t, `a\n`+strings.Repeat("b", 75)+"…\r", out.String())
}

func TestUseColorHonoursTheEnvironment(t *testing.T) {
	out := newScreen(t)
	assert.Equal(t, enableEscapes(int(out.Fd())), UseColor(out))
	t.Setenv("NO_COLOR", "1")
	assert.False(t, UseColor(out))
	t.Setenv("NO_COLOR", "")
	t.Setenv("TERM", "dumb")
	assert.False(t, UseColor(out))
}

func TestLogsNowAndThenWithoutATerminal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var short, long bytes.Buffer
		for out, lasts := range map[*bytes.Buffer]time.Duration{&short: logInterval / 2, &long: logInterval * 5 / 2} {
			line := New(out)
			line.Begin()
			line.Set("building ##[x]")
			time.Sleep(lasts)
			line.Clear()
		}
		time.Sleep(time.Hour)
		synctest.Wait()
		assert.Empty(t, short.String())
		assert.Equal(t, "[10s] building ##\\[x]\n[20s] building ##\\[x]\n", long.String())
	})
}
