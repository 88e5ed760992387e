package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/strays"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// checkFor returns the check that a version's ordinary saves are put to.
func (p *Project) checkFor(v *version) string {
	switch {
	case v.retired:
		return checkRetired
	case v == p.current():
		return checkRoundTrip
	}
	return checkForward
}

// A reading is a stored save as a trial, and what is amiss with it.
type reading struct {
	trial
	// misfit says how it breaks its schema, and unfetched why its bytes cannot be had.
	misfit, unfetched error
	// isSideFile means that it is the game's settings or the like, and no save.
	isSideFile bool
}

// storedJobs reads each frozen or player's save when its turn comes, so that few are held at once.
// What is amiss with them is reported afterwards, in order, also for those whose turn never came.
// One that belongs to another version is kept for later.
func (r *run) storedJobs(ctx context.Context, v *version) (jobs []job, report func()) {
	reader := &version{Version: v.Version, format: v.format} // before it is calibrated to one save
	readings := make([]*reading, len(v.Saves))
	for i, stored := range v.Saves {
		jobs = append(jobs, func() (trial, error) {
			read := r.readStored(v, stored, reader)
			kept := read
			readings[i] = &kept
			if read.Version != v.Label {
				return trial{}, nil
			}
			kept.Save, kept.Value = nil, noValue
			if !r.isTried(v, read) {
				return trial{}, nil
			}
			return r.asReference(read.trial), nil
		})
	}
	return jobs, func() {
		for i, job := range jobs {
			if ctx.Err() != nil {
				return
			}
			if readings[i] == nil {
				_, _ = job()
			}
			read := *readings[i]
			r.noteReading(v, read)
			if read.Version != v.Label && r.isTried(v, read) {
				r.misfiled = append(r.misfiled, r.asReference(read.trial))
			}
		}
	}
}

// checkMisfiled judges the saves that lie in another version's folder than their stamp names.
func (r *run) checkMisfiled(ctx context.Context) error {
	for _, t := range r.misfiled {
		v := r.version(t.Version)
		if err := r.exerciseStored(ctx, v, r.sources[v], ready([]trial{t})); err != nil {
			return err
		}
	}
	return nil
}

// storedTrials returns a trial for each frozen or player's save.
func (r *run) storedTrials(v *version) []trial {
	var trials []trial
	for _, stored := range v.Saves {
		read := r.readStored(v, stored, v)
		r.noteReading(v, read)
		if read.Version == v.Label && r.isTried(v, read) {
			trials = append(trials, read.trial)
		}
	}
	return trials
}

func (r *run) isTried(v *version, read reading) bool {
	return read.unfetched == nil && !read.isSideFile && r.wants(checks[read.check].family) && !v.isProjectFile(read.Save)
}

func (r *run) noteReading(v *version, read reading) {
	r.reportMisfit(v, read)
	switch {
	case read.unfetched != nil:
		r.leftUndone("a stored save of version %s was not tested: %v", v.Label, read.unfetched)
	case read.isSideFile:
		r.skip("stored save", v.Label, "%s is not taken for a save, by its name and as it has none of a save's fields", read.file)
	case read.unread != nil:
		r.skip("stored values", v.Label, "the game is given %s, but its values are not compared: %v", read.file, read.unread)
	}
}

func (r *run) storedTrial(v *version, stored corpus.StoredSave) (trial, error) {
	read := r.readStored(v, stored, v)
	r.reportMisfit(v, read)
	return read.trial, cmp.Or(read.unfetched, read.unread)
}

func (p *Project) readStored(v *version, stored corpus.StoredSave, reader *version) reading {
	save, expected, err := p.store.Read(stored)
	t := trial{check: p.checkFor(v), file: p.inHistory(stored.Path), Case: oracles.Case{Version: v.Label, Save: save, Value: expected, Real: true, Thorough: true}}
	if err != nil {
		return reading{trial: t, unfetched: err}
	}
	if stored.Frozen {
		// Even of the current version, an earlier build wrote it.
		t.frozen, t.Thorough = true, false
		if !v.retired {
			t.check, t.Value = checkForward, p.withAllThatWasWritten(reader, t.Case)
		}
		return reading{trial: t}
	}
	t.Value, t.unread = p.contentOf(reader, save)
	if !t.Value.Exists() || v.Schema == nil {
		return reading{trial: t}
	}
	misfit := v.Schema.Validate(t.Value)
	hasField := func(m schema.Member) bool { return v.Schema.Root.Field(m.Key) != nil }
	if misfit != nil && strays.IsSettings(stored.Path) && len(t.Value.Members()) > 0 && !slices.ContainsFunc(t.Value.Members(), hasField) {
		return reading{trial: t, isSideFile: true}
	}
	if misfit == nil || !p.isStamped(t.Value) || p.isOfVersion(v, t.Value) {
		return reading{trial: t, misfit: misfit}
	}
	if own, doubt := p.identify(save); doubt == "" {
		t.check, t.Version, t.Value = own.check, own.Version, own.Value
	} else {
		t.Value = p.withStampsOf(v, t.Value) // it is of a patch that the history does not list
	}
	return reading{trial: t, misfit: misfit}
}

// withAllThatWasWritten returns a frozen save's value, with any more that the game wrote into the file and the schema does not name.
// A game that shows its state is judged by that, as its files may hold what is no part of it.
func (p *Project) withAllThatWasWritten(v *version, frozen oracles.Case) schema.Value {
	if !frozen.Value.Exists() || p.game.Target == nil || p.game.Target.Abilities().State {
		return frozen.Value
	}
	written, _ := v.decode(frozen.Save)
	isOther := func(d schema.Difference) bool { return !d.Undeclared || d.Expected.Exists() }
	if !written.Exists() || slices.ContainsFunc(v.Schema.Compare(frozen.Value, written), isOther) {
		return frozen.Value
	}
	return written
}

// contentOf reads a stored save. For a version with no schema, the next one that has says where its values belong.
func (p *Project) contentOf(v *version, save formats.Save) (schema.Value, error) {
	if v.Schema != nil || v.retired || !formats.SelfDescribing(v.format) {
		return v.decode(save)
	}
	describing := p.game.Upgrader.Describing(v.Label).Schema
	if p.current().Schema == nil && (v.traits().Engine.NeedsRealSave || save.IsFolder()) {
		return v.decode(save) // nothing says which parts are the player's
	}
	_, value, err := v.decodeAs(describing, save)
	return value, err
}

func (r *run) reportMisfit(v *version, read reading) {
	rule := finding.SchemaSaveMisfit
	file, cause := read.file, read.misfit
	if cause == nil || !r.wants("schema") {
		return
	}
	for i, f := range r.static {
		if f.Rule == rule && f.Version == v.Label {
			r.static[i].AlsoPaths = append(r.static[i].AlsoPaths, file)
			return
		}
	}
	r.static = append(r.static, finding.Finding{
		Rule: rule, Severity: finding.Warning, Version: v.Label, Source: file,
		Message: fmt.Sprintf("%s does not fit the schema of version %s: %v.", file, v.Label, cause),
		Fix:     "move the save to its own version's folder, or widen the schema to what the game writes",
	})
}

// hearStored tells a save that the game cannot read from one whose byte-order mark or UTF-16 is all that it cannot read.
func (r *run) hearStored(ctx context.Context, t trial) (hearing, error) {
	if t.check == "" {
		return hearing{}, nil // a stored file that is not to be tried
	}
	t.Real = t.Real || t.file != ""
	h, err := r.hear(ctx, t)
	if _, fatal := h.fatal(); err != nil || !fatal || t.file == "" || t.check == checkRetired || t.frozen {
		return h, err
	}
	clean, changed := withoutMarks(t.Save)
	if !changed {
		return h, nil
	}
	plain := t
	plain.Save = clean
	again, err := r.hear(ctx, plain)
	if _, fatal := again.fatal(); err != nil || fatal {
		return again, err
	}
	if r.allHaveMarks(r.version(t.Version)) {
		// Nothing shows that this version ever wrote a save without one, so the failure stands.
		h.loadsUnmarked = true
		return h, nil
	}
	again.verdict.Failures = append(again.verdict.Failures, oracles.Failure{Finding: finding.Finding{
		Rule: ruleEncoding, Severity: finding.Warning, Version: t.Version, Source: t.file, Fix: fixForMarks,
		Message: fmt.Sprintf("The game does not load %s, which starts with a byte-order mark. It was tested as plain UTF-8.", t.file),
	}})
	return again, nil
}

func (p *Project) allHaveMarks(v *version) bool {
	return len(v.Saves) > 0 && !slices.ContainsFunc(v.Saves, func(stored corpus.StoredSave) bool {
		save, _, err := p.store.Read(stored)
		_, isMarked := withoutMarks(save)
		return err == nil && !isMarked
	})
}

var (
	ruleEncoding = finding.ForwardTextEncoding
	fixForMarks  = "if the game itself wrote it so, make the loader accept it; if an editor did, save it as UTF-8"
)
