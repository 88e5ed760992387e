// Package runner chooses cases, has the oracles judge them, and turns what
// fails into small, stored findings, one for each cause.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/project/content"
	"github.com/compatcheck/compatcheck/internal/results/redact"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// A Project is a game's configuration, history and target.
type Project struct {
	config   *config.Config
	store    *corpus.Store
	versions []*version
	indexes  map[string]int // into versions, by label
	game     *oracles.Game  // its Target is nil if there is none
	goGame   *gotarget.Target
	// liveStep means that the history ends with a step from the frozen schema to the Go types of the same version.
	liveStep bool

	// repository is the folder that git is asked in.
	repository string
	others     others

	converted  *converted // nil unless commands convert the game's format
	catalogues []*content.Catalogue
	// amending means that the Go types are to replace the frozen schema of their version.
	amending bool
	// withAllKinds means that every other kind of save is checked in the same run.
	withAllKinds bool
	redactor     func() *redact.Redactor
}

// A version is one entry of the history, ready for use.
type version struct {
	*corpus.Version
	format  formats.Format
	retired bool // older than the oldest supported one

	// These saves show what the version's stamps are.
	samplesOnce sync.Once
	simplest    schema.Value
	fullest     func() schema.Value

	// The steps up to this version are planned once for all the versions before it.
	stepsOnce sync.Once
	stepsUpTo *schema.Upgrader
}

// Open reads a project's history and starts the target that its configuration names.
func Open(ctx context.Context, cfg *config.Config) (*Project, error) {
	if cfg.Kinds()[0] != cfg {
		return nil, fmt.Errorf("%s has kinds of save; open one of them", shortpath.Of(cfg.Path))
	}
	if err := build(ctx, cfg.Target, cfg.Dir); err != nil {
		return nil, err
	}
	return openBuilt(ctx, cfg)
}

func openBuilt(ctx context.Context, cfg *config.Config) (*Project, error) {
	store := corpus.Open(cfg.History)
	if cfg.Target.Go == "" {
		return open(ctx, cfg, store, nil)
	}
	target, err := gotarget.Build(ctx, cfg.Dir, cfg.Target.Go, gotarget.Options{Timeout: cfg.Target.Timeout, RealHome: cfg.Target.RealHome})
	if err != nil {
		return nil, err
	}
	return OpenGo(cfg, store, target)
}

// OpenGo is [Open] for a Go game that is already running. The project closes the target.
func OpenGo(cfg *config.Config, store *corpus.Store, target *gotarget.Target) (*Project, error) {
	p, err := open(context.Background(), cfg, store, target)
	if err != nil {
		return nil, errors.Join(err, target.Close())
	}
	return p, nil
}

// OpenWith is [Open] with a target in place of the one that the configuration names. The project closes it.
func OpenWith(ctx context.Context, cfg *config.Config, game target.Target) (*Project, error) {
	p, err := Open(ctx, cfg)
	if err == nil {
		p.game.Target = game
	}
	return p, err
}

func open(ctx context.Context, cfg *config.Config, store *corpus.Store, goGame *gotarget.Target) (*Project, error) {
	p := &Project{config: cfg, store: store, goGame: goGame, repository: cfg.Dir}
	p.redactor = sync.OnceValue(func() *redact.Redactor { return GameRedactor(cfg) })
	if goGame != nil {
		goGame.CapMemory(cfg.Target.Memory)
	}
	err := p.describe(ctx)
	if err != nil {
		return nil, err
	}
	if goGame == nil {
		p.game.Target, err = startCommand(ctx, cfg.Target, cfg.Dir, p.current())
	}
	return p, err
}

// describe works out all that the oracles need to know of the game's saves.
func (p *Project) describe(ctx context.Context) (err error) {
	p.game = &oracles.Game{Stamps: p.config.Stamps(), MaxSize: p.config.Limits.Size, MaxDepth: p.config.Limits.Depth, Describe: func(label string) (*schema.Schema, formats.Format) {
		v := p.version(label)
		return v.Schema, v.format
	}}
	p.game.Other = p.otherTarget
	if p.goGame != nil {
		p.goGame.Reading = p.config.Reading
	}
	if p.converted, err = newConverted(p.config); err != nil {
		return err
	}
	if err := p.expectFrozenFormat(ctx); err != nil {
		return err
	}
	if err := p.readVersions(); err != nil {
		return err
	}
	history := p.history()
	if p.goGame != nil {
		history = p.adoptGoTypes(history)
	}
	if p.game.Upgrader, err = history.Upgrader(); err != nil {
		return err
	}
	p.game.Current = history[len(history)-1]
	for _, v := range p.versions {
		p.followStoredFormat(v)
	}
	if err := p.readContent(ctx); err != nil {
		return err
	}
	return p.planTidying()
}

// Close ends the target's processes.
func (p *Project) Close() error {
	if p.game.Target == nil {
		return nil
	}
	return errors.Join(p.others.close(), p.game.Target.Close())
}

func (p *Project) readVersions() error {
	labels, err := p.labels()
	if err != nil {
		return err
	}
	oldest := slices.Index(labels, p.config.Oldest)
	if p.config.Oldest != "" && oldest < 0 {
		return fmt.Errorf("%s: oldest is %s, which is not a version", shortpath.Of(p.config.Path), p.config.Oldest)
	}
	p.indexes = map[string]int{}
	for i, label := range labels {
		stored, err := p.store.Version(label)
		if err != nil {
			return err
		}
		v := &version{Version: stored}
		if isLive := p.goGame != nil && i == len(labels)-1; !isLive && v.Schema == nil && len(v.Saves) == 0 {
			folder := shortpath.Of(filepath.Join(p.config.History, label))
			return fmt.Errorf("version %s has no schema and no saves: write %s, or put its saves in %s",
				label, filepath.Join(folder, "schema.yaml"), filepath.Join(folder, "saves"))
		}
		if v.format, err = p.formatOf(stored); err != nil {
			return err
		}
		p.versions, p.indexes[label] = append(p.versions, v), i
	}
	for _, v := range p.versions {
		v.retired = oldest >= 0 && p.isOlder(v, p.versions[oldest])
	}
	return nil
}

// formatOf returns the format that a version was frozen in, since a game can change its format.
func (p *Project) formatOf(v *corpus.Version) (formats.Format, error) {
	if p.goGame != nil && p.converted == nil && v.Format != registry.Opaque.Name {
		return p.goGame.Format(), nil // it follows what each frozen schema says
	}
	return p.formatNamed(cmp.Or(v.Format, p.config.Format, registry.Default.Name), v.Label)
}

func (p *Project) current() *version { return p.versions[len(p.versions)-1] }

func (p *Project) indexOf(label string) int {
	if i, found := p.indexes[label]; found {
		return i
	}
	return -1
}

// version returns nil for a label that is not in the history.
func (p *Project) version(label string) *version {
	if i := p.indexOf(label); i >= 0 {
		return p.versions[i]
	}
	return nil
}

func (p *Project) relative(path string) string { return p.config.Relative(path) }

func (p *Project) inHistory(slashPath string) string {
	return p.relative(filepath.Join(p.config.History, filepath.FromSlash(slashPath)))
}
