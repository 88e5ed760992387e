package gotarget

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target/process"
)

// Build compiles the tests of a package, named as the go command in dir takes
// it, and returns the target that runs the one which calls harness.Check.
func Build(ctx context.Context, dir, pkg string, o Options) (*Target, error) {
	if info, err := os.Stat(filepath.Join(dir, pkg)); err == nil && info.IsDir() {
		dir = filepath.Join(dir, pkg) // it may be a module of its own
	} else if dir, err = packageFolder(ctx, dir, pkg); err != nil {
		return nil, err
	}
	tests, err := findChecks(dir)
	if err != nil {
		return nil, fmt.Errorf("package %s: %w", pkg, err)
	}
	scratch, err := process.TempDir()
	if err != nil {
		return nil, err
	}
	program := filepath.Join(scratch, "game.test.exe")
	if _, err := runGo(ctx, dir, "test", "-c", "-vet=off", "-o", program, "."); err != nil {
		process.Discard(scratch)
		return nil, fmt.Errorf("the tests of %s do not build: %w", pkg, err)
	}
	t, err := open(ctx, command{program: program, test: tests[0], dir: dir, scratch: scratch}, o)
	if err == nil && len(tests) > 1 {
		t.view.note("%s has several tests that call harness.Check, and only %s is run: give each game a package of its own", pkg, tests[0])
	}
	return t, err
}

func packageFolder(ctx context.Context, dir, pkg string) (string, error) {
	if filepath.IsAbs(pkg) {
		dir, pkg = pkg, "."
	}
	folder, err := runGo(ctx, dir, "list", "-find", "-f", "{{.Dir}}", "--", pkg)
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot find the Go package %s: %w", pkg, err)
	case folder == "" || strings.Contains(folder, "\n"):
		return "", fmt.Errorf("%s must name exactly one Go package", pkg)
	}
	return folder, nil
}

func runGo(ctx context.Context, dir string, arguments ...string) (string, error) {
	var output, complaint strings.Builder
	cmd := exec.Command("go", arguments...) //nolint:noctx // the whole tree is killed
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &complaint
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
