package gotarget

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
)

func TestAStuckWorkerEndsWhenItsParentIsGone(t *testing.T) {
	program, err := os.Executable()
	require.NoError(t, err)
	w, err := command{program: program, test: "TestAnEndlessLoopHangs", scratch: t.TempDir()}.start(t.Context())
	require.NoError(t, err)
	defer w.Stop()

	spin := &protocol.Message{Kind: protocol.AskResave, Allowance: time.Hour, Rules: `{"Encoder":"json"}`, Save: formats.SingleFile([]byte(`{"Name":"spin"}`))}
	_, err = w.In.Write(spin.AppendTo(nil, w.marker))
	require.NoError(t, err)
	require.NoError(t, w.In.Close())
	select {
	case <-w.Ended:
	case <-time.After(time.Minute):
		t.Fatal("the worker is still running")
	}
}
