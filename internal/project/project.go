// Package project opens a game: its configuration, its history, its content and its target, with old builds on demand.
package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/project/content"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/launch"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// A Project is one kind of save of a game, ready to be tested.
type Project struct {
	Config   *config.Config
	Store    *corpus.Store
	Versions History
	// Game is what the oracles are given. Its Target is nil if there is none.
	Game       *oracles.Game
	Catalogues []*content.Catalogue
	// Repository is the folder that git is asked in.
	Repository string
	// Describer is nil unless the game's own types are the current schema.
	Describer target.Describer
	// HasLiveStep means that the history ends with a step from the frozen schema to the game's types of the same version.
	HasLiveStep bool
	// WithAllKinds means that every other kind of save is tested in the same run.
	WithAllKinds bool

	// today is the configuration that lies in Repository, where Config may be an old commit's.
	today   *config.Config
	isBuilt bool
	// isAmending means that the game's types are to replace the frozen schema of their version.
	isAmending bool
	converter  *converter // nil unless commands convert the game's format
	builds     builds
}

// Open builds the game, reads its history and starts its target.
func Open(ctx context.Context, cfg *config.Config) (*Project, error) {
	if cfg.Kinds()[0] != cfg {
		return nil, fmt.Errorf("%s has kinds of save; open one of them", shortpath.Of(cfg.Path))
	}
	if cfg.Target.Build != nil {
		if err := process.Build(ctx, cfg.Target.Build, cfg.Dir); err != nil {
			return nil, err
		}
	}
	return openBuilt(ctx, cfg, nil, cfg)
}

// OpenOld opens the same game at another commit, which [Project.AtCommit] has built.
func (p *Project) OpenOld(ctx context.Context, cfg *config.Config) (*Project, error) {
	return openBuilt(ctx, cfg, p.Game.Target, p.today)
}

func openBuilt(ctx context.Context, cfg *config.Config, running target.Target, today *config.Config) (*Project, error) {
	game, err := launch.Describer(ctx, cfg, running, "")
	if err != nil {
		return nil, err
	}
	p, err := open(ctx, &Project{Config: cfg, today: today, isBuilt: true}, game)
	if err == nil && game == nil {
		p.Game.Target, err = launch.Command(ctx, cfg.Target, cfg.Dir, p.Versions.Current().saves())
	}
	return p, err
}

// OpenWith reads the history of a game that is already running, and that the project then closes. With a nil game it has no target.
func OpenWith(ctx context.Context, cfg *config.Config, game target.Target) (*Project, error) {
	return open(ctx, &Project{Config: cfg}, game)
}

// OpenToAmend lets the game's own types stand in place of their version's frozen schema. It starts no other kind of game.
func OpenToAmend(ctx context.Context, cfg *config.Config) (*Project, error) {
	game, err := launch.Describer(ctx, cfg, nil, "")
	if err != nil {
		return nil, err
	}
	return open(ctx, &Project{Config: cfg, isAmending: true}, game)
}

func open(ctx context.Context, p *Project, game target.Target) (*Project, error) {
	p.Store = corpus.Open(p.Config.History)
	p.today = cmp.Or(p.today, p.Config)
	p.Repository = p.today.Dir
	p.Describer, _ = game.(target.Describer)
	p.Game = &oracles.Game{
		Target: game, Stamps: p.Config.Stamps(), MaxSize: p.Config.Limits.Size, MaxDepth: p.Config.Limits.Depth, MaxText: p.Config.Limits.Text, Other: p.otherTarget,
		Describe: func(label string) (*schema.Schema, formats.Format) {
			v := p.Versions.Find(label)
			return v.Schema, v.SaveFormat
		},
	}
	if comparer, has := game.(target.Comparer); has {
		p.Game.Tolerates = func(a, b schema.Value) bool {
			same, err := comparer.Equivalent(context.Background(), a, b)
			return same && err == nil
		}
	}
	if err := p.readHistory(ctx); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// readHistory works out all that the oracles need to know of the game's saves.
func (p *Project) readHistory(ctx context.Context) (err error) {
	if p.converter, err = newConverter(ctx, p.Config, p.isBuilt); err != nil {
		return err
	}
	if err := p.expectFrozenFormat(ctx); err != nil {
		return err
	}
	if err := p.readVersions(); err != nil {
		return err
	}
	if err := p.describeByOldBuilds(ctx); err != nil {
		return err
	}
	steps := p.Versions.supported()
	if p.Describer != nil {
		steps = p.adoptOwnTypes(steps)
	}
	if p.Game.Upgrader, err = steps.Upgrader(); err != nil {
		return err
	}
	p.Game.Current = steps[len(steps)-1]
	for _, v := range p.Versions {
		p.followStoredFormat(v)
	}
	if err := p.readContent(ctx); err != nil {
		return err
	}
	return p.planTidying()
}

// Close ends the target's processes.
func (p *Project) Close() error {
	p.converter.close()
	if p.Game.Target == nil {
		return nil
	}
	return errors.Join(p.builds.close(), p.Game.Target.Close())
}

func (p *Project) readVersions() error {
	labels, err := p.labels()
	if err != nil {
		return err
	}
	oldest := slices.Index(labels, p.Config.Oldest)
	if p.Config.Oldest != "" && oldest < 0 {
		return fmt.Errorf("%s: oldest is %s, which is not a version", shortpath.Of(p.Config.Path), p.Config.Oldest)
	}
	for i, label := range labels {
		stored, err := p.Store.Version(label)
		if err != nil {
			return err
		}
		v := &Version{Version: stored, Index: i, Parent: p.Config.Parents[label], IsCurrent: i == len(labels)-1}
		p.addOwnSaves(v)
		isDescribed := v.Schema != nil || (p.Describer != nil && (v.IsCurrent || p.Config.OldBuilds[label].Ref != ""))
		if !isDescribed && len(v.Saves) == 0 {
			folder := shortpath.Of(filepath.Join(p.Config.History, label))
			return fmt.Errorf("version %s has no schema and no saves: write %s, or put its saves in %s",
				label, filepath.Join(folder, "schema.yaml"), filepath.Join(folder, "saves"))
		}
		if v.SaveFormat, err = p.formatOf(stored); err != nil {
			return err
		}
		p.Versions = append(p.Versions, v)
	}
	for _, v := range p.Versions {
		v.Retired = oldest >= 0 && p.Versions.isOlder(v, p.Versions[oldest])
	}
	return nil
}

// formatOf returns the format that a version was frozen in, since a game can change its format.
func (p *Project) formatOf(v *corpus.Version) (formats.Format, error) {
	name := cmp.Or(v.Format, p.Config.Format, registry.Default.Name)
	switch {
	case p.Describer != nil && p.converter == nil && v.Format != registry.Opaque.Name:
		return p.Describer.Format(), nil
	case !registry.IsOwn(name):
		return formats.ParseWithin(name, p.Config.Reading)
	case p.converter == nil:
		return nil, fmt.Errorf("version %s was frozen in the game's own format, so `format` needs its commands", v.Label)
	}
	return p.converter.Format, nil
}

// Relative returns a path as results give it: from the configuration's folder, with slashes.
func (p *Project) Relative(path string) string { return p.Config.Relative(path) }

// InHistory is [Project.Relative] for a file of the history.
func (p *Project) InHistory(slashPath string) string {
	return p.Relative(filepath.Join(p.Config.History, filepath.FromSlash(slashPath)))
}

// Source gives a file and line as results do. A file that is not found from here is left as it is named.
func (p *Project) Source(position string) string {
	cut := strings.LastIndex(position, ":")
	if cut <= 0 {
		return position
	}
	if _, err := os.Stat(position[:cut]); err != nil {
		return position
	}
	return p.Relative(position[:cut]) + position[cut:]
}

// Finish gives a finding its kind of save, its id and its source as results do.
func (p *Project) Finish(f finding.Finding) finding.Finding {
	f.Kind = p.Config.Kind
	f.Source = p.Source(f.Source)
	return f.Identified()
}
