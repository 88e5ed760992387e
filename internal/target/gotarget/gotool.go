package gotarget

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/onpath"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// A goTool is the go command in one folder.
type goTool struct {
	dir       string
	env, tags []string
	overlay   string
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
	if arguments[0] == "test" || arguments[0] == "list" {
		arguments = slices.Insert(arguments, 1, g.buildFlags()...)
	}
	cmd := exec.Command(onpath.Of("go"), arguments...) //nolint:noctx // the whole tree is killed
	cmd.Dir, cmd.Stdout, cmd.Stderr = g.dir, &output, &complaint
	cmd.Env = append(cmd.Environ(), g.env...)
	err := process.Run(ctx, cmd)
	if err != nil && ctx.Err() == nil && complaint.Len() > 0 {
		return "", errors.New(strings.TrimSpace(complaint.String()))
	}
	return strings.TrimSpace(output.String()), err
}

func (g goTool) buildFlags() (flags []string) {
	if g.tags != nil {
		flags = append(flags, "-tags="+strings.Join(g.tags, ","))
	}
	if g.overlay != "" {
		flags = append(flags, "-overlay="+g.overlay)
	}
	return flags
}

// coverDir returns where the user has asked for coverage to go, or "".
func (g goTool) coverDir(ctx context.Context) string {
	dir := os.Getenv("GOCOVERDIR")
	if dir == "" {
		return ""
	}
	if env, err := g.settings(ctx); err != nil || !strings.Contains(env.GOFLAGS, "-cover") {
		return ""
	}
	dir, _ = filepath.Abs(dir)
	return dir
}
