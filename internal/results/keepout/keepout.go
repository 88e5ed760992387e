// Package keepout keeps a command's output files away from the files that it works from.
package keepout

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/internal/project/config"
)

// A Place is a file or a folder, which need not exist yet, and what it is to the user.
type Place struct{ Path, What string }

// OfProject returns the configuration, and each kind's baseline and history.
func OfProject(cfg *config.Config) []Place {
	places := []Place{{cfg.Path, "the configuration"}}
	for _, kind := range cfg.Kinds() {
		places = append(places, Place{kind.BaselineFile(), "the baseline"})
		// Not the history's whole folder, as that may be the project's own.
		labels, _ := corpus.Open(kind.History).Labels() // the run reports a history that cannot be read
		for _, name := range slices.Concat(kind.Versions, labels, []string{label.Findings, "content.json", corpus.AcceptedFile}) {
			places = append(places, Place{filepath.Join(kind.History, name), "part of the history"})
		}
	}
	return places
}

// Check returns an error if the path leads, by any spelling or link, to one of the places or into it.
func Check(path string, places []Place) error {
	for _, spelling := range []string{config.Absolute(path), resolved(path)} {
		for at := spelling; at != filepath.Dir(at); at = filepath.Dir(at) {
			if i := slices.IndexFunc(places, func(p Place) bool { return Same(at, p.Path) }); i >= 0 {
				return fmt.Errorf("%s is %s; name another file", path, places[i].What)
			}
		}
	}
	return nil
}

// Same reports whether two paths lead to one file. Of names that do not exist yet,
// those that differ only in case count as one, as on Windows and macOS they are.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil || errB == nil {
		return errA == nil && errB == nil && os.SameFile(infoA, infoB)
	}
	a, b = config.Absolute(a), config.Absolute(b)
	if a == filepath.Dir(a) {
		return strings.EqualFold(a, b)
	}
	return strings.EqualFold(filepath.Base(a), filepath.Base(b)) && Same(filepath.Dir(a), filepath.Dir(b))
}

// resolved follows the links in as much of a path as exists.
func resolved(path string) string {
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		return config.Absolute(linked)
	}
	// Split, unlike Dir, does not take "link/.." for the folder that holds the link.
	folder, name := filepath.Split(strings.TrimRight(filepath.ToSlash(path), "/"))
	if name == "" {
		return config.Absolute(path)
	}
	return filepath.Join(resolved(folder), name)
}
