package runner

import (
	"context"
	"errors"
	"fmt"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/engine/engines"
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
	misfit, unusable error
}

// storedJobs reads each frozen or player's save when its turn comes, so that few are held at once.
// What is amiss with them is reported afterwards, in order, also for those whose turn never came.
func (r *run) storedJobs(ctx context.Context, v *version) (jobs []job, report func()) {
	reader := &version{Version: v.Version, format: v.format} // before it is calibrated to one save
	readings := make([]*reading, len(v.Saves))
	for i, stored := range v.Saves {
		jobs = append(jobs, func() (trial, error) {
			read := r.readStored(v, stored, reader.decode)
			if readings[i] = (&reading{trial{file: read.file}, read.misfit, read.unusable}); !r.isTried(v, read) {
				return trial{}, nil
			}
			return read.trial, nil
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
			r.noteReading(v, *readings[i])
		}
	}
}

// storedTrials returns a trial for each frozen or player's save.
func (r *run) storedTrials(v *version) []trial {
	var trials []trial
	for _, stored := range v.Saves {
		read := r.readStored(v, stored, v.decode)
		if r.noteReading(v, read); r.isTried(v, read) {
			trials = append(trials, read.trial)
		}
	}
	return trials
}

func (r *run) isTried(v *version, read reading) bool {
	return read.unusable == nil && r.wants(checks[read.check].family) && !v.isProjectFile(read.Save)
}

// noteReading lists a file that is no save as skipped.
func (r *run) noteReading(v *version, read reading) {
	if r.reportMisfit(v, read); read.unusable != nil {
		r.skip("stored save", v.Label, "%s: %v", read.file, read.unusable)
	}
}

func (r *run) storedTrial(v *version, stored corpus.StoredSave) (trial, error) {
	read := r.readStored(v, stored, v.decode)
	r.reportMisfit(v, read)
	return read.trial, read.unusable
}

func (p *Project) readStored(v *version, stored corpus.StoredSave, decode func(formats.Save) (schema.Value, error)) reading {
	save, expected, err := p.store.Read(stored)
	t := trial{check: p.checkFor(v), file: p.inHistory(stored.Path), Case: oracles.Case{Version: v.Label, Save: save, Value: expected, Thorough: true}}
	if err != nil {
		return reading{trial: t, unusable: err}
	}
	if t.frozen = stored.Frozen; t.frozen {
		// Even of the current version, an earlier build wrote it.
		if t.Thorough = false; !v.retired {
			t.check = checkForward
		}
		return reading{trial: t}
	}
	if t.Value, err = decode(save); err != nil || !t.Value.Exists() {
		return reading{trial: t, unusable: err}
	}
	misfit := v.Schema.Validate(t.Value)
	if misfit != nil && (p.isStamped(t.Value) || p.isStamped(v.simplestValue())) && !p.isOfVersion(v, t.Value) {
		err = errors.New("it does not have this version's stamp")
	}
	return reading{t, misfit, err}
}

// decode returns the zero Value if there is no schema, or the format has no values to give.
func (v *version) decode(save formats.Save) (schema.Value, error) {
	switch {
	case formats.IsOpaque(v.format):
		return schema.Value{}, nil
	case v.Schema != nil:
		value, err := formats.DecodeSave(v.format, save, v.Schema.Root)
		if err != nil && !save.IsFolder() && engines.Name(v.format) == "json" {
			value, err = formats.DecodeSave(formats.Like(v.format, save.Data()), save, v.Schema.Root) // in its own dialect
		}
		if errors.Is(err, errors.ErrUnsupported) {
			return schema.Value{}, nil
		}
		return value, err
	case formats.SelfDescribing(v.format):
		_, err := formats.DecodeSave(v.format, save, nil)
		return schema.Value{}, err
	}
	return schema.Value{}, nil
}

func (r *run) reportMisfit(v *version, read reading) {
	const rule = "schema/save-misfit"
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
	r.static = append(r.static, oracles.Finding{
		Rule: rule, Severity: oracles.Warning, Version: v.Label, Source: file,
		Message: fmt.Sprintf("%s does not fit the schema of version %s: %v. What does not fit is not compared.", file, v.Label, cause),
		Fix:     "move the save to its own version's folder, or widen the schema to what the game writes",
	})
}

// hearStored forgives the game for not reading a byte-order mark or UTF-16 that an editor gave a player's save.
func (r *run) hearStored(ctx context.Context, t trial) (hearing, error) {
	if t.check == "" {
		return hearing{}, nil // a stored file that is not to be tried
	}
	h, err := r.hear(ctx, t)
	if _, fatal := h.fatal(); err != nil || !fatal || t.file == "" || t.check == checkRetired || t.frozen {
		return h, err
	}
	clean, changed := withoutMarks(t.Save)
	if !changed {
		return h, nil
	}
	t.Save = clean
	if h, err = r.hear(ctx, t); err != nil {
		return h, err
	}
	if _, fatal := h.fatal(); !fatal {
		h.verdict.Failures = append(h.verdict.Failures, oracles.Failure{Finding: oracles.Finding{
			Rule: ruleEncoding, Severity: oracles.Warning, Version: t.Version, Source: t.file,
			Message: fmt.Sprintf("The game does not load %s, which starts with a byte-order mark. It was tested as plain UTF-8.", t.file),
			Fix:     "if the game itself wrote it so, make the loader accept it; if an editor did, save it as UTF-8",
		}})
	}
	return h, nil
}

const ruleEncoding = "forward/text-encoding"
