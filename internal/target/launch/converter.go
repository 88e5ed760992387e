package launch

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/internal/target/serve"
)

// ErrCannotConvert is in an error that is the adapter's, and not the save's.
var ErrCannotConvert = errors.New("the adapter cannot convert saves")

// A Converter is a served game that turns its saves into JSON and back. It has processes of its own, so that a
// conversion never comes between two steps of a check, and starts the first only when it is needed.
type Converter struct {
	ctx     context.Context //nolint:containedctx // a format's methods take none
	open    func() (*serve.Target, error)
	started *serve.Target
}

// NewConverter builds the game first, unless that has been done.
func NewConverter(ctx context.Context, cfg *config.Config, isBuilt bool) *Converter {
	c, settings := &Converter{ctx: ctx}, cfg.Target
	c.open = sync.OnceValues(func() (_ *serve.Target, err error) {
		if !isBuilt && settings.Build != nil {
			err = process.Build(ctx, settings.Build, cfg.Dir)
		}
		if err == nil {
			c.started, err = serve.Open(ctx, serve.Options{
				Command: settings.Serve, Dir: cfg.Dir, Env: settings.Env, RealHome: settings.RealHome, Timeout: settings.Timeout, Startup: settings.Startup, Memory: settings.Memory,
				Group: process.Converters,
			})
		}
		if err == nil && !c.started.Converts() {
			err = errors.New("give it the hooks Decode and Encode")
		}
		return c.started, err
	})
	return c
}

// Decode turns a save into JSON.
func (c *Converter) Decode(save []byte) ([]byte, error) {
	return c.convert((*serve.Target).ToJSON, save)
}

// Encode is the reverse.
func (c *Converter) Encode(text []byte) ([]byte, error) {
	return c.convert((*serve.Target).FromJSON, text)
}

func (c *Converter) convert(ask func(*serve.Target, context.Context, []byte) ([]byte, error), data []byte) ([]byte, error) {
	game, err := c.open()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrCannotConvert, err)
	}
	return ask(game, c.ctx, data)
}

// Close ends its processes.
func (c *Converter) Close() {
	if c.started != nil {
		_ = c.started.Close() // that never fails
	}
}
