package savediff

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/lfs"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/strays"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/internal/infer/samples"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/schema"
)

const schemaFile = "schema.yaml"

// A side is one of the two things compared. It has a schema, saves or both.
type side struct {
	path      string
	folder    string // of a version in a history, absolute; "" for any other side
	label     string
	schema    *schema.Schema
	savesPath string // where its saves are, if it has any
	set       *samples.Set
	saves     []schema.Value
	files     []*schema.Field // if those are folders
	skipped   []samples.Skip
}

func (s *side) isInferred() bool { return len(s.saves) > 0 && (s.schema == nil || s.schema.Inferred) }

func (s *side) format() *format.Definition { return registry.Of(s.set.Format()) }

func (s *side) inHistory() bool { return s.folder != "" }

func (s *side) name() string {
	if s.inHistory() {
		return filepath.Base(s.folder)
	}
	return filepath.Base(s.path)
}

func readSide(path string) (*side, error) {
	s := &side{path: path}
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case exists(filepath.Join(path, schemaFile)) || exists(filepath.Join(path, "frozen.json")):
		return s, s.readVersion()
	case (extension == ".yaml" || extension == ".yml") && isSchema(path):
		if filepath.Base(path) == schemaFile {
			s.folder, _ = filepath.Abs(filepath.Dir(path))
		}
		return s, s.readSchema(path)
	}
	s.savesPath = path
	return s, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (s *side) readVersion() error {
	s.folder, _ = filepath.Abs(s.path)
	s.savesPath = filepath.Join(s.path, "saves")
	if file := filepath.Join(s.path, schemaFile); exists(file) {
		return s.readSchema(file)
	}
	return nil
}

func (s *side) readSchema(file string) error {
	data, err := os.ReadFile(file)
	if lfs.IsPointer(data) {
		err = lfs.ErrPointer
	}
	if err != nil {
		return shortpath.Error(file, err)
	}
	s.schema, err = schema.Parse(file, data)
	return err
}

// readSaves reads both sides at once, so that their folders get one layout.
func readSaves(options Options, sides ...*side) error {
	var known *schema.Type
	for _, s := range sides {
		if s.schema != nil && formats.IsFolder(s.schema.Root) {
			known = s.schema.Root
		}
	}
	sets := make([]*samples.Set, len(sides))
	for i, s := range sides {
		var err error
		if sets[i], err = s.readSet(options.Folders || known != nil, samples.Options{Limits: options.Limits, Likely: options.Format}); err != nil {
			return err
		}
	}
	// Beside a schema, saves only help to spot renames.
	needsSaves := slices.ContainsFunc(sides, func(s *side) bool { return s.schema == nil })
	if err := samples.Assemble(sets, known); err != nil && needsSaves {
		return err
	}
	for i, s := range sides {
		s.set = sets[i]
		s.saves, s.files = samples.Values(sets[i].Saves), samples.Fields(sets[i].Saves)
		if guide := cmp.Or(s.schema, sides[1-i].schema); guide != nil {
			s.unfoldBy(guide, options.Limits)
		}
		if s.schema != nil {
			continue
		}
		s.skipped = slices.DeleteFunc(slices.Clone(sets[i].Skipped), func(skip samples.Skip) bool { return strays.IsStray(skip.File) })
		if len(s.saves) == 0 {
			return fmt.Errorf("%s: the format is opaque, so there is nothing to compare; %s", s.savesPath, s.set.WhyOpaque())
		}
	}
	return nil
}

func (s *side) readSet(folders bool, options samples.Options) (*samples.Set, error) {
	read := samples.Read
	if (s.schema == nil && folders) || (s.schema != nil && formats.IsFolder(s.schema.Root)) {
		read = samples.ReadFolders
	}
	set, err := read(s.savesPath, options)
	if err != nil && s.schema != nil && !errors.Is(err, lfs.ErrPointer) {
		return &samples.Set{}, nil
	}
	return set, err
}

// unfoldBy leaves a file inside a text as text, where a schema has it so.
func (s *side) unfoldBy(guide *schema.Schema, limits limit.Limits) {
	for i, save := range s.saves {
		folded, _ := formats.Folded(save, nil) // it was read from those files
		s.saves[i] = formats.UnfoldedBy(folded, guide.Root, limits)
	}
}

func (s *side) samples() infer.Version {
	return infer.Version{Label: s.label, Saves: s.saves, Files: s.files}
}

// versionsBetween returns the versions that a configuration lists between two
// of its own, as each schema describes only the step that leads to it.
func versionsBetween(old, now *side) (schema.History, error) {
	if old.schema == nil || now.schema == nil || !old.inHistory() || !now.inHistory() || filepath.Dir(old.folder) != filepath.Dir(now.folder) {
		return nil, nil
	}
	labels := listedVersions(filepath.Dir(old.folder))
	first, last := slices.Index(labels, old.name()), slices.Index(labels, now.name())
	if first < 0 || last <= first {
		return nil, nil
	}
	var between schema.History
	for _, label := range labels[first+1 : last] {
		version, err := corpus.Open(filepath.Dir(old.folder)).Version(label)
		if err != nil {
			return nil, err
		}
		between = append(between, schema.Version{Label: label, Schema: version.Schema})
	}
	return between, nil
}

// listedVersions returns nothing unless a sound configuration owns the history folder.
func listedVersions(history string) []string {
	file, err := config.Find(history)
	if err != nil {
		return nil
	}
	c, err := config.Load(file)
	if err != nil || c.History != history {
		return nil
	}
	if len(c.Versions) > 0 {
		return c.Versions
	}
	labels, _ := corpus.Open(history).Labels() // without them the two are compared directly
	return labels
}

var schemaKey = regexp.MustCompile(`(?m)(^|^\{|, )["']?(root|types)["']?:`)

// isSchema tells one from a save in YAML. A file that cannot be read is left to the schema's reader to explain.
func isSchema(path string) bool {
	data, err := os.ReadFile(path)
	text, _ := textfile.UTF8(data) // what is not text has no such key
	return err != nil || filepath.Base(path) == schemaFile || schemaKey.Match(text)
}
