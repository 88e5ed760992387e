// Package tracing shows what the loader does with each place of a version's saves.
package tracing

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/gate/valid"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/reports"
)

// ErrNoTarget means that there is no game to trace.
var ErrNoTarget = errors.New("there is no target whose loader could be traced; add one to the configuration")

// Run traces the versions with a label, or with "" every one that is supported.
func Run(ctx context.Context, kinds project.Kinds, label string, options run.Options) (*reports.Trace, error) {
	options.FatesOnly = true
	all := &reports.Trace{OK: true}
	var labels []string
	for _, p := range kinds {
		labels = append(labels, p.Versions.Labels()...)
		r, err := testcase.NewRunner(p, options)
		if err != nil {
			return nil, err
		}
		for _, v := range p.Versions {
			if v.Label != label && (label != "" || v.Retired) {
				continue
			}
			traced, err := traceVersion(ctx, r, v)
			if err != nil {
				return nil, p.Config.InKind(err)
			}
			all.Versions = append(all.Versions, traced)
		}
	}
	if label != "" && !slices.Contains(labels, label) {
		return nil, fmt.Errorf("there is no version %q%s", label, suggest.Hint(label, labels))
	}
	return all, nil
}

func traceVersion(ctx context.Context, r *testcase.Runner, v *project.Version) (reports.TracedVersion, error) {
	traced := reports.TracedVersion{Kind: r.Project.Config.Kind, Version: v.Label}
	if r.Game.Target == nil {
		return traced, ErrNoTarget
	}
	if err := r.Prepare(ctx, v); err != nil {
		return traced, err
	}
	t, err := r.Trace(ctx, v.Label)
	if err != nil {
		return traced, err
	}
	traced.Places, traced.Loads = valid.PlacesOf(t), t.Loads
	switch {
	case t.Loads == 0:
		traced.Note = "it has no save whose values can be read"
	case len(t.Traced) == 0:
		traced.Note = "none of its saves loads, and `compatcheck check` says why"
	}
	return traced, nil
}
