package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/results"
	"github.com/compatcheck/compatcheck/reports"
)

// ChooseKinds returns the configurations of the named kinds of save, or of all.
func ChooseKinds(cfg *config.Config, names []string) ([]*config.Config, error) {
	var known []string
	var chosen []*config.Config
	for _, kind := range cfg.Kinds() {
		known = append(known, kind.Kind)
		if len(names) == 0 || slices.Contains(names, kind.Kind) {
			chosen = append(chosen, kind)
		}
	}
	for _, name := range names {
		if known[0] == "" {
			return nil, errors.New("--kind: the configuration has no kinds")
		}
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("--kind: there is no kind %q%s", name, suggest.Hint(name, known))
		}
	}
	return chosen, nil
}

// A Suite is a project for each kind of save. It gives one result for them all.
type Suite struct{ projects []*Project }

// OpenKinds opens the named kinds of save, or all.
func OpenKinds(ctx context.Context, cfg *config.Config, names []string) (*Suite, error) {
	kinds, err := ChooseKinds(cfg, names)
	if err != nil {
		return nil, err
	}
	s := &Suite{}
	for _, kind := range kinds {
		p, err := Open(ctx, kind)
		if err != nil {
			return nil, errors.Join(inKind(kind, err), s.Close())
		}
		p.withAllKinds = len(kinds) == len(cfg.Kinds())
		s.projects = append(s.projects, p)
	}
	return s, nil
}

func inKind(cfg *config.Config, err error) error {
	if err == nil || cfg.Kind == "" {
		return err
	}
	return fmt.Errorf("kind %s: %w", cfg.Kind, err)
}

// Close ends every target's processes.
func (s *Suite) Close() (err error) {
	for _, p := range s.projects {
		err = errors.Join(err, p.Close())
	}
	return err
}

// Check runs the gate on each kind. One that cannot run does not cost the others their findings.
func (s *Suite) Check(ctx context.Context, options Options) (*reports.Result, error) {
	var results []*reports.Result
	var failures []error
	for _, p := range s.projects {
		if result, err := p.Check(ctx, options); err != nil {
			failures = append(failures, inKind(p.config, err))
		} else {
			results = append(results, result)
		}
	}
	hasFindings := slices.ContainsFunc(results, func(r *reports.Result) bool { return hasError(r.Findings) })
	if failures != nil && !hasFindings {
		return nil, errors.Join(failures...)
	}
	all := s.combine(results)
	for _, err := range failures {
		all.Incomplete = append(all.Incomplete, err.Error())
	}
	return all, nil
}

func (s *Suite) combine(ofKinds []*reports.Result) *reports.Result {
	all := results.Join(ofKinds...)
	all.Findings = s.settleSharedWaivers(all.Findings)
	all.Settle()
	return all
}

// settleSharedWaivers reports a waiver that stands above the kinds once, and only if none of them used it.
func (s *Suite) settleSharedWaivers(findings []finding.Finding) []finding.Finding {
	first := s.projects[0]
	for _, waiver := range first.config.Waivers {
		unused := first.unusedWaiver(waiver)
		isIt := func(f finding.Finding) bool {
			return f.Source == unused.Source && f.Message == unused.Message && f.Path == unused.Path && f.Version == unused.Version
		}
		if i := slices.IndexFunc(findings, isIt); i >= 0 && waiver.Shared {
			unused.Severity, unused.Kind = findings[i].Severity, ""
			before := len(findings)
			findings = slices.DeleteFunc(findings, isIt)
			if before-len(findings) >= len(s.projects) {
				findings = append(findings, unused.Identified())
			}
		}
	}
	return findings
}

// Freeze records the current version of each kind, or of none if any is refused.
func (s *Suite) Freeze(ctx context.Context, options Options) (*Frozen, error) {
	runs, results := make([]*run, len(s.projects)), make([]*reports.Result, len(s.projects))
	for i, p := range s.projects {
		var err error
		if runs[i], results[i], err = p.checkForFreeze(ctx, options); err != nil {
			return nil, inKind(p.config, err)
		}
	}
	result := s.combine(results)
	all := &Frozen{ResultFormat: 1, OK: result.OK, Status: "already-frozen", Findings: result.Findings, check: result}
	for i, r := range runs {
		results[i].OK, results[i].Findings = result.OK, slices.DeleteFunc(slices.Clone(result.Findings), func(f finding.Finding) bool { return f.Kind != r.config.Kind })
		frozen, err := r.freeze(ctx, results[i])
		if err != nil || r.config.Kind == "" {
			return frozen, inKind(r.config, err)
		}
		if frozen.Status != "already-frozen" {
			all.Status = frozen.Status
		}
		all.Kinds, all.Saves, all.Content = append(all.Kinds, frozen), all.Saves+frozen.Saves, all.Content || frozen.Content
	}
	return all, nil
}

// Replay runs the stored findings with these ids again, or all of them, each on its own kind's target.
func (s *Suite) Replay(ctx context.Context, ids []string, options Options) (*reports.Replay, error) {
	if len(s.projects) == 1 {
		return s.projects[0].Replay(ctx, ids, options)
	}
	var stored []string
	var unreadable error
	wanted := map[*Project][]string{}
	for _, p := range s.projects {
		cases, err := p.store.Cases()
		unreadable = errors.Join(unreadable, err)
		for _, c := range cases {
			stored = append(stored, c.ID)
			if len(ids) == 0 || slices.Contains(ids, c.ID) {
				wanted[p] = append(wanted[p], c.ID)
			}
		}
	}
	if len(ids) == 0 && unreadable != nil {
		return nil, unreadable
	}
	for _, id := range ids {
		if !slices.Contains(stored, id) {
			return nil, errors.Join(noSuchFinding(id, stored), unreadable)
		}
	}
	return s.replayEach(ctx, wanted, options)
}

func (s *Suite) replayEach(ctx context.Context, wanted map[*Project][]string, options Options) (*reports.Replay, error) {
	all := &reports.Replay{OK: true}
	for _, p := range s.projects {
		if len(wanted[p]) == 0 {
			continue
		}
		replay, err := p.Replay(ctx, wanted[p], options)
		if err != nil {
			return nil, inKind(p.config, err)
		}
		all.OK, all.Findings = all.OK && replay.OK, append(all.Findings, replay.Findings...)
	}
	return all, nil
}
