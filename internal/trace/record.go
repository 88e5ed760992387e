package trace

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/formats"
)

// Record returns the trace as the history keeps it. A loss that is not meant is left out, as only a person can accept that.
// So is a loss that only the record before it shows. That may be nil.
func (t *Trace) Record(before *corpus.Trace, isMeant func(Place) bool) corpus.Trace {
	var losses []Change
	if before != nil {
		losses = slices.DeleteFunc(t.Changes(*before), func(c Change) bool { return !c.IsLoss })
	}
	record := corpus.Trace{Places: map[string]string{}, Writes: map[string]string{}}
	for _, p := range t.Places {
		if p.Why != wavers && (p.Fate != Lost || p.Why != "" || isMeant(p)) {
			record.Places[p.Path] = p.summary()
		}
	}
	for _, sample := range t.learnt.Samples {
		save := corpus.TracedSave{Name: sample.Name, Fails: !slices.Contains(t.Traced, sample.Name), Writes: map[string]string{}, Changes: map[string]string{}}
		for _, f := range t.Facts {
			switch {
			case f.Save != sample.Name || f.IsUsual:
			case t.isAtNoise(f):
				save.Changes[f.made.name+otherValues] = notTried
			case slices.ContainsFunc(losses, func(c Change) bool { return c.Base == f.Save && c.When == f.When }):
			case f.When == "":
				save.Writes[f.Path] = f.Result
			default:
				save.Changes[f.When] = f.Result
			}
		}
		record.Saves = append(record.Saves, save)
	}
	return withSharedWrites(record)
}

// isAtNoise reports whether a fact is about a change to a value that varies by itself, whose result cannot be told.
func (t *Trace) isAtNoise(f Fact) bool { return f.made.node != nil && t.learnt.noise.has(f.made.name) }

// withSharedWrites says once what is written for every save.
func withSharedWrites(record corpus.Trace) corpus.Trace {
	if len(record.Saves) == 0 {
		return record
	}
	for path, result := range maps.Clone(record.Saves[0].Writes) {
		if slices.ContainsFunc(record.Saves, func(save corpus.TracedSave) bool { return save.Writes[path] != result }) {
			continue
		}
		record.Writes[path] = result
		for _, save := range record.Saves {
			delete(save.Writes, path)
		}
	}
	return record
}

// withOwnWrites is the reverse of [withSharedWrites]. It returns a copy that can be written to.
func withOwnWrites(record corpus.Trace) corpus.Trace {
	own := corpus.Trace{Places: map[string]string{}, Writes: map[string]string{}}
	maps.Copy(own.Places, record.Places)
	for _, save := range record.Saves {
		copied := corpus.TracedSave{Name: save.Name, Fails: save.Fails, Writes: map[string]string{}, Changes: map[string]string{}}
		maps.Copy(copied.Writes, record.Writes)
		maps.Copy(copied.Writes, save.Writes)
		maps.Copy(copied.Changes, save.Changes)
		own.Saves = append(own.Saves, copied)
	}
	return own
}

const goesTo = " to "

func (p Place) summary() string {
	if p.To == "" {
		return string(p.Fate)
	}
	return string(p.Fate) + goesTo + p.To
}

func (p Place) withReason() string {
	if p.Fate != Unchecked {
		return p.summary()
	}
	return p.summary() + ", as " + p.Why
}

// A Change is one thing that the loader does otherwise than its record says.
type Change struct {
	Path string
	// From is the place of the saved value that the change is about, and Cause the same text for changes that go together.
	From, Cause string
	// Base names the real save that shows it, and When the change to that. A fate has neither.
	Base, When    string
	Before, After string
	Save          formats.Save
	// IsLoss means that items which used to come back no longer do.
	IsLoss bool

	// apply makes the record say what the loader now does.
	apply func()
	made  change
	round []change
}

// nothing is what a result has at a place that it lacks.
const nothing = "nothing"

// Changes compares the trace with its record.
func (t *Trace) Changes(record corpus.Trace) []Change { return t.compare(withOwnWrites(record)) }

// Amended returns the record with the changes at some paths, and no others.
func (t *Trace) Amended(record corpus.Trace, paths []string) corpus.Trace {
	own := withOwnWrites(record)
	for _, c := range t.compare(own) {
		if slices.Contains(paths, c.Path) {
			c.apply()
		}
	}
	return withSharedWrites(own)
}

// A comparison gathers the changes of one version.
type comparison struct {
	*Trace
	changes []Change
	// sources gives the place whose value goes, or went, to a pattern of the result.
	sources map[string]string
	// destinations is the reverse, for the places that are moved or converted today.
	destinations map[string]string
}

func (t *Trace) compare(record corpus.Trace) []Change {
	c := &comparison{Trace: t, sources: map[string]string{}, destinations: map[string]string{}}
	// Without one of its saves the trace tries other values, of which the record says nothing.
	isWhole := len(t.learnt.Samples) == len(record.Saves) && len(t.Traced) > 0
	c.comparePlaces(record, isWhole)
	for _, save := range record.Saves {
		if i := slices.IndexFunc(t.learnt.bases, func(b *base) bool { return b.Name == save.Name }); i >= 0 {
			c.compareSave(save, t.learnt.bases[i].Save, isWhole)
		}
	}
	hasFailed := func(s Sample) bool { return !slices.Contains(t.Traced, s.Name) && wasTraced(record, s) }
	if t.WasLate || slices.ContainsFunc(t.learnt.Samples, hasFailed) {
		// Other changes were made than for the record, for lack of time or in the stead of a save that no longer loads.
		// So only the real saves' own results can be compared.
		return slices.DeleteFunc(c.changes, func(change Change) bool { return change.Base == "" || change.When != "" })
	}
	return c.changes
}

func wasTraced(record corpus.Trace, sample Sample) bool {
	return slices.ContainsFunc(record.Saves, func(save corpus.TracedSave) bool { return save.Name == sample.Name && !save.Fails })
}

func (c *comparison) comparePlaces(record corpus.Trace, isWhole bool) {
	for _, p := range c.Places {
		was, isRecorded := record.Places[p.Path]
		if !isRecorded {
			was = c.underRecordedPattern(record, p.Path)
		}
		c.destinations[p.Path] = cmp.Or(p.To, p.Path)
		_, wentTo, _ := strings.Cut(was, goesTo)
		for _, to := range []string{p.To, wentTo} {
			if c.sources[to] == "" || was != p.summary() {
				c.sources[to] = p.Path
			}
		}
		isUnseen := was == string(Unchecked) || p.Fate == Unchecked
		if was == "" || was == p.summary() || p.Why == wavers || (isUnseen && (!isWhole || c.IsCutShort)) {
			continue
		}
		c.changes = append(c.changes, Change{
			Path: p.Path, From: p.Path, Cause: c.destinations[p.Path], Before: was, After: p.withReason(), Save: c.learnt.bases[0].Save,
			apply: func() { record.Places[p.Path] = p.summary() },
		})
	}
}

// underRecordedPattern returns the fate of the pattern that stood for an entry of a map, or "".
func (c *comparison) underRecordedPattern(record corpus.Trace, path string) string {
	segments := strings.Split(path, "/")
	for i := range segments {
		open := slices.Clone(segments)
		open[i] = "*"
		if was := record.Places[strings.Join(open, "/")]; was != "" {
			return was
		}
	}
	return ""
}

func (c *comparison) compareSave(save corpus.TracedSave, file formats.Save, isWhole bool) {
	written := map[string]string{}
	for _, f := range c.Facts {
		if f.Save != save.Name {
			continue
		}
		if f.When == "" {
			written[f.Path] = f.Result
			continue
		}
		was, isRecorded := save.Changes[f.When]
		mayBeNew := !isWhole || (f.made.node != nil && save.Changes[f.made.name+otherValues] != "")
		if was == f.Result || was == notTried || f.Result == notTried || c.isAtNoise(f) || (!isRecorded && (f.IsUsual || mayBeNew)) {
			continue
		}
		c.changes = append(c.changes, Change{
			Path: f.Path, From: f.Path, Cause: cmp.Or(c.destinations[f.Path], f.Path), Base: save.Name, When: f.When,
			Before: cmp.Or(was, string(Kept)), After: f.Result, Save: file,
			IsLoss: f.dropsItems && !isRecorded, made: f.made, round: f.round,
			apply: func() { set(save.Changes, f.When, f.Result, f.IsUsual) },
		})
	}
	both := maps.Clone(written)
	maps.Copy(both, save.Writes)
	for _, path := range slices.Sorted(maps.Keys(both)) {
		was, is := save.Writes[path], written[path]
		if was == is || was == Varies || is == Varies {
			continue
		}
		from := cmp.Or(c.sources[path], path)
		cause := cmp.Or(c.destinations[from], path)
		if c.sources[path] == "" && (was == "" || is == "") {
			cause = "what is added"
		}
		c.changes = append(c.changes, Change{
			Path: path, From: from, Cause: cause, Base: save.Name, Before: cmp.Or(was, nothing), After: cmp.Or(is, nothing), Save: file,
			apply: func() { set(save.Writes, path, is, is == "") },
		})
	}
}

func set(entries map[string]string, key, value string, isUnsaid bool) {
	entries[key] = value
	if isUnsaid {
		delete(entries, key)
	}
}
