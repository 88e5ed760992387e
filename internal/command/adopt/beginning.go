package adopt

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/parallel"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	opened "github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
)

// takeBeginning lets saves be read by a configuration that has a format and no history yet. Any other that exists is refused.
func (p *project) takeBeginning(ctx context.Context) (done func(), err error) {
	done = func() {}
	exists := refuseExisting(p.Dir, []file{{name: configName}})
	if exists == nil || len(p.Paths) == 0 || p.Format != "" {
		return done, exists
	}
	cfg, err := config.Beginning(filepath.Join(p.Dir, configName))
	if err != nil {
		return done, fmt.Errorf("%w\nTo have it give the format, mend this: %w", exists, err)
	}
	if _, err := os.Stat(cfg.History); err == nil || cfg.Format == "" || cfg.History != config.Default(cfg.Dir).History || cfg.Kinds()[0] != cfg {
		return done, exists
	}
	if cfg.Target.Exists() && p.hasTarget() {
		return done, fmt.Errorf("%s has a target already; leave it out here or there", configName)
	}
	p.beginning, p.Format, p.result.Format = cfg, cfg.Format, cfg.Format
	p.Stamp = cmp.Or(cfg.Stamp, p.Stamp)
	p.result.Stamp = p.Stamp
	p.stated, done, err = opened.StatedFormat(ctx, cfg)
	return done, err
}

// planHistoryByAdapter has the game's own Decode read the saves, so the adapter is written first.
func (p *project) planHistoryByAdapter(ctx context.Context) error {
	p.planAdapter()
	if err := writeAll(p.Dir, p.files); err != nil {
		return err
	}
	p.files = nil
	cfg := config.Default(p.Dir)
	cfg.Format, cfg.Converters.ByAdapter, cfg.Target.Serve = registry.Custom.Name, true, p.command()
	stated, done, err := opened.StatedFormat(ctx, cfg)
	defer done()
	if err == nil {
		p.stated = stated
		err = parallel.UntilCancelled(ctx, p.planHistory)
	}
	if err != nil {
		return fmt.Errorf("%w\n%s is in place. Give it the hooks Decode and Encode as its top shows, and run init again", err, p.result.Adapter)
	}
	return nil
}

func (p *project) hasTarget() bool {
	return p.Options.hasTarget() || (p.beginning != nil && p.beginning.Target.Exists())
}

func (p *project) takeListedLabels(versions []*version) error {
	if p.beginning == nil || p.beginning.Versions == nil {
		return nil
	}
	if listed := len(p.beginning.Versions); listed != len(versions) {
		return fmt.Errorf("%s lists %d versions, and the saves are of %d; leave `versions` out, or give a folder for each", configName, listed, len(versions))
	}
	for i, v := range versions {
		v.label = p.beginning.Versions[i]
	}
	return nil
}

// write adds to a beginning what it lacks, once all else is written.
func (p *project) write() error {
	if p.beginning == nil {
		p.files = append(p.files, file{name: configName, data: p.configuration()})
		return writeAll(p.Dir, p.files)
	}
	text, err := os.ReadFile(p.beginning.Path)
	if err == nil {
		text, err = textfile.UTF8(text)
	}
	if err == nil {
		err = writeAll(p.Dir, p.files)
	}
	if err != nil {
		return err
	}
	p.notef("%s has given the format, and has gained what it lacked.", configName)
	more := []byte("\n" + p.settings(p.beginning))
	if bytes.Contains(text, []byte("\r\n")) {
		more = bytes.ReplaceAll(more, []byte("\n"), []byte("\r\n"))
	}
	return textfile.Write(p.beginning.Path, slices.Concat(bytes.TrimRight(text, "\r\n"), more))
}
