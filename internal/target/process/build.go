package process

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
)

// Build runs a game's build command in dir. If that fails, the error has what it printed.
func Build(ctx context.Context, command []string, dir string) error {
	failed := func(cause error) error {
		return fmt.Errorf("the build command %q failed: %w", strings.Join(command, " "), cause)
	}
	program, err := FindProgram(command[0], dir)
	if err != nil {
		return failed(err)
	}
	output := NewOutput()
	cmd := exec.Command(program, command[1:]...) //nolint:noctx // the whole tree is killed
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, output, output
	tree, err := Start(cmd)
	if err != nil {
		return failed(ExplainStart(program, err))
	}
	defer context.AfterFunc(ctx, tree.Kill)()
	switch err := tree.Wait(); {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return failed(fmt.Errorf("%w\n%s", err, Excerpt(output.String())))
	}
	return nil
}
