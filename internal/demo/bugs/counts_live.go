package bugs

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/savekit"
)

type validator = func(*target.Validation)

func init() {
	add("the validator decides on a short save", Bug{
		Name: "validator-starts-accepting", Rule: finding.CountsValidator, Path: "/validator/default",
		Mistake: "Cancel starts as false, so a validator that does nothing accepts.",
		wire: beforeValidator(func(_ *game.Session, v *target.Validation) bool {
			v.Cancel = false
			return true
		}),
	}, Bug{
		Name: "validator-sees-running-game", Rule: finding.CountsValidator, Path: "/validator/engine",
		Mistake: "The validator is shown today's engine version, and not the save's.",
		wire: beforeValidator(func(s *game.Session, v *target.Validation) bool {
			v.EngineVersion = s.View().Engine
			return true
		}),
	}, Bug{
		Name: "nested-counts-not-validated", Rule: finding.CountsValidator, Path: "/validator/not-asked",
		Mistake: "A save that lacks only a panel's controls loads without the validator.",
		wire:    beforeValidator(asksUnlessNested),
	})
	add("an event follows the restore", Bug{
		Name: "restore-event-early", Rule: finding.CountsRestoreEvent, Path: "/restored/early",
		Mistake: "The restore event is raised once the save is known to be good, and before it is read in.",
		wire:    raiseEarly,
	}, Bug{
		Name: "restore-event-after-refusal", Rule: finding.CountsRestoreEvent, Path: "/restored/refused",
		Mistake: "The restore event is deferred, so it is raised for a refused save too.",
		wire:    raiseAlways,
	})
	add("a prescan agrees with a load", Bug{
		Name: "prescan-reads-header", Rule: finding.CountsPrescan, Path: "/prescan/accepts",
		Mistake: "The prescan looks at the version and no further.",
		wire:    func(_ *game.Session, live *gotarget.Live) { live.Prescan = scanHeader },
	}, Bug{
		Name: "prescan-skips-validator", Rule: finding.CountsPrescan, Path: "/prescan/refuses",
		Mistake: "The prescan does not ask the validator, so it hides every short save.",
		wire:    scanWithoutValidator,
	}, Bug{
		Name: "prescan-loads", Rule: finding.CountsPrescan, Path: "/prescan/changes",
		Mistake: "The prescan tries each save by loading it into the running game.",
		wire:    func(_ *game.Session, live *gotarget.Live) { live.Prescan = live.Load },
	})
}

// beforeValidator adds a step on the way to the validator, which says whether to go on to it.
func beforeValidator(step func(*game.Session, *target.Validation) bool) func(*game.Session, *gotarget.Live) {
	return func(s *game.Session, live *gotarget.Live) {
		set := live.SetValidator
		live.SetValidator = func(judge validator) {
			if judge == nil {
				set(nil)
				return
			}
			set(func(v *target.Validation) {
				if step(s, v) {
					judge(v)
				}
			})
		}
	}
}

func asksUnlessNested(_ *game.Session, v *target.Validation) bool {
	for list, count := range v.Counts {
		if !strings.Contains(list, "/panels") && count < doorCount {
			return true
		}
	}
	v.Cancel = false
	return false
}

func raiseEarly(_ *game.Session, live *gotarget.Live) {
	listener, load := func() {}, live.Load
	live.OnRestored = func(l func()) { listener = l }
	live.Load = func(data []byte) error {
		if live.Prescan(data) == nil {
			listener()
		}
		return load(data)
	}
}

func raiseAlways(_ *game.Session, live *gotarget.Live) {
	listener, load := func() {}, live.Load
	live.OnRestored = func(l func()) { listener = l }
	live.Load = func(data []byte) error {
		defer listener()
		return load(data)
	}
}

func scanHeader(data []byte) error {
	var header struct{ Versions map[string]int }
	if err := json.Unmarshal(data, &header); err != nil {
		return err
	}
	if header.Versions[game.Main.GUID] > game.Version {
		return errors.New("the save is from a later version")
	}
	return nil
}

func scanWithoutValidator(s *game.Session, live *gotarget.Live) {
	prescan := live.Prescan
	live.Prescan = func(data []byte) error {
		defer func(own func(*savekit.Validation)) { s.Validator = own }(s.Validator)
		s.Validator = nil
		return prescan(data)
	}
}
