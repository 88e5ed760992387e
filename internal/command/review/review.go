// Package review settles what only a person can: which of a check's errors are meant, and that what the loader does is right.
package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/reports"
)

// A Review holds the open questions of a project, and what has been settled.
type Review struct {
	Kinds   project.Kinds
	Options run.Options
	Open    []Question

	accepted, written []string
	hasRecorded       bool
}

// AreOpen reports whether each id is that of an open question.
func (r *Review) AreOpen(ids []string) bool {
	return !slices.ContainsFunc(ids, func(id string) bool {
		return !slices.ContainsFunc(r.Open, func(q Question) bool { return q.Finding.ID == id })
	})
}

// Accept says that the findings with these ids are meant. It accepts none if one is unknown.
func (r *Review) Accept(ctx context.Context, ids []string, reason string) error {
	var known []string
	for _, q := range r.Open {
		known = append(known, q.Finding.ID)
	}
	for _, id := range ids {
		if !slices.Contains(known, id) {
			return fmt.Errorf("the last check has no open question with the id %q%s; `compatcheck review` lists them", id, suggest.Hint(id, known))
		}
	}
	isChosen := func(q Question) bool { return slices.Contains(ids, q.Finding.ID) }
	for _, q := range slices.DeleteFunc(slices.Clone(r.Open), func(q Question) bool { return !isChosen(q) }) {
		if err := r.accept(ctx, q, strings.TrimSpace(reason)); err != nil {
			return err
		}
	}
	return nil
}

// ErrNoReason means that a fault was to be accepted with no word on why.
var ErrNoReason = errors.New("--accept needs a --reason, which is recorded for reviewers")

func (r *Review) accept(ctx context.Context, q Question, reason string) error {
	i := slices.IndexFunc(r.Kinds, func(p *project.Project) bool { return p.Config.Kind == q.Finding.Kind })
	switch {
	case i < 0:
		return fmt.Errorf("%s is of the kind %q, which --kind leaves out", q.Finding.ID, q.Finding.Kind)
	case reason == "" && !q.losesNothing():
		return ErrNoReason
	}
	p := r.Kinds[i]
	all, err := p.Store.Accepted()
	if err != nil {
		return err
	}
	changed := map[string][]string{}
	for _, fault := range q.Faults {
		if isChange(fault) {
			changed[fault.Version] = append(changed[fault.Version], fault.Path)
		} else {
			all = append(all, corpus.Accepted{Known: fault, Reason: reason})
		}
	}
	if !q.losesNothing() {
		if err := p.Store.WriteAccepted(all); err != nil {
			return err
		}
		r.wrote(p.InHistory(corpus.AcceptedFile))
	}
	if err := r.amend(ctx, p, changed); err != nil {
		return err
	}
	r.accepted = append(r.accepted, q.Finding.ID)
	r.Open = slices.DeleteFunc(slices.Clone(r.Open), func(other Question) bool { return other.Finding.ID == q.Finding.ID })
	return nil
}

func (r *Review) wrote(file string) {
	if !slices.Contains(r.written, file) {
		r.written = append(r.written, file)
	}
}

// Result says what was settled, and what is left.
func (r *Review) Result() *reports.Review {
	result := &reports.Review{OK: true, Accepted: r.accepted, Written: r.written, Unrecorded: r.Unrecorded()}
	for _, q := range r.Open {
		result.Open = append(result.Open, q.Finding)
	}
	return result
}

// Steps says what a check leaves for a review to do.
func (r *Review) Steps(hasPassed bool) []reports.Step {
	switch {
	case len(r.Open) > 0:
		return []reports.Step{{What: "If some are meant, or can wait, say so", Command: "compatcheck review"}}
	case hasPassed && len(r.Unrecorded()) > 0:
		return []reports.Step{{What: "Record what the loader does, so that any change to it fails the gate", Command: "compatcheck review --record"}}
	}
	return nil
}
