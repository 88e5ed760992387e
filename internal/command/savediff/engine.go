package savediff

import (
	"fmt"

	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/infer/samples"
)

// compareSides uses an engine's own load rules where both sides have its files, and else the static rules.
func compareSides(old, now *side, options Options) (engine.Comparison, error) {
	if err := checkComparable(old, now); err != nil {
		return engine.Comparison{}, err
	}
	stamp := old.stampWith(now)
	nameSides(old, now, stamp)
	hooks := registry.Of(now.set.Format()).Engine
	if !old.isEngines() || !now.isEngines() {
		changes, err := compare(old, now, stamp)
		return engine.Comparison{Changes: condensed(changes)}, err
	}
	today := samples.Side(now.label, now.set.Saves)
	today.Engine = options.Engine
	return hooks.Diff(samples.Side(old.label, old.set.Saves), today)
}

// isEngines reports whether a side is an engine's own files, with no schema that someone wrote.
func (s *side) isEngines() bool {
	return registry.Of(s.set.Format()).Engine.Diff != nil && s.isInferred() && s.files == nil
}

func checkComparable(old, now *side) error {
	before, after := old.set.Format(), now.set.Format()
	if old.schema != nil || now.schema != nil || (!old.isEngines() && !now.isEngines()) || registry.Of(before) == registry.Of(after) {
		return nil
	}
	return fmt.Errorf("%s is %s and %s is %s, so there is nothing to compare", old.path, before.Name(), now.path, after.Name())
}
