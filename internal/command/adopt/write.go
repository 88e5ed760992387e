package adopt

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/internal/base/lineends"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/strays"
	"github.com/compatcheck/compatcheck/internal/infer/samples"
	"github.com/compatcheck/compatcheck/internal/project/config"
)

const configName = config.FileName

type file struct {
	name string // a slash path under the project's folder
	data []byte
	// source, if set, is a file to copy in place of data.
	source string
}

// refuseExisting fails if a file, or the version folder that it goes into, is already there.
func refuseExisting(dir string, files []file) error {
	for _, f := range files {
		name := f.name
		if parts := strings.Split(name, "/"); len(parts) > 2 && parts[0] == historyFolder {
			name = path.Join(parts[:2]...)
		}
		target := filepath.Join(dir, filepath.FromSlash(name))
		if _, err := os.Lstat(target); err == nil {
			return fmt.Errorf("%s already exists, and init changes no file; move it away or run init in another folder", shortpath.Of(target))
		}
	}
	return nil
}

// planAttributes guards the line ends of the saves that are about to be copied.
func (p *project) planAttributes() {
	name := path.Join(historyFolder, lineends.File)
	if len(p.Paths) > 0 && refuseExisting(p.Dir, []file{{name: name}}) == nil {
		p.files = append(p.files, file{name: name, data: []byte(lineends.Attributes)})
	}
}

// writeAll writes every file or none.
func writeAll(dir string, files []file) error {
	if err := refuseExisting(dir, files); err != nil {
		return err
	}
	return writeOrUndo(dir, files)
}

func writeOrUndo(dir string, files []file) error {
	var w writer
	err := w.write(dir, files)
	if err != nil {
		for _, made := range slices.Backward(w.made) {
			err = errors.Join(err, os.Remove(made))
		}
	}
	return err
}

// A writer remembers what it made, so that a failure can be undone.
type writer struct{ made []string }

func (w *writer) write(dir string, files []file) error {
	for _, f := range files {
		target := filepath.Join(dir, filepath.FromSlash(f.name))
		if err := w.makeFolder(filepath.Dir(target)); err != nil {
			return err
		}
		if err := w.create(target, f); err != nil {
			return shortpath.Error(shortpath.Of(target), err)
		}
	}
	if !slices.ContainsFunc(files, func(f file) bool { return f.name == configName }) {
		return nil
	}
	// The target and the stamp are the user's own words, which the reader judges best.
	if _, err := config.Load(filepath.Join(dir, configName)); err != nil {
		return fmt.Errorf("nothing was written, as the configuration would be wrong: %w", err)
	}
	return nil
}

func (w *writer) makeFolder(folder string) error {
	info, err := os.Stat(folder)
	switch {
	case err == nil && info.IsDir():
		return nil
	case err == nil:
		return fmt.Errorf("%s is a file, and init needs a folder of that name", shortpath.Of(folder))
	case errors.Is(err, fs.ErrPermission) || filepath.Dir(folder) == folder:
		return shortpath.Error(shortpath.Of(folder), err)
	}
	if err := w.makeFolder(filepath.Dir(folder)); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o755); err != nil {
		return shortpath.Error(shortpath.Of(folder), err)
	}
	w.made = append(w.made, folder)
	return nil
}

func (w *writer) create(target string, content file) (err error) {
	if content.source != "" {
		if content.data, err = os.ReadFile(content.source); err != nil {
			return fmt.Errorf("copying %w", shortpath.Error(content.source, err))
		}
	}
	f, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	w.made = append(w.made, target)
	_, err = f.Write(content.data)
	return errors.Join(err, f.Close())
}

// uniqueNames hands out the names of one folder: safe on every system, distinct
// whatever their case, and not such that the history would pass over them.
type uniqueNames map[string]bool

func (u uniqueNames) forVersion(wish string) string {
	name := cmp.Or(cleaned(wish), "version")
	if !isUsable(name) {
		name = "v-" + strings.ReplaceAll(name, ".", "-") + "-0"
	}
	return u.claim(name, "")
}

func (u uniqueNames) forSave(save samples.Save) string {
	const longestExtension = 16
	extension := path.Ext(save.Name)
	if len(extension) > longestExtension || extension != "."+cleaned(extension) {
		extension = ""
	}
	stem := cmp.Or(cleaned(strings.TrimSuffix(save.Name, extension)), "save")
	if !isUsable(stem+extension) || strings.HasPrefix(stem, frozenPrefix) {
		stem, extension = "save-"+stem+strings.ReplaceAll(extension, ".", "-"), save.Format.Extension()
	}
	return u.claim(stem, extension)
}

// frozenPrefix starts the names that freeze gives to its own saves.
const frozenPrefix = "frozen-"

func (u uniqueNames) claim(stem, extension string) string {
	name := stem + extension
	for n := 2; u[strings.ToLower(name)]; n++ {
		name = stem + "-" + strconv.Itoa(n) + extension
	}
	u[strings.ToLower(name)] = true
	return name
}

func isUsable(name string) bool { return label.Check(name) == nil && !strays.IsStray(name) }

// cleaned replaces what cannot be in a file's name, and shortens what is too long.
func cleaned(name string) string {
	const longest = 64 // bytes
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:*?"<>|`, r) || !unicode.IsPrint(r) {
			return '-'
		}
		return r
	}, name)
	name = strings.ToValidUTF8(name[:min(len(name), longest)], "")
	return strings.Trim(name, ". -")
}
