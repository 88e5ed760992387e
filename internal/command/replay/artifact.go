package replay

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/project"
)

// WithArtifact takes the command's arguments, of which the first may be what a CI job kept: a zip or its folder.
// It copies that job's findings into the history, and returns the ids to replay.
func WithArtifact(kinds project.Kinds, args []string) (ids []string, err error) {
	if len(args) == 0 || !isArtifact(kinds, args[0]) {
		return args, nil
	}
	name, wanted := args[0], args[1:]
	files := os.DirFS(name)
	if !project.IsFolder(name) {
		archive, err := openZip(name, kinds[0])
		if err != nil {
			return nil, shortpath.Error(name, err)
		}
		defer archive.Close() //nolint:errcheck // it was only read
		files = archive
	}
	if ids, err = copyFindings(files, name, kinds, wanted); err != nil {
		return nil, err
	}
	if len(wanted) > 0 {
		return wanted, nil
	}
	if len(ids) == 0 {
		return nil, fmt.Errorf("%s has no stored finding of this project; `compatcheck check` shows the errors that have no save", name)
	}
	return ids, nil
}

// isArtifact lets a stored finding's id win over a folder of that name.
func isArtifact(kinds project.Kinds, argument string) bool {
	if _, err := Find(kinds, []string{argument}); err == nil {
		return false
	}
	_, err := os.Stat(argument)
	return err == nil || strings.ContainsAny(argument, `./\`)
}

func openZip(name string, p *project.Project) (*zip.ReadCloser, error) {
	archive, err := zip.OpenReader(name)
	if errors.Is(err, zip.ErrFormat) {
		return nil, errors.New("it is neither a zip nor a folder")
	}
	if err != nil {
		return nil, err
	}
	for _, file := range archive.File {
		if err := p.Config.Reading.CheckInflated(0, int64(min(file.UncompressedSize64, math.MaxInt64))); err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w", file.Name, err), archive.Close())
		}
	}
	return archive, nil
}

func copyFindings(files fs.FS, name string, kinds project.Kinds, wanted []string) (ids []string, err error) {
	histories, err := historiesIn(files)
	if err != nil {
		return nil, shortpath.Error(name, err)
	}
	for _, history := range histories {
		p := kindOf(history, kinds)
		if p == nil {
			continue
		}
		inside, _ := fs.Sub(files, history) // the walk gave a sound path
		cases, err := corpus.OpenFS(inside, filepath.Join(name, history)).Cases()
		if err != nil {
			return nil, err
		}
		for _, c := range cases {
			if len(wanted) > 0 && !slices.Contains(wanted, c.ID) {
				continue
			}
			if _, err := p.Store.Keep(c); err != nil {
				return nil, err
			}
			ids = append(ids, c.ID)
		}
	}
	return ids, nil
}

// historiesIn returns the folders that hold stored findings, at whatever depth a CI system has put them.
func historiesIn(files fs.FS) (histories []string, err error) {
	err = fs.WalkDir(files, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || entry.Name() != label.Findings {
			return err
		}
		histories = append(histories, path.Dir(file))
		return fs.SkipDir
	})
	return histories, err
}

// kindOf returns the kind of save whose history a folder of an artifact is a copy of, or nil.
func kindOf(history string, kinds project.Kinds) (best *project.Project) {
	if kinds[0].Config.Kind == "" {
		return kinds[0]
	}
	longest := 0
	for _, p := range kinds {
		own := path.Clean("/" + p.InHistory(".")) // an artifact has no folder above it
		if strings.HasSuffix("/"+history, own) && len(own) > longest {
			best, longest = p, len(own)
		}
	}
	return best
}
