package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Debian's names for the compilers that have threads.
const (
	cCompiler   = "x86_64-w64-mingw32-gcc-posix"
	cppCompiler = "x86_64-w64-mingw32-g++-posix"
)

// launcher runs a Windows program. Debian's Wine has no preloader, so a heap that Linux
// puts at random can take an address that Windows has fixed, and the program then does not start.
// A container may forbid fixed addresses, and Wine mostly starts without.
var launcher = sync.OnceValue(func() []string {
	if exec.Command("setarch", "--addr-no-randomize", "true").Run() != nil {
		return []string{"wine"}
	}
	return []string{"setarch", "--addr-no-randomize", "wine"}
})

// findTools says which of the programs that a prefix needs is missing.
func findTools() error {
	for _, tool := range []string{"wine", "wineserver", cCompiler, cppCompiler} {
		if _, err := exec.LookPath(tool); err != nil {
			return fmt.Errorf("%s is not installed; .ci/install lists the packages", tool)
		}
	}
	return nil
}

// A prefix is a running Windows of our own, in a temporary folder.
type prefix struct {
	dir string
	// keeper is a shell that waits for input. Wine's services start with it, so they hold no
	// other command's pipes open, and end after it, also if this process is killed.
	keeper *exec.Cmd
}

func newPrefix() (*prefix, error) {
	dir, err := os.MkdirTemp("", "wine")
	if err != nil {
		return nil, err
	}
	p := &prefix{dir: dir}
	if err := p.boot(); err != nil {
		p.close()
		return nil, fmt.Errorf("cannot start Wine: %w", err)
	}
	return p, nil
}

func (p *prefix) boot() error {
	p.keeper = p.command(launcher()[0], slices.Concat(launcher()[1:], []string{"cmd"})...)
	_, inputErr := p.keeper.StdinPipe()
	output, outputErr := p.keeper.StdoutPipe()
	log, logErr := os.Create(filepath.Join(p.dir, "log"))
	if err := errors.Join(inputErr, outputErr, logErr); err != nil {
		return err
	}
	defer func() { _ = log.Close() }() // only Wine writes to it
	p.keeper.Stderr = log
	if err := p.keeper.Start(); err != nil {
		return err
	}
	if _, err := output.Read(make([]byte, 1)); err != nil {
		printed, _ := os.ReadFile(log.Name())
		return fmt.Errorf("its shell gave no prompt: %w\n%s", err, printed)
	}
	return p.addRandomSource()
}

// randomSource is the one function of bcryptprimitives.dll that Go's runtime needs, and Wine 8 lacks.
const randomSource = `#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *into, SIZE_T size) { return RtlGenRandom(into, size); }
`

func (p *prefix) addRandomSource() error {
	library := filepath.Join(p.driveC(), "windows", "system32", "bcryptprimitives.dll")
	if _, err := os.Stat(library); err == nil {
		return nil
	}
	cmd := exec.Command(cCompiler, "-shared", "-o", library, "-x", "c", "-")
	cmd.Stdin = strings.NewReader(randomSource)
	return runQuietly(cmd)
}

func (p *prefix) driveC() string { return filepath.Join(p.dir, "prefix", "drive_c") }

// command returns a command of this system, under which wine uses the prefix.
func (p *prefix) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = append(cmd.Environ(), p.variables()...)
	return cmd
}

// user names the home folder, which has the temporary one in it.
const user = "Zoé Dupont"

func (p *prefix) variables() []string {
	return []string{
		"USER=" + user, "WINEPREFIX=" + filepath.Dir(p.driveC()), "WINEARCH=win64", "WINEDEBUG=-all",
		// No debugger waits on a crash, nothing is downloaded, and the desktop gets no menu.
		"WINEDLLOVERRIDES=winedbg.exe,mscoree,mshtml,winemenubuilder.exe=d", "DISPLAY=", "WAYLAND_DISPLAY=",
		// Debian's Wine keeps its server's socket there, and leaves the folder behind.
		"TMPDIR=" + p.dir,
		// The names of files may have accents.
		"LC_ALL=C.UTF-8",
	}
}

// close ends every process of the prefix, and removes it.
func (p *prefix) close() {
	_ = p.command("wineserver", "-k").Run() // it fails if there is no server
	_ = p.command("wineserver", "-w").Run()
	_ = p.keeper.Wait()
	_ = os.RemoveAll(p.dir)
}

// runQuietly puts what a command printed in its error.
func runQuietly(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}
