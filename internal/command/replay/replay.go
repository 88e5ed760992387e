// Package replay runs stored findings again.
package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/base/parallel"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/gate/accept"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
)

// Run replays the stored findings with these ids, or all of them, each on its own kind's target.
func Run(ctx context.Context, kinds project.Kinds, ids []string, options run.Options) (*reports.Replay, error) {
	if len(kinds) == 1 && kinds[0].Game.Target == nil {
		return nil, errNoTarget
	}
	wanted, err := Find(kinds, ids)
	if err != nil {
		return nil, err
	}
	all := &reports.Replay{Findings: []reports.Replayed{}}
	for _, p := range kinds {
		replayed, err := runKind(ctx, p, wanted[p], options)
		if err != nil {
			return nil, p.Config.InKind(err)
		}
		all.Findings = append(all.Findings, replayed...)
	}
	all.OK = !slices.ContainsFunc(all.Findings, func(f reports.Replayed) bool { return f.Status != reports.Fixed })
	return all, nil
}

var errNoTarget = errors.New("there is no target to replay findings on; add one to the configuration")

// Find returns each kind's stored findings with these ids, or all of them.
func Find(kinds project.Kinds, ids []string) (map[*project.Project][]corpus.Case, error) {
	found := map[*project.Project][]corpus.Case{}
	var known []string
	var unreadable error
	for _, p := range kinds {
		cases, err := p.Store.Cases()
		unreadable = errors.Join(unreadable, err)
		for _, c := range cases {
			known = append(known, c.ID)
			if len(ids) == 0 || slices.Contains(ids, c.ID) {
				found[p] = append(found[p], c)
			}
		}
		slices.SortStableFunc(found[p], func(a, b corpus.Case) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
	}
	if len(ids) == 0 {
		return found, unreadable
	}
	for _, id := range ids {
		if !slices.Contains(known, id) {
			return nil, errors.Join(fmt.Errorf("no stored finding has the id %q%s", id, suggest.Hint(id, known)), unreadable)
		}
	}
	return found, nil
}

func runKind(ctx context.Context, p *project.Project, cases []corpus.Case, options run.Options) ([]reports.Replayed, error) {
	r, err := testcase.NewRunner(p, options)
	if err != nil {
		return nil, err
	}
	if len(cases) > 0 && p.Game.Target == nil {
		return nil, errNoTarget
	}
	replayed := make([]reports.Replayed, len(cases))
	_, err = parallel.Do(ctx, r.Jobs, len(cases), func(i int) error {
		c := cases[i]
		failure, err := One(ctx, r, c)
		replayed[i] = reports.Replayed{ID: c.ID, Kind: p.Config.Kind, Rule: c.Rule, Version: c.Version, Path: c.Path, Status: reports.Fixed}
		if obsolete, is := errors.AsType[*Obsolete](err); is {
			replayed[i].Status, replayed[i].Detail = reports.NotReplayed, obsolete.Reason
			return nil
		}
		if failure != nil {
			replayed[i].Status, replayed[i].Finding = reports.StillFailing, &failure.Finding
		}
		return err
	})
	return replayed, err
}

// Obsolete is the error for a stored finding that the game of this history cannot be given.
type Obsolete struct{ Reason string }

func (o *Obsolete) Error() string { return o.Reason }

// One replays a stored finding in a fresh process. It returns nil if the finding is fixed.
func One(ctx context.Context, r *testcase.Runner, stored corpus.Case) (*oracles.Failure, error) {
	c, err := r.Restore(stored)
	if err != nil {
		return nil, &Obsolete{err.Error()}
	}
	c.Fresh = true
	result, err := r.Run(ctx, c)
	if err == nil && !result.Applied {
		return nil, &Obsolete{"its check no longer applies to this version"}
	}
	for _, f := range result.Verdict.Failures {
		if !shows(r.Project.Config, f, stored) {
			continue
		}
		f.Path = stored.Path
		f.Finding = r.Project.Finish(f.Finding)
		f.ID, f.InputSize = stored.ID, stored.Save.Size()
		f.Input = r.Project.InHistory("findings/" + stored.ID + "/input")
		if !stored.Save.IsFolder() {
			f.Input += stored.Extension
		}
		return &f, err
	}
	return nil, err
}

// shows reports whether a failure is the stored finding's fault, or keeps that from showing.
func shows(cfg *config.Config, f oracles.Failure, stored corpus.Case) bool {
	isError := f.Severity == finding.Error || cfg.Severity.Of(f.Finding) == finding.Error
	isInLostStruct := stored.Rule.IsAboutValue() && strings.HasPrefix(f.Path, stored.Path+"/")
	return isError && !accept.WaiversOf(cfg).CoverByKey(f.Finding) && (f.Fatal || f.Rule == finding.HostileCrash || f.Path == stored.Path || isInLostStruct)
}
