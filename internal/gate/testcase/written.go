package testcase

import (
	"cmp"
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// writtenFromValue gives a case the save that its old build writes for its value.
func (r *Runner) writtenFromValue(ctx context.Context, c Case) (Case, error) {
	if c.Writer.Abilities().State {
		return r.WrittenBy(ctx, c, target.Request{State: c.Value})
	}
	save, err := r.Game.Encode(c.Case)
	if err != nil {
		return c, err
	}
	return r.WrittenBy(ctx, c, target.Request{Save: save})
}

// WrittenBy gives a case what its old build saves after a request, and as the value what that build itself loads from it.
// A fault of the old build's own is not today's to answer for.
func (r *Runner) WrittenBy(ctx context.Context, c Case, request target.Request) (Case, error) {
	written, err := c.Writer.Run(ctx, request)
	c.Save = written.Saved
	if len(written.Results) > 0 {
		c.Save = written.Results[len(written.Results)-1].Saved
	}
	if err != nil || written.Status != target.Loaded || c.Save == nil {
		return c, cmp.Or(err, oracles.ErrNotApplicable)
	}
	read, err := c.Writer.Run(ctx, target.Request{Save: c.Save})
	if err != nil || read.Status != target.Loaded {
		return c, cmp.Or(err, oracles.ErrNotApplicable)
	}
	v := r.Versions.Find(c.Version)
	c.Value = read.State
	if !c.Value.Exists() {
		c.Value, _ = v.Decode(c.Save)
	}
	if v.Schema == nil || v.Schema.Validate(c.Value) != nil {
		c.Value = schema.Value{}
	}
	return c, nil
}

// StoredUpTo returns requests to load the stored saves of a version, and then those of earlier ones.
func (r *Runner) StoredUpTo(last *project.Version, most int) (requests []target.Request) {
	for _, v := range slices.Backward(r.Versions[:last.Index+1]) {
		for _, stored := range v.Saves {
			if len(requests) == most {
				return requests
			}
			if save, _, err := r.Project.Store.Read(stored); err == nil {
				requests = append(requests, target.Request{Save: save})
			}
		}
	}
	return requests
}
