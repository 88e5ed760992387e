package content

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/process"
)

// output runs a command and returns what it printed.
func output(ctx context.Context, command []string, dir string, timeout time.Duration) ([]byte, error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var stdout bytes.Buffer
	stderr, name := process.NewOutput(), strings.Join(command, " ")
	cmd := exec.Command(command[0], command[1:]...) //nolint:noctx // the whole tree is ended below
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, stderr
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
		return nil, fmt.Errorf("%q failed: %w%s", name, err, strings.TrimRight("\n"+stderr.String(), "\r\n"))
	}
}
