package project

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/project/checkout"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// CopyOf returns the files of another commit.
func (p *Project) CopyOf(ctx context.Context, commit string) (*checkout.Copy, error) {
	return checkout.Of(ctx, p.today, commit)
}

// Explain adds to the reason that a ref does not build or run what its copy lacks.
func (p *Project) Explain(ctx context.Context, ref string, failure error) error {
	commit, err := git.Resolve(ctx, p.Repository, ref)
	if err != nil {
		return failure
	}
	copied, err := p.CopyOf(ctx, commit)
	if err != nil {
		return failure
	}
	return copied.Explain(failure)
}

// ConfigIn returns this kind's configuration in a copy of another commit, or nil if that has none with a target.
func (p *Project) ConfigIn(dir string) (*config.Config, error) {
	path := filepath.Join(dir, filepath.Base(p.Config.Path))
	if p.Config.Path == "" || process.IsMissing("", path) {
		return nil, nil
	}
	then, err := config.Read(path)
	if err != nil {
		return nil, err
	}
	for _, kind := range then.Kinds() {
		if kind.Kind == p.Config.Kind && kind.Target.Exists() {
			return kind, nil
		}
	}
	return nil, nil
}

// AtCommit copies a commit and builds it. The configuration is today's, moved there, if the commit has none of its own.
func (p *Project) AtCommit(ctx context.Context, commit string) (cfg *config.Config, isOwn bool, err error) {
	copied, err := p.CopyOf(ctx, commit)
	if err != nil {
		return nil, false, err
	}
	if cfg, err = p.ConfigIn(copied.Dir); err != nil {
		return nil, false, err
	}
	isOwn = cfg != nil
	if !isOwn {
		cfg = new(*p.Config)
		cfg.Dir = copied.Dir
	}
	cfg.Target.RealHome = p.Config.Target.RealHome // what an old commit was allowed does not count
	cfg.Target = cfg.Target.OrOwnTest()
	cfg.Reading = p.Config.Reading
	if cfg.Target.Build != nil {
		err = copied.Build(ctx, cfg.Target.Build, cfg.Dir)
	}
	return cfg, isOwn, err
}

// OpenAt opens the game as a commit has it, with that commit's history. It keeps only the old builds that describe a version.
func (p *Project) OpenAt(ctx context.Context, commit string) (*Project, error) {
	copied, err := p.CopyOf(ctx, commit)
	if err != nil {
		return nil, err
	}
	cfg, err := p.ConfigIn(copied.Dir)
	if err != nil {
		return nil, err
	}
	if cfg == nil {
		return p.openUnbuilt(ctx, copied.Dir)
	}
	if cfg, _, err = p.AtCommit(ctx, commit); err != nil {
		return nil, copied.Explain(err)
	}
	for version, old := range cfg.OldBuilds {
		if p.Describer == nil || old.Ref == "" {
			delete(cfg.OldBuilds, version)
		}
	}
	then, err := p.OpenOld(ctx, cfg)
	return then, copied.Explain(err)
}

// openUnbuilt is for a commit with no target, which can only stand beside a project that has none.
func (p *Project) openUnbuilt(ctx context.Context, dir string) (*Project, error) {
	then, err := config.Read(filepath.Join(dir, filepath.Base(p.Config.Path)))
	if err == nil && p.Game.Target == nil {
		for _, kind := range then.Kinds() {
			if kind.Kind == p.Config.Kind {
				return OpenWith(ctx, kind, nil)
			}
		}
	}
	return nil, errors.New("it is from before this project had a target")
}
