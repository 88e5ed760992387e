// Package inspect shows what a save holds, and writes it again.
package inspect

import (
	"errors"
	"fmt"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/schema"
)

// A Report is one decoded save.
type Report struct {
	path      string
	format    formats.Format
	traits    *format.Definition
	root      *schema.Type
	plain     []byte // the file less its wrappers, in UTF-8 if it is text
	value     schema.Value
	summary   []schema.Member
	hideValue bool
}

// File reads the save at path. A nil format is detected, and root may be nil for one that describes itself.
func File(path string, format formats.Format, root *schema.Type, limits limit.Limits) (*Report, error) {
	data, err := limits.ReadFile(path)
	if err != nil {
		return nil, shortpath.Error(path, err)
	}
	if format == nil {
		format = formats.DetectWithin(data, limits)
	}
	r := &Report{path: path, format: format, traits: registry.Of(format), root: root}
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
	r.plain, err = formats.Plain(r.format, data)
	if err != nil || formats.IsOpaque(r.format) {
		return err
	}
	r.format = formats.Like(r.format, data)
	if r.plain, err = formats.Plain(r.format, data); err != nil { // now also without a text encoding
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

// Rewrite encodes the decoded value again. It keeps what the format can of the file's layout, and its text encoding.
func (r *Report) Rewrite() ([]byte, error) {
	data, err := r.encode()
	if err != nil {
		return nil, fmt.Errorf("%s: cannot rewrite: %w", r.path, err)
	}
	return data, nil
}

func (r *Report) encode() ([]byte, error) {
	if r.traits.Rewrite == nil {
		return r.format.Encode(r.value, r.root)
	}
	return formats.Rewrap(r.format, r.traits.Rewrite(r.plain, r.value))
}

func (r *Report) forEngine() engine.Save {
	return engine.Save{Path: r.path, Data: r.plain, Value: r.value, Limits: limit.Of(r.format)}
}
