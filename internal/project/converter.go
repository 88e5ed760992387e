package project

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target/resave"
)

// A converter is a game's own format, read and written by its commands.
type converter struct {
	formats.Format
	mutex sync.Mutex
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

// OwnFormat returns the format that a configuration's commands convert, or nil if it has none.
func OwnFormat(cfg *config.Config) (formats.Format, error) {
	c, err := newConverter(cfg)
	if c == nil {
		return nil, err
	}
	return c.Format, nil
}

// newConverter returns nil unless the configuration has converters.
func newConverter(cfg *config.Config) (*converter, error) {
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
	c := &converter{}
	c.Format = formats.Converted(c.remembering("decode", decode), c.remembering("encode", encode), cfg.Reading)
	return c, nil
}

func (c *converter) remembering(direction string, convert func([]byte) ([]byte, error)) func([]byte) ([]byte, error) {
	const mostBytes = 32 << 20
	return func(input []byte) ([]byte, error) {
		key := conversion{direction, sha256.Sum256(input)}
		c.mutex.Lock()
		output, known := c.results[key]
		c.mutex.Unlock()
		if known {
			return output, nil
		}
		output, err := convert(input)
		c.mutex.Lock()
		defer c.mutex.Unlock()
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

// ConverterError returns the reason that a command of the game's own format could not start, or nil.
func (p *Project) ConverterError() error {
	if p.converter == nil {
		return nil
	}
	p.converter.mutex.Lock()
	defer p.converter.mutex.Unlock()
	return p.converter.cannotStart
}
