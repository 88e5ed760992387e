package project

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/compatcheck/compatcheck/internal/base/git"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/launch"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/oracles"
)

// A Build is the game as an old commit or binary has it, or today's in another environment.
type Build struct {
	target.Target
	Name, Commit string
	// Version is the label of the saves that it writes.
	Version string
	// Config is its commit's own, if that has one.
	Config *config.Config
}

// builds starts each on first use.
type builds struct {
	mutex  sync.Mutex
	byName map[string]*Build
}

func (b *builds) close() (err error) {
	for _, started := range b.byName {
		err = errors.Join(err, started.Close())
	}
	return err
}

// VersionPrefix and a label name the build that the configuration gives for a version.
const VersionPrefix = "version-"

// Build returns another build by its name: an environment's or a version's with its prefix, or a git ref.
func (p *Project) Build(ctx context.Context, name string) (build *Build, err error) {
	p.builds.mutex.Lock()
	defer p.builds.mutex.Unlock()
	if started := p.builds.byName[name]; started != nil {
		return started, nil
	}
	if environment, is := strings.CutPrefix(name, oracles.EnvironmentPrefix); is {
		build, err = p.startInEnvironment(ctx, environment)
	} else if label, is := strings.CutPrefix(name, VersionPrefix); is {
		build, err = p.startOldBuild(ctx, label)
	} else {
		build, err = p.startCommit(ctx, name, nil)
	}
	if err != nil {
		return nil, err
	}
	if p.builds.byName == nil {
		p.builds.byName = map[string]*Build{}
	}
	build.Name = name
	p.builds.byName[name] = build
	return build, nil
}

// otherTarget is for the oracles. A stored finding may name a build that is no more, and then does not apply.
func (p *Project) otherTarget(ctx context.Context, name string) (target.Target, error) {
	build, err := p.Build(context.WithoutCancel(ctx), name)
	if err != nil {
		return nil, errors.Join(oracles.ErrNotApplicable, err)
	}
	return build, nil
}

func (p *Project) startInEnvironment(ctx context.Context, name string) (*Build, error) {
	settings := p.Config.Target
	i := slices.IndexFunc(settings.Environments, func(e config.Environment) bool { return e.Name == name })
	if i < 0 {
		return nil, fmt.Errorf("the configuration has no environment %q", name)
	}
	settings.Env = settings.Environments[i].Variables
	if game, can := p.Game.Target.(target.Relauncher); can {
		return &Build{Target: game.With(settings.Env)}, nil
	}
	started, err := launch.Command(ctx, settings, p.Config.Dir, p.Versions.Current().saves())
	return &Build{Target: started}, err
}

func (p *Project) startOldBuild(ctx context.Context, label string) (*Build, error) {
	old, listed := p.Config.OldBuilds[label]
	settings, v := p.Config.Target, p.Versions.Find(label)
	switch {
	case !listed || v == nil:
		return nil, fmt.Errorf("the configuration names no build of version %s", label)
	case old.Ref != "":
		return p.startCommit(ctx, old.Ref, v)
	case old.Binary == "":
		settings.Resave, settings.Serve = old.Resave, old.Serve
	case process.IsMissing(p.Config.Dir, old.Binary):
		return nil, fmt.Errorf("there is no file %s", old.Binary)
	case settings.Resave == nil && settings.Serve == nil:
		return nil, errors.New("a Go game's old build needs a ref, or a whole resave or serve command")
	default:
		settings.Resave = withProgram(settings.Resave, old.Binary, p.Config.Dir)
		settings.Serve = withProgram(settings.Serve, old.Binary, p.Config.Dir)
	}
	started, err := launch.Command(ctx, settings, p.Config.Dir, v.saves())
	return &Build{Target: started, Version: label}, err
}

// withProgram puts a kept file in the place of the first argument that is a file of the project, or else of the program.
func withProgram(command []string, kept, dir string) []string {
	if command == nil {
		return nil
	}
	if !filepath.IsAbs(kept) {
		kept = filepath.Join(dir, kept)
	}
	firstFile := slices.IndexFunc(command, func(arg string) bool {
		info, err := os.Stat(filepath.Join(dir, arg))
		return err == nil && info.Mode().IsRegular()
	})
	command = slices.Clone(command)
	command[max(0, firstFile)] = kept
	return command
}

// startCommit works out which version the commit writes, unless it is given.
func (p *Project) startCommit(ctx context.Context, ref string, writes *Version) (*Build, error) {
	commit, err := git.Resolve(ctx, p.Repository, ref)
	if err != nil {
		return nil, err
	}
	cfg, isOwn, err := p.AtCommit(ctx, commit)
	if err != nil {
		return nil, err
	}
	build := &Build{Commit: commit}
	if isOwn {
		build.Config = cfg
	}
	var label string
	if writes != nil {
		label = writes.Label
	}
	if build.Target, err = launch.Describer(ctx, cfg, p.Game.Target, label); err != nil {
		return nil, err
	}
	if game, is := build.Target.(target.Describer); is {
		build.Version = game.Describe().Version
		return build, nil
	}
	if writes == nil && isOwn {
		writes = p.Versions.Find(cfg.Versions[len(cfg.Versions)-1])
	}
	if writes == nil {
		return nil, fmt.Errorf("it has no %s whose current version is in today's list, so what it writes is not known", config.FileName)
	}
	build.Version = writes.Label
	build.Target, err = launch.Command(ctx, cfg.Target, cfg.Dir, writes.saves())
	return build, err
}
