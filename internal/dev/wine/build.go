package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// oldDeletion has os.RemoveAll delete as it does on old Windows. Wine 8 lacks the newer way, and refuses it
// with an error that Go does not expect.
const oldDeletion = `package %s

import _ "unsafe"

//go:linkname deleteTheOldWay internal/syscall/windows.TestDeleteatFallback
var deleteTheOldWay bool

func init() { deleteTheOldWay = true }
`

var forWindows = []string{"GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0"}

// goCommand returns the go command for Windows programs.
func (p *prefix) goCommand(args ...string) *exec.Cmd {
	cmd := p.command("go", args...)
	cmd.Env = append(cmd.Env, forWindows...)
	return cmd
}

// deletionFlags returns the build flags that add [oldDeletion] to each of the packages, as a file of this name.
func (p *prefix) deletionFlags(name string, packages ...string) ([]string, error) {
	list := p.goCommand(append([]string{"list", "-f", "{{.Name}} {{.Dir}}"}, packages...)...)
	list.Stderr = os.Stderr
	listed, err := list.Output()
	if err != nil {
		return nil, err
	}
	added := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		pkg, dir, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if added[filepath.Join(dir, name)], err = p.keep(fmt.Appendf(nil, oldDeletion, pkg)); err != nil {
			return nil, err
		}
	}
	text, err := json.Marshal(map[string]any{"Replace": added})
	if err != nil {
		return nil, err
	}
	overlay, err := p.keep(text)
	return []string{"-overlay=" + overlay, "-ldflags=-checklinkname=0"}, err
}

// keep writes a file that lasts as long as the prefix, and returns its path.
func (p *prefix) keep(data []byte) (string, error) {
	file, err := os.CreateTemp(p.dir, "")
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	return file.Name(), errors.Join(err, file.Close())
}

// testCommand returns a go test that runs the packages' short tests under Wine.
func (p *prefix) testCommand(packages, flags []string) (*exec.Cmd, error) {
	deletion, err := p.deletionFlags("wine_deletion_test.go", packages...)
	if err != nil {
		return nil, err
	}
	cmd := p.goCommand(slices.Concat([]string{"test", "-exec=" + strings.Join(launcher(), " "), "-vet=off"}, deletion, packages, flags)...)
	cmd.Env = append(cmd.Env, "COMPATCHECK_LONG=", "COMPATCHECK_REQUIRE_RUNTIMES=")
	return cmd, nil
}
