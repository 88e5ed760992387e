// Package inspect shows what a save holds, and writes it again.
package inspect

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/parallel"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/known"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/format/unread"
	"github.com/compatcheck/compatcheck/internal/format/wrapper"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/schema"
)

// A Report is one decoded save.
type Report struct {
	path      string
	format    formats.Format
	traits    *format.Definition
	root      *schema.Type
	file      []byte
	plain     []byte // the file less its wrappers, in UTF-8 if it is text
	whole     schema.Value
	value     schema.Value // with the files inside it unfolded
	summary   []schema.Member
	hideValue bool
	// misnamed says why the file is not of the format that its name has.
	misnamed error
}

// File reads the save at path. A nil format is detected, and root may be nil for one that describes itself.
func File(path string, format formats.Format, root *schema.Type, limits limit.Limits) (*Report, error) {
	data, err := limits.ReadFile(path)
	if err != nil {
		return nil, shortpath.Error(path, err)
	}
	var misnamed error
	if format == nil {
		format, misnamed = formats.DetectNamed(path, data, limits)
	}
	r := &Report{path: path, format: format, traits: registry.Of(format), root: root, file: data, misnamed: misnamed}
	if err := r.decode(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r.summary = r.summarize(data)
	return r, nil
}

func fileUntilCancelled(ctx context.Context, path string, format formats.Format, root *schema.Type, limits limit.Limits) (*Report, error) {
	var report *Report
	err := parallel.UntilCancelled(ctx, func() (err error) {
		report, err = File(path, format, root, limits)
		return err
	})
	if err != nil {
		return nil, err
	}
	return report, nil
}

func (r *Report) decode(data []byte) (err error) {
	if len(data) == 0 {
		return errors.New("the file is empty")
	}
	if formats.IsOpaque(r.format) {
		r.plain, err = formats.Plain(r.format, data)
		return err
	}
	if r.whole, r.plain, err = formats.Read(r.format, data, r.root); err != nil {
		return err
	}
	if r.traits.Text {
		r.plain, err = textfile.UTF8(r.plain)
	}
	r.value = r.whole
	if r.root == nil {
		r.value = formats.Unfolded(r.format, r.whole)
	}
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
func (r *Report) Rewrite() (data []byte, err error) {
	alike := formats.Like(r.format, r.file)
	if r.traits.Rewrite == nil || r.whole.Get(wrapper.HeaderKey).Exists() {
		data, err = alike.Encode(r.whole, r.root)
	} else {
		data, err = formats.Rewrap(alike, r.traits.Rewrite(r.plain, r.whole))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: cannot rewrite: %w", r.path, err)
	}
	return data, nil
}

func (r *Report) forEngine() engine.Save {
	return engine.Save{Path: r.path, Data: r.plain, Value: r.value, Limits: limit.Of(r.format)}
}

// Run reads a save, and writes it again if rewrite names a file.
func Run(ctx context.Context, path, configPath, rewrite string, kinds []string, limits limit.Limits) (*Report, error) {
	report, err := byHistory(ctx, path, configPath, kinds, limits)
	if report == nil && err == nil {
		report, err = fileUntilCancelled(ctx, path, nil, nil, limits)
	}
	if err != nil || rewrite == "" {
		return report, err
	}
	in, _ := os.Stat(path)
	if out, err := os.Stat(rewrite); err == nil && os.SameFile(in, out) {
		return nil, fmt.Errorf("%s: --rewrite would replace the save itself; name another file", rewrite)
	}
	data, err := report.Rewrite()
	if err != nil {
		return nil, err
	}
	if holdsOtherThan(rewrite, data, limits) {
		return nil, fmt.Errorf("%s: --rewrite replaces no file, as it may be a save; name another, or delete this one", rewrite)
	}
	if err := textfile.Write(rewrite, data); err != nil {
		return nil, shortpath.Error(rewrite, err)
	}
	return report, nil
}

func holdsOtherThan(path string, data []byte, limits limit.Limits) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return err == nil
	}
	held, _ := limits.ReadFile(path)
	return info.Size() > 0 && !bytes.Equal(held, data)
}

// byHistory reads a save that only a schema can explain. It returns nil if the project has none for it.
func byHistory(ctx context.Context, path, configPath string, kinds []string, limits limit.Limits) (*Report, error) {
	cfg, err := config.Beginning(configPath)
	if err != nil {
		if configPath == "" {
			return nil, nil //nolint:nilerr // inspect needs no project
		}
		return nil, err
	}
	cfg.OverrideReading(limits)
	chosen, err := cfg.Choose(kinds)
	if err != nil {
		return nil, err
	}
	for _, kind := range chosen {
		if report, kindErr := asKind(ctx, path, kind); report != nil {
			return report, nil
		} else if !readsAsItIs(path, kind.Reading) || !kind.StatesFormat() {
			err = cmp.Or(err, kindErr)
		}
	}
	return nil, err
}

// readsAsItIs reports whether a file is in a format that is known without a project.
func readsAsItIs(path string, limits limit.Limits) bool {
	data, err := limits.ReadFile(path)
	return err == nil && !formats.IsOpaque(formats.DetectWithin(data, limits))
}

func asKind(ctx context.Context, path string, cfg *config.Config) (*Report, error) {
	stated, done, err := project.StatedFormat(ctx, cfg)
	defer done()
	if err != nil {
		return nil, err
	}
	if stated != nil {
		return fileUntilCancelled(ctx, path, stated, nil, cfg.Reading)
	}
	format, err := formats.Parse(cfg.Format)
	if err != nil || formats.SelfDescribing(format) || formats.IsOpaque(format) || len(cfg.Versions) == 0 {
		return nil, nil //nolint:nilerr // then the format is detected
	}
	data, err := cfg.Reading.ReadFile(path)
	if err != nil {
		return nil, shortpath.Error(path, err)
	}
	p, err := project.OpenWith(ctx, cfg, nil)
	if err != nil {
		return nil, err
	}
	v := p.Identify(formats.SingleFile(data)).Version
	if v == nil {
		return nil, nil
	}
	return fileUntilCancelled(ctx, path, v.SaveFormat, v.Schema.Root, cfg.Reading)
}

func (r *Report) summarize(data []byte) []schema.Member {
	hash := sha256.Sum256(data)
	summary := []schema.Member{count("bytes", len(data))}
	if len(r.plain) != len(data) {
		summary = append(summary, count("decoded_bytes", len(r.plain)))
	}
	summary = append(summary, schema.Member{Key: "sha256", Value: schema.String(hex.EncodeToString(hash[:]))})
	own := schema.Object(r.formatFacts()...)
	isOwn := func(m schema.Member) bool { return own.Get(m.Key).Exists() }
	return slices.Concat(slices.DeleteFunc(summary, isOwn), own.Members(), slices.DeleteFunc(r.rawFacts(), isOwn))
}

func (r *Report) formatFacts() []schema.Member {
	switch hooks := r.traits.Engine; {
	case !r.value.Exists() && known.What(r.plain) != "":
		return []schema.Member{{Key: "note", Value: schema.String(known.What(r.plain))}}
	case r.misnamed != nil:
		return []schema.Member{{Key: "note", Value: schema.String(r.misnamed.Error())}}
	case !r.value.Exists():
		return nil
	case hooks.Summary != nil:
		return hooks.Summary(r.forEngine())
	case r.traits.Facts != nil:
		return append(r.traits.Facts(r.forEngine()), r.sizeFacts()...)
	}
	return r.sizeFacts()
}

// rawFacts says how much is not read as values, and where.
func (r *Report) rawFacts() []schema.Member {
	var raw unread.Count
	raw.Add("", r.format, r.forEngine())
	facts := []schema.Member{count("raw_bytes", raw.Bytes), {Key: "raw_percent", Value: schema.Float(raw.Percent())}}
	if raw.Bytes == 0 || !r.value.Exists() {
		return facts
	}
	var rows []schema.Value
	for _, place := range raw.Places() {
		rows = append(rows, schema.Object(schema.Member{Key: "path", Value: schema.String(place.Path)}, count("bytes", place.Bytes)))
	}
	return append(facts, schema.Member{Key: "raw", Value: schema.List(rows...)})
}

func (r *Report) sizeFacts() (summary []schema.Member) {
	switch r.value.Kind() {
	case schema.ObjectValue:
		summary = append(summary, count("top_level_property_count", len(r.value.Members())))
	case schema.ListValue:
		summary = append(summary, count("top_level_item_count", len(r.value.Items())))
	default:
	}
	var size census
	size.add(r.value, 0)
	return append(summary, count("value_count", size.values), count("depth", size.depth))
}

func count(name string, n int) schema.Member {
	return schema.Member{Key: name, Value: schema.Int(int64(n))}
}

// A census counts values, and the deepest nesting of lists and objects.
type census struct{ values, depth int }

func (c *census) add(v schema.Value, depth int) {
	c.values++
	if v.IsContainer() {
		c.depth = max(c.depth, depth+1)
	}
	for _, item := range v.Items() {
		c.add(item, depth+1)
	}
	for _, m := range v.Members() {
		c.add(m.Value, depth+1)
	}
}
