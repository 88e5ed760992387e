package project

import (
	"context"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// labels returns the versions in order. A game that describes itself names its current one, and its frozen ones need no list.
func (p *Project) labels() ([]string, error) {
	labels := p.Config.Versions
	if p.Describer == nil {
		return labels, nil
	}
	current := p.Describer.Describe().Version
	if err := label.Check(current); err != nil {
		return nil, fmt.Errorf("the game's Version: %w", err)
	}
	if len(labels) == 0 {
		var err error
		if labels, err = p.Store.Labels(); err != nil {
			return nil, err
		}
	}
	if stored, err := p.Store.Version(current); err == nil && !stored.Frozen && len(p.Config.Versions) == 0 {
		// Whatever its name, the version that the game writes comes after those that were frozen.
		isLater := func(other string) bool { return !p.isFrozen(other) && label.Compare(other, current) > 0 }
		if !slices.ContainsFunc(labels, isLater) {
			labels = slices.DeleteFunc(labels, func(other string) bool { return other == current })
		}
	}
	switch i := slices.Index(labels, current); {
	case i < 0:
		return append(slices.Clone(labels), current), nil
	case i < len(labels)-1:
		return nil, fmt.Errorf("the game's Version is %s, but its history goes on to %s; a version number must never go back", current, labels[len(labels)-1])
	}
	return labels, nil
}

func (p *Project) isFrozen(version string) bool {
	stored, err := p.Store.Version(version)
	return err == nil && stored.Frozen
}

func (p *Project) expectFrozenFormat(ctx context.Context) error {
	if p.Describer == nil || p.isAmending {
		return nil
	}
	stored, err := p.Store.Version(p.Describer.Describe().Version)
	if err != nil || !stored.Frozen {
		return nil //nolint:nilerr // reported when the versions are read
	}
	return p.Describer.Expect(ctx, stored.Format)
}

// adoptOwnTypes makes the game's types the current schema. If that version is
// frozen, they follow it as one more step, which has to change nothing.
func (p *Project) adoptOwnTypes(steps schema.History) schema.History {
	described, current := p.Describer.Describe(), p.Versions.Current()
	if described.Schema == nil {
		return steps
	}
	if p.Game.Stamps == nil {
		p.Game.Stamps = described.Stamps
	}
	p.HasLiveStep = current.Frozen && current.Schema != nil && !p.isAmending
	if !p.HasLiveStep {
		steps = steps[:len(steps)-1]
	}
	var earlier []*schema.Schema
	for _, v := range p.Versions {
		if v.Schema != nil && (!v.IsCurrent || p.HasLiveStep) {
			earlier = append(earlier, v.Schema)
		}
	}
	described.Schema.ForgetSteps(earlier...)
	current.Schema = described.Schema
	if p.converter == nil {
		current.SaveFormat = p.Describer.Format()
	}
	return append(steps, schema.Version{Label: current.Label, Schema: described.Schema})
}

// addOwnSaves gives a version that has nothing stored yet the saves of the game's own states.
func (p *Project) addOwnSaves(v *Version) {
	if p.Describer == nil || !v.IsCurrent || len(v.Saves) > 0 {
		return
	}
	for i, save := range p.Describer.Describe().Saves {
		path := fmt.Sprintf("%s/saves/example-%d%s", v.Label, i+1, p.Describer.Format().Extension())
		v.Saves = append(v.Saves, corpus.StoredSave{Path: path, Unwritten: &save})
	}
}

// describeByOldBuilds gives a version that was never frozen, as one from before the game had a test, the types of its commit.
func (p *Project) describeByOldBuilds(ctx context.Context) error {
	for _, v := range p.Versions {
		ref := p.Config.OldBuilds[v.Label].Ref
		if p.Describer == nil || v.Schema != nil || v.IsCurrent || v.Retired || ref == "" {
			continue
		}
		build, err := p.Build(ctx, VersionPrefix+v.Label)
		if err != nil {
			return fmt.Errorf("version %s has no schema, and its build %s cannot give one: %w", v.Label, ref, err)
		}
		if old, is := build.Target.(target.Describer); is {
			v.Schema = old.Describe().Schema
		}
	}
	return nil
}
