package agsproject

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
)

// A Script is the layout of one script's variables, which a save holds as bare bytes.
type Script struct {
	// Unknown says why there is no layout, if there is none.
	Unknown string
	// Lacks lists the headers that were not there. Any variables of theirs would come first, and are left out.
	Lacks     []string
	Size      int
	Variables []Variable
}

// Scripts is what the source files beside a project show.
type Scripts struct {
	// ByFile has each module, the global script, and each room by its [RoomScript].
	ByFile map[string]Script
	// Validator says that a script has a validate_restored_save that can let a mismatch through.
	Validator bool
	// Paths lists the files that were read.
	Paths []string
}

// RoomScript returns the name of a room's script.
func RoomScript(number int) string { return fmt.Sprintf("room%d.asc", number) }

// ReadScripts lays out the project's scripts from those of its files that are in a folder.
func (p *Project) ReadScripts(dir string, limits limit.Limits) Scripts {
	files := openFolder(dir, limits)
	scripts := Scripts{ByFile: map[string]Script{GlobalsModule: p.globalsScript()}}
	headers := newUnit(p) // what every header so far declares
	for _, name := range p.scriptFiles {
		if isHeader(name) {
			headers.compile(name, files)
			continue
		}
		u := headers.clone()
		u.compile(name, files)
		if strings.EqualFold(name, GlobalScript) {
			name = GlobalScript
		}
		scripts.ByFile[name], scripts.Validator = u.script(), scripts.Validator || u.validates()
	}
	for _, room := range p.Rooms {
		u := headers.clone()
		u.compile(RoomScript(room.ID), files)
		scripts.ByFile[RoomScript(room.ID)] = u.script()
	}
	scripts.Paths = slices.Compact(slices.Sorted(slices.Values(files.opened)))
	return scripts
}

func (p *Project) globalsScript() Script {
	var source strings.Builder
	for _, g := range p.Globals {
		fmt.Fprintf(&source, "%s %s%s;\n", g.Type, g.Name, g.Array)
	}
	u := newUnit(p)
	u.compileText(GlobalsModule, source.String())
	return u.script()
}

// A folder finds files whatever their case, as the editor does on Windows.
type folder struct {
	paths  map[string]string
	opened []string
	limits limit.Limits
}

func openFolder(dir string, limits limit.Limits) *folder {
	f := &folder{paths: map[string]string{}, limits: limits}
	entries, _ := os.ReadDir(dir) // each script then says that it is missing
	for _, entry := range entries {
		f.paths[strings.ToLower(entry.Name())] = filepath.Join(dir, entry.Name())
	}
	return f
}

func (f *folder) read(name string) (string, error) {
	path, ok := f.paths[strings.ToLower(name)]
	if !ok {
		return "", fmt.Errorf("%s is not beside the project", name)
	}
	data, err := f.limits.ReadFile(path)
	if err == nil {
		data, err = textfile.UTF8(data)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	f.opened = append(f.opened, path)
	return string(data), nil
}
