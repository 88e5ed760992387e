package adopt

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/internal/infer/samples"
	"github.com/compatcheck/compatcheck/schema"
)

// inferFromAll returns a history that every save fits, though of most large ones only excerpts are held.
// A save that refutes what its excerpt suggested is held whole, and the history is inferred again.
func (p *project) inferFromAll(sets []*samples.Set) ([]*version, schema.History, error) {
	for before := *p.result; ; *p.result = before {
		versions, history, err := p.inferHistory(sets)
		if err != nil {
			return nil, nil, err
		}
		misfit := p.firstMisfit(versions, history)
		if misfit == "" {
			return versions, history, nil
		}
		if err := holdWhole(sets, misfit); err != nil {
			return nil, nil, shortpath.Error(misfit, err)
		}
	}
}

func (p *project) inferHistory(sets []*samples.Set) ([]*version, schema.History, error) {
	if err := p.chooseStamp(sets); err != nil {
		return nil, nil, err
	}
	versions := p.sortIntoVersions(sets)
	p.labelAll(versions)
	if err := p.takeListedLabels(versions); err != nil {
		return nil, nil, err
	}
	p.chooseFormat(versions)

	series := make([]infer.Version, len(versions))
	for i, v := range versions {
		whole, excerpts := v.values()
		series[i] = infer.Version{
			Label: v.label, Saves: append(whole, excerpts...), Excerpts: len(excerpts), Files: samples.Fields(v.saves), Format: p.result.Format,
		}
	}
	inferred := infer.History(registry.Of(sets[len(sets)-1].Format()), series, p.result.Stamp, p.hasTarget())
	if !p.hasTarget() {
		p.result.Renames = inferred.Renames
	}
	return versions, inferred.History, nil
}

// values gives an excerpt that several saves share only once.
func (v *version) values() (whole, excerpts []schema.Value) {
	for _, save := range v.saves {
		switch {
		case !save.Value.Exists():
		case save.IsExcerpt:
			excerpts = append(excerpts, save.Value)
		default:
			whole = append(whole, save.Value)
		}
	}
	return whole, slices.CompactFunc(excerpts, schema.Value.Equal)
}

// firstMisfit reads again each save that was cut, as check will read it. It returns the path of one that does not fit its version, or "".
func (p *project) firstMisfit(versions []*version, history schema.History) string {
	for i, v := range versions {
		for _, save := range v.saves {
			if s := history[i].Schema; s != nil && save.IsExcerpt && !p.fits(save, v, s) {
				return save.Path
			}
		}
	}
	return ""
}

func (p *project) fits(save samples.Save, v *version, s *schema.Schema) bool {
	data, err := p.Limits.ReadFile(save.Path)
	if err != nil {
		return false
	}
	value, err := save.Format.Decode(data, s.Root)
	return err == nil && v.hasStamp(stampOf(value, p.result.Stamp)) && infer.Admit(s, value) == nil
}

func holdWhole(sets []*samples.Set, path string) (err error) {
	for _, set := range sets {
		for i := 0; i < len(set.Saves) && err == nil; i++ {
			if set.Saves[i].Path == path {
				set.Saves[i], err = set.Saves[i].Whole()
			}
		}
	}
	return err
}
