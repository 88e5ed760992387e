package adopt

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/label"
	"github.com/compatcheck/compatcheck/internal/base/shortpath"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/internal/infer/samples"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/schema"
)

// A version is the saves that go into one folder of the history.
type version struct {
	stamp  schema.Value // the zero Value if its saves have none
	origin string       // the name of the file or folder that they came from
	label  string
	saves  []samples.Save
	// unparsed holds saves for the game alone.
	unparsed []samples.Save
}

func (v *version) hasStamp(stamp schema.Value) bool {
	return v.stamp.Equal(stamp) || (v.stamp.Exists() && stamp.Exists() && v.stamp.Key() == stamp.Key())
}

// sortIntoVersions makes a version of each path. Saves whose stamp is not their
// path's usual one join the version that has it, or make one of their own.
func (p *project) sortIntoVersions(sets []*samples.Set) []*version {
	var all, usual []*version
	for _, set := range sets {
		parts := splitByStamp(set, p.result.Stamp)
		all = append(all, parts...)
		usual = append(usual, largest(parts))
		largest(parts).unparsed = set.Unparsed
		if len(sets) > 1 && len(parts) > 1 {
			p.notef("%s holds saves with %d different stamps. Each save went to the version that it names.", set.Path, len(parts))
		}
	}
	var versions []*version
	for _, v := range all {
		homes := slices.Concat(usual, versions)
		home := slices.IndexFunc(homes, func(other *version) bool { return other.hasStamp(v.stamp) })
		if slices.Contains(usual, v) || home < 0 {
			versions = append(versions, v)
		} else {
			homes[home].saves = append(homes[home].saves, v.saves...)
		}
	}
	p.noteOrder(versions)
	return versions
}

// largest returns the version with the most saves, and of equals the last.
func largest(versions []*version) *version {
	most := versions[0]
	for _, v := range versions {
		if len(v.saves) >= len(most.saves) {
			most = v
		}
	}
	return most
}

func splitByStamp(set *samples.Set, pointer string) []*version {
	var parts []*version
	for _, save := range set.Saves {
		stamp := stampOf(save.Value, pointer)
		i := slices.IndexFunc(parts, func(v *version) bool { return v.hasStamp(stamp) })
		if i < 0 {
			i, parts = len(parts), append(parts, &version{stamp: stamp, origin: originOf(set)})
		}
		parts[i].saves = append(parts[i].saves, save)
	}
	slices.SortStableFunc(parts, stampOrder(parts))
	if len(parts) > 1 && !parts[0].stamp.Exists() {
		parts[0].origin = "unstamped"
	}
	return parts
}

func originOf(set *samples.Set) string {
	name := filepath.Base(config.Absolute(set.Path))
	if set.IsFolder {
		return name
	}
	return cmp.Or(strings.TrimSuffix(name, path.Ext(name)), name)
}

func (p *project) noteOrder(versions []*version) {
	order := stampOrder(versions)
	for i := 1; i < len(versions); i++ {
		if before, after := versions[i-1], versions[i]; after.stamp.Exists() && order(before, after) > 0 {
			p.notef("The stamp %s comes after %s, as the paths were given. The oldest must be first.", after.stamp.Key(), before.stamp.Key())
			return
		}
	}
}

var (
	hexLabel   = regexp.MustCompile(`^[0-9a-fA-F]+$`)
	preRelease = regexp.MustCompile(`(?i)^(.*?\d)[-._ ]?((?:alpha|beta|rc|pre|dev|snapshot).*)$`)
)

// stampOrder returns the order that suits these stamps. No stamp comes first.
func stampOrder(versions []*version) func(a, b *version) int {
	stamped := slices.DeleteFunc(slices.Clone(versions), func(v *version) bool { return !v.stamp.Exists() })
	// Natural order would put 1b3c before 15d2.
	isHex := !slices.ContainsFunc(stamped, func(v *version) bool {
		return !hexLabel.MatchString(v.stamp.Text()) || len(v.stamp.Text()) != len(stamped[0].stamp.Text())
	})
	return func(a, b *version) int {
		x, aIsNumber := a.stamp.Float()
		y, bIsNumber := b.stamp.Float()
		switch {
		case !a.stamp.Exists() || !b.stamp.Exists():
			return cmp.Compare(a.stamp.Kind(), b.stamp.Kind())
		case aIsNumber && bIsNumber:
			return cmp.Compare(x, y)
		case isHex:
			return cmp.Compare(strings.ToLower(a.stamp.Text()), strings.ToLower(b.stamp.Text()))
		}
		return compareReleases(a.stamp.Key(), b.stamp.Key())
	}
}

// compareReleases is natural order, except that 1.0-beta comes before 1.0.
func compareReleases(a, b string) int {
	split := func(stamp string) (release, stage string) {
		stamp = strings.TrimLeft(stamp, "vV")
		if parts := preRelease.FindStringSubmatch(stamp); parts != nil {
			return parts[1], strings.ToLower(parts[2])
		}
		return stamp, "~" // after every letter
	}
	releaseA, stageA := split(a)
	releaseB, stageB := split(b)
	return cmp.Or(label.Compare(releaseA, releaseB), label.Compare(stageA, stageB))
}

// labelAll names each version by its stamp, or by its path where the stamp does not tell it from another.
func (p *project) labelAll(versions []*version) {
	names := uniqueNames{}
	var stamps []schema.Value
	for _, v := range versions {
		stamps = append(stamps, infer.StampsAt(samples.Values(v.saves), p.result.Stamp)...)
	}
	for _, v := range versions {
		twin := slices.IndexFunc(versions, func(other *version) bool { return other != v && other.hasStamp(v.stamp) })
		if v.stamp.Exists() && twin < 0 && !v.isBetterNamedByPath(versions) {
			v.label = names.forVersion(infer.StampLabel(v.stamp, stamps))
			continue
		}
		v.label = names.forVersion(v.origin)
		if v.stamp.Exists() && twin >= 0 && versions[twin].label != "" {
			p.notef("Versions %s and %s have the same stamp, %s, so a loader cannot tell them apart. If they are one version, give their saves in one folder.",
				versions[twin].label, v.label, v.stamp.Key())
		}
	}
}

// isBetterNamedByPath reports whether a version's stamp is a phrase, and its path names a release that is no other version's.
func (v *version) isBetterNamedByPath(versions []*version) bool {
	const longestLabel = 20
	sharesPath := slices.ContainsFunc(versions, func(other *version) bool { return other != v && other.origin == v.origin })
	return len(v.stamp.Text()) > longestLabel && isRelease(v.origin) && !sharesPath
}

// planCompanions copies the scripts that go with an engine's project file.
func (p *project) planCompanions(v *version) error {
	for _, save := range v.saves {
		hooks := registry.Of(save.Format).Engine
		if hooks.Companions == nil || save.Folder != nil {
			continue
		}
		for _, source := range hooks.Companions(save.ForEngine()) {
			data, err := p.Limits.ReadFile(source)
			if err != nil {
				return shortpath.Error(source, err)
			}
			name := path.Join(historyFolder, v.label, "scripts", filepath.Base(source))
			if !slices.ContainsFunc(p.files, func(f file) bool { return f.name == name }) {
				p.files = append(p.files, file{name: name, data: data})
			}
		}
	}
	return nil
}
