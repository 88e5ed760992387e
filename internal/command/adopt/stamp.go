package adopt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/internal/infer/samples"
	"github.com/compatcheck/compatcheck/schema"
)

func (p *project) chooseStamp(sets []*samples.Set) error {
	groups := make([][]schema.Value, len(sets))
	var files []*schema.Field
	for i, set := range sets {
		groups[i], files = samples.Values(set.Saves), append(files, samples.Fields(set.Saves)...)
	}
	if p.Stamp != "" {
		all := slices.Concat(groups...)
		if len(all) > 0 && !slices.ContainsFunc(all, func(v schema.Value) bool { return stampOf(v, p.Stamp).Exists() }) {
			return fmt.Errorf("no save has a number or text at the stamp %s", p.Stamp)
		}
		return nil
	}
	found := infer.Stamp(registry.Of(sets[len(sets)-1].Format()), groups, files)
	switch {
	case p.isUnstamped:
	case contradictsNames(sets, found):
		p.notef("%s is not taken as the stamp, as it does not rise with the folders' names. It may be the version that a save began in.", found)
	default:
		p.result.Stamp = found
	}
	return nil
}

// contradictsNames reports whether paths are named as releases, oldest first, while the value at a pointer falls from one to the next.
func contradictsNames(sets []*samples.Set, pointer string) bool {
	var usual []*version
	var names []string
	for _, set := range sets {
		usual, names = append(usual, largest(splitByStamp(set, pointer))), append(names, originOf(set))
	}
	usual = slices.DeleteFunc(usual, func(v *version) bool { return !v.stamp.Exists() })
	areReleases := !slices.ContainsFunc(names, func(name string) bool { return !isRelease(name) })
	return areReleases && slices.IsSortedFunc(names, compareReleases) && !slices.IsSortedFunc(usual, stampOrder(usual))
}

// isRelease reports whether a name is like 1.2 or v1.0b1.
func isRelease(name string) bool {
	major, _, hasMinor := strings.Cut(strings.TrimLeft(name, "vV"), ".")
	return hasMinor && major != "" && strings.Trim(major, "0123456789") == ""
}

func stampOf(save schema.Value, pointer string) schema.Value {
	stamp := save.At(pointer)
	if pointer == "" || !slices.Contains([]schema.ValueKind{schema.IntValue, schema.FloatValue, schema.StringValue}, stamp.Kind()) {
		return schema.Value{}
	}
	return stamp
}
