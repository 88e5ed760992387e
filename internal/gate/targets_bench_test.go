package gate_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
)

// BenchmarkResave compares a bare loop that starts a command with the target and the gate. One op is one request.
func BenchmarkResave(b *testing.B) { benchmarkTarget(b, "resave", bareResave) }

// BenchmarkServe compares a bare loop that talks to an adapter with the target and the gate. One op is one request.
func BenchmarkServe(b *testing.B) { benchmarkTarget(b, "serve", bareServe) }

func benchmarkTarget(b *testing.B, target string, bare func(b *testing.B, command []string, save func(int) []byte)) {
	command := inBenchProject(b, buildBenchGame(b), target, 1)
	// The loops send what the gate does, so that the game has the same work.
	const sampled = 1000
	var saves [][]byte
	runGate(b, sampled, func(save formats.Save) { saves = append(saves, save.Data()) })

	loop := func(send func(b *testing.B, command []string, save func(int) []byte)) func(*testing.B) {
		return func(b *testing.B) {
			m := startMeter()
			send(b, command, func(i int) []byte {
				m.count(len(saves[i%len(saves)]))
				return saves[i%len(saves)]
			})
			m.report(b)
		}
	}
	b.Run("bare", loop(bare))
	b.Run("target", loop(throughTarget))
	b.Run("gate", func(b *testing.B) {
		m := startMeter()
		runGate(b, b.N, func(save formats.Save) { m.count(save.Size()) })
		m.report(b)
	})
}

func bareResave(b *testing.B, command []string, save func(int) []byte) {
	dir := b.TempDir()
	in, out := filepath.Join(dir, "in.json"), filepath.Join(dir, "out.json")
	for i := range b.N {
		require.NoError(b, os.WriteFile(in, save(i), 0o600))
		require.NoError(b, exec.Command(command[0], command[1], in, out).Run())
		_, err := os.ReadFile(out)
		require.NoError(b, err)
	}
}

func bareServe(b *testing.B, command []string, save func(int) []byte) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append(cmd.Environ(), "COMPATCHECK_TOKEN=T")
	to, err := cmd.StdinPipe()
	require.NoError(b, err)
	replies, err := cmd.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, cmd.Start())
	from := bufio.NewReaderSize(replies, 1<<16)
	_, err = io.ReadFull(from, make([]byte, len("@T hello protocol=1 verb=6\n1resave")))
	for i := 0; i < b.N && err == nil; i++ {
		data := save(i)
		_, err = fmt.Fprintf(to, "@T resave save=%d\n%s", len(data), data)
		if err == nil {
			err = readBareReply(from)
		}
	}
	require.NoError(b, to.Close())
	require.NoError(b, cmd.Wait())
	require.NoError(b, err)
}

func readBareReply(from *bufio.Reader) error {
	header, _ := from.ReadString('\n')
	size, err := strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(header), "@T ok save="))
	if err == nil {
		_, err = io.ReadFull(from, make([]byte, size))
	}
	return err
}

func throughTarget(b *testing.B, _ []string, save func(int) []byte) {
	p := openBench(b)
	defer func() { require.NoError(b, p.Close()) }()
	for i := range b.N {
		outcome, err := p.Game.Target.Run(b.Context(), target.Request{Save: formats.SingleFile(save(i))})
		if err != nil || outcome.Status != target.Loaded {
			b.Fatal(err, outcome.Reason)
		}
	}
}

// runGate checks generated cases, and shows each save that the game receives.
func runGate(b *testing.B, cases int, received func(formats.Save)) {
	p := openBench(b)
	p.Game.Target = tapped{p.Game.Target, received}
	passBench(b, p, cases, "roundtrip")
}

type tapped struct {
	target.Target
	received func(formats.Save)
}

func (t tapped) Run(ctx context.Context, request target.Request) (target.Outcome, error) {
	for _, save := range []formats.Save{request.Before, request.Save} {
		if save != nil {
			t.received(save)
		}
	}
	return t.Target.Run(ctx, request)
}
