// Command compatcheck proves that a game's old saves still load.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/compatcheck/compatcheck/internal/base/headroom"
	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/base/progress"
	"github.com/compatcheck/compatcheck/internal/demo"
	_ "github.com/compatcheck/compatcheck/internal/format/all"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/results/redact"
	"github.com/compatcheck/compatcheck/internal/results/reportfile"
)

const (
	exitFindings  = 1
	exitCannotRun = 2
)

// gcPercent trades memory for time, as a run makes many values and keeps few.
const gcPercent = 300

// These end a command that has printed its result, and only choose the exit code.
var (
	errFindings = errors.New("errors were found")
	errReported = errors.New("something could not run")
)

func main() {
	demo.ServeIfWorker()
	os.Exit(execute())
}

func execute() int {
	ctx := untilSignal()
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	app := newApp()
	err := app.root().ExecuteContext(ctx)
	app.progress.Clear()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFindings):
		return exitFindings
	case errors.Is(err, errReported):
		return exitCannotRun
	case ctx.Err() != nil:
		err = errors.New("interrupted")
	}
	app.fail(err)
	return exitCannotRun
}

// stampedVersion is set by the linker in a release's archives.
var stampedVersion string

func version() string {
	var module string
	if info, ok := debug.ReadBuildInfo(); ok {
		module = info.Main.Version
	}
	return cmp.Or(stampedVersion, module, "(devel)")
}

// sameRequest is how far apart two signals may be and still count as one.
// The timeout command, for one, signals the process and then its whole group.
const sameRequest = 200 * time.Millisecond

// untilSignal returns a context that the first signal cancels. A second ends the process.
// The game is in a process group of its own, so a signal reaches it only through the context.
func untilSignal() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	// A log that has gone away is to fail a write, and not to end the run before its files are written.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		<-signals
		first := time.Now()
		cancel()
		for range signals {
			if time.Since(first) > sameRequest {
				os.Exit(exitCannotRun)
			}
		}
	}()
	return ctx
}

// An app holds the flags that all commands share.
type app struct {
	limitFlags limit.Limits
	config     string
	output     string
	writes     []string
	files      []reportfile.File
	kinds      []string
	options    run.Options
	progress   *progress.Line

	// These say what is private. The project is nil if there is none, or it cannot be read.
	project     *config.Config
	scanned     []string
	private     *redact.Redactor
	readPrivate sync.Once
	// showsValues means that what saves hold is what the command was asked for.
	showsValues bool
}

func newApp() *app {
	a := &app{progress: progress.New(os.Stderr)}
	a.progress.Filter = redact.New().Text
	a.options.Progress, a.options.ReplayCommand = a.progress.Set, a.howToReplay
	a.options.ForReport = true
	return a
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "compatcheck",
		Short: "Prove that a game's old saves still load",
		Long: `compatcheck puts saves of every version through the game's own loader, learns
what becomes of each value, and fails on any that is lost or corrupted.

Exit codes: 0 nothing found, 1 errors found, 2 could not run or finish.`,
		Example: `  compatcheck demo                     see it work, with no set-up
  compatcheck init saves/v1 saves/v2   start from real saves
  compatcheck check                    run the gate`,
		Version: version(), SilenceUsage: true, SilenceErrors: true,
		PersistentPreRunE: a.prepare,
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.config, "config", "", "configuration `file` (default: compatcheck.yaml here or above)")
	flags.StringVar(&a.output, "output", "text", "text or json; for check, report, fuzz, merge and demo also markdown, html, junit, sarif or github")
	flags.Int64Var(&a.options.Seed, "seed", 1, "the same seed gives the same saves")
	flags.IntVar(&a.options.Cases, "cases", 0, "generated saves for each version (default: enough to cover the schema; at least 500 for go and serve targets)")
	flags.IntVar(&a.options.Jobs, "jobs", 0, "games to run at once (default: one for each core, or more of a command that mostly waits)")
	flags.StringSliceVar(&a.options.Only, "only", nil, "run only these `families` of rule, such as schema,roundtrip")
	flags.StringSliceVar(&a.kinds, "kind", nil, "only these `kinds` of save, in a project that has several")
	addLimitFlags(root, &a.limitFlags)
	root.AddCommand(a.demoCommand(), a.initCommand(), a.freezeCommand(), a.reporting(a.checkCommand()), a.reviewCommand(), a.traceCommand(), a.reporting(a.reportCommand()), a.reporting(a.fuzzCommand()), a.reporting(a.mergeCommand()), a.replayCommand(), a.bisectCommand(), a.doctorCommand(), a.diffCommand(), a.inspectCommand(), a.conformCommand(), a.scanCommand(), a.explainCommand())
	root.AddCommand(a.fetchCommand(), jsonSchemaCommand())
	a.addCompletion(root)
	return root
}

// prepare comes before every command.
func (a *app) prepare(cmd *cobra.Command, args []string) error {
	if cmd.Flags().Changed("cases") && a.options.Cases < 1 {
		return fmt.Errorf("--cases must be at least 1, not %d", a.options.Cases)
	}
	if err := a.checkFormat(cmd); err != nil {
		return err
	}
	capMemory(cmd)
	a.config = fromHome(a.config)
	a.showsValues = slices.Contains([]string{"inspect", "diff"}, cmd.Name())
	if !slices.Contains([]string{"demo", "explain", "init"}, cmd.Name()) {
		a.project, _ = a.findConfig() // a command that needs one reports the error
	}
	a.progress.Begin()
	return a.checkOutputFiles(cmd, args)
}

// capMemory lets garbage pile up where a command reads its files once. A check reads many in turn, and shares the machine with its games.
func capMemory(cmd *cobra.Command) {
	const usual, ofCheck = 2 << 30, 400 << 20
	switch {
	case os.Getenv("GOMEMLIMIT") != "":
	case cmd.Name() == "check":
		headroom.Cap(ofCheck)
	default:
		headroom.Cap(usual)
	}
}

// fromHome expands the ~ that a finding's replay command may have, as a shell does not in quotes, or on Windows.
func fromHome(path string) string {
	home, err := os.UserHomeDir()
	if err != nil || !strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return path
	}
	return filepath.Join(home, path[1:])
}

var plainArgument = regexp.MustCompile(`^[-\w./\\:]+$`)

func (a *app) howToReplay(id string) string {
	switch {
	case a.config == "":
		return "compatcheck replay " + id
	case plainArgument.MatchString(a.config):
		return fmt.Sprintf("compatcheck replay %s --config %s", id, a.config)
	}
	return fmt.Sprintf("compatcheck replay %s --config %s", id, strconv.Quote(a.config))
}

// addLimitFlags adds the flags that bound reading.
func addLimitFlags(root *cobra.Command, given *limit.Limits) {
	add := func(name, usage string, into *int, parse func(string) (int, error)) {
		root.PersistentFlags().Func(name, usage, func(text string) (err error) {
			*into, err = parse(text)
			return err
		})
	}
	add("max-size", "read no save larger than this `size` (default 512MB)", &given.File, limit.ParseSize)
	add("max-inflated", "read no save that inflates past this `size` (default 512MB)", &given.Inflated, limit.ParseSize)
	add("max-values", "read no save that holds more than this many `values` (default 16000000, and fewer in some formats)", &given.Values, limit.ParseValues)
	add("max-nesting", "read no save nested more than this many `levels` (default 10000)", &given.Nesting, limit.ParseNesting)
}

// findConfig returns the configuration, with the flags' limits before its own.
func (a *app) findConfig() (*config.Config, error) {
	cfg, err := config.Locate(a.config)
	if err == nil {
		cfg.OverrideReading(a.limitFlags)
	}
	return cfg, err
}

// limits is for a command that needs no project, and takes a sound one's limits where no flag gives them.
func (a *app) limits() limit.Limits {
	if a.project == nil {
		return a.limitFlags
	}
	return a.project.Reading
}
