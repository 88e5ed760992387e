// Package launch starts the target that a configuration names. Nothing else knows the kinds of target.
package launch

import (
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/study"
	"github.com/compatcheck/compatcheck/internal/target/resave"
	"github.com/compatcheck/compatcheck/internal/target/serve"
	"github.com/compatcheck/compatcheck/schema"
)

// Saves says what a command has to be told of the saves that it writes.
type Saves struct {
	Format formats.Format
	Layout resave.Layout
	Decode func(formats.Save) (schema.Value, error)
}

// Describer builds and starts a game that describes its own saves, and so comes before the history is read. It returns nil for any other.
// For an old commit, today is the game as it is now, whose copy of compatcheck it is built with, and writes is its version or "".
func Describer(ctx context.Context, cfg *config.Config, today target.Target, writes string) (target.Target, error) {
	if !cfg.Target.DescribesItself() {
		return nil, nil
	}
	options := goOptions(cfg)
	if source, has := today.(target.Sourced); has {
		options.LibraryFrom, options.Version = source.Dir(), writes
	}
	game, err := gotarget.Build(ctx, cfg.Dir, cfg.Target.Go, options)
	if err != nil {
		return nil, err
	}
	return game, nil
}

// Self starts the game of a test in this very binary, whose package is in dir.
func Self(ctx context.Context, cfg *config.Config, test, dir string) (*gotarget.Target, error) {
	return gotarget.Self(ctx, test, dir, goOptions(cfg))
}

func goOptions(cfg *config.Config) gotarget.Options {
	return gotarget.Options{
		Timeout: cfg.Target.Timeout, Memory: cfg.Target.Memory, RealHome: cfg.Target.RealHome, Faults: cfg.Target.Faults, Tags: cfg.Target.Tags, Reading: cfg.Reading,
		Given: study.Given{Stored: playersSaves(cfg)},
	}
}

// A GoPackage is a Go game's source.
type GoPackage = gotarget.Package

// FindGoPackage takes a package's name as the go command in dir does.
func FindGoPackage(ctx context.Context, dir, name string, tags []string) (*GoPackage, error) {
	return gotarget.FindPackage(ctx, dir, name, tags)
}

// playersSaves returns a few small ones, of the newest versions. Whatever is wrong with the history is reported when it is read.
func playersSaves(cfg *config.Config) (saves []formats.Save) {
	const most, largest = 3, 1 << 20
	store := corpus.Open(cfg.History)
	labels, _ := store.Labels()
	for _, label := range slices.Backward(labels) {
		v, err := store.Version(label)
		for i := 0; err == nil && i < len(v.Saves) && len(saves) < most; i++ {
			if v.Saves[i].Frozen {
				continue
			}
			if save, _, err := store.Read(v.Saves[i]); err == nil && save.Size() <= largest {
				saves = append(saves, save)
			}
		}
	}
	return saves
}

// Command starts a resave or serve target in dir. It returns nil if the settings have neither.
func Command(ctx context.Context, settings config.Target, dir string, writes Saves) (target.Target, error) {
	switch {
	case settings.Resave != nil:
		return resave.New(resave.Options{
			Command: settings.Resave, Dir: dir, Env: settings.Env, RealHome: settings.RealHome, Refusal: settings.Refusal, Timeout: settings.Timeout,
			Recovered: settings.Recovered, Memory: settings.Memory, Canaries: settings.Canary.Names, CanaryMark: settings.Canary.Prints,
			Faults: settings.Faults, Extension: writes.Format.Extension(), Layout: writes.Layout, Reading: limit.Of(writes.Format),
		})
	case settings.Serve != nil:
		served, err := serve.Open(ctx, serve.Options{
			Command: settings.Serve, Dir: dir, Env: settings.Env, RealHome: settings.RealHome, Faults: settings.Faults,
			Timeout: settings.Timeout, Startup: settings.Startup, Memory: settings.Memory, Decode: writes.Decode, Reading: limit.Of(writes.Format),
		})
		if err != nil {
			return nil, err
		}
		return served, nil
	}
	return nil, nil
}
