package gotarget

import (
	"os"
	"path/filepath"
	"regexp"
)

// testSeeds is what a fuzz test's folder of seeds held before a round.
//
// Go writes a deadly input there, where it would end every later round at once. It becomes a stored finding instead.
// Go's log cannot say which file it is, as an interrupted round may end between the two.
type testSeeds struct {
	dir    string
	held   map[string]bool
	absent []string // folders, the innermost first
}

var writtenByGo = regexp.MustCompile(`^[0-9a-f]{16}$`)

func seedsOf(pkg, test string) testSeeds {
	s := testSeeds{dir: filepath.Join(pkg, "testdata", "fuzz", test), held: map[string]bool{}}
	entries, _ := os.ReadDir(s.dir) // most tests have none
	for _, entry := range entries {
		s.held[entry.Name()] = true
	}
	for _, dir := range []string{s.dir, filepath.Dir(s.dir), filepath.Join(pkg, "testdata")} {
		if _, err := os.Lstat(dir); err != nil {
			s.absent = append(s.absent, dir)
		}
	}
	return s
}

// restore removes what Go has added.
func (s testSeeds) restore() {
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		if !s.held[entry.Name()] && writtenByGo.MatchString(entry.Name()) {
			_ = os.Remove(filepath.Join(s.dir, entry.Name()))
		}
	}
	for _, dir := range s.absent {
		_ = os.Remove(dir) // only if it is empty
	}
}
