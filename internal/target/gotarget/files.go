package gotarget

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/schema"
)

// checkFunctions reports whether the game's saves are folders.
func (g Game) checkFunctions() (folder bool, err error) {
	folder = g.SaveFiles != nil || g.LoadFiles != nil
	switch {
	case folder && (g.Save != nil || g.Load != nil):
		return folder, errors.New("the Game takes SaveFiles and LoadFiles in place of Save and Load, and not beside them")
	case folder && (g.SaveFiles == nil || g.LoadFiles == nil):
		return folder, errors.New("the Game needs both a SaveFiles and a LoadFiles function")
	case !folder && (g.Save == nil || g.Load == nil):
		return folder, errors.New("the Game needs both a Save and a Load function")
	case (g.Decode == nil) != (g.Encode == nil):
		return folder, errors.New("the Game needs both a Decode and an Encode function, or neither")
	}
	return folder, nil
}

func (g Game) write(state any) (formats.Save, error) {
	if g.SaveFiles == nil {
		data, err := g.Save(state)
		return formats.SingleFile(data), err
	}
	byName, err := g.SaveFiles(state)
	if err != nil {
		return nil, err
	}
	var files []formats.File
	for name, data := range byName {
		if !fs.ValidPath(name) || name == "." || strings.ContainsAny(name, "\\\x00") {
			return nil, fmt.Errorf("SaveFiles returns %q, which is not a path with slashes inside the save's folder", name)
		}
		files = append(files, formats.File{Name: name, Data: data})
	}
	return formats.Folder(files...), nil
}

func (g Game) read(save formats.Save) (any, error) {
	if g.LoadFiles == nil {
		if len(save.Files()) > 1 {
			return nil, errors.New("the save is a folder, and the Game has no LoadFiles")
		}
		return g.Load(save.Data())
	}
	byName := map[string][]byte{}
	for _, file := range save.Files() {
		byName[file.Name] = file.Data
	}
	return g.LoadFiles(byName)
}

// fieldOfFile returns the field of the root that a file holds, or nil.
func fieldOfFile(root *schema.Type, name string) *schema.Field {
	var found *schema.Field
	for _, f := range root.Fields {
		if f.File == name && name != "" {
			return f
		}
		if matches, _ := path.Match(f.File, name); matches && f.File != "" && (found == nil || len(f.File) > len(found.File)) {
			found = f
		}
	}
	return found
}
