package runner

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target/resave"
	"github.com/compatcheck/compatcheck/schema"
)

// A converted is a game's own format, read and written by its commands.
type converted struct {
	formats.Format

	mu sync.Mutex
	// results spares a process when the same bytes come again, as they do in a second cycle and while shrinking.
	results map[conversion][]byte
	size    int
	// cannotStart is kept apart, as a caller takes any error of a format to be the save's fault.
	cannotStart error
}

type conversion struct {
	direction string
	input     [sha256.Size]byte
}

// newConverted returns nil unless the configuration has converters.
func newConverted(cfg *config.Config) (*converted, error) {
	if cfg.Format != config.CustomFormat {
		return nil, nil
	}
	decode, err := resave.Converter(cfg.Converters.Decode, cfg.Dir, cfg.Target.Timeout, cfg.Target.RealHome)
	if err != nil {
		return nil, fmt.Errorf("the format's decode: %w", err)
	}
	encode, err := resave.Converter(cfg.Converters.Encode, cfg.Dir, cfg.Target.Timeout, cfg.Target.RealHome)
	if err != nil {
		return nil, fmt.Errorf("the format's encode: %w", err)
	}
	c := &converted{}
	c.Format = formats.Converted(c.remembering("decode", decode), c.remembering("encode", encode), cfg.Reading)
	return c, nil
}

func (c *converted) remembering(direction string, convert func([]byte) ([]byte, error)) func([]byte) ([]byte, error) {
	const mostBytes = 32 << 20
	return func(input []byte) ([]byte, error) {
		key := conversion{direction, sha256.Sum256(input)}
		c.mu.Lock()
		output, known := c.results[key]
		c.mu.Unlock()
		if known {
			return output, nil
		}
		output, err := convert(input)
		c.mu.Lock()
		defer c.mu.Unlock()
		if errors.Is(err, resave.ErrCannotStart) {
			c.cannotStart = err
		}
		if err != nil {
			return nil, err
		}
		c.size += len(output)
		if c.results == nil || c.size > mostBytes {
			c.results, c.size = map[conversion][]byte{}, len(output)
		}
		c.results[key] = output
		return output, nil
	}
}

// or returns the reason that a converter could not start, if one could not, and else err.
func (c *converted) or(err error) error {
	if c == nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cannotStart != nil {
		return c.cannotStart
	}
	return err
}

func (p *Project) formatNamed(name, label string) (formats.Format, error) {
	switch {
	case name != config.CustomFormat:
		return formats.ParseWithin(name, p.config.Reading)
	case p.converted == nil:
		return nil, fmt.Errorf("version %s was frozen in the game's own format, so `format` needs its decode and encode commands", label)
	}
	return p.converted.Format, nil
}

func (v *version) traits() *format.Definition { return registry.Of(v.format) }

func (v *version) isCustom() bool { return v.format.Name() == config.CustomFormat }

func (v *version) isFolder() bool { return v.Schema != nil && formats.IsFolder(v.Schema.Root) }

// layout says what the game writes, whatever an old save was.
func (v *version) layout() resave.Layout {
	switch {
	case v.isFolder():
		return resave.Folder
	case v.Schema != nil && !formats.IsOpaque(v.format):
		return resave.OneFile
	}
	return resave.LikeInput
}

// holdsAnyValue reports whether the format of each of a save's files can hold every valid value.
func (v *version) holdsAnyValue() bool {
	return v.traits().HoldsAnyValue &&
		!slices.ContainsFunc(v.Schema.Root.Fields, func(f *schema.Field) bool { return !registry.Named(f.Format).HoldsAnyValue })
}

// withoutMarks returns a save with its text files in plain UTF-8, and whether that changed any.
func withoutMarks(save formats.Save) (clean formats.Save, changed bool) {
	clean = slices.Clone(save)
	for i, file := range save {
		if text, err := textfile.UTF8(file.Data); err == nil && !slices.Equal(text, file.Data) {
			clean[i].Data, changed = text, true
		}
	}
	return clean, changed
}
