package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// samplesToExamine returns a few of today's saves: stored ones first, which the game surely wrote.
func (r *run) samplesToExamine(ctx context.Context) (samples []trial, err error) {
	const stored = 2
	v := r.current()
	samples = r.storedTrials(v)
	samples = samples[:min(len(samples), stored)]
	if s := r.sources[v]; s != nil {
		if err := r.calibrate(ctx, v, s); err != nil {
			return nil, err
		}
		for _, index := range []int{0, 2, s.cases.Planned()} {
			value, err := s.cases.At(index)
			if err != nil {
				return nil, err
			}
			samples = append(samples, trial{check: checkRoundTrip, Case: oracles.Case{Version: v.Label, Value: value}})
		}
	}
	return samples, nil
}

// resaveAll returns the state that a new process has after each sample, or what went wrong with one.
func (r *run) resaveAll(ctx context.Context, samples []trial) (states []schema.Value, problem string, err error) {
	for i, t := range samples {
		t.Fresh, t.Thorough = i == 0, false
		h, err := r.hear(ctx, t)
		if err != nil {
			return nil, "", err
		}
		if f, fatal := h.fatal(); fatal {
			problem = fmt.Sprintf("%s\nFix: %s.", f.Message, f.Fix)
			if f.Output != "" {
				problem += "\nIt printed:\n" + process.Excerpt(f.Output)
			}
			return nil, problem, nil
		}
		states = append(states, h.verdict.State)
	}
	return states, "", nil
}

// proposals explains what differs between two saves of one state, and the lists that come back in another order.
func (r *run) proposals(samples []trial, first, second []schema.Value) (all []reports.Proposal) {
	s := r.current().Schema
	add := func(p reports.Proposal) {
		if !slices.ContainsFunc(all, func(other reports.Proposal) bool {
			return other.Source == p.Source && other.Add == p.Add && (p.Source != "" || other.Path == p.Path)
		}) {
			all = append(all, p)
		}
	}
	for i, t := range samples {
		for _, d := range s.Compare(first[i], second[i]) {
			if p, found := r.reordering(d, first[i], second[i]); found {
				add(p)
			} else if d.Field != nil && !d.Undeclared {
				add(r.proposal(d.Pattern, d.Field, "differs between two saves of one state", s.Notation().Volatile()))
			}
		}
		for _, d := range s.Compare(t.Value, first[i]) {
			if p, found := r.reordering(d, t.Value, first[i]); found {
				add(p)
			}
		}
	}
	return all
}

func (r *run) proposal(path string, field *schema.Field, why, add string) reports.Proposal {
	return reports.Proposal{Path: path, Why: why, Add: add, Source: r.finish(finding.Finding{Source: field.Pos.String()}).Source}
}

// reordering looks for the outermost list around a difference that has the same items in another order.
func (r *run) reordering(d schema.Difference, a, b schema.Value) (reports.Proposal, bool) {
	const why = "comes back in another order. Add this only if that order means nothing to the game"
	t, field := r.current().Schema.Root, (*schema.Field)(nil)
	segments, patterns := strings.Split(d.Path, "/"), strings.Split(d.Pattern, "/")
	for depth := 1; t != nil && depth < min(len(segments), len(patterns)); depth++ {
		pointer := strings.Join(segments[:depth], "/")
		t = concrete(t, a.At(pointer))
		if t.Kind == schema.KindList && t.ItemKey == nil && field != nil && isReordered(t.Elem, a.At(pointer).Items(), b.At(pointer).Items()) {
			path := strings.Join(patterns[:depth], "/")
			if id := t.Elem.IDField(); id != nil {
				return r.proposal(path, field, why, r.current().Schema.Notation().ItemKey(id.Name)), true
			}
			return r.proposal(path, field, why, r.current().Schema.Notation().Set(t.Elem)), true
		}
		if next := t.Field(schema.Unescape(segments[depth])); next != nil {
			t, field = next.Type, next
		} else {
			t = t.Elem
		}
	}
	return reports.Proposal{}, false
}

// concrete looks through optionals and unions to the type that a value has.
func concrete(t *schema.Type, v schema.Value) *schema.Type {
	switch {
	case t.Kind == schema.KindOptional:
		return concrete(t.Elem, v)
	case t.Kind == schema.KindUnion && t.ChoiceOf(v) != nil:
		return t.ChoiceOf(v).Type
	}
	return t
}

func isReordered(item *schema.Type, a, b []schema.Value) bool {
	same := func(x, y schema.Value) bool {
		if id := item.IDField(); id != nil {
			return x.Get(id.Name).Equal(y.Get(id.Name))
		}
		return len((&schema.Schema{Root: item}).Compare(x, y)) == 0
	}
	const mostItems = 1000
	if len(a) != len(b) || len(a) > mostItems || slices.EqualFunc(a, b, same) {
		return false
	}
	left := slices.Clone(b)
	for _, x := range a {
		i := slices.IndexFunc(left, func(y schema.Value) bool { return same(x, y) })
		if i < 0 {
			return false
		}
		left = slices.Delete(left, i, i+1)
	}
	return true
}
