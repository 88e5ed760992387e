// Package demo runs the gate on a built-in game, with or without seeded bugs.
//
// The gate sees the game as it sees any other: through worker processes, which
// alone know what was planted.
package demo

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"text/tabwriter"
	"time"

	frozen "github.com/compatcheck/compatcheck/corpus/demo"
	"github.com/compatcheck/compatcheck/internal/base/termtext"
	"github.com/compatcheck/compatcheck/internal/demo/bugs"
	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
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
	_ = p.Close() // the result stands
	if err != nil {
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

// A worker is started at a "test", and the demo's is named after its bugs: demo/panic/wrong-skip.
const workerName = "demo"

// smallStack is ample for this game, and makes an overflow quick.
const smallStack = 1 << 20

func testName(planted []bugs.Bug) string {
	name := workerName
	for _, bug := range planted {
		name += "/" + bug.Name
	}
	return name
}

// workerTest returns the parts of the name that this process was started at, if it is a worker.
func workerTest() []string {
	if !worker.IsWorker() || len(os.Args) != 2 {
		return nil
	}
	return strings.Split(strings.NewReplacer("-test.run=", "", "^", "", "$", "").Replace(os.Args[1]), "/")
}

// ServeIfWorker runs the game, and never returns, in a process that [Check]
// started. A program that calls Check must call this first.
func ServeIfWorker() {
	names := workerTest()
	if len(names) == 0 || names[0] != workerName {
		return
	}
	var planted []bugs.Bug
	for _, name := range names[1:] {
		bug, err := bugs.Named(name)
		exitOn(err)
		planted = append(planted, bug)
	}
	described, err := bugs.Game(planted...)
	exitOn(err)
	load := described.Load
	described.Load = func(data []byte) (any, error) {
		defer debug.SetMaxStack(debug.SetMaxStack(smallStack)) // or what follows a load would differ from a fresh worker's
		return load(data)
	}
	runtime.GOMAXPROCS(1) // the game has one thread, and idle ones would spin between requests
	worker.Serve(described)
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

// A Report is the result of a check, with what the demo adds to it in text.
type Report struct {
	Result *reports.Result

	planted []bugs.Bug
	saves   [][]byte
}

// WriteText writes the result, between what was done and what to try next.
func (r *Report) WriteText(w io.Writer, style reports.Style) error {
	var text strings.Builder
	fmt.Fprintf(&text, "The demo put saves of all %d versions of a small built-in game through its loader.\n", game.Version)
	for _, bug := range r.planted {
		fmt.Fprintf(&text, "Planted bug: %s\n", bug.Mistake)
	}
	text.WriteString("\n")
	if err := r.Result.WriteText(&text, style); err != nil {
		return err
	}
	for _, save := range r.saves {
		fmt.Fprintf(&text, "\nThe smallest save that shows it (%d bytes):\n  %s\n", len(save), excerpt(save))
	}
	if len(r.planted) == 0 {
		text.WriteString("\nNow break the game: `compatcheck demo --bug old-key-ignored`. `compatcheck demo --list` has more bugs.\n")
	} else {
		text.WriteString("\nTry another from `compatcheck demo --list`, or start on your own game with `compatcheck init`.\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func excerpt(save []byte) string {
	const longest = 1200
	if len(save) > longest {
		return excerpt(save[:longest]) + "..."
	}
	return strings.Join(termtext.Lines(string(save)), " ")
}

// A List names the bugs that can be planted.
type List struct {
	Bugs []bugs.Bug `json:"bugs"`
}

// WriteText writes the bugs under their kinds.
func (l List) WriteText(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for i, bug := range l.Bugs {
		if i == 0 || bug.Kind != l.Bugs[i-1].Kind {
			fmt.Fprintf(table, "%s\n", bug.Kind)
		}
		fmt.Fprintf(table, "  %-21s\t%-21s\t%s\n", bug.Name, bug.Rule, bug.Mistake)
	}
	fmt.Fprint(table, "\nPlant one with `compatcheck demo --bug NAME`.\n")
	return table.Flush()
}
