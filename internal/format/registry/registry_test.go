package registry_test

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/registry"
)

func TestEveryFormatIsWholeAndIsFoundByItsName(t *testing.T) {
	for _, d := range registry.Formats {
		assert.Regexp(t, `^[a-z][a-z0-9-]*$`, d.Name)
		assert.Regexp(t, `^\.\w+$`, d.Extension, d.Name)
		assert.Nil(t, registry.Wrapper(d.Name), "%s is also a wrapper", d.Name)
		require.NotNil(t, d.New, d.Name)
		assert.False(t, d.New(limit.Limits{}).Sniff(nil), "%s takes an empty file for its own", d.Name)
		for _, prefix := range []string{"", "base64+gzip+"} {
			f, err := formats.Parse(prefix + d.Name)
			require.NoError(t, err)
			assert.Equal(t, prefix+d.Name, f.Name())
			assert.Same(t, d, registry.Of(f))
		}
	}
}

func TestEveryWrapperIsReversedAndDetected(t *testing.T) {
	plain := []byte(`{"gold":5,"gems":6}`)
	for _, w := range registry.Wrappers {
		if w.Sniff == nil || w.Name == "latin1" {
			continue // package formats tests the frames, and what leaves ASCII as it is
		}
		data, err := w.Wrap(plain)
		require.NoError(t, err, w.Name)
		back, err := w.Unwrap(data, limit.Limits{})
		require.NoError(t, err, w.Name)
		assert.Equal(t, plain, back, w.Name)
		assert.Equal(t, w.Name+"+json", formats.Detect(data).Name())
	}
}

func TestEveryBombPassesTheLimit(t *testing.T) {
	for _, w := range registry.Wrappers {
		if w.Bomb != nil {
			_, err := w.Unwrap(w.Bomb([]byte("{"), 3), limit.Limits{Inflated: 2 << 20})
			assert.ErrorIs(t, err, limit.ErrExceeded, w.Name)
		}
	}
}

// Code outside a format's folder may use JSON as a plain codec, and a Go game's types are studied as gob sees them.
func TestNothingAboveImportsAFormat(t *testing.T) {
	const root = "../../.."
	ownFolder := regexp.MustCompile(`"github[^"]*/internal/format/(json/\w+|unreal|` + strings.Join(registry.FormatNames(), "|") + `)(/\w+)*"`)
	isFree := regexp.MustCompile(`_test\.go$|^internal/(format|target/go\w+)/`)
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(name) != ".go" || isFree.MatchString(name) {
			return err
		}
		source, err := os.ReadFile(filepath.Join(root, name))
		for _, imported := range ownFolder.FindAllString(string(source), -1) {
			assert.Regexp(t, `/(json|opaque)"$`, imported, "%s should ask the registry for a trait", name)
		}
		return err
	})
	require.NoError(t, err)
}
