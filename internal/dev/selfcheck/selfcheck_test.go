package selfcheck

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/leanovate/gopter"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/harness"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/savekit"
)

const version = 2

// Stored is one of everything that compatcheck leaves on a user's disk.
type Stored struct {
	Frozen   Frozen
	Content  Content
	Finding  Finding
	Baseline []Known        `compat:"set,length=0..3"`
	Tried    []corpus.Tried `compat:"length=0..1,default=[]"`
	Review   Review         `compat:"default={Fate: '', Write: '', Change: '', Reason: '', Fails: false}"`
	Result   reports.Result
	Input    fuzz.Input
	Slot     []byte `compat:"length=0..40"`
}

var game = harness.Game[Stored]{
	Version: version, SaveFiles: save, LoadFiles: load,
	Generators: map[reflect.Type]gopter.Gen{reflect.TypeFor[reports.Result](): fullResult()},
}

func TestStoredFilesStillLoad(t *testing.T) {
	if os.Getenv("COMPATCHECK_CASES") == "" {
		t.Setenv("COMPATCHECK_CASES", "3") // the frozen saves are what counts; the workflows run more
	}
	harness.Check(t, game)
}

// A place is a folder that the real writers and readers work in.
type place string

func (p place) file(name string) string { return filepath.Join(string(p), name) }
func (p place) history() *corpus.Store  { return corpus.Open(p.file("history")) }
func (p place) slot() savekit.Slot      { return savekit.Slot{Dir: p.file("slots"), Name: "auto"} }
func (p place) shelf() fuzz.Shelf {
	return fuzz.Shelf(filepath.Join(fuzz.Corpus(p.file("fuzz")).Shelves(""), "structure"))
}

func inPlace(work func(place) error) error {
	dir, err := os.MkdirTemp("", "selfcheck")
	if err != nil {
		return err
	}
	return errors.Join(work(place(dir)), os.RemoveAll(dir))
}

func save(s Stored) (map[string][]byte, error) {
	files := map[string][]byte{}
	return files, inPlace(func(p place) error {
		var result bytes.Buffer
		err := errors.Join(
			s.Frozen.write(p.history()), s.Content.write(p.history()), s.Finding.write(p.history()), s.Review.write(p.history()),
			s.writeBaseline(p.file("baseline.json")),
			reports.WriteJSON(&result, s.Result), textfile.Write(p.file("result.json"), result.Bytes()),
			p.shelf().Keep(fuzz.Kept{Input: s.Input, Name: "input"}), p.slot().Write(s.Slot),
		)
		return errors.Join(err, fs.WalkDir(os.DirFS(string(p)), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				files[name], err = os.ReadFile(p.file(name))
			}
			return err
		}))
	})
}

func load(files map[string][]byte) (s Stored, err error) {
	err = inPlace(func(p place) error {
		for name, data := range files {
			if err := errors.Join(os.MkdirAll(filepath.Dir(p.file(name)), 0o750), os.WriteFile(p.file(name), data, 0o600)); err != nil {
				return err
			}
		}
		return s.read(p)
	})
	return s, err
}

func (s *Stored) read(p place) error {
	var slotErr error
	baselineErr := s.readBaseline(p.file("baseline.json"))
	s.Slot, slotErr = p.slot().Read()
	result, resultErr := results.Read(p.file("result.json"))
	input, inputErr := only(p.shelf().Read(), nil)
	if err := errors.Join(baselineErr, slotErr, resultErr, inputErr); err != nil {
		return err
	}
	s.Result, s.Input = *result, input.Input
	return errors.Join(s.Frozen.read(p.history()), s.Content.read(p.history()), s.Finding.read(p.history()), s.Review.read(p.history()))
}

func only[T any](all []T, err error) (one T, _ error) {
	if err != nil || len(all) != 1 {
		return one, errors.Join(err, errors.New("there should be exactly one"))
	}
	return all[0], nil
}
