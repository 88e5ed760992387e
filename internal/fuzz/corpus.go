package fuzz

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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
	return os.Remove(probe)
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
