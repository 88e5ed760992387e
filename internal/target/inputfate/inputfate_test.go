package inputfate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/inputfate"
)

// files reads words of the form NAME=CONTENT.
func files(text string) (save formats.Save) {
	for word := range strings.FieldsSeq(text) {
		name, content, _ := strings.Cut(word, "=")
		save = append(save, formats.File{Name: name, Data: []byte(content)})
	}
	return save
}

func TestFate(t *testing.T) {
	for name, c := range map[string]struct {
		given, written, left string
		want                 target.InputFate
	}{
		"untouched":                  {"=old", "", "in=old", target.InputKept},
		"upgraded in place":          {"=old", "=new", "in=new out=new", target.InputKept},
		"overwritten and refused":    {"=old", "", "in=new out=new", target.InputChanged},
		"emptied":                    {"=old", "=new", "in= out=new", target.InputChanged},
		"deleted":                    {"=old", "", "log=gone", target.InputDeleted},
		"the output is no backup":    {"=old", "=old", "out=old", target.InputDeleted},
		"renamed":                    {"=old", "", "in.bak=old", target.InputSetAside},
		"copied and reset":           {"=old", "", "in=new broken/1=old", target.InputSetAside},
		"a file is added":            {"a=1", "", "in/a=1 in/lock=", target.InputKept},
		"the worst file counts":      {"a=1 b=2 c=3", "", "in/a.bak=1 in/c=4", target.InputDeleted},
		"a twin is no backup":        {"a=1 b=1", "", "in/a=1", target.InputDeleted},
		"upgraded under a new name":  {"a=1", "b=2", "in/b=2 out/b=2", target.InputKept},
		"one file upgraded in place": {"a=1 b=2", "a=3 b=4", "in/a=3 in/b=2 out/a=3 out/b=4", target.InputKept},
		"one file over another":      {"a=1 b=2", "a=1 b=2", "in/a=2 in/b=2 out/a=1 out/b=2", target.InputChanged},
	} {
		dir, left := t.TempDir(), fstest.MapFS{}
		for _, file := range files(c.left) {
			left[file.Name] = &fstest.MapFile{Data: file.Data}
		}
		require.NoError(t, os.CopyFS(dir, left))
		load := inputfate.Load{Given: files(c.given), Path: filepath.Join(dir, "in"), Written: files(c.written), Folders: []string{dir}}
		if c.written != "" {
			load.Output = filepath.Join(dir, "out")
		}
		assert.Equal(t, c.want, load.Fate(), name)
	}
}
