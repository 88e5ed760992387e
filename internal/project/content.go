package project

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/internal/project/content"
	"github.com/compatcheck/compatcheck/schema"
)

// readContent reads today's catalogues, and tells each version's schema which ids its saves can hold.
func (p *Project) readContent(ctx context.Context) error {
	const leastPatience = time.Minute // the command may have to build the game first
	named, err := p.namedCatalogues()
	if err != nil || len(p.Config.Content) == 0 {
		return err
	}
	frozen, err := p.Store.Releases()
	if err != nil {
		return err
	}
	for _, source := range p.Config.Content {
		if source.Shared && !slices.Contains(named, source.Name) {
			continue
		}
		today, err := source.Read(ctx, p.Config.Dir, max(leastPatience, p.Config.Target.Timeout))
		if err != nil {
			return err
		}
		var releases []content.Release
		for _, release := range frozen {
			if v := p.Versions.Find(release.Version); v == nil || !v.Retired {
				releases = append(releases, content.Release{Version: release.Version, IDs: release.Catalogues[source.Name]})
			}
		}
		p.Catalogues = append(p.Catalogues, content.New(source.Source, today, releases))
	}
	return p.useContent()
}

// namedCatalogues returns the catalogues that the schemas name. The configuration must have each.
func (p *Project) namedCatalogues() ([]string, error) {
	var named, configured []string
	for _, source := range p.Config.Content {
		configured = append(configured, source.Name)
	}
	for _, v := range p.Versions {
		for _, name := range v.catalogues() {
			if !slices.Contains(configured, name) {
				return nil, fmt.Errorf("%s: there is no catalogue %q under content in %s%s",
					v.whereNamed(name), name, shortpath.Of(cmp.Or(p.Config.Path, config.FileName)), suggest.Hint(name, configured))
			}
			named = append(named, name)
		}
	}
	return named, nil
}

func (v *Version) catalogues() []string {
	if v.Schema == nil {
		return nil
	}
	return v.Schema.Catalogues()
}

func (v *Version) whereNamed(catalogue string) string {
	for _, t := range v.Schema.Types() {
		if t.Content == catalogue && t.Pos.File != "" {
			return t.Pos.String()
		}
	}
	return "the schema of version " + v.Label
}

func (p *Project) useContent() error {
	for _, v := range p.Versions {
		for _, c := range p.Catalogues {
			if !slices.Contains(v.catalogues(), c.Name) {
				continue
			}
			if err := v.Schema.UseContent(c.Name, p.Versions.contentIDs(v, c)); err != nil {
				return fmt.Errorf("%s: version %s: %w", c.Pos, v.Label, err)
			}
		}
	}
	return nil
}

// contentIDs returns the ids that a version's saves are made from.
func (h History) contentIDs(v *Version, c *content.Catalogue) []schema.Value {
	if v.IsCurrent {
		var ids content.Set
		ids.Add(c.Today.List...)
		ids.Add(c.FrozenUnder(v.Label)...)
		return ids.List
	}
	for ; v != nil; v = h.Predecessor(v) {
		if ids := c.FrozenUnder(v.Label); len(ids) > 0 {
			return ids
		}
	}
	return c.Today.List
}

// planTidying tells the oracles what the loader means to change.
func (p *Project) planTidying() (err error) {
	current := p.Versions.Current()
	var aliases []schema.Alias
	for _, c := range p.Catalogues {
		if slices.Contains(current.catalogues(), c.Name) {
			for _, alias := range c.Resolved() {
				aliases = append(aliases, schema.Alias{Catalogue: c.Name, From: alias.From, To: alias.To})
			}
		}
	}
	switch {
	case len(aliases)+len(p.Config.Tidy) == 0:
	case current.Schema == nil:
		err = fmt.Errorf("%s: tidy needs a schema for the current version, %s", p.Config.Tidy[0].Pos, current.Label)
	default:
		p.Game.Normalizer, err = current.Schema.Normalizer(p.Config.Tidy, aliases)
	}
	return err
}
