package adopt

import (
	"cmp"
	"path"
	"strconv"
	"strings"
	"unicode"

	"github.com/compatcheck/compatcheck/internal/base/strays"
	"github.com/compatcheck/compatcheck/internal/infer/samples"
	"github.com/compatcheck/compatcheck/internal/project/config"
)

// uniqueNames hands out the names of one folder: safe on every system, distinct
// whatever their case, and not such that the history would pass over them.
type uniqueNames map[string]bool

func (u uniqueNames) forVersion(wish string) string {
	name := cmp.Or(cleaned(wish), "version")
	if !isUsable(name) {
		name = "v-" + strings.ReplaceAll(name, ".", "-") + "-0"
	}
	return u.claim(name, "")
}

func (u uniqueNames) forSave(save samples.Save) string {
	const longestExtension = 16
	extension := path.Ext(save.Name)
	if len(extension) > longestExtension || extension != "."+cleaned(extension) {
		extension = ""
	}
	stem := cmp.Or(cleaned(strings.TrimSuffix(save.Name, extension)), "save")
	if !isUsable(stem+extension) || strings.HasPrefix(stem, frozenPrefix) {
		stem, extension = "save-"+stem+strings.ReplaceAll(extension, ".", "-"), save.Format.Extension()
	}
	return u.claim(stem, extension)
}

// frozenPrefix starts the names that freeze gives to its own saves.
const frozenPrefix = "frozen-"

func (u uniqueNames) claim(stem, extension string) string {
	name := stem + extension
	for n := 2; u[strings.ToLower(name)]; n++ {
		name = stem + "-" + strconv.Itoa(n) + extension
	}
	u[strings.ToLower(name)] = true
	return name
}

func isUsable(name string) bool { return config.CheckLabel(name) == nil && !strays.IsStray(name) }

// cleaned replaces what cannot be in a file's name, and shortens what is too long.
func cleaned(name string) string {
	const longest = 64 // bytes
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:*?"<>|`, r) || !unicode.IsPrint(r) {
			return '-'
		}
		return r
	}, name)
	name = strings.ToValidUTF8(name[:min(len(name), longest)], "")
	return strings.Trim(name, ". -")
}
