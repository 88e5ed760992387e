package inspect

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/textfile"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
)

// Run reads a save, and writes it again if rewrite names a file.
func Run(ctx context.Context, path, configPath, rewrite string, kinds []string, limits limit.Limits) (*Report, error) {
	report, err := byHistory(ctx, path, configPath, kinds, limits)
	if report == nil && err == nil {
		report, err = File(path, nil, nil, limits)
	}
	if err != nil || rewrite == "" {
		return report, err
	}
	in, _ := os.Stat(path)
	if out, err := os.Stat(rewrite); err == nil && os.SameFile(in, out) {
		return nil, fmt.Errorf("%s: --rewrite would replace the save itself; name another file", rewrite)
	}
	data, err := report.Rewrite()
	if err != nil {
		return nil, err
	}
	if holdsOtherThan(rewrite, data, limits) {
		return nil, fmt.Errorf("%s: --rewrite replaces no file, as it may be a save; name another, or delete this one", rewrite)
	}
	if err := textfile.Write(rewrite, data); err != nil {
		return nil, shortpath.Error(rewrite, err)
	}
	return report, nil
}

func holdsOtherThan(path string, data []byte, limits limit.Limits) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return err == nil
	}
	held, _ := limits.ReadFile(path)
	return info.Size() > 0 && !bytes.Equal(held, data)
}

// byHistory reads a save that only a schema can explain. It returns nil if the project has none for it.
func byHistory(ctx context.Context, path, configPath string, kinds []string, limits limit.Limits) (*Report, error) {
	cfg, err := config.Locate(configPath)
	if err != nil {
		if configPath == "" {
			return nil, nil //nolint:nilerr // inspect needs no project
		}
		return nil, err
	}
	cfg.OverrideReading(limits)
	chosen, err := cfg.Choose(kinds)
	if err != nil {
		return nil, err
	}
	for _, kind := range chosen {
		if report, kindErr := asKind(ctx, path, kind); report != nil {
			return report, nil
		} else if !readsAsItIs(path, kind.Reading) || kind.Format != config.CustomFormat {
			err = cmp.Or(err, kindErr)
		}
	}
	return nil, err
}

// readsAsItIs reports whether a file is in a format that is known without a project.
func readsAsItIs(path string, limits limit.Limits) bool {
	data, err := limits.ReadFile(path)
	return err == nil && !formats.IsOpaque(formats.DetectWithin(data, limits))
}

func asKind(ctx context.Context, path string, cfg *config.Config) (*Report, error) {
	if custom, err := project.OwnFormat(cfg); err != nil {
		return nil, err
	} else if custom != nil {
		return File(path, custom, nil, cfg.Reading)
	}
	format, err := formats.Parse(cfg.Format)
	if err != nil || formats.SelfDescribing(format) || formats.IsOpaque(format) || len(cfg.Versions) == 0 {
		return nil, nil //nolint:nilerr // then the format is detected
	}
	data, err := cfg.Reading.ReadFile(path)
	if err != nil {
		return nil, shortpath.Error(path, err)
	}
	p, err := project.OpenWith(ctx, cfg, nil)
	if err != nil {
		return nil, err
	}
	v := p.Identify(formats.SingleFile(data)).Version
	if v == nil {
		return nil, nil
	}
	return File(path, v.SaveFormat, v.Schema.Root, cfg.Reading)
}
