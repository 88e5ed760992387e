package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/project/content"
	"github.com/compatcheck/compatcheck/schema"
)

// readContent reads today's catalogues, and tells each version's schema which ids its saves can hold.
func (p *Project) readContent(ctx context.Context) error {
	const leastPatience = time.Minute // the command may have to build the game first
	named, err := p.namedCatalogues()
	if err != nil || len(p.config.Content) == 0 {
		return err
	}
	frozen, err := p.store.Releases()
	if err != nil {
		return err
	}
	for _, source := range p.config.Content {
		if source.Shared && !slices.Contains(named, source.Name) {
			continue
		}
		today, err := source.Read(ctx, p.config.Dir, max(leastPatience, p.config.Target.Timeout))
		if err != nil {
			return err
		}
		var releases []content.Release
		for _, release := range frozen {
			if v := p.version(release.Version); v == nil || !v.retired {
				releases = append(releases, content.Release{Version: release.Version, IDs: release.Catalogues[source.Name]})
			}
		}
		p.catalogues = append(p.catalogues, content.New(source.Source, today, releases))
	}
	return p.useContent()
}

// namedCatalogues returns the catalogues that the schemas name. The configuration must have each.
func (p *Project) namedCatalogues() ([]string, error) {
	var named, configured []string
	for _, source := range p.config.Content {
		configured = append(configured, source.Name)
	}
	for _, v := range p.versions {
		for _, name := range v.catalogues() {
			if !slices.Contains(configured, name) {
				return nil, fmt.Errorf("%s: there is no catalogue %q under content in %s%s",
					v.whereNamed(name), name, shortpath.Of(cmp.Or(p.config.Path, "compatcheck.yaml")), suggest.Hint(name, configured))
			}
			named = append(named, name)
		}
	}
	return named, nil
}

func (v *version) catalogues() []string {
	if v.Schema == nil {
		return nil
	}
	return v.Schema.Catalogues()
}

func (v *version) whereNamed(catalogue string) string {
	for _, t := range v.Schema.Types() {
		if t.Content == catalogue && t.Pos.File != "" {
			return t.Pos.String()
		}
	}
	return "the schema of version " + v.Label
}

func (p *Project) useContent() error {
	for _, v := range p.versions {
		for _, c := range p.catalogues {
			if !slices.Contains(v.catalogues(), c.Name) {
				continue
			}
			if err := v.Schema.UseContent(c.Name, p.idsOf(v, c)); err != nil {
				return fmt.Errorf("%s: version %s: %w", c.Pos, v.Label, err)
			}
		}
	}
	return nil
}

// idsOf returns the ids that a version's saves are made from.
func (p *Project) idsOf(v *version, c *content.Catalogue) []schema.Value {
	if v == p.current() {
		var ids content.Set
		ids.Add(c.Today.List...)
		ids.Add(c.FrozenUnder(v.Label)...)
		return ids.List
	}
	for ; v != nil; v = p.predecessor(v) {
		if ids := c.FrozenUnder(v.Label); len(ids) > 0 {
			return ids
		}
	}
	return c.Today.List
}

// planTidying tells the oracles what the loader means to change.
func (p *Project) planTidying() (err error) {
	current := p.current()
	var aliases []schema.Alias
	for _, c := range p.catalogues {
		if slices.Contains(current.catalogues(), c.Name) {
			for _, alias := range c.Resolved() {
				aliases = append(aliases, schema.Alias{Catalogue: c.Name, From: alias.From, To: alias.To})
			}
		}
	}
	switch {
	case len(aliases)+len(p.config.Tidy) == 0:
	case current.Schema == nil:
		err = fmt.Errorf("%s: tidy needs a schema for the current version, %s", p.config.Tidy[0].Pos, current.Label)
	default:
		p.game.Normalizer, err = current.Schema.Normalizer(p.config.Tidy, aliases)
	}
	return err
}

// freezeContent records today's catalogues, and reports whether they differ from the last release's.
func (p *Project) freezeContent() (bool, error) {
	if len(p.catalogues) == 0 {
		return false, nil
	}
	today := map[string][]schema.Value{}
	for _, c := range p.catalogues {
		today[c.Name] = c.Today.List
	}
	return p.store.FreezeContent(p.current().Label, today)
}

func (r *run) checkContent() {
	for _, c := range r.catalogues {
		r.static = append(r.static, c.Findings()...)
		if !c.IsFrozen() {
			r.skip(string(finding.SchemaContentRemoved), "", "the catalogue %s was never frozen; run `compatcheck freeze` with each release", c.Name)
		}
	}
}
