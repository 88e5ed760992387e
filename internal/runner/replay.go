package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/reports"
)

// storedFindings returns the trials of earlier findings, by version.
func (r *run) storedFindings() map[string][]trial {
	cases, err := r.store.Cases()
	if err != nil {
		r.leftUndone("a stored finding was not replayed: %v", err)
	}
	trials := map[string][]trial{}
	for _, c := range cases {
		t, err := r.trialOf(c)
		if err != nil {
			r.skip("stored finding", c.Version, "%s: %v", c.ID, err)
		} else if r.wants(checks[t.check].family) {
			trials[c.Version] = append(trials[c.Version], t)
		}
	}
	return trials
}

// Replay runs the stored findings with these ids again, or all of them.
func (p *Project) Replay(ctx context.Context, ids []string, options Options) (*reports.Replay, error) {
	r, err := p.newRun(options)
	if err != nil {
		return nil, err
	}
	if p.game.Target == nil {
		return nil, errors.New("there is no target to replay findings on; add one to the configuration")
	}
	cases, err := r.casesWith(ids)
	if err != nil {
		return nil, err
	}
	replay := &reports.Replay{Findings: make([]reports.Replayed, len(cases))}
	_, err = inParallel(ctx, r.Jobs, len(cases), func(i int) (err error) {
		replay.Findings[i], err = r.replay(ctx, cases[i])
		return err
	})
	replay.OK = !slices.ContainsFunc(replay.Findings, func(f reports.Replayed) bool { return f.Status != "fixed" })
	return replay, err
}

func (r *run) casesWith(ids []string) ([]corpus.Case, error) {
	all, unreadable := r.store.Cases()
	if len(ids) == 0 {
		return all, unreadable
	}
	var cases []corpus.Case
	var known []string
	for _, c := range all {
		known = append(known, c.ID)
	}
	for _, id := range ids {
		i := slices.Index(known, id)
		if i < 0 {
			return nil, errors.Join(noSuchFinding(id, known), unreadable)
		}
		cases = append(cases, all[i])
	}
	return cases, nil
}

func noSuchFinding(id string, known []string) error {
	return fmt.Errorf("no stored finding has the id %q%s", id, suggest.Hint(id, known))
}

func (r *run) replay(ctx context.Context, c corpus.Case) (reports.Replayed, error) {
	replayed := reports.Replayed{ID: c.ID, Kind: r.config.Kind, Rule: c.Rule, Version: c.Version, Path: c.Path, Status: "fixed"}
	t, err := r.trialOf(c)
	if err != nil {
		replayed.Status, replayed.Detail = "error", err.Error()
		return replayed, nil
	}
	t.Fresh = true
	h, err := r.hear(ctx, t)
	if !h.applied {
		replayed.Status, replayed.Detail = "error", "its check no longer applies to this version"
	}
	for _, f := range h.verdict.Failures {
		isError := f.Severity == finding.Error || r.config.Severity.Of(f.Finding) == finding.Error
		if isError && !r.isWaivedByKey(f.Finding) && (f.Fatal || f.Path == c.Path || (strings.HasPrefix(f.Path, c.Path+"/") && slices.Contains(aboutValues, c.Rule))) {
			f.Path = c.Path
			found := r.finish(f.Finding)
			found.ID, found.InputSize = c.ID, c.Save.Size()
			found.Input = r.inHistory("findings/" + c.ID + "/input" + c.Extension)
			if c.Save.IsFolder() {
				found.Input = strings.TrimSuffix(found.Input, c.Extension)
			}
			replayed.Status, replayed.Finding = "still-failing", &found
			break
		}
	}
	return replayed, err
}
