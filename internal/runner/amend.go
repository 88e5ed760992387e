package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
)

// Amend corrects the frozen schema of a version, by default the current one. A Go game's
// current version takes its schema from the types again; any other takes the file as it is now.
func Amend(ctx context.Context, cfg *config.Config, label, reason string) (frozen *Frozen, err error) {
	if strings.TrimSpace(reason) == "" {
		return nil, errors.New("--amend needs a --reason, which is recorded for reviewers")
	}
	p := &Project{config: cfg, store: corpus.Open(cfg.History), amending: true}
	if cfg.Target.Go != "" {
		if p.goGame, err = gotarget.Build(ctx, cfg.Dir, cfg.Target.Go, gotarget.Options{Timeout: cfg.Target.Timeout, RealHome: cfg.Target.RealHome}); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, p.goGame.Close()) }()
	}
	// This also refuses an amendment that the rest of the history cannot follow.
	if err := p.describe(ctx); err != nil {
		return nil, err
	}
	v := p.version(cmp.Or(label, p.current().Label))
	if v == nil {
		labels, _ := p.labels()
		return nil, fmt.Errorf("there is no version %q to amend%s", label, suggest.Hint(label, labels))
	}
	var text []byte
	if p.goGame != nil && v == p.current() {
		text = v.Schema.Marshal()
	}
	return &Frozen{ResultFormat: 1, OK: true, Kind: cfg.Kind, Version: v.Label, Status: "amended", Folder: p.inHistory(v.Label)}, p.store.Amend(v.Label, reason, text)
}

func (p *Project) howToUndo(edit corpus.Edit) string {
	const restore = "restore the file, and make the change in a new version"
	if !strings.HasSuffix(edit.File, "schema.yaml") {
		return restore
	}
	version := edit.Version
	if p.config.Kind != "" {
		version += " --kind " + p.config.Kind
	}
	return fmt.Sprintf("%s; if the schema was wrong about what that version wrote, run `compatcheck freeze --amend %s --reason TEXT`", restore, version)
}
