// Package inspect shows what a save holds, and writes it again.
package inspect

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/schema"
)

// A Report is one decoded save.
type Report struct {
	path      string
	format    formats.Format
	root      *schema.Type
	plain     []byte // the file less its wrappers, in UTF-8 if it is text
	value     schema.Value
	summary   []schema.Member
	hideValue bool
}

// File reads the save at path. A nil format is detected, and root may be nil for one that describes itself.
func File(path string, format formats.Format, root *schema.Type) (*Report, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if format == nil {
		format = formats.Detect(data)
	}
	r := &Report{path: path, format: formats.Like(format, data), root: root}
	if err := r.decode(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r.summary = r.summarize(data)
	return r, nil
}

func (r *Report) decode(data []byte) (err error) {
	if len(data) == 0 {
		return errors.New("the file is empty")
	}
	if r.plain, err = formats.Plain(r.format, data); err != nil || formats.IsOpaque(r.format) {
		return err
	}
	r.value, err = r.format.Decode(data, r.root)
	return err
}

// WithoutValue returns the report with only its format and summary to show.
func (r *Report) WithoutValue() *Report {
	brief := *r
	brief.hideValue = true
	return &brief
}

func (r *Report) showsValue() bool { return r.value.Exists() && !r.hideValue }

// Rewrite encodes the decoded value again. JSON keeps the file's white space, escapes and text encoding.
func (r *Report) Rewrite() ([]byte, error) {
	data, err := r.encode()
	if err != nil {
		return nil, fmt.Errorf("%s: cannot rewrite: %w", r.path, err)
	}
	return data, nil
}

func (r *Report) encode() ([]byte, error) {
	if !strings.HasSuffix(r.format.Name(), "json") {
		return r.format.Encode(r.value, r.root)
	}
	return formats.Rewrap(r.format, inLayoutOf(r.plain, r.value.AppendJSON(nil)))
}
