package runner

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/reports"
)

// Frozen says what a freeze did.
type Frozen struct {
	ResultFormat int    `json:"resultFormat"`
	OK           bool   `json:"ok"`
	Kind         string `json:"kind,omitempty"`
	Version      string `json:"version"`
	// Status is frozen, already-frozen, amended or refused.
	Status   string            `json:"status"`
	Folder   string            `json:"folder"`
	Saves    int               `json:"saves"`
	Findings []finding.Finding `json:"findings"`
	// Content means that today's catalogues were recorded as a new release.
	Content bool `json:"content,omitempty"`
	// Identities means that today's GUIDs, save slots and ids were added to the frozen schema.
	Identities bool `json:"identities,omitempty"`
	// Kinds has a result for each kind of save, in a project that has kinds.
	Kinds []*Frozen `json:"kinds,omitempty"`

	check *reports.Result
}

// Freeze records the current version. It refuses one that breaks a static
// rule or does not round-trip, since that mistake could never be taken back.
func (p *Project) Freeze(ctx context.Context, options Options) (*Frozen, error) {
	r, result, err := p.checkForFreeze(ctx, options)
	if err != nil {
		return nil, err
	}
	return r.freeze(ctx, result)
}

func (p *Project) checkForFreeze(ctx context.Context, options Options) (*run, *reports.Result, error) {
	options.Only = []string{"schema", "roundtrip"}
	r, err := p.newRun(options)
	if err != nil {
		return nil, nil, err
	}
	result, err := r.checkAll(ctx)
	return r, result, err
}

func (r *run) freeze(ctx context.Context, result *reports.Result) (frozen *Frozen, err error) {
	p, v := r.Project, r.current()
	frozen = &Frozen{ResultFormat: 1, OK: result.OK, Kind: p.config.Kind, Version: v.Label, Status: "frozen", Folder: p.inHistory(v.Label), Findings: result.Findings, check: result}
	switch {
	case !result.OK:
		frozen.Status = "refused"
		return frozen, nil
	case v.Frozen:
		frozen.Status = "already-frozen"
		frozen.Identities, err = p.freezeIdentities()
		if err == nil {
			frozen.Content, err = p.freezeContent()
		}
		return frozen, err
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
	err = p.store.Freeze(snapshot)
	if err == nil {
		frozen.Content, err = p.freezeContent()
	}
	return frozen, err
}

// savesToFreeze has the game write the first covering cases, or failing those, each stored save again.
func (r *run) savesToFreeze(ctx context.Context, v *version) ([]corpus.FrozenSave, error) {
	const mostSaves, largestSave, alwaysKept = 16, 32 << 10, 3
	trials := r.storedTrials(v)
	if s := r.sources[v]; s != nil {
		trials = nil
		for i := range s.cases.Planned() {
			if value, _ := s.cases.At(i); i < alwaysKept || value.Size() <= largestSave {
				trials = append(trials, trial{check: checkRoundTrip, Case: oracles.Case{Version: v.Label, Value: value}})
			}
		}
	}
	var saves []corpus.FrozenSave
	for _, t := range trials[:min(len(trials), cmp.Or(r.Saves, mostSaves))] {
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
		} else if r.game.Normalizer != nil && h.verdict.Compared {
			frozen.Expected = h.verdict.State // the game has tidied it, and the tidy rules may change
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
	if !f.OK {
		if err := f.check.WriteText(w, style); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, f.summary())
	return err
}

func (f *Frozen) summary() string {
	var text string
	for _, kind := range f.Kinds {
		text += kind.Kind + ": " + kind.summary()
	}
	switch {
	case f.Kinds != nil:
		return text
	case !f.OK:
		return fmt.Sprintf("Version %s was not frozen: mend or waive the findings first.\n", f.Version)
	case f.Status == "amended":
		return fmt.Sprintf("Amended the schema of version %s in %s. Run `compatcheck check`, then commit that folder.\n", f.Version, f.Folder)
	case f.Status == "already-frozen" && !f.Content && !f.Identities:
		return fmt.Sprintf("Version %s is already frozen, in %s. Nothing was changed.\n", f.Version, f.Folder)
	case f.Status == "already-frozen":
		text = fmt.Sprintf("Version %s is already frozen, in %s.\n", f.Version, f.Folder)
	case f.Saves == 0:
		text = fmt.Sprintf("Froze the schema of version %s in %s, with no saves written by the game. Commit that folder.\n", f.Version, f.Folder)
	default:
		text = fmt.Sprintf("Froze version %s in %s, with %d saves that the game wrote. Review that folder and commit it.\n", f.Version, f.Folder, f.Saves)
	}
	if f.Identities {
		text += fmt.Sprintf("Recorded today's identities in %s. Commit that folder.\n", path.Join(f.Folder, "schema.yaml"))
	}
	if f.Content {
		text += fmt.Sprintf("Recorded today's catalogues in %s. Commit that file.\n", path.Join(path.Dir(f.Folder), "content.json"))
	}
	return text
}
