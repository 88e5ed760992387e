package doctor

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// trySaves gives a few of today's saves to two processes, and compares what they make of them.
func trySaves(ctx context.Context, r *testcase.Runner, status *reports.TargetStatus) error {
	current := r.Versions.Current()
	cases, err := samples(ctx, r, current)
	if err != nil {
		return err
	}
	if len(cases) == 0 {
		status.Problems = []string{fmt.Sprintf("There is no save to try: give version %s a schema, or put a save in %s.", current.Label, r.Project.InHistory(current.Label+"/saves"))}
		return nil
	}
	first, problem, err := resaveAll(ctx, r, cases)
	if err != nil || problem != "" {
		status.Problems = []string{problem}
		if !r.Project.Config.Target.RealHome {
			status.Notes = append(status.Notes, "The game runs with an empty home folder of its own. If it needs a file in yours, set target.home to real.")
		}
		return err
	}
	// A clock that counts seconds has to tick.
	time.Sleep(1100 * time.Millisecond)
	second, problem, err := resaveAll(ctx, r, cases)
	if err != nil || problem != "" {
		status.Problems = []string{"The same save worked in one process and not in the next. " + problem}
		return err
	}
	status.Saves = len(cases)
	if r.IsLearned(current.Label) {
		return nil // its trace finds what varies, and no schema has to say so
	}
	if current.Schema == nil || !first[0].Exists() {
		status.Notes = append(status.Notes, "Volatile fields and unordered lists were not looked for: that needs a schema and a format that can be read.")
		return nil
	}
	found := proposals{project: r.Project, schema: current.Schema}
	for i, c := range cases {
		found.compare(c.Value, first[i], second[i])
	}
	status.Proposals = found.all
	return nil
}

// samples puts stored saves first, which the game surely wrote.
func samples(ctx context.Context, r *testcase.Runner, v *project.Version) ([]testcase.Case, error) {
	const mostStored = 2
	source, err := r.OpenSource(ctx, v)
	if err != nil {
		return nil, err
	}
	cases := r.StoredCases(v)
	cases = cases[:min(len(cases), mostStored)]
	if err := r.Calibrate(ctx, v); err != nil || source == nil {
		return cases, err
	}
	values, err := source.Samples()
	for _, value := range values {
		cases = append(cases, testcase.Of(testcase.RoundTrip, v, value))
	}
	return cases, err
}

// resaveAll returns the state that a new process has after each case, or what went wrong with one.
func resaveAll(ctx context.Context, r *testcase.Runner, cases []testcase.Case) (states []schema.Value, problem string, err error) {
	for i, c := range cases {
		c.Fresh, c.Thorough, c.Traced = i == 0, false, true // the trace is for check
		result, err := r.Run(ctx, c)
		if err != nil {
			return nil, "", err
		}
		if f, isFatal := result.Fatal(); isFatal {
			save := cmp.Or(c.File, "one generated from the schema of version "+c.Version)
			problem = fmt.Sprintf("%s\nSave: %s\nFix: %s.", f.Message, save, f.Fix)
			if f.Output != "" {
				problem += "\nIt printed:\n" + process.Excerpt(f.Output)
			}
			return nil, problem, nil
		}
		states = append(states, result.Verdict.State)
	}
	return states, "", nil
}
