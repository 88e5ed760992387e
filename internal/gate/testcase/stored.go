package testcase

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/base/strays"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// A reading is a stored save as a case, and what is amiss with it.
type reading struct {
	Case
	// misfit says how it breaks its schema, and unfetched why its bytes cannot be had.
	misfit, unfetched error
	// isSideFile means that it is the game's settings or the like, and no save.
	isSideFile bool
}

// StoredJobs reads each of some frozen or players' saves when its turn comes, so that few are held at once.
// Finish then notes what is amiss with them, in order, also for those whose turn never came.
// It returns those whose stamp is another version's.
func (r *Runner) StoredJobs(v *project.Version, saves []corpus.StoredSave) (jobs []Job, finish func() (misfiled []Case)) {
	reader := &project.Version{Version: v.Version, SaveFormat: v.SaveFormat} // before it is calibrated to one save
	readings := make([]*reading, len(saves))
	for i, stored := range saves {
		jobs = append(jobs, func() (Case, error) {
			read := r.readStored(v, stored, reader)
			readings[i] = new(read)
			if read.Version != v.Label {
				return Case{}, nil
			}
			readings[i].Save, readings[i].Value = nil, schema.Value{}
			if !r.isTried(v, read) {
				return Case{}, nil
			}
			read.Traced = r.IsTraced(v, stored)
			return r.AsReference(read.Case), nil
		})
	}
	return jobs, func() (misfiled []Case) {
		for i, job := range jobs {
			if readings[i] == nil {
				_, _ = job()
			}
			read := *readings[i]
			r.noteReading(v, read)
			if read.Version != v.Label && r.isTried(v, read) {
				misfiled = append(misfiled, r.AsReference(read.Case))
			}
		}
		return misfiled
	}
}

// StoredCases returns a case for each frozen or player's save.
func (r *Runner) StoredCases(v *project.Version) []Case {
	var cases []Case
	for _, stored := range v.Saves {
		read := r.readStored(v, stored, v)
		r.noteReading(v, read)
		if read.Version == v.Label && r.isTried(v, read) {
			read.Traced = r.IsTraced(v, stored)
			cases = append(cases, read.Case)
		}
	}
	return cases
}

// StoredCase returns the case of one save, with an error if its bytes or its values cannot be read.
func (r *Runner) StoredCase(v *project.Version, stored corpus.StoredSave) (Case, error) {
	read := r.readStored(v, stored, v)
	r.reportMisfit(v, read)
	return read.Case, cmp.Or(read.unfetched, read.Unread)
}

// Identified returns the case of a save from outside the history. One of no known version is only loaded.
func Identified(p *project.Project, save formats.Save, identity project.Identity) Case {
	c := Of(Forward, p.Versions.Current(), schema.Value{})
	if identity.Version != nil {
		c = Of(CheckFor(identity.Version), identity.Version, identity.Value)
	}
	c.Save, c.Unread = save, identity.Unread
	return c
}

func (r *Runner) isTried(v *project.Version, read reading) bool {
	return read.unfetched == nil && !read.isSideFile && r.Wants(read.Check.Family) && !v.IsProjectFile(read.Save)
}

func (r *Runner) noteReading(v *project.Version, read reading) {
	r.reportMisfit(v, read)
	switch {
	case read.unfetched != nil:
		r.Notes.LeftUndone("a stored save of version %s was not tested: %v", v.Label, read.unfetched)
	case read.isSideFile:
		r.Notes.Skip("stored save", v.Label, "%s is not taken for a save, by its name and as it has none of a save's fields", read.File)
	case read.Unread != nil:
		r.Notes.Skip("stored values", v.Label, "the game is given %s, but its values are not compared: %v", read.File, read.Unread)
	}
}

// readStored decodes a save of v as reader does.
func (r *Runner) readStored(v *project.Version, stored corpus.StoredSave, reader *project.Version) reading {
	p := r.Project
	save, expected, err := p.Store.Read(stored)
	c := Of(CheckFor(v), v, expected)
	c.Save, c.File = save, p.InHistory(stored.Path)
	c.Real, c.Thorough = true, true
	if err != nil {
		return reading{Case: c, unfetched: err}
	}
	if stored.Frozen {
		// Even of the current version, an earlier build wrote it.
		c.Frozen, c.Thorough = true, false
		if !v.Retired {
			c.Check, c.Value = Forward, r.withAllThatWasWritten(reader, c.Case)
		}
		return reading{Case: c}
	}
	c.Value, c.Unread = r.contentOf(reader, save)
	if !c.Value.Exists() || v.Schema == nil {
		return reading{Case: c}
	}
	misfit := v.Schema.Validate(c.Value)
	if misfit == nil {
		return reading{Case: c}
	}
	isField := func(m schema.Member) bool { return v.Schema.Root.Field(m.Key) != nil }
	if members := c.Value.Members(); strays.IsSettings(stored.Path) && len(members) > 0 && !slices.ContainsFunc(members, isField) {
		return reading{Case: c, isSideFile: true}
	}
	if !p.HasOtherStamp(v, c.Value) {
		return reading{Case: c, misfit: misfit}
	}
	if own := p.Identify(save); own.Version != nil {
		c.Check, c.Version, c.Value = CheckFor(own.Version), own.Version.Label, own.Value
	} else {
		c.Value = p.WithStampsOf(v, c.Value) // it is of a patch that the history does not list
	}
	return reading{Case: c, misfit: misfit}
}

// withAllThatWasWritten returns a frozen save's value, with any more that the game wrote into the file and the schema does not name.
// A game that shows its state is judged by that, as its files may hold what is no part of it.
func (r *Runner) withAllThatWasWritten(v *project.Version, frozen oracles.Case) schema.Value {
	if !frozen.Value.Exists() || r.Game.Target == nil || r.Abilities().State {
		return frozen.Value
	}
	written, _ := v.Decode(frozen.Save)
	isOther := func(d schema.Difference) bool { return !d.Undeclared || d.Expected.Exists() }
	if !written.Exists() || slices.ContainsFunc(v.Schema.Compare(frozen.Value, written), isOther) {
		return frozen.Value
	}
	return written
}

// contentOf reads a stored save. For a version with no schema, the next one that has says where its values belong.
func (r *Runner) contentOf(v *project.Version, save formats.Save) (schema.Value, error) {
	if v.Schema != nil || v.Retired || !formats.SelfDescribing(v.SaveFormat) {
		return v.Decode(save)
	}
	if r.Versions.Current().Schema == nil && (v.Traits().Engine.NeedsRealSave || save.IsFolder()) {
		return v.Decode(save) // nothing says which parts are the player's
	}
	_, value, err := v.DecodeAs(r.Game.Upgrader.Describing(v.Label).Schema, save)
	return value, err
}

func (r *Runner) reportMisfit(v *project.Version, read reading) {
	if read.misfit == nil || !r.Wants(finding.Schema) {
		return
	}
	for i, f := range r.Notes.Findings {
		if f.Rule == finding.SchemaSaveMisfit && f.Version == v.Label {
			if f.Source != read.File && !slices.Contains(f.AlsoPaths, read.File) {
				r.Notes.Findings[i].AlsoPaths = append(r.Notes.Findings[i].AlsoPaths, read.File)
			}
			return
		}
	}
	r.Notes.Findings = append(r.Notes.Findings, finding.Finding{
		Rule: finding.SchemaSaveMisfit, Severity: finding.Warning, Version: v.Label, Source: read.File,
		Message: fmt.Sprintf("%s does not fit the schema of version %s: %v.", read.File, v.Label, read.misfit),
		Fix:     "move the save to its own version's folder, or widen the schema to what the game writes",
	})
}
