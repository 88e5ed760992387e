package runner

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
)

// Frozen says what a freeze did.
type Frozen struct {
	ResultFormat int    `json:"resultFormat"`
	OK           bool   `json:"ok"`
	Version      string `json:"version"`
	// Status is frozen, already-frozen or refused.
	Status   string            `json:"status"`
	Folder   string            `json:"folder"`
	Saves    int               `json:"saves"`
	Findings []oracles.Finding `json:"findings"`

	check *reports.Result
}

// Freeze records the current version. It refuses one that breaks a static
// rule or does not round-trip, since that mistake could never be taken back.
func (p *Project) Freeze(ctx context.Context, options Options) (*Frozen, error) {
	options.Only = []string{"schema", "roundtrip"}
	r, err := p.newRun(options)
	if err != nil {
		return nil, err
	}
	result, err := r.checkAll(ctx)
	if err != nil {
		return nil, err
	}
	v := p.current()
	frozen := &Frozen{ResultFormat: 1, OK: result.OK, Version: v.Label, Status: "frozen", Folder: p.inHistory(v.Label), Findings: result.Findings, check: result}
	switch {
	case !result.OK:
		frozen.Status = "refused"
		return frozen, nil
	case v.Frozen:
		frozen.Status = "already-frozen"
		return frozen, nil
	}
	snapshot := corpus.Snapshot{Label: v.Label, Format: v.format.Name(), Extension: v.format.Extension()}
	if p.goGame != nil {
		snapshot.Schema = v.Schema.Marshal()
	}
	if p.game.Target != nil {
		if snapshot.Saves, err = r.savesToFreeze(ctx, v); err != nil {
			return nil, err
		}
	}
	frozen.Saves = len(snapshot.Saves)
	return frozen, p.store.Freeze(snapshot)
}

// savesToFreeze has the game write the first covering cases, or failing those, each stored save again.
func (r *run) savesToFreeze(ctx context.Context, v *version) ([]corpus.FrozenSave, error) {
	const mostSaves, largestSave, alwaysKept = 16, 32 << 10, 3
	trials := r.storedTrials(v)
	if s := r.sources[v]; s != nil {
		trials = nil
		for i := range s.cases.Planned() {
			if value, _ := s.cases.At(i); i < alwaysKept || len(value.AppendJSON(nil)) <= largestSave {
				trials = append(trials, trial{check: checkRoundTrip, Case: oracles.Case{Version: v.Label, Value: value}})
			}
		}
	}
	var saves []corpus.FrozenSave
	for _, t := range trials[:min(len(trials), mostSaves)] {
		h, err := r.hear(ctx, t)
		if err != nil {
			return nil, err
		}
		if _, fatal := h.fatal(); fatal || !h.applied {
			continue // waived
		}
		frozen := corpus.FrozenSave{Save: h.verdict.Resaved, Expected: t.Value}
		if r.game.Target.Abilities().State && t.Save == nil {
			frozen.Save = h.verdict.Save
		}
		if slices.ContainsFunc(h.verdict.Failures, func(f oracles.Failure) bool { return f.Family() == "roundtrip" }) {
			frozen.Expected = h.verdict.State // the difference is waived, so it is what the game means
		}
		saves = append(saves, frozen)
	}
	return saves, nil
}

// WriteText writes what was frozen, or the findings that stopped it.
func (f *Frozen) WriteText(w io.Writer, style reports.Style) error {
	var err error
	switch {
	case !f.OK:
		if err = f.check.WriteText(w, style); err == nil {
			_, err = fmt.Fprintf(w, "Version %s was not frozen: mend or waive the findings first.\n", f.Version)
		}
	case f.Status == "already-frozen":
		_, err = fmt.Fprintf(w, "Version %s is already frozen, in %s. Nothing was changed.\n", f.Version, f.Folder)
	case f.Saves == 0:
		_, err = fmt.Fprintf(w, "Froze the schema of version %s in %s, with no saves written by the game. Commit that folder.\n", f.Version, f.Folder)
	default:
		_, err = fmt.Fprintf(w, "Froze version %s in %s, with %d saves that the game wrote. Review that folder and commit it.\n", f.Version, f.Folder, f.Saves)
	}
	return err
}
