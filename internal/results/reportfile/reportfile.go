// Package reportfile writes a report to the files that the user names, and replaces nothing but an earlier report.
package reportfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/results/keepout"
	"github.com/compatcheck/compatcheck/reports"
)

// A File is where one format of a report goes.
type File struct{ Format, Path string }

// Parse reads FORMAT=FILE pairs. It makes sure that each file can be written with no harm, and leaves no trace of having tried.
func Parse(pairs []string, guarded ...keepout.Place) (files []File, err error) {
	for _, pair := range pairs {
		format, path, _ := strings.Cut(pair, "=")
		switch {
		case path == "":
			return nil, fmt.Errorf("%q must be FORMAT=FILE, such as html=report.html", pair)
		case !slices.Contains(reports.Formats, format):
			return nil, fmt.Errorf("there is no format %q%s", format, suggest.Hint(format, reports.Formats))
		case path == "-":
			return nil, fmt.Errorf("for standard output, use --output %s", format)
		case !isStream(path) && slices.ContainsFunc(files, func(f File) bool { return keepout.Same(f.Path, path) }):
			return nil, fmt.Errorf("%s is named twice", path)
		}
		if err := keepout.Check(path, guarded); err != nil {
			return nil, err
		}
		if err := cmp.Or(probe(path), checkReplaceable(path)); err != nil {
			return nil, fmt.Errorf("cannot write %w", shortpath.Error(path, err))
		}
		files = append(files, File{format, path})
	}
	return files, nil
}

func probe(path string) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir(), os.IsPathSeparator(path[len(path)-1]):
		return errors.New("it is a folder")
	case isStream(path):
		return nil
	case err == nil && info.Mode().Perm()&0o200 == 0:
		return errors.New("it is read-only")
	case err != nil && !errors.Is(err, os.ErrNotExist):
		return err
	}
	for folder := filepath.Dir(path); ; folder = filepath.Dir(folder) {
		file, err := os.CreateTemp(folder, ".compatcheck-*")
		if err == nil {
			defer func() { _ = os.Remove(file.Name()) }() // the folder can be written to, also if this stays
			return file.Close()
		}
		if _, statErr := os.Lstat(folder); statErr == nil || folder == filepath.Dir(folder) {
			return err
		}
	}
}

// isStream reports whether a path is a pipe or a device, which must be written to and not replaced.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// Write replaces each file in one step. One that fails does not cost the others.
func Write(report reports.Report, files []File) (failures error) {
	for _, file := range files {
		data, err := report.Render(file.Format, reports.Style{})
		if err == nil {
			err = writeFile(file.Path, data)
		}
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("cannot write %w", shortpath.Error(file.Path, err)))
		}
	}
	return failures
}

func writeFile(path string, data []byte) error {
	if isStream(path) {
		return os.WriteFile(path, data, 0o644)
	}
	// The run may have been long, and the game may have saved there since.
	if err := checkReplaceable(path); err != nil {
		return err
	}
	return textfile.Write(path, data)
}

// signature matches how a report of any format and any release starts or ends.
var signature = regexp.MustCompile(strings.Join([]string{
	`\A\s*\z`,
	`\A\s*\{\s*"resultFormat":\s*\d+,\s*"ok":\s*\w+,\s*"seed":`,
	`\A\{\s*"error": ".*",\s*"ok": false\s*\}\s*\z`,
	`\A## Save compatibility: (?s:.*)\nSeed -?\d+\.\s*\z`,
	`\A<!doctype html>(?s:.*)<title>Save compatibility: `,
	`\A<\?xml.*\s*<testsuites name="compatcheck"`,
	`"driver":\s*\{\s*"name":\s*"compatcheck"`,
	`\A::notice title=Save compatibility::`,
	`\A(?:PASSED|FAILED|INCOMPLETE)  .*\(seed -?\d+\)`,
	`(?m:^)(?:PASSED|FAILED|INCOMPLETE) .*\(seed -?\d+\)\s*\z`,
	`\AThe demo put saves `,
}, "|"))

// checkReplaceable lets a report replace only nothing or an earlier report. Any other file may be a save, or the game's source.
func checkReplaceable(path string) error {
	if isStream(path) {
		return nil
	}
	text, err := bothEndsOf(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !signature.Match(text):
		return errors.New("it is not an earlier report, so it is not replaced; name another file, or delete this one")
	}
	return nil
}

func bothEndsOf(path string) ([]byte, error) {
	const each = 256 << 10 // a SARIF log names its tool ahead of the rules, which come last
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	start, end := io.NewSectionReader(file, 0, each), io.NewSectionReader(file, max(each, info.Size()-each), each)
	data, err := io.ReadAll(io.MultiReader(start, end))
	if err != nil {
		return nil, err
	}
	return textfile.UTF8(data)
}
