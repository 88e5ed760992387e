package savekit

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
