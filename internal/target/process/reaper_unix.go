//go:build unix

package process

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// A killed run cannot clean up. So the program starts once more, as the reaper, which waits for
// the end of a pipe that only the run holds open, and then removes whatever has the run's number.

const (
	reaperVariable = "COMPATCHECK_REAPER_OF"
	reaperPipe     = 3
)

// The program may be a game's test binary, whose main function is not ours.
func init() {
	if number, err := strconv.ParseUint(os.Getenv(reaperVariable), 10, 64); err == nil {
		run(number).reap(os.NewFile(reaperPipe, "run"))
		syscall.Exit(0) // os.Exit would write coverage into a folder that is being removed
	}
}

// reap is told, by the pipe, of the folders that the run has made its own in.
func (r run) reap(pipe io.Reader) {
	parents, _ := io.ReadAll(pipe)
	r.killSurvivors()
	for parent := range strings.SplitSeq(string(parents), "\x00") {
		entries, _ := os.ReadDir(parent)
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), r.folderPrefix()) {
				Discard(filepath.Join(parent, entry.Name()))
			}
		}
	}
}

// killSurvivors goes on until none is left, since one may fork while the others are ended.
func (r run) killSurvivors() {
	for range mostKillRounds {
		survivors := r.survivors()
		if len(survivors) == 0 {
			return
		}
		for pid := range survivors {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		time.Sleep(time.Millisecond)
	}
}

const mostKillRounds = 200

var (
	// reaper returns the pipe to the reaper, which it starts on the first call.
	reaper        = sync.OnceValues(launchReaper)
	reapedParents sync.Map
)

// A game's init functions run in the reaper too, so it starts as this process did.
var (
	firstDir, _      = os.Getwd()
	firstEnvironment = os.Environ()
)

// startReaper lets the run go on if that fails, as one that ends well cleans up by itself.
func startReaper() { _, _ = reaper() }

func launchReaper() (*os.File, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if runtime.GOOS == "linux" {
		program = "/proc/self/exe" // the process is named after this path
	}
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = theirs.Close() }()
	// Its own name and session keep it from what kills the run by name or by group.
	cmd := &exec.Cmd{
		Path: program, Args: []string{"game-reaper"}, Dir: firstDir, ExtraFiles: []*os.File{theirs},
		Env:         append(firstEnvironment, reaperVariable+"="+strconv.FormatUint(uint64(thisRun), 10)),
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := cmd.Start(); err != nil {
		_ = ours.Close()
		return nil, err
	}
	_ = cmd.Process.Release() // the reaper runs all the same
	return ours, nil
}

// reapIn has the reaper look for the run's temporary folders in parent.
func reapIn(parent string) {
	pipe, err := reaper()
	if _, told := reapedParents.LoadOrStore(parent, nil); !told && err == nil {
		_, _ = pipe.WriteString(parent + "\x00")
	}
}
