package savekit

import (
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/savekit/guard"
)

type sample struct {
	Items []int `save:"items"`
	Count int   `save:"count"`
	total int
}

func (s *sample) PreLoad() { s.total = 0 }

func (s *sample) PostLoad(*Scene) { s.total = len(s.Items) + s.Count }

// SelfCheck tests Capture and Apply on a small world of its own, for a debug console or a start-up check.
func SelfCheck() error {
	w, err := New(Game{
		Concerns: []Concern{{GUID: "5c0f1d7a-93be-4e26-8a41-d27b6e09c3f5"}},
		Classes:  []Class{Actor[sample]("Specimen", nil)},
		BaseMap:  func(s *Scene) { s.Global("it", &sample{}) },
		Types:    guard.Types{"Engine.Object": {Forbidden: true}},
	})
	if err != nil {
		return fmt.Errorf("self-check: %w", err)
	}
	const good = `{"GUID":"it","Data":{"$type":"Specimen","items":[1,2],"count":3}}`
	object := Find[*sample](w.Scene, "it")
	holdsGood := func() bool {
		entry, _ := w.CaptureByGUID("it")
		return entry == good && object.total == 5
	}
	if err := w.Apply(object, good); err != nil || !holdsGood() {
		return fmt.Errorf("self-check: a valid entry is not restored (%v)", err) //nolint:errorlint // it may be nil
	}
	with := func(member string) string { return `{"GUID":"it","Data":{"items":[9],` + member + `}}` }
	for _, bad := range []struct{ what, entry string }{
		{"another GUID", `{"GUID":"other","Data":{}}`},
		{"a stray slash", with(`"a":/1`)},
		{"too many levels", with(`"a":` + strings.Repeat("[", guard.MaxDepth) + strings.Repeat("]", guard.MaxDepth))},
		{"a Type and Data pair", with(`"a":{"Type":"System.Int32","Data":1}`)},
		{"a forbidden type", with(`"a":{"$type":"Engine.Object[]"}`)},
		{"a value of the wrong kind", with(`"count":"three"`)},
	} {
		if w.Apply(object, bad.entry) == nil || !holdsGood() {
			return fmt.Errorf("self-check: an entry with %s gets through or leaves a trace", bad.what)
		}
	}
	return nil
}
