package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

const (
	checkOldBuild    = "old-build"
	checkEnvironment = "environment"
)

var otherChecks = map[string]judge{
	checkOldBuild:    {"hostile", oracles.OldBuild},
	checkEnvironment: {"roundtrip", oracles.Environment},
}

// checkOldBuilds hears the builds that the versions name, and the one that the check is against.
func (r *run) checkOldBuilds(ctx context.Context) error {
	if !r.wants("forward") && !r.wants("hostile") {
		return nil
	}
	for _, v := range r.versions {
		if _, listed := r.config.OldBuilds[v.Label]; !listed {
			continue
		}
		err := r.checkListedBuild(ctx, v)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			r.leftUndone("the old build of version %s was not tested: %v", v.Label, err)
		}
	}
	if r.Against != "" {
		r.checkBase(ctx)
	}
	return ctx.Err()
}

func (r *run) checkListedBuild(ctx context.Context, v *version) error {
	r.Progress("building version " + v.Label)
	old, err := r.other(ctx, versionPrefix+v.Label)
	if err != nil {
		return err
	}
	if old.version != v.Label {
		return fmt.Errorf("it writes version %s", old.version)
	}
	return r.hearOldBuild(ctx, old, v)
}

func (r *run) hearOldBuild(ctx context.Context, old *other, v *version) error {
	if r.wants("forward") && !v.retired {
		if err := r.hearWitness(ctx, old, v); err != nil {
			return err
		}
	}
	if r.wants("hostile") {
		if err := r.hearAll(ctx, "today's saves in "+old.name, r.fewCases(r.current(), checkOldBuild, "build", old.name)); err != nil {
			return err
		}
	}
	return r.noteBuild(ctx, old)
}

// fewCases puts a version's first cases, or failing those its stored saves, to a check that costs several loads each.
func (r *run) fewCases(v *version, check, key, name string) (jobs []job) {
	const forCommands, forLongLived = 8, 64
	detail, most := schema.Object(schema.Member{Key: key, Value: schema.String(name)}), forCommands
	if r.game.Target.Abilities().LongLived {
		most = forLongLived
	}
	most = min(most, cmp.Or(r.Cases, most))
	s := r.sources[v]
	for i := 0; s != nil && i < most; i++ {
		jobs = append(jobs, func() (trial, error) {
			value, err := s.cases.At(i)
			return trial{check: check, Case: oracles.Case{Version: v.Label, Value: value, Detail: detail}}, err
		})
	}
	for _, stored := range v.Saves {
		if t, err := r.storedTrial(v, stored); err == nil && len(jobs) < most {
			t.check, t.Detail = check, detail
			jobs = append(jobs, ready([]trial{t})...)
		}
	}
	if jobs == nil {
		r.skip(check+" "+name, v.Label, "it needs a schema in a format that can be written, or stored saves")
	}
	return jobs
}

// noteBuild gives the old build one save of each version, for the report.
func (r *run) noteBuild(ctx context.Context, old *other) error {
	row := reports.Build{Kind: r.config.Kind, Name: old.name, Version: old.version, Commit: old.commit}
	losesToday := slices.ContainsFunc(r.leads, func(l *lead) bool { return l.Rule == finding.HostileOldBuildLoses && l.best().CauseName == old.name })
	for _, v := range r.versions {
		status := "untested"
		if save := r.sampleOf(ctx, v); save != nil {
			outcome, err := old.Run(ctx, target.Request{Save: save})
			if err != nil {
				return err
			}
			status = cmp.Or(map[target.Status]string{target.Loaded: "loads", target.Refused: "refused", target.Recovered: "refused"}[outcome.Status], "crashes")
		}
		if status == "loads" && v == r.current() && losesToday {
			status = "loses-data"
		}
		row.Saves = append(row.Saves, reports.BuildVerdict{Version: v.Label, Status: finding.Status(status)})
	}
	r.builds = append(r.builds, row)
	return nil
}

func (r *run) checkEnvironments(ctx context.Context) error {
	for _, environment := range r.config.Target.Environments {
		if _, err := r.other(ctx, oracles.EnvironmentPrefix+environment.Name); err != nil {
			return fmt.Errorf("the environment %s: %w", environment.Name, err)
		}
		var jobs []job
		for _, v := range slices.Backward(r.versions) {
			if !v.retired && !r.tallies[v].stopped {
				jobs = append(jobs, r.fewCases(v, checkEnvironment, "environment", environment.Name)...)
			}
		}
		if err := r.hearAll(ctx, "environment "+environment.Name, jobs); err != nil {
			return err
		}
	}
	return nil
}
