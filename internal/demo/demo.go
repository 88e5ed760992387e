// Package demo runs the gate on a built-in game, with or without seeded bugs.
//
// The gate sees the game as it sees any other: through worker processes, which
// alone know what was planted.
package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	frozen "github.com/compatcheck/compatcheck/corpus/demo"
	"github.com/compatcheck/compatcheck/internal/demo/bugs"
	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target/launch"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/reports"
)

// hangTimeout keeps the wait for a planted hang short.
const hangTimeout = 250 * time.Millisecond

// defaultCases, for each version, takes in the planned and the paired cases and few random ones.
const defaultCases = 160

// Check runs the gate on the game with these bugs in it, and leaves no file behind.
func Check(ctx context.Context, options run.Options, planted ...bugs.Bug) (report *Report, err error) {
	dir, err := process.TempDir()
	if err != nil {
		return nil, fmt.Errorf("the demo needs a temporary folder: %w", err)
	}
	defer process.Discard(dir)
	if err := unpack(dir); err != nil {
		return nil, err
	}
	p, err := open(ctx, dir, testName(planted), planted...)
	if err != nil {
		return nil, err
	}
	options.Cases = cmp.Or(options.Cases, defaultCases)
	options.ReplayCommand = func(string) string { return "" } // stores the saves, which go with the folder
	result, err := gate.Check(ctx, p, options)
	if err = errors.Join(err, p.Close()); err != nil {
		return nil, err
	}
	return newReport(result, dir, planted)
}

// unpack gives a folder the game's history.
func unpack(dir string) error { return os.CopyFS(config.Default(dir).History, frozen.History) }

// configure raises each planted bug's rule to an error, as some are warnings by default.
func configure(dir string, planted []bugs.Bug) *config.Config {
	cfg := config.Default(dir)
	cfg.Limits, cfg.Severity = config.Limits{Size: game.MaxSize, Depth: game.MaxDepth}, config.Severities{}
	for _, bug := range planted {
		if rule, _ := finding.Find(bug.Rule); rule.Severity == finding.Warning {
			cfg.Severity[bug.Rule] = finding.Error
		}
		if bug.Rule.Fault() == finding.Hang {
			cfg.Target.Timeout = hangTimeout
		}
	}
	return cfg
}

func open(ctx context.Context, dir, test string, planted ...bugs.Bug) (*project.Project, error) {
	cfg := configure(dir, planted)
	target, err := launch.Self(ctx, cfg, test, dir)
	if err != nil {
		return nil, err
	}
	return project.OpenWith(ctx, cfg, target)
}

// newReport takes each finding's save out of dir, and drops the paths that would lead nowhere.
func newReport(result *reports.Result, dir string, planted []bugs.Bug) (*Report, error) {
	report := &Report{Result: result, planted: planted}
	for i := range result.Findings {
		f := &result.Findings[i]
		if f.Input != "" {
			save, err := os.ReadFile(filepath.Join(dir, f.Input))
			if err != nil {
				return nil, err
			}
			report.saves = append(report.saves, save)
		}
		f.Input, f.InputSize, f.Source = "", 0, ""
	}
	return report, nil
}
