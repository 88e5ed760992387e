package conformance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target/coverage"
)

// backupMark is on the echo game's one line that only the save "recover" runs.
const backupMark = "backup"

func lines(e *echo) {
	for _, save := range []string{"fine", "recover", "fine"} {
		files, err := e.game.LinesRun(e.ctx, []formats.Save{file(save)})
		if err != nil {
			e.failf("%v", err)
			return
		}
		if len(files) != 1 {
			e.failf("the files that ran: expected the echo game's one source file, got %d: %s", len(files), pathsOf(files))
			return
		}
		e.linesOf(files[0], save)
	}
}

func pathsOf(files []coverage.File) (paths []string) {
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return paths
}

func (e *echo) linesOf(f coverage.File, save string) {
	source, err := os.ReadFile(f.Path)
	if err != nil || !filepath.IsAbs(f.Path) {
		e.failf("the file %q is not the whole path of a source file", f.Path)
		return
	}
	line := 1 + slices.IndexFunc(strings.Split(string(source), "\n"), func(text string) bool { return strings.Contains(text, backupMark) })
	isInFunction := slices.ContainsFunc(f.Functions, func(fn coverage.Function) bool { return fn.First < line && line < fn.Last })
	e.expect("whether the line with "+backupMark+" is code", true, slices.Contains(f.Code, line))
	e.expect("whether the line with "+backupMark+" is inside a function", true, isInFunction)
	e.expect("whether the line with "+backupMark+" ran for the save "+save, save == "recover", slices.Contains(f.Ran, line))
	e.expect("whether a line ran that is not code", false, hasMore(f.Ran, f.Code))
}
