package savekit

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// The files of a slot.
const (
	currentFile  = ".sav"
	previousFile = ".prev"
	partialFile  = ".part"
)

// disk keeps this process's goroutines from meeting in a slot's files.
var disk sync.Mutex

// A Slot is a place for one save, and for the one before it. One process at a time may write it.
type Slot struct {
	Dir  string
	User int
	Name string
	// Was holds the names that earlier builds gave this slot, the latest first.
	Was []string
}

func (s Slot) folder() string { return filepath.Join(s.Dir, "user"+strconv.Itoa(s.User)) }

// path spells a name so that any file system keeps it apart from every other, and inside the folder.
func (s Slot) path(name, ending string) string {
	file := []byte("slot-")
	for _, c := range []byte(name) {
		if ('a' <= c && c <= 'z') || ('0' <= c && c <= '9') || c == '-' || c == '_' {
			file = append(file, c)
		} else {
			file = fmt.Appendf(file, "%%%02x", c)
		}
	}
	return filepath.Join(s.folder(), string(file)+ending)
}

// Write replaces the slot's save. Wherever it is interrupted, Read gives the old save or the new one.
func (s Slot) Write(save []byte) error {
	disk.Lock()
	defer disk.Unlock()
	if err := os.MkdirAll(s.folder(), 0o755); err != nil {
		return err
	}
	current, partial := s.path(s.Name, currentFile), s.path(s.Name, partialFile)
	if err := writeContainer(partial, save); err != nil {
		_ = os.Remove(partial) // the next write replaces it if this fails too
		return err
	}
	// A damaged save must not take the place of a good previous one.
	if _, err := readContainer(current); err == nil {
		if err := os.Rename(current, s.path(s.Name, previousFile)); err != nil {
			return err
		}
	}
	if err := os.Rename(partial, current); err != nil {
		return err
	}
	return errors.Join(syncFolder(s.folder()), syncFolder(s.Dir))
}

// Read returns the slot's latest whole save. The error for an empty slot is [fs.ErrNotExist].
func (s Slot) Read() ([]byte, error) {
	save, _, err := s.read()
	return save, err
}

func (s Slot) read() (save []byte, recovered bool, err error) {
	disk.Lock()
	defer disk.Unlock()
	for _, name := range append([]string{s.Name}, s.Was...) {
		save, err = readContainer(s.path(name, currentFile))
		if err == nil {
			return save, false, nil
		}
		save, previousErr := readContainer(s.path(name, previousFile))
		switch {
		case previousErr == nil:
			return save, true, nil
		case !errors.Is(err, fs.ErrNotExist):
			return nil, false, err
		case !errors.Is(previousErr, fs.ErrNotExist):
			return nil, false, previousErr
		}
	}
	return nil, false, err
}

// A Verdict is what a prescan found in a slot.
type Verdict struct {
	Slot Slot
	// Recovered means that the latest save is missing or damaged, and the one before it was judged.
	Recovered bool
	// Err is nil if the save would load.
	Err error
}

// ScanSlots prescans each of a user's slots, in the order of their names, and changes nothing.
func (w *World) ScanSlots(dir string, user int) ([]Verdict, error) {
	names, err := slotNames(Slot{Dir: dir, User: user}.folder())
	verdicts := make([]Verdict, len(names))
	for i, name := range names {
		v := Verdict{Slot: Slot{Dir: dir, User: user, Name: name}}
		var save []byte
		save, v.Recovered, v.Err = v.Slot.read()
		if v.Err == nil {
			v.Err = w.Prescan(save)
		}
		verdicts[i] = v
	}
	return verdicts, err
}

func slotNames(folder string) (names []string, err error) {
	files, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, file := range files {
		rest, isSlot := strings.CutPrefix(file.Name(), "slot-")
		ending := filepath.Ext(rest)
		name, spellingErr := url.PathUnescape(strings.TrimSuffix(rest, ending))
		if isSlot && spellingErr == nil && (ending == currentFile || ending == previousFile) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// ErrDamaged means that a slot's file is cut short or changed.
var ErrDamaged = errors.New("the file is not a whole save")

// maxFile keeps a stray huge file from being read into memory.
const maxFile = 1 << 30

// headerFor gives a file's first line: the container's version, then the save's length and checksum.
func headerFor(save []byte) []byte {
	return fmt.Appendf(nil, "savekit 1 %d %08x\n", len(save), crc32.ChecksumIEEE(save))
}

// readContainer works the header out again and compares, so nothing in it is trusted.
func readContainer(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFile {
		return nil, fmt.Errorf("%s: %w", path, ErrDamaged)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	end := bytes.IndexByte(data, '\n') + 1
	if !bytes.Equal(data[:end], headerFor(data[end:])) {
		return nil, fmt.Errorf("%s: %w", path, ErrDamaged)
	}
	return data[end:], nil
}

// writeContainer returns once the file is on the disk.
func writeContainer(path string, save []byte) error {
	header := headerFor(save)
	if len(header)+len(save) > maxFile {
		return fmt.Errorf("a save of %d bytes is too large for a slot", len(save))
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, io.MultiReader(bytes.NewReader(header), bytes.NewReader(save)))
	if err == nil {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}
