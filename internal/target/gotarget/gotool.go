package gotarget

import (
	"context"
	"encoding/json"
	"errors"
	"os/exec"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target/process"
)

// A goTool is the go command in one folder.
type goTool struct {
	dir string
	env []string
}

func (g goTool) runJSON(ctx context.Context, into any, arguments ...string) error {
	output, err := g.run(ctx, arguments...)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(output), into)
}

type goSettings struct{ GOMOD, GOWORK, GOFLAGS, GOVERSION string }

func (g goTool) settings(ctx context.Context) (env goSettings, err error) {
	err = g.runJSON(ctx, &env, "env", "-json", "GOMOD", "GOWORK", "GOFLAGS", "GOVERSION")
	return env, err
}

func (g goTool) run(ctx context.Context, arguments ...string) (string, error) {
	var output, complaint strings.Builder
	cmd := exec.Command("go", arguments...) //nolint:noctx // the whole tree is killed
	cmd.Dir, cmd.Stdout, cmd.Stderr = g.dir, &output, &complaint
	cmd.Env = append(cmd.Environ(), g.env...)
	tree, err := process.Start(cmd)
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, tree.Kill)()
	err = tree.Wait()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil && complaint.Len() > 0:
		return "", errors.New(strings.TrimSpace(complaint.String()))
	}
	return strings.TrimSpace(output.String()), err
}
