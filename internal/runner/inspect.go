package runner

import (
	"fmt"
	"os"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/inspect"
	"github.com/compatcheck/compatcheck/internal/shortpath"
	"github.com/compatcheck/compatcheck/internal/textfile"
)

// Inspect reads a save, and writes it again if rewrite names a file.
func Inspect(path, configPath, rewrite string) (*inspect.Report, error) {
	report, err := inspectByHistory(path, configPath)
	if report == nil && err == nil {
		report, err = inspect.File(path, nil, nil)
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
	if err := textfile.Write(rewrite, data); err != nil {
		return nil, shortpath.Error(rewrite, err)
	}
	return report, nil
}

// inspectByHistory reads a save that only a schema can explain. It returns nil if the project has none for it.
func inspectByHistory(path, configPath string) (*inspect.Report, error) {
	cfg, err := FindConfig(configPath)
	if err != nil {
		if configPath == "" {
			return nil, nil //nolint:nilerr // inspect needs no project
		}
		return nil, err
	}
	format, err := formats.Parse(cfg.Format)
	if err != nil || formats.SelfDescribing(format) || formats.IsOpaque(format) || len(cfg.Versions) == 0 {
		return nil, nil //nolint:nilerr // then the format is detected
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, shortpath.Error(path, err)
	}
	static := *cfg
	static.Target.Resave = nil
	p, err := open(&static, corpus.Open(cfg.History), nil)
	if err != nil {
		return nil, err
	}
	t, doubt := p.identify(formats.SingleFile(data))
	if doubt != "" {
		return nil, nil
	}
	v := p.version(t.Version)
	return inspect.File(path, v.format, v.Schema.Root)
}
