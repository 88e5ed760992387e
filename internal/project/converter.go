package project

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target/launch"
	"github.com/compatcheck/compatcheck/internal/target/resave"
)

// A converter is a game's own format, read and written by its commands or its adapter.
type converter struct {
	formats.Format
	adapter *launch.Converter
	mutex   sync.Mutex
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

// StatedFormat returns a configuration's format if detection cannot find it, and else nil. Done ends an adapter that converts.
func StatedFormat(ctx context.Context, cfg *config.Config) (stated formats.Format, done func(), err error) {
	c, err := newConverter(ctx, cfg, false)
	switch {
	case c != nil:
		stated = c.Format
	case err == nil && cfg.StatesFormat():
		stated, err = formats.ParseWithin(cfg.Format, cfg.Reading)
	}
	return stated, c.close, err
}

// newConverter returns nil unless the configuration has converters.
func newConverter(ctx context.Context, cfg *config.Config, isBuilt bool) (*converter, error) {
	own, c := cfg.Converters, &converter{}
	command := func(direction string, words []string) (func([]byte) ([]byte, error), error) {
		convert, err := resave.Converter(words, cfg.Dir, cfg.Target.Timeout, cfg.Target.RealHome)
		if err != nil {
			return nil, fmt.Errorf("the format's %s: %w", direction, err)
		}
		return c.remembering(direction, convert), nil
	}
	switch {
	case !cfg.HasOwnFormat():
		return nil, nil
	case own.ByAdapter:
		c.adapter = launch.NewConverter(ctx, cfg, isBuilt)
		c.Format = formats.Converted(c.remembering("decode", c.adapter.Decode), c.remembering("encode", c.adapter.Encode), cfg.Reading)
		return c, nil
	case own.Dump != nil:
		dump, err := command("dump", own.Dump)
		if err != nil {
			return nil, err
		}
		c.Format = formats.Dumped(dump, cfg.Reading)
		return c, nil
	}
	decode, errDecode := command("decode", own.Decode)
	encode, errEncode := command("encode", own.Encode)
	if err := cmp.Or(errDecode, errEncode); err != nil {
		return nil, err
	}
	c.Format = formats.Converted(decode, encode, cfg.Reading)
	return c, nil
}

func (c *converter) close() {
	if c != nil && c.adapter != nil {
		c.adapter.Close()
	}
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
		if errors.Is(err, resave.ErrCannotStart) || errors.Is(err, launch.ErrCannotConvert) {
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
