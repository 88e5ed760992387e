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

// An entry is one object's part of a save. It never changes, so snapshots share it.
type entry struct {
	record *record
	// text is empty for a placed object that is as the base map made it.
	text string
}

// A Snapshot is the game at one moment. Any goroutine may use it while the game goes on.
type Snapshot struct {
	engine, description string
	maxSize             int
	namespaces          []*namespace
	entries             []*entry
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
	entries, stale := w.survey(scope)
	if err := w.walk(stale); err != nil {
		return nil, err
	}
	for i, next := 0, 0; next < len(stale); i++ {
		if entries[i] == nil {
			entries[i], next = stale[next].last, next+1
		}
	}
	return &Snapshot{
		engine: w.game.Engine, description: w.Description, maxSize: w.game.MaxSize,
		namespaces: slices.Clone(w.namespaces), entries: entries, removed: slices.Clone(w.removed),
	}, nil
}

// survey returns the entries of the save, with nil for each of the stale objects.
func (w *World) survey(scope Scope) (entries []*entry, stale []*record) {
	entries = make([]*entry, 0, len(w.live()))
	for _, r := range w.live() {
		switch {
		case !r.shouldSave():
			r.last = nil // it need not signal its changes while it is left out
		case scope == Changes && r.isClean():
			entries = append(entries, r.last)
		default:
			if scope == Changes {
				w.warnOfNoCounter(r)
			}
			entries, stale = append(entries, nil), append(stale, r)
		}
	}
	return entries, stale
}

func (w *World) walk(records []*record) error {
	notifyAll(records, preSaver.PreSave)
	defer notifyAll(records, postSaver.PostSave)
	for _, r := range records {
		text, err := w.writeEntry(r)
		if err != nil {
			return err
		}
		e := &entry{record: r}
		if r.origin != placed || string(text) != w.baseEntries[r.guid] {
			e.text = string(text)
		}
		r.remember(e)
	}
	return nil
}

// Bytes returns the save, unless it is larger than a load would accept.
func (s *Snapshot) Bytes() ([]byte, error) {
	size := 512
	for _, e := range s.entries {
		size += len(e.text) + 1
	}
	text := strconv.AppendInt(append(make([]byte, 0, size), `{"Format":`...), formatVersion, 10)
	text = appendString(appendKey(text, "Engine"), s.engine)
	text = appendString(appendKey(text, "Description"), s.description)
	text = s.appendSection(text, s.namespaces[0])
	text = append(appendKey(text, "Mods"), '{')
	for _, mod := range s.namespaces[1:] {
		text = append(s.appendSection(append(appendKey(text, mod.ID), '{'), mod), '}')
	}
	if text = append(text, "}}"...); len(text) > s.maxSize {
		return nil, fmt.Errorf("the save would take %d bytes, and the limit is %d", len(text), s.maxSize)
	}
	return text, nil
}

func (s *Snapshot) appendSection(text []byte, n *namespace) []byte {
	text = append(appendKey(text, "Versions"), '{')
	for _, c := range n.Concerns {
		text = strconv.AppendInt(appendKey(text, c.GUID), int64(c.Latest), 10)
	}
	text = s.appendEntries(append(text, `},"Globals":{`...), n, global)
	text = s.appendEntries(append(text, `},"Placed":[`...), n, placed)
	text = s.appendEntries(append(text, `],"Spawned":[`...), n, spawned)
	text = append(text, `],"Removed":[`...)
	for _, r := range s.removed {
		if r.class.mod == n {
			text = appendString(comma(text), r.guid)
		}
	}
	return append(text, ']')
}

func (s *Snapshot) appendEntries(text []byte, n *namespace, from origin) []byte {
	for _, e := range s.entries {
		switch r := e.record; {
		case e.text == "" || r.origin != from || r.class.mod != n:
		case from == global:
			text = append(appendKey(text, r.guid), e.text...)
		default:
			text = append(comma(text), e.text...)
		}
	}
	return text
}
