package family

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/play"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/gate/triage"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

var (
	oldBuild    = testcase.Declare(testcase.Check{Name: "old-build", Family: finding.Hostile, Oracle: oracles.OldBuild, InOtherBuild: true})
	environment = testcase.Declare(testcase.Check{Name: "environment", Family: finding.RoundTrip, Oracle: oracles.Environment, InOtherBuild: true})
)

// checkOldBuilds tries the builds that the versions name, and the one that the check is against.
func checkOldBuilds(ctx context.Context, r *Run) error {
	if !r.Wants(finding.Forward) && !r.Wants(finding.Hostile) {
		return nil
	}
	for _, v := range r.Versions {
		if _, listed := r.Project.Config.OldBuilds[v.Label]; !listed || !r.ShareOf(v).Leads() {
			continue
		}
		if r.IsLate() {
			r.Notes.HadNoTime("old build", v.Label, "it")
			continue
		}
		err := checkListedBuild(ctx, r, v)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			r.Notes.LeftUndone("the old build of version %s was not tested: %v", v.Label, r.Project.Explain(ctx, r.Project.Config.OldBuilds[v.Label].Ref, err))
		}
	}
	switch {
	case r.Against == "" || !r.ShareOf(r.Versions.Current()).Leads():
	case r.IsLate():
		r.Notes.HadNoTime("the build at "+r.Against, "", "it")
	default:
		checkBase(ctx, r)
	}
	return ctx.Err()
}

func checkListedBuild(ctx context.Context, r *Run, v *project.Version) error {
	r.Progress("building version " + v.Label)
	old, err := r.Project.Build(ctx, project.VersionPrefix+v.Label)
	if err != nil {
		return err
	}
	if old.Version != v.Label {
		return fmt.Errorf("it writes version %s", old.Version)
	}
	return checkOldBuild(ctx, r, old)
}

// checkOldBuild gives today's build the old one's saves, and the old one today's.
func checkOldBuild(ctx context.Context, r *Run, old *project.Build) error {
	if v := r.Versions.Find(old.Version); r.Wants(finding.Forward) && !v.Retired {
		if err := loadWrittenBy(ctx, r, old, v); err != nil {
			return err
		}
	}
	if r.Wants(finding.Hostile) {
		if err := r.runOwed(ctx, "today's saves in "+old.Name, inOtherBuild(r, r.Versions.Current(), oldBuild, "build", old.Name)); err != nil {
			return err
		}
	}
	return noteBuild(ctx, r, old)
}

// loadWrittenBy has an old build write saves for today's to load. It is given generated states, play, and stored saves.
func loadWrittenBy(ctx context.Context, r *Run, old *project.Build, v *project.Version) error {
	const forCommands, forLongLived, mostPlays = 24, 200, 16
	count := forCommands
	if old.Abilities().LongLived && r.Abilities().LongLived {
		count = forLongLived
	}
	count = min(count, cmp.Or(r.Cases, count))
	blank := testcase.Case{Check: testcase.Forward, Case: oracles.Case{Version: v.Label}, Writer: old}
	written := func(requests []target.Request) (jobs []testcase.Job) {
		for _, request := range requests {
			if c, err := r.WrittenBy(ctx, blank, request); err == nil {
				jobs = append(jobs, testcase.Ready(c)...)
			}
		}
		return jobs
	}
	source, tally := r.Source(v), r.Valid.Tally(v)
	var jobs []testcase.Job
	for i := 0; source != nil && i < count; i++ {
		jobs = append(jobs, source.Job(blank, i))
	}
	var plays []target.Request
	for i := 0; old.Abilities().Can(target.OpSave) && i < min(count, mostPlays); i++ {
		actions := play.Actions(play.Draw(old.Abilities(), r.Seed, i))
		plays = append(plays, target.Request{Script: append(actions, target.Step{Op: target.OpSave})})
	}
	before, wasStopped := tally.Judged, tally.Stopped
	err := r.Valid.Run(ctx, "saves that "+old.Name+" writes", v, append(jobs, written(plays)...))
	// A game may refuse every save that was generated from a guessed schema.
	if err == nil && (source == nil || tally.Judged == before) {
		err = r.Valid.Run(ctx, "stored saves that "+old.Name+" writes again", v, written(r.StoredUpTo(v, count)))
	}
	if err == nil && tally.Judged == before && !wasStopped && !r.IsLate() {
		err = errors.New("it wrote no save that it loads itself; it has to run, and its version needs a schema or stored saves that it loads")
	}
	return cmp.Or(ctx.Err(), err)
}

// inOtherBuild puts a version's first cases, or failing those its stored saves, to a check that costs several loads each.
func inOtherBuild(r *Run, v *project.Version, check *testcase.Check, key, name string) (jobs []testcase.Job) {
	const forCommands, forLongLived = 8, 64
	most := forCommands
	if r.Abilities().LongLived {
		most = forLongLived
	}
	most = min(most, cmp.Or(r.Cases, most))
	detail := schema.Object(schema.Member{Key: key, Value: schema.String(name)})
	for i := 0; r.Source(v) != nil && i < most; i++ {
		jobs = append(jobs, r.Source(v).Job(testcase.Case{Check: check, Case: oracles.Case{Version: v.Label, Detail: detail}}, i))
	}
	for _, stored := range v.Saves {
		if c, err := r.StoredCase(v, stored); err == nil && len(jobs) < most {
			c.Check, c.Detail = check, detail
			jobs = append(jobs, testcase.Ready(c)...)
		}
	}
	if jobs == nil {
		r.Notes.Skip(check.Name+" "+name, v.Label, "it needs a schema in a format that can be written, or stored saves")
	}
	return jobs
}

// noteBuild gives the old build one save of each version, for the report.
func noteBuild(ctx context.Context, r *Run, old *project.Build) error {
	row := reports.Build{Kind: r.Project.Config.Kind, Name: old.Name, Version: old.Version, Commit: old.Commit}
	losesToday := r.Found.Any(func(g *triage.Group) bool {
		return g.Rule == finding.HostileOldBuildLoses && g.Best().CauseName == old.Name
	})
	for _, v := range r.Versions {
		status, err := statusIn(ctx, old, sampleOf(ctx, r, v))
		if err != nil {
			return err
		}
		if status == finding.StatusLoads && v.IsCurrent && losesToday {
			status = finding.StatusLosesData
		}
		row.Saves = append(row.Saves, reports.BuildVerdict{Version: v.Label, Status: status})
	}
	r.Builds = append(r.Builds, row)
	return nil
}

func statusIn(ctx context.Context, old *project.Build, save formats.Save) (finding.Status, error) {
	if save == nil {
		return finding.StatusUntested, nil
	}
	outcome, err := old.Run(ctx, target.Request{Save: save})
	switch outcome.Status {
	case target.Loaded:
		return finding.StatusLoads, err
	case target.Refused, target.Recovered:
		return finding.StatusRefused, err
	default:
		return finding.StatusCrashes, err
	}
}

// sampleOf returns one save of a version, or nil.
func sampleOf(ctx context.Context, r *Run, v *project.Version) (save formats.Save) {
	if len(v.Saves) > 0 {
		save, _, _ = r.Project.Store.Read(v.Saves[0])
	} else if source := r.Source(v); source != nil {
		save, _ = r.Write(ctx, v, source.At(testcase.Fullest), false)
	}
	return save
}

func checkEnvironments(ctx context.Context, r *Run) error {
	for _, e := range r.Project.Config.Target.Environments {
		if _, err := r.Project.Build(ctx, oracles.EnvironmentPrefix+e.Name); err != nil {
			return fmt.Errorf("the environment %s: %w", e.Name, err)
		}
		var jobs []testcase.Job
		for _, v := range slices.Backward(r.Versions) {
			if !v.Retired && !r.Valid.Tally(v).Stopped && r.ShareOf(v).HasAny() {
				jobs = append(jobs, inOtherBuild(r, v, environment, "environment", e.Name)...)
			}
		}
		if err := r.runAll(ctx, "environment "+e.Name, jobs); err != nil {
			return err
		}
	}
	return nil
}
