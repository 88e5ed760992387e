package runner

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
	"github.com/compatcheck/compatcheck/internal/project/checkout"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/oracles"
)

// An other is the game as an old build has it, or today's in another environment.
type other struct {
	target.Target
	name, commit string
	// version is the label of the saves that it writes.
	version string
	// config is its commit's own, if that has one.
	config *config.Config
}

// others starts each on first use.
type others struct {
	mutex  sync.Mutex
	byName map[string]*other
}

func (o *others) close() (err error) {
	for _, started := range o.byName {
		err = errors.Join(err, started.Close())
	}
	return err
}

// other takes an environment's prefixed name, "version LABEL", or a git ref.
func (p *Project) other(ctx context.Context, name string) (o *other, err error) {
	p.others.mutex.Lock()
	defer p.others.mutex.Unlock()
	if o := p.others.byName[name]; o != nil {
		return o, nil
	}
	if environment, is := strings.CutPrefix(name, oracles.EnvironmentPrefix); is {
		o, err = p.startInEnvironment(ctx, environment)
	} else if label, is := strings.CutPrefix(name, versionPrefix); is {
		o, err = p.startOldBuild(ctx, label)
	} else {
		o, err = p.startCommit(ctx, name, nil)
	}
	if err != nil {
		return nil, err
	}
	o.name = name
	if p.others.byName == nil {
		p.others.byName = map[string]*other{}
	}
	p.others.byName[name] = o
	return o, nil
}

const versionPrefix = "version-"

// otherTarget is for the oracles. A stored finding may name a build that is no more, and then does not apply.
func (p *Project) otherTarget(ctx context.Context, name string) (target.Target, error) {
	o, err := p.other(context.WithoutCancel(ctx), name)
	if err != nil {
		return nil, errors.Join(oracles.ErrNotApplicable, err)
	}
	return o, nil
}

func (p *Project) startInEnvironment(ctx context.Context, name string) (*other, error) {
	target := p.config.Target
	i := slices.IndexFunc(target.Environments, func(e config.Environment) bool { return e.Name == name })
	if i < 0 {
		return nil, fmt.Errorf("the configuration has no environment %q", name)
	}
	target.Env = target.Environments[i].Variables
	if p.goGame != nil {
		return &other{Target: p.goGame.With(target.Env)}, nil
	}
	started, err := startCommand(ctx, target, p.config.Dir, p.current())
	return &other{Target: started}, err
}

func (p *Project) startOldBuild(ctx context.Context, label string) (*other, error) {
	old, listed := p.config.OldBuilds[label]
	target, v := p.config.Target, p.version(label)
	switch {
	case !listed || v == nil:
		return nil, fmt.Errorf("the configuration names no build of version %s", label)
	case old.Ref != "":
		return p.startCommit(ctx, old.Ref, v)
	case old.Binary == "":
		target.Resave, target.Serve = old.Resave, old.Serve
	case process.IsMissing(p.config.Dir, old.Binary):
		return nil, fmt.Errorf("there is no file %s", old.Binary)
	case p.goGame != nil:
		return nil, errors.New("a Go game's old build needs a ref, or a whole resave or serve command")
	default:
		target.Resave, target.Serve = withProgram(target.Resave, old.Binary, p.config.Dir), withProgram(target.Serve, old.Binary, p.config.Dir)
	}
	started, err := startCommand(ctx, target, p.config.Dir, v)
	return &other{Target: started, version: label}, err
}

// withProgram puts a kept file in the place of the first argument that is a file of the project, or else of the program.
func withProgram(command []string, kept, dir string) []string {
	if command == nil {
		return nil
	}
	command = slices.Clone(command)
	if !filepath.IsAbs(kept) {
		kept = filepath.Join(dir, kept)
	}
	command[max(0, slices.IndexFunc(command, func(arg string) bool {
		info, err := os.Stat(filepath.Join(dir, arg))
		return err == nil && info.Mode().IsRegular()
	}))] = kept
	return command
}

// atCommit copies a commit and builds it. The configuration is today's, moved there, if the commit has none with a target.
func (p *Project) atCommit(ctx context.Context, commit string) (cfg *config.Config, own bool, err error) {
	copied, err := checkout.Of(ctx, p.repository, commit)
	if err != nil {
		return nil, false, err
	}
	moved := *p.config
	moved.Dir, cfg = copied.Dir, &moved
	if path := filepath.Join(copied.Dir, filepath.Base(p.config.Path)); p.config.Path != "" && !process.IsMissing("", path) {
		then, err := config.Read(path)
		if err != nil {
			return nil, false, err
		}
		if i := slices.IndexFunc(then.Kinds(), func(kind *config.Config) bool { return kind.Kind == p.config.Kind }); i >= 0 && then.Kinds()[i].Target.Exists() {
			cfg, own = then.Kinds()[i], true
		}
	}
	cfg.Target.RealHome = p.config.Target.RealHome // what an old commit was allowed does not count
	if !cfg.Target.Exists() {
		cfg.Target.Go = "." // the game is the test that is running
	}
	if cfg.Target.Build != nil {
		err = copied.Build(ctx, cfg.Target.Build, cfg.Dir)
	}
	return cfg, own, err
}

// startCommit works out which version the commit writes, unless it is given.
func (p *Project) startCommit(ctx context.Context, ref string, writes *version) (o *other, err error) {
	o = &other{}
	if o.commit, err = git.Resolve(ctx, p.repository, ref); err != nil {
		return nil, err
	}
	cfg, own, err := p.atCommit(ctx, o.commit)
	if err != nil {
		return nil, err
	}
	if own {
		o.config = cfg
	}
	if cfg.Target.Go != "" {
		game, err := gotarget.Build(ctx, cfg.Dir, cfg.Target.Go, gotarget.Options{Timeout: cfg.Target.Timeout, RealHome: cfg.Target.RealHome})
		if err != nil {
			return nil, err
		}
		o.Target, o.version = game, game.Describe().Version
		return o, nil
	}
	if writes == nil && own {
		writes = p.version(cfg.Versions[len(cfg.Versions)-1])
	}
	if writes == nil {
		return nil, fmt.Errorf("it has no %s whose current version is in today's list, so what it writes is not known", config.FileName)
	}
	o.version = writes.Label
	o.Target, err = startCommand(ctx, cfg.Target, cfg.Dir, writes)
	return o, err
}
