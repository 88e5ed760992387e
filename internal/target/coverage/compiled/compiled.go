// Package compiled finds the source lines that ran in a program built with -g -fsanitize-coverage=trace-pc.
//
// The compiler starts each block of such a program with a call of one function, which notes where it returns to.
// The blocks that did not run are found by searching the machine code for that call. A block is taken
// to last until the next one, and the DWARF debug information says which lines lie there.
// That is exact without optimisation, and holds only if every block has its call, for which clang needs no-prune.
package compiled

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/compatcheck/compatcheck/internal/target/coverage"
)

// Programs reads each program once. Its zero value is ready, and it is safe for concurrent use.
type Programs struct {
	mutex  sync.Mutex
	byPath map[string]*program
}

// Lines returns the files of which something ran, given the offsets in the program's file that the calls returned to.
// The paths of a build that hides its folder are taken to start from dir.
func (ps *Programs) Lines(path, dir string, offsets []uint64) ([]coverage.File, error) {
	if len(offsets) == 0 {
		return nil, nil
	}
	ps.mutex.Lock()
	defer ps.mutex.Unlock()
	if ps.byPath[path] == nil {
		p, err := read(path, dir, offsets)
		if err != nil {
			return nil, fmt.Errorf("cannot find the source lines of %s: %w", path, err)
		}
		if ps.byPath == nil {
			ps.byPath = map[string]*program{}
		}
		ps.byPath[path] = p
	}
	return ps.byPath[path].files(offsets), nil
}

// A program is what is known of the game's own code in one ELF file.
type program struct {
	code machineCode
	// lines holds those of each block, by the address that its call returns to.
	lines map[uint64][]line
}

type line struct {
	file   *source
	number int
}

// A source is a file of the game's own.
type source struct {
	path string
	code map[int]bool
	// lastLines holds the end of each function, whose own Last is left at 0.
	lastLines map[coverage.Function]int
}

var errNoDebugInformation = errors.New("it has no debug information for source files that are here; build it with -g and without -gsplit-dwarf, and do not strip it")

func read(path, dir string, ran []uint64) (*program, error) {
	file, err := elf.Open(path)
	if _, isOther := errors.AsType[*elf.FormatError](err); isOther {
		return nil, errors.New("it is not an ELF file")
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	p := &program{lines: map[uint64][]line{}}
	if p.code, err = readMachineCode(file); err != nil {
		return nil, err
	}
	calls := p.code.callsLike(ran)
	if len(calls) == 0 {
		return nil, errors.New("the offsets that ran do not follow calls; build it with -fsanitize-coverage=trace-pc and the usual code model")
	}
	if file.Section(".debug_info") == nil && file.Section(".zdebug_info") == nil {
		return nil, errNoDebugInformation
	}
	data, err := file.DWARF()
	if err == nil {
		err = p.readDebugInformation(data, dir, calls)
	}
	if err != nil {
		return nil, fmt.Errorf("its debug information cannot be read: %w", err)
	}
	if len(p.lines) == 0 {
		return nil, errNoDebugInformation
	}
	return p, nil
}

func (p *program) files(offsets []uint64) (files []coverage.File) {
	ran := map[*source][]int{}
	for _, offset := range offsets {
		for _, l := range p.lines[p.code.addressOf(offset)] {
			ran[l.file] = append(ran[l.file], l.number)
		}
	}
	for s, numbers := range ran {
		slices.Sort(numbers)
		files = append(files, coverage.File{Path: s.path, Functions: s.functions(), Code: slices.Sorted(maps.Keys(s.code)), Ran: slices.Compact(numbers)})
	}
	slices.SortFunc(files, func(a, b coverage.File) int { return cmp.Compare(a.Path, b.Path) })
	return files
}

func (s *source) functions() (all []coverage.Function) {
	for f, last := range s.lastLines {
		f.Last = last
		all = append(all, f)
	}
	slices.SortFunc(all, func(a, b coverage.Function) int {
		return cmp.Or(cmp.Compare(a.First, b.First), cmp.Compare(b.Last, a.Last), cmp.Compare(a.Name, b.Name))
	})
	return all
}
