package corpus

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	savejson "github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

// storeFormat is the version of the files that this package writes, but for a baseline.
const storeFormat = 1

var errNewerFormat = errors.New("written by a newer compatcheck")

// A header starts each of those files.
type header struct {
	StoreFormat int `json:"storeFormat"`
}

func (h header) check(newest int) error {
	switch {
	case h.StoreFormat > newest:
		return fmt.Errorf("%w (store format %d, and this one reads up to %d); upgrade compatcheck", errNewerFormat, h.StoreFormat, newest)
	case h.StoreFormat < 1:
		return errors.New(`no "storeFormat", so compatcheck did not write this file`)
	}
	return nil
}

func encodeRecord(record any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(record) // text and integers always encode
	return out.Bytes()
}

func (s *Store) readRecord(file string, record any) error {
	data, err := s.read(file)
	if err != nil {
		return err
	}
	return s.fileError(file, decodeRecord(storeFormat, data, record))
}

// decodeRecord reads the header first, as a newer format may have any other shape.
func decodeRecord(newest int, data []byte, record any) error {
	text, err := textfile.UTF8(data)
	if err != nil {
		return err
	}
	var h header
	if err := json.Unmarshal(text, &h); err != nil {
		return damaged(err)
	}
	if err := h.check(newest); err != nil {
		return err
	}
	if err := json.Unmarshal(text, record); err != nil {
		return damaged(err)
	}
	return nil
}

func damaged(cause error) error {
	return fmt.Errorf("damaged (%w); restore it from version control", cause)
}

// A fileRecord stands for a file that is stored beside the record.
type fileRecord struct {
	Name   string `json:"name,omitempty"` // within a save that is a folder
	Path   string `json:"path"`           // under the record's folder
	SHA256 string `json:"sha256"`
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// restore undoes a conversion of line ends. If the data has changed in any other way, it comes back as it is.
func (f fileRecord) restore(data []byte) (original []byte, intact bool) {
	if digest(data) == f.SHA256 {
		return data, true
	}
	lf := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	for _, candidate := range [][]byte{lf, bytes.ReplaceAll(lf, []byte("\n"), []byte("\r\n"))} {
		if digest(candidate) == f.SHA256 {
			return candidate, true
		}
	}
	return data, false
}

// checkPaths keeps a record from naming a file outside its folder.
func checkPaths(files []fileRecord) error {
	isUnsafe := func(element string) bool { return label.CheckName(element) != nil }
	for _, f := range files {
		if slices.ContainsFunc(strings.Split(strings.TrimSuffix(f.Path, "/"+keepFile), "/"), isUnsafe) {
			return fmt.Errorf("%q is not a safe path inside the folder", f.Path)
		}
		if f.Name != "" && !staysInFolder(f.Name) {
			return fmt.Errorf("%q is not a safe name for a save's file", f.Name)
		}
	}
	return nil
}

// A batch gathers the files that a record stands for.
type batch []newFile

func (b *batch) add(file string, data []byte) fileRecord {
	*b = append(*b, newFile{file, data})
	return fileRecord{Path: file, SHA256: digest(data)}
}

// addValue adds nothing for the zero Value.
func (b *batch) addValue(file string, v schema.Value) fileRecord {
	if !v.Exists() {
		return fileRecord{}
	}
	wrapped := schema.Object().With("storeFormat", schema.Int(storeFormat)).With("value", v)
	return b.add(file, append(bytes.TrimRight(savejson.Indent(wrapped), "\n"), '\n'))
}

// addSave adds a save of one file as stem plus extension, and a folder as stem.
func (b *batch) addSave(stem, extension string, save formats.Save) []fileRecord {
	if len(save) == 0 || save.IsFolder() {
		return b.addFolder(stem, save)
	}
	return []fileRecord{b.add(stem+safeExtension(extension), save.Data())}
}

func safeExtension(extension string) string {
	const longest = 32
	extension = strings.TrimPrefix(extension, ".")
	if label.CheckName(extension) != nil || len(extension) > longest {
		return ".sav"
	}
	return "." + extension
}

// recorded returns those of the records that stand for a file.
func recorded(files ...fileRecord) []fileRecord {
	return slices.DeleteFunc(files, func(f fileRecord) bool { return f == fileRecord{} })
}

func (s *Store) readSave(folder string, files []fileRecord) (save formats.Save, intact bool, err error) {
	intact = true
	for _, f := range files {
		if entry := (formats.File{Name: f.Name}); entry.IsFolder() {
			save = append(save, entry)
			continue
		}
		data, err := s.read(folder + "/" + f.Path)
		if err != nil {
			return nil, false, err
		}
		data, same := f.restore(data)
		save, intact = append(save, formats.File{Name: f.Name, Data: data}), intact && same
	}
	return save, intact, nil
}

// readValue returns the zero Value for the zero record.
func (s *Store) readValue(folder string, f fileRecord) (schema.Value, error) {
	if f.Path == "" {
		return schema.Value{}, nil
	}
	file := folder + "/" + f.Path
	data, err := s.read(file)
	if err != nil {
		return schema.Value{}, err
	}
	data, _ = f.restore(data)
	wrapped, err := savejson.ParseWithin(data, limit.Limits{Nesting: limit.MostNesting}) // whatever a project allowed when it stored the value
	if err != nil {
		return schema.Value{}, s.fileError(file, damaged(err))
	}
	format, _ := wrapped.Get("storeFormat").Int()
	return wrapped.Get("value"), s.fileError(file, header{int(format)}.check(storeFormat))
}
