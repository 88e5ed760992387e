package savekit

import "slices"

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
		return newJournal(records)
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

func newJournal(records []*record) journal {
	base := make([]string, len(records))
	for i, r := range records {
		base[i], r.inJournal = r.entry, i
	}
	return journal{records: records, base: base}
}

// entries returns each record's latest entry.
func (j journal) entries() []string {
	entries := slices.Clone(j.base)
	for _, p := range j.patches {
		entries[p.at] = p.entry
	}
	return entries
}
