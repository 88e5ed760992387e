package runner

import (
	"context"
	"fmt"
	"slices"

	"github.com/leanovate/gopter"

	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/schema"
)

// labels returns the versions in order. A Go game names its current one itself, and its frozen ones need no list.
func (p *Project) labels() ([]string, error) {
	labels := p.config.Versions
	if p.goGame == nil {
		return labels, nil
	}
	current := p.goGame.Describe().Version
	if err := config.CheckLabel(current); err != nil {
		return nil, fmt.Errorf("the game's Version: %w", err)
	}
	if len(labels) == 0 {
		var err error
		if labels, err = p.store.Labels(); err != nil {
			return nil, err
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

// expectFrozenFormat keeps a bug in a Go game's Save or Load from passing for a change of format.
func (p *Project) expectFrozenFormat(ctx context.Context) error {
	if p.goGame == nil || p.amending {
		return nil
	}
	stored, err := p.store.Version(p.goGame.Describe().Version)
	if err != nil || !stored.Frozen {
		return nil //nolint:nilerr // reported when the versions are read
	}
	return p.goGame.Expect(ctx, stored.Format)
}

// adoptGoTypes makes the game's own types the current schema. If that version is
// frozen, they follow it as one more step, which has to change nothing.
func (p *Project) adoptGoTypes(history schema.History) schema.History {
	described, current := p.goGame.Describe(), p.current()
	p.game.Target = p.goGame
	if p.game.Stamps == nil {
		p.game.Stamps = described.Stamps
	}
	p.game.Tolerates = func(a, b schema.Value) bool {
		same, err := p.goGame.Equivalent(context.Background(), a, b)
		return same && err == nil
	}
	p.liveStep = current.Frozen && current.Schema != nil && !p.amending
	if !p.liveStep {
		history = history[:len(history)-1]
	}
	var earlier []*schema.Schema
	for _, v := range p.versions {
		if v.Schema != nil && (v != current || p.liveStep) {
			earlier = append(earlier, v.Schema)
		}
	}
	described.Schema.ForgetSteps(earlier...)
	current.Schema = described.Schema
	if p.converted == nil {
		current.format = p.goGame.Format()
	}
	return append(history, schema.Version{Label: current.Label, Schema: described.Schema})
}

// customGenerators draws from what the game's own generators made.
func (p *Project) customGenerators(v *version) map[string]gopter.Gen {
	if p.goGame == nil {
		return nil
	}
	custom := map[string]gopter.Gen{}
	for name, samples := range p.goGame.Samples() {
		i := slices.IndexFunc(v.Schema.Types(), func(t *schema.Type) bool { return t.Name == name })
		if i < 0 {
			continue
		}
		samples = validFor(v.Schema.Types()[i], samples, v == p.current())
		if len(samples) > 0 {
			custom[name] = func(parameters *gopter.GenParameters) *gopter.GenResult {
				return gopter.NewGenResult(samples[parameters.Rng.Intn(len(samples))], gopter.NoShrinker)
			}
		}
	}
	return custom
}

// validFor keeps the samples that an old version's type of the same name allows too.
func validFor(t *schema.Type, samples []schema.Value, isCurrent bool) []schema.Value {
	part := &schema.Schema{Root: t}
	return slices.DeleteFunc(slices.Clone(samples), func(v schema.Value) bool { return !isCurrent && part.Validate(v) != nil })
}
