package fuzz

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target/process"
)

// The most that a shelf keeps.
const (
	MostInputs = 1024
	mostBytes  = 32 << 20
)

// layout rises when an input comes to mean something else, so that old ones are passed over.
const layout = "v1"

// A Corpus is the folder of inputs that are kept between runs. It has a shelf for each fuzzer.
type Corpus string

// CorpusIn returns the chosen folder, or else the usual one of the project in dir.
func CorpusIn(dir, chosen string) (Corpus, error) {
	path, err := filepath.Abs(cmp.Or(chosen, filepath.Join(dir, ".compatcheck", "fuzz")))
	return Corpus(path), err
}

// Shelves returns the folder that holds the shelves of a kind of save.
func (c Corpus) Shelves(kind string) string {
	return filepath.Join(string(c), layout, cmp.Or(kind, "saves"))
}

// Create makes the folder, and fails unless it can be written. One that is new stays out of git.
func (c Corpus) Create() error {
	_, absent := os.Stat(string(c))
	inputs := filepath.Join(string(c), layout)
	if err := os.MkdirAll(inputs, 0o750); err != nil {
		return err
	}
	if absent != nil {
		return os.WriteFile(filepath.Join(string(c), ".gitignore"), []byte("*\n"), 0o600)
	}
	probe, err := os.MkdirTemp(inputs, "probe-")
	if err != nil {
		return err
	}
	_ = os.Remove(probe) // an empty shelf does no harm
	return nil
}

func (c Corpus) everyShelf() (shelves []Shelf) {
	found, _ := fs.Glob(os.DirFS(string(c)), layout+"/*/*")
	for _, path := range found {
		shelves = append(shelves, Shelf(filepath.Join(string(c), filepath.FromSlash(path))))
	}
	return shelves
}

// Trim drops the oldest inputs of each shelf that is past its bounds, and returns how many are left in all.
func (c Corpus) Trim() (kept int) {
	for _, shelf := range c.everyShelf() {
		var size int64
		for i, file := range shelf.files() {
			size += file.Size()
			if i < MostInputs && size <= mostBytes {
				kept++
			} else {
				_ = os.Remove(filepath.Join(string(shelf), file.Name())) // another run may have been first
			}
		}
	}
	return kept
}

// Absorb copies in the inputs of another corpus.
func (c Corpus) Absorb(other Corpus) error {
	for _, from := range other.everyShelf() {
		inside, err := filepath.Rel(string(other), string(from))
		if err = errors.Join(err, c.Create()); err != nil {
			return err
		}
		for _, kept := range from.Read() {
			if err := Shelf(filepath.Join(string(c), inside)).Keep(kept); err != nil {
				return err
			}
		}
	}
	return nil
}

// A Shelf is a folder with an input in each file.
type Shelf string

// Kept is an input under its file's name.
type Kept struct {
	Input
	Name string
}

// files lists the newest first.
func (s Shelf) files() (files []fs.FileInfo) {
	entries, _ := os.ReadDir(string(s))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			files = append(files, info)
		}
	}
	slices.SortStableFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files
}

// Read passes over what is damaged, as a corpus is only a cache.
func (s Shelf) Read() (all []Kept) {
	for _, file := range s.files() {
		if file.Size() > mostBytes || len(all) == MostInputs {
			continue
		}
		data, _ := os.ReadFile(filepath.Join(string(s), file.Name()))
		if in, err := Parse(data); err == nil {
			all = append(all, Kept{in, file.Name()})
		}
	}
	return all
}

// Keep writes an input, unless there is one of that name.
func (s Shelf) Keep(k Kept) error {
	path := filepath.Join(string(s), k.Name)
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	if err := os.MkdirAll(string(s), 0o750); err != nil {
		return err
	}
	err := os.WriteFile(path, k.Marshal(), 0o600)
	if err != nil {
		_ = os.Remove(path) // a part of it would stand for the whole
	}
	return err
}

// InboxVariable names the inbox to the processes of Go's fuzzer.
const InboxVariable = "COMPATCHECK_FUZZ_INBOX"

// An Inbox is a temporary folder. A fuzzing process may die at any input, so it leaves
// there the one in hand and those that failed, for a process that outlives it to judge.
type Inbox string

// Orders are what a fuzzing process is told.
type Orders struct {
	// Config and Kind are empty if the process is to find its own configuration.
	Config, Kind string
	Only         []string
	// GoOn means that a failure does not end the run.
	GoOn bool
	// Settled holds the causes that need no report, and Deadly the digests of inputs that must not run again.
	Settled, Deadly []string
}

// NewInbox makes an inbox, which the caller removes.
func NewInbox() (Inbox, error) {
	dir, err := process.TempDir()
	return Inbox(dir), err
}

// Remove deletes the inbox, if it can.
func (i Inbox) Remove() { process.Discard(string(i)) }

func (i Inbox) ordersFile() string { return filepath.Join(string(i), "orders.json") }

// Suspects holds the inputs that were left.
func (i Inbox) Suspects() Shelf { return Shelf(filepath.Join(string(i), "suspects")) }

// Order empties the inbox, and leaves orders in it.
func (i Inbox) Order(o Orders) error {
	data, err := json.Marshal(o)
	suspects := string(i.Suspects())
	return errors.Join(err, os.RemoveAll(suspects), os.Mkdir(suspects, 0o750), os.WriteFile(i.ordersFile(), data, 0o600))
}

// Orders returns what [Inbox.Order] left.
func (i Inbox) Orders() (o Orders, err error) {
	data, err := os.ReadFile(i.ordersFile())
	if err == nil {
		err = json.Unmarshal(data, &o)
	}
	return o, err
}

// InHand returns a new file among the suspects, at whose start a process writes each input before it runs it.
func (i Inbox) InHand() (*os.File, error) { return os.CreateTemp(string(i.Suspects()), inHand) }

const inHand = "in-hand-"

// WasInHand reports whether a suspect is only the last input of a process, and may well be harmless.
func (k Kept) WasInHand() bool { return strings.HasPrefix(k.Name, inHand) }
