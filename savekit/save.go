package savekit

import (
	"fmt"
	"slices"
	"strconv"
)

// A Scope says which objects a save walks. The bytes that it gives are a whole save either way.
type Scope int

const (
	// Full walks every object.
	Full Scope = iota
	// Changes reuses the last entry of each object that is clean; see [Detection].
	Changes
)

// A Snapshot is the game at one moment. Any goroutine may use it while the game goes on.
type Snapshot struct {
	engine, description string
	maxSize             int
	namespaces          []*namespace
	journal             journal
	removed             []*record
}

// Save returns a save of the game.
func (w *World) Save(scope Scope) ([]byte, error) {
	snapshot, err := w.Snapshot(scope)
	if err != nil {
		return nil, err
	}
	return snapshot.Bytes()
}

// Snapshot does the part of a save that the game has to wait for.
func (w *World) Snapshot(scope Scope) (*Snapshot, error) {
	if !w.begin() {
		return nil, ErrBusy
	}
	defer w.end()
	if err := w.studyBaseMap(); err != nil {
		return nil, err
	}
	records := w.live()
	stale := w.survey(records, scope)
	earlier := w.journal
	w.journal = journal{} // a walk that fails leaves it behind the records
	if err := w.walk(stale); err != nil {
		return nil, err
	}
	w.journal = earlier.updated(records, stale)
	return &Snapshot{
		engine: w.game.Engine, description: w.Description, maxSize: w.game.MaxSize,
		namespaces: slices.Clone(w.namespaces), journal: w.journal, removed: slices.Clip(w.removed),
	}, nil
}

// survey returns the objects that need a new entry. The next call overwrites the list.
func (w *World) survey(records []*record, scope Scope) []*record {
	stale := w.stale[:0]
	for _, r := range records {
		switch {
		case !r.shouldSave():
			if r.walked {
				r.walked, r.entry, w.journal = false, "", journal{} // it need not signal its changes while it is left out
			}
		case scope != Changes:
			stale = append(stale, r)
		case !r.isClean():
			w.warnOfNoCounter(r)
			stale = append(stale, r)
		}
	}
	w.stale = stale
	return stale
}

func (w *World) walk(records []*record) error {
	notifyAll(records, preSaver.PreSave)
	defer notifyAll(records, postSaver.PostSave)
	for _, r := range records {
		text, err := w.writeEntry(r)
		if err != nil {
			return err
		}
		if r.origin == placed && string(text) == w.baseEntries[r.guid] {
			text = nil
		}
		r.remember(string(text))
	}
	return nil
}

// Bytes returns the save, unless it is larger than a load would accept.
func (s *Snapshot) Bytes() ([]byte, error) {
	entries, size := s.journal.entries(), 512
	for _, e := range entries {
		size += len(e) + 1
	}
	text := strconv.AppendInt(append(make([]byte, 0, size), `{"Format":`...), formatVersion, 10)
	text = appendString(appendKey(text, "Engine"), s.engine)
	text = appendString(appendKey(text, "Description"), s.description)
	text = s.appendSection(text, entries, s.namespaces[0])
	text = append(appendKey(text, "Mods"), '{')
	for _, mod := range s.namespaces[1:] {
		text = append(s.appendSection(append(appendKey(text, mod.ID), '{'), entries, mod), '}')
	}
	text = append(text, "}}"...)
	if len(text) > s.maxSize {
		return nil, fmt.Errorf("the save would take %d bytes, and the limit is %d", len(text), s.maxSize)
	}
	return text, nil
}

func (s *Snapshot) appendSection(text []byte, entries []string, n *namespace) []byte {
	text = append(appendKey(text, "Versions"), '{')
	for _, c := range n.Concerns {
		text = strconv.AppendInt(appendKey(text, c.GUID), int64(c.Latest), 10)
	}
	text = s.appendEntries(append(text, `},"Globals":{`...), entries, n, global)
	text = s.appendEntries(append(text, `},"Placed":[`...), entries, n, placed)
	text = s.appendEntries(append(text, `],"Spawned":[`...), entries, n, spawned)
	text = append(text, `],"Removed":[`...)
	for _, r := range s.removed {
		if r.class.mod == n {
			text = appendString(comma(text), r.guid)
		}
	}
	return append(text, ']')
}

func (s *Snapshot) appendEntries(text []byte, entries []string, n *namespace, from origin) []byte {
	for i, e := range entries {
		switch r := s.journal.records[i]; {
		case e == "" || r.origin != from || r.class.mod != n:
		case from == global:
			text = append(appendKey(text, r.guid), e...)
		default:
			text = append(comma(text), e...)
		}
	}
	return text
}

// A Detection is how an incremental save notices that an object has changed.
type Detection int

// The ways to notice a change. [Scene.Mark] forces a capture under each.
const (
	// Automatic skips an object only if it has a revision counter, and that is unchanged.
	Automatic Detection = iota
	// Revision is the same, but warns of an object that has no counter.
	Revision
	// Manual skips an object unless it was marked since the last save.
	Manual
	// Always never skips an object.
	Always
)

// A tracker remembers an object's last entry. A load makes new trackers, so a
// counter that goes back and reaches the same number again does not look clean.
type tracker struct {
	chooser        chooser
	reviser        reviser
	mode           Detection
	marked, walked bool
	revision       int64
	// entry is empty for a placed object that is as the base map made it.
	entry string
}

func trackerFor(object any) tracker {
	var t tracker
	t.chooser, _ = object.(chooser)
	t.reviser, _ = object.(reviser)
	if d, ok := object.(detector); ok {
		t.mode = d.Detection()
	}
	return t
}

// Mark says that an object has changed, so that the next save captures it.
func (s *Scene) Mark(guid string) {
	if r := s.byGUID[guid]; r != nil {
		r.marked = true
	}
}

func (t *tracker) shouldSave() bool { return t.chooser == nil || t.chooser.ShouldSave() }

func (t *tracker) isClean() bool {
	switch {
	case !t.walked || t.marked || t.mode == Always:
		return false
	case t.mode == Manual:
		return true
	default:
		return t.reviser != nil && t.reviser.Revision() == t.revision
	}
}

func (t *tracker) remember(entry string) {
	t.entry, t.walked, t.marked = entry, true, false
	if t.reviser != nil {
		t.revision = t.reviser.Revision()
	}
}

// warnOfNoCounter warns once, at the first incremental save that meets the object.
func (w *World) warnOfNoCounter(r *record) {
	if r.mode == Revision && r.reviser == nil {
		w.logf("%s asks for Revision detection but has no Revision method, so it is always saved", r.guid)
		r.mode = Always
	}
}

// A journal is every object's entry, as a list that never changes and the patches since. Snapshots share both,
// so an incremental one allocates only for what has changed, and seldom makes the game wait for the collector.
type journal struct {
	records []*record
	// base has each record's entry, which is empty if the save leaves it out.
	base    []string
	patches []patch
}

type patch struct {
	at    int
	entry string
}

// updated returns the journal with the new entries of the stale records. It starts again when patches would not do.
func (j journal) updated(records, stale []*record) journal {
	if !j.isFor(records) || len(j.patches)+len(stale) >= len(records) {
		base := make([]string, len(records))
		for i, r := range records {
			base[i], r.inJournal = r.entry, i
		}
		return journal{records: records, base: base}
	}
	if j.patches == nil {
		j.patches = make([]patch, 0, len(records))
	}
	for _, r := range stale {
		j.patches = append(j.patches, patch{r.inJournal, r.entry})
	}
	return j
}

// isFor need not compare every record, as a scene copies its list to take one out.
func (j journal) isFor(records []*record) bool {
	return len(records) > 0 && len(records) == len(j.records) && &records[0] == &j.records[0]
}

// entries returns each record's latest entry.
func (j journal) entries() []string {
	entries := slices.Clone(j.base)
	for _, p := range j.patches {
		entries[p.at] = p.entry
	}
	return entries
}
