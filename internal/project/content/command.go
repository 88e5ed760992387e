package content

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/target/home"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// output runs the command, which may well be the game, and returns what it printed.
func (s Source) output(ctx context.Context, dir string, timeout time.Duration) ([]byte, error) {
	private, err := home.New(s.RealHome)
	if err != nil {
		return nil, err
	}
	defer private.Discard()
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var stdout bytes.Buffer
	stderr, name := process.NewOutput(), strings.Join(s.Command, " ")
	cmd := exec.Command(s.Command[0], s.Command[1:]...) //nolint:noctx // the whole tree is ended below
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, stderr
	cmd.Env = append(cmd.Environ(), private.Variables(nil)...)
	tree, err := process.Start(cmd)
	if err != nil {
		return nil, fmt.Errorf("cannot start %q: %w", name, err)
	}
	defer context.AfterFunc(limited, tree.Kill)()
	switch err := tree.Wait(); {
	case err == nil:
		return stdout.Bytes(), nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		return nil, fmt.Errorf("%q did not finish within %v", name, timeout)
	default:
		return nil, fmt.Errorf("%q failed: %w%s", name, err, strings.TrimRight("\n"+private.Hide(stderr.String()), "\r\n"))
	}
}
