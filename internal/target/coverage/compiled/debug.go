package compiled

import (
	"cmp"
	"debug/dwarf"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sort"

	"github.com/compatcheck/compatcheck/internal/target/coverage"
)

// A span is machine code that was made of one line.
type span struct {
	low, high uint64
	line      line
	// owner is the innermost function there, which may have been inlined.
	owner *instance
	// bounds are those of the part of a real function that it lies in.
	bounds [2]uint64
}

// An instance is one copy of a function's code.
type instance struct {
	entry dwarf.Offset
	// file is that of its first span, and first and last are its lines there.
	file        *source
	first, last int
}

// A unit is one file that was compiled, with all that it included.
type unit struct {
	files []*source // nil for those that are not the game's own
	// rows holds the line table in order, and inlined the calls that were replaced by what they call.
	rows, inlined []span
}

// A debugReader holds what is needed only while the debug information is read.
type debugReader struct {
	*program
	data         *dwarf.Data
	dir          string
	sources      map[string]*source
	declarations declarations
	units        []*unit
	functions    []*instance // those with a line of the game's own
}

func (p *program) readDebugInformation(data *dwarf.Data, dir string, calls []call) error {
	r := &debugReader{program: p, data: data, dir: dir, sources: map[string]*source{}, declarations: declarations{}}
	if err := r.readEntries(); err != nil {
		return err
	}
	// An entry may refer to one in a later unit, so nothing is named until all are read.
	for _, u := range r.units {
		for _, s := range slices.Concat(u.rows, u.inlined) {
			if s.owner != nil && !r.declarations.isImplicit(s.owner.entry) {
				r.add(s, calls)
			}
		}
	}
	r.addFunctions()
	return nil
}

// A scope is an entry whose children are being read.
type scope struct {
	entry    dwarf.Offset
	function *instance
	ranges   [][2]uint64 // of the real function
}

func (r *debugReader) readEntries() error {
	u := &unit{}
	var scopes []scope
	for entries := r.data.Reader(); ; {
		entry, err := entries.Next()
		if entry == nil || err != nil {
			return err
		}
		var inner scope
		if len(scopes) > 0 {
			inner = scopes[len(scopes)-1]
		}
		r.declarations.note(entry, inner.entry)
		switch entry.Tag {
		case 0:
			scopes = scopes[:max(0, len(scopes)-1)]
		case dwarf.TagCompileUnit, dwarf.TagPartialUnit:
			u, err = r.readUnit(entry)
		case dwarf.TagSubprogram, dwarf.TagInlinedSubroutine:
			inner, err = r.readFunction(u, entry, inner)
		}
		if err != nil {
			return err
		}
		if entry.Children {
			inner.entry = entry.Offset
			scopes = append(scopes, inner)
		}
	}
}

func (r *debugReader) readUnit(entry *dwarf.Entry) (*unit, error) {
	folder, _ := entry.Val(dwarf.AttrCompDir).(string)
	u := &unit{}
	table, err := r.data.LineReader(entry)
	if table == nil || err != nil {
		return u, err
	}
	own := map[*dwarf.LineFile]*source{}
	for _, file := range table.Files() {
		if file != nil {
			own[file] = r.sourceAt(folder, file.Name)
		}
		u.files = append(u.files, own[file])
	}
	isKept := false
	for row := (dwarf.LineEntry{EndSequence: true}); ; {
		before := row
		err := table.Next(&row)
		switch {
		case errors.Is(err, io.EOF):
			slices.SortFunc(u.rows, func(a, b span) int { return cmp.Compare(a.low, b.low) })
			r.units = append(r.units, u)
			return u, nil
		case err != nil:
			return u, err
		case before.EndSequence:
			isKept = r.code.holds(row.Address) // the linker leaves the rows of what it drops, at no real address
		case isKept && own[before.File] != nil && before.Line > 0 && before.Address < row.Address:
			u.rows = append(u.rows, span{low: before.Address, high: row.Address, line: line{own[before.File], before.Line}})
		}
	}
}

// foreignPath matches the adapter, and the places of the system's, the compiler's and the usual package managers' code.
var foreignPath = regexp.MustCompile(`^/usr/(local/)?(include|lib|lib64|[^/]+-linux-[^/]+)/|^/nix/store/|` +
	`/(include/c\+\+|lib/gcc|lib/clang|sysroot|vcpkg_installed|vcpkg/installed|\.conan2?|_deps)/|/compatcheck\.hpp$`)

// sourceAt returns nil for a file that is not the game's own, or is not on this machine.
func (r *debugReader) sourceAt(folder, path string) *source {
	for _, parent := range []string{folder, r.dir} {
		if !filepath.IsAbs(path) {
			path = filepath.Join(parent, path)
		}
	}
	path, _ = filepath.Abs(path) // if that fails, no file is found
	s, isKnown := r.sources[path]
	if isKnown {
		return s
	}
	if _, err := os.Stat(path); err == nil && !foreignPath.MatchString(path) {
		s = &source{path: path, code: map[int]bool{}, lastLines: map[coverage.Function]int{}}
	}
	r.sources[path] = s
	return s
}

// readFunction gives it the rows in its ranges, of which the functions that were inlined in it then take theirs.
func (r *debugReader) readFunction(u *unit, entry *dwarf.Entry, outer scope) (scope, error) {
	ranges, err := r.data.Ranges(entry)
	ranges = slices.DeleteFunc(ranges, func(part [2]uint64) bool { return !r.code.holds(part[0]) })
	inner := scope{function: &instance{entry: entry.Offset}, ranges: ranges}
	isInlined := entry.Tag == dwarf.TagInlinedSubroutine
	if isInlined {
		inner.ranges = outer.ranges
	}
	for _, part := range ranges {
		within := slices.IndexFunc(inner.ranges, func(whole [2]uint64) bool { return whole[0] <= part[0] && part[0] < whole[1] })
		if within < 0 {
			continue
		}
		bounds := inner.ranges[within]
		first := sort.Search(len(u.rows), func(i int) bool { return u.rows[i].low >= part[0] })
		for i := first; i < len(u.rows) && u.rows[i].low < part[1]; i++ {
			u.rows[i].owner, u.rows[i].bounds = inner.function, bounds
		}
		if caller := u.callerOf(entry); isInlined && caller.file != nil {
			u.inlined = append(u.inlined, span{part[0], part[1], caller, outer.function, bounds})
		}
	}
	return inner, err
}

func (u *unit) callerOf(entry *dwarf.Entry) line {
	file, hasFile := entry.Val(dwarf.AttrCallFile).(int64)
	number, _ := entry.Val(dwarf.AttrCallLine).(int64)
	if !hasFile || file < 0 || file >= int64(len(u.files)) || number < 1 {
		return line{}
	}
	return line{u.files[file], int(number)}
}

// add gives a span's line to each block that it overlaps. What comes before a function's first call is part of its first block.
func (r *debugReader) add(s span, calls []call) {
	from := func(address uint64) int {
		return sort.Search(len(calls), func(i int) bool { return calls[i].start >= address })
	}
	first, limit := from(s.bounds[0]), from(s.bounds[1])
	if first == limit {
		return // the function was built without the calls
	}
	low := max(first, from(s.low+1)-1)
	high := min(limit, max(low+1, from(s.high)))
	for _, c := range calls[low:high] {
		if !slices.Contains(r.lines[c.end], s.line) {
			r.lines[c.end] = append(r.lines[c.end], s.line)
		}
	}
	s.line.file.code[s.line.number] = true
	r.extend(s.owner, s.line)
}

// extend makes a function reach to a line.
func (r *debugReader) extend(f *instance, to line) {
	if f.file == nil {
		f.file, f.first = to.file, to.number
		r.functions = append(r.functions, f)
	}
	if to.file == f.file {
		f.first, f.last = min(f.first, to.number), max(f.last, to.number)
	}
}

// addFunctions counts the copies of a template or of an inline function as one.
func (r *debugReader) addFunctions() {
	for _, f := range r.functions {
		d := r.declarations.resolve(f.entry)
		key := coverage.Function{Name: r.declarations.qualified(d), First: f.first}
		if d.line > 0 && d.line <= f.last {
			key.First = d.line // a constructor also has the lines of its class's members
		}
		f.file.lastLines[key] = max(f.file.lastLines[key], f.last)
	}
}
