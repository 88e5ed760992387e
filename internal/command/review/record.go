package review

import (
	"context"
	"reflect"
	"slices"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/command/tracing"
	"github.com/compatcheck/compatcheck/internal/gate/accept"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/trace"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// Unrecorded returns the versions that are learned from the loader, and have no record.
func (r *Review) Unrecorded() (labels []string) {
	if r.hasRecorded {
		return nil // what is left has no save that loads
	}
	for _, p := range r.Kinds {
		runner, _ := testcase.NewRunner(p, r.Options) // a mistake in the options has ended the command
		for _, v := range p.Versions {
			if !runner.HasRecord(v) && runner.IsLearned(v.Label) {
				labels = append(labels, v.Label)
			}
		}
	}
	return labels
}

// Record traces every version anew, and records all that loses nothing.
func (r *Review) Record(ctx context.Context) error {
	for _, p := range r.Kinds {
		if p.Game.Target == nil {
			return p.Config.InKind(tracing.ErrNoTarget)
		}
		if err := r.recordKind(ctx, p); err != nil {
			return p.Config.InKind(err)
		}
	}
	r.hasRecorded = true
	r.Open = slices.DeleteFunc(slices.Clone(r.Open), Question.losesNothing)
	return nil
}

// recordKind writes nothing until every version is traced, as each record is made with the others' saves in view.
func (r *Review) recordKind(ctx context.Context, p *project.Project) error {
	options := r.Options
	options.Rerecord = true
	runner, err := testcase.NewRunnerWithPolicy(p, options)
	if err != nil {
		return err
	}
	records := map[string]corpus.Trace{}
	var faults []accept.Fault
	for _, v := range p.Versions {
		if v.Retired {
			continue
		}
		traced, found, err := traceOf(ctx, runner, v)
		if err != nil {
			return err
		}
		faults = append(faults, found...)
		isOpen := func(place trace.Place) bool {
			return slices.ContainsFunc(found, func(f accept.Fault) bool {
				return (schema.IsAt(place.Path, f.Path) || schema.IsAt(f.Path, place.Path)) && !runner.Policy.Accepts(f.Failure, f.CaseID)
			})
		}
		if len(traced.Traced) > 0 {
			before, _ := p.Store.Trace(v.Label) // one that is damaged is replaced
			records[v.Label] = traced.Record(before, func(place trace.Place) bool { return !isOpen(place) })
		}
	}
	for _, v := range p.Versions {
		if record, isTraced := records[v.Label]; isTraced {
			if err := r.write(p, v.Label, record); err != nil {
				return err
			}
		}
	}
	return r.forgetMended(p, runner.Policy.Baseline.Mended(faults))
}

func traceOf(ctx context.Context, runner *testcase.Runner, v *project.Version) (*trace.Trace, []accept.Fault, error) {
	if err := runner.Prepare(ctx, v); err != nil {
		return nil, nil, err
	}
	result, err := runner.Run(ctx, testcase.Case{Check: testcase.Traced, Case: oracles.Case{Version: v.Label}})
	if err != nil {
		return nil, nil, err
	}
	var faults []accept.Fault
	for _, f := range result.Verdict.Failures {
		faults = append(faults, accept.Fault{Failure: f, CaseID: accept.OfTrace})
	}
	traced, err := runner.Trace(ctx, v.Label)
	if err == nil {
		err = traced.Repeat(ctx) // so that the record holds no value that follows the clock
	}
	return traced, faults, err
}

func (r *Review) write(p *project.Project, version string, record corpus.Trace) error {
	for _, stored := range p.Versions.Find(version).Saves {
		if stored.Unwritten == nil {
			continue
		}
		// The record is of these very saves, and the game's next examples may have other ids, dates and dice.
		if err := p.Store.WriteSave(stored); err != nil {
			return err
		}
		r.wrote(p.InHistory(stored.Path))
	}
	before, _ := p.Store.Trace(version)
	file, err := p.Store.WriteTrace(version, record)
	if err != nil {
		return err
	}
	after, err := p.Store.Trace(version)
	if !reflect.DeepEqual(before, after) {
		r.wrote(p.InHistory(file))
	}
	return err
}

// forgetMended takes back what was accepted of the faults that are gone, so that they cannot come back unseen.
func (r *Review) forgetMended(p *project.Project, mended []corpus.Known) error {
	all, err := p.Store.Accepted()
	if err != nil || len(mended) == 0 {
		return err
	}
	r.wrote(p.InHistory(corpus.AcceptedFile))
	return p.Store.WriteAccepted(slices.DeleteFunc(all, func(a corpus.Accepted) bool { return slices.Contains(mended, a.Known) }))
}

// amend records the changes at some paths of each version, and no others.
func (r *Review) amend(ctx context.Context, p *project.Project, paths map[string][]string) error {
	runner, err := testcase.NewRunner(p, r.Options)
	if err != nil {
		return err
	}
	for _, v := range p.Versions {
		if paths[v.Label] == nil || p.Game.Target == nil {
			continue
		}
		traced, _, err := traceOf(ctx, runner, v)
		if err != nil {
			return err
		}
		record, err := p.Store.Trace(v.Label)
		if err == nil && record != nil {
			err = r.write(p, v.Label, traced.Amended(*record, paths[v.Label]))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
