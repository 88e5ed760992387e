// Package zip reads an archive as a folder: an object that holds each file's text or bytes by its path.
package zip

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/schema"
)

// Definition is the format "zip".
var Definition = format.Definition{
	Name: "zip", Extension: ".zip", ByName: true, HasWires: true, StartsClearly: true, HoldsFiles: true,
	New: func(limits limit.Limits) format.Codec { return codec{limits.Filled()} },
}

var wireBytes = format.NewWire("bytes")

type codec struct{ limits limit.Limits }

func (codec) Sniff(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// Decode leaves out the entries for folders, which some writers add and others do not.
func (c codec) Decode(data []byte, _ *schema.Type) (schema.Value, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if archive == nil { // a name that would leave the folder is only a key here
		return schema.Value{}, fmt.Errorf("the zip archive is cut off, or its list of files is damaged: %w", err)
	}
	var files []schema.Member
	total := 0
	for _, file := range archive.File {
		if file.FileInfo().IsDir() {
			continue
		}
		content, err := c.read(file, total)
		if err != nil {
			return schema.Value{}, fmt.Errorf("%s in the archive: %w", file.Name, err)
		}
		files, total = append(files, schema.Member{Key: file.Name, Value: valueOf(content)}), total+len(content)
	}
	return schema.Object(files...), nil
}

func valueOf(content []byte) schema.Value {
	if textfile.IsText(content) {
		return schema.String(string(content))
	}
	return wireBytes.On(schema.Bytes(content))
}

func (c codec) read(file *zip.File, total int) ([]byte, error) {
	const encrypted = 1
	if file.Flags&encrypted != 0 {
		return nil, errors.New("it has a password; give `format` a dump command that knows it")
	}
	offset, _ := file.DataOffset() // Open says what is wrong
	// The reader fails as soon as a file is longer than stated.
	if err := c.limits.CheckInflated(int(offset), int64(total)+int64(min(file.UncompressedSize64, 1<<60))); err != nil {
		return nil, err
	}
	source, err := file.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, fmt.Errorf("it is compressed by zip's method %d, and only deflate is read; give `format` a dump command", file.Method)
	}
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(source)
	return content, errors.Join(err, source.Close())
}

func (codec) Encode(v schema.Value, _ *schema.Type) ([]byte, error) {
	if v.Kind() != schema.ObjectValue {
		return nil, errors.New("only an object can be written as a zip archive")
	}
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, m := range v.Members() {
		content, isFile := []byte(m.Value.Text()), m.Value.Kind() == schema.StringValue
		if m.Value.HoldsBytes() || format.WireOf(m.Value) == wireBytes {
			content, isFile = m.Value.Bytes()
		}
		if !isFile {
			return nil, fmt.Errorf("the file %s of a zip archive must be text or bytes", m.Key)
		}
		file, err := archive.CreateHeader(&zip.FileHeader{Name: m.Key, Method: zip.Deflate, Modified: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)})
		if err == nil {
			_, err = file.Write(content)
		}
		if err != nil {
			return nil, fmt.Errorf("%s in the archive: %w", m.Key, err)
		}
	}
	err := archive.Close()
	return data.Bytes(), err
}
