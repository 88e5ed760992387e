package demo

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/compatcheck/compatcheck/internal/command/replay"
	"github.com/compatcheck/compatcheck/internal/demo/bugs"
	"github.com/compatcheck/compatcheck/internal/gate"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
)

var (
	seeds        = flag.Int64("seeds", 0, "check each bug with default settings on this many seeds")
	correctSeeds = flag.Int64("correct-seeds", -1, "check the correct game on this many seeds (default: as -seeds)")
	firstSeed    = flag.Int64("first-seed", 1, "the first of those seeds")
	ownFamily    = flag.Bool("own-family", false, "with -seeds, run only the family of each bug's rule, which is much quicker")
	bugPattern   = flag.String("bugs", "", "with -seeds, only the bugs whose name or rule matches this expression")
)

// accompanied counts the runs in which a bug gave more than one error.
var accompanied atomic.Int64

// A series is one build on a range of seeds.
type series struct {
	name    string
	planted []bugs.Bug
	// outcomes has an error for each seed that went wrong.
	outcomes []error
}

func plannedSeries(t *testing.T) []series {
	pattern, err := regexp.Compile(*bugPattern)
	require.NoError(t, err)
	if *correctSeeds < 0 {
		*correctSeeds = *seeds
	}
	all := []series{{name: "the correct game", outcomes: make([]error, *correctSeeds)}}
	for _, bug := range bugs.All() {
		if *seeds > 0 && (pattern.MatchString(bug.Name) || pattern.MatchString(string(bug.Rule))) {
			all = append(all, series{bug.Name, []bugs.Bug{bug}, make([]error, *seeds)})
		}
	}
	return all
}

func TestSeeds(t *testing.T) {
	if *seeds <= 0 && *correctSeeds <= 0 {
		t.Skip("give -seeds N or -correct-seeds N")
	}
	all := plannedSeries(t)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range all {
		for i := range s.outcomes {
			group.Go(func() error {
				s.outcomes[i] = runSeed(t.Context(), *firstSeed+int64(i), s.planted)
				return nil
			})
		}
	}
	require.NoError(t, group.Wait())

	misses := 0
	for _, s := range all[1:] {
		misses += s.tally(t)
	}
	runs := (len(all) - 1) * int(*seeds)
	fmt.Printf("%d bugs on %d seeds: %d of %d found and replayed, %d of them with a further error\n",
		len(all)-1, *seeds, runs-misses, runs, accompanied.Load())
	fmt.Printf("the correct game on %d seeds: %d with a finding\n", *correctSeeds, all[0].tally(t))
}

// tally reports the seeds that went wrong in one line, with the first one's cause.
func (s series) tally(t *testing.T) int {
	var wrong []int64
	for i, err := range s.outcomes {
		if err != nil {
			wrong = append(wrong, *firstSeed+int64(i))
		}
	}
	if len(wrong) > 0 {
		t.Errorf("%s, seeds %v: %v", s.name, wrong, s.outcomes[wrong[0]-*firstSeed])
	}
	return len(wrong)
}

// runSeed runs the gate, and replays a planted bug's finding.
func runSeed(ctx context.Context, seed int64, planted []bugs.Bug) (err error) {
	dir, err := os.MkdirTemp("", "compatcheck-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := unpack(dir); err != nil {
		return err
	}
	p, err := open(ctx, dir, testName(planted), planted...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.Close()) }()
	options := run.Options{Seed: seed, Cases: defaultCases, Jobs: 1, ReplayCommand: func(id string) string { return id }}
	if *ownFamily && len(planted) > 0 {
		options.Only = []string{string(planted[0].Family())}
	}
	result, err := gate.Check(ctx, p, options)
	if err != nil || (len(planted) == 0 && len(result.Findings) == 0) {
		return err
	}
	if len(planted) == 0 {
		return fmt.Errorf("%s %s: %s", result.Findings[0].Rule, result.Findings[0].Path, result.Findings[0].Message)
	}
	found, err := findingOf(planted[0], result)
	if err != nil {
		return err
	}
	if _, places := errorsIn(result); len(places) > 1 {
		accompanied.Add(1)
		fmt.Printf("%s, seed %d: %q\n", planted[0].Name, seed, places)
	}
	return replays(ctx, p, found.Replay, options)
}

// replays passes a static finding, which stores no case and so has no id to replay.
func replays(ctx context.Context, p *project.Project, id string, options run.Options) error {
	if id == "" {
		return nil
	}
	replay, err := replay.Run(ctx, project.Kinds{p}, []string{id}, options)
	if err == nil && replay.Findings[0].Status != "still-failing" {
		err = fmt.Errorf("its replay is %s", replay.Findings[0].Status)
	}
	return err
}
