package samples

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/filefield"
	"github.com/compatcheck/compatcheck/schema"
)

// A part is one file of a folder, in one version.
type part struct {
	name    string
	version int
	shape   map[string]bool
}

// addFields adds fields until every file has one: first maps of like files, the largest first, then single files.
func addFields(fields []*schema.Field, sets []*Set) []*schema.Field {
	var parts []part
	for version, set := range sets {
		for _, save := range set.Saves {
			for _, file := range save.parts {
				if owner, _ := filefield.Owner(fields, file.Name); owner == nil {
					parts = append(parts, part{file.Name, version, shapeOf(file.Value)})
				}
			}
		}
	}
	var mapFields []*schema.Field
	for {
		pattern, covered := bestPattern(parts, mapFields)
		if pattern == "" {
			break
		}
		mapFields = append(mapFields, &schema.Field{File: pattern})
		parts = slices.DeleteFunc(parts, func(p part) bool { return covered[p.name] })
	}
	for _, p := range parts {
		if owner, _ := filefield.Owner(fields, p.name); owner == nil {
			fields = append(fields, &schema.Field{Name: freeName(fields, p.name), File: p.name})
		}
	}
	for _, f := range mapFields {
		f.Name = freeName(fields, f.File)
		fields = append(fields, f)
	}
	return fields
}

// shapeOf returns the keys of an object or of a list's first item. It is nil for an opaque file.
func shapeOf(v schema.Value) map[string]bool {
	if !v.Exists() {
		return nil
	}
	keys := topKeys(v)
	if items := v.Items(); len(items) > 0 {
		keys = map[string]bool{}
		for key := range topKeys(items[0]) {
			keys["[]"+key] = true
		}
	}
	return keys
}

func (p part) isLike(other part) bool {
	shared := 0
	for key := range p.shape {
		if other.shape[key] {
			shared++
		}
	}
	return 2*shared > max(len(p.shape), len(other.shape))
}

// bestPattern returns the pattern that gathers most files into a map, and their names.
func bestPattern(parts []part, taken []*schema.Field) (best string, covered map[string]bool) {
	matches := map[string][]part{}
	for _, p := range parts {
		for _, pattern := range patternsFor(p.name) {
			matches[pattern] = append(matches[pattern], p)
		}
	}
	for _, pattern := range slices.SortedFunc(maps.Keys(matches), byPreference) {
		isTaken := slices.ContainsFunc(taken, func(f *schema.Field) bool { return f.File == pattern })
		if names := mapFiles(pattern, matches[pattern]); len(names) > len(covered) && !isTaken {
			best, covered = pattern, names
		}
	}
	return best, covered
}

// byPreference puts players/*.json before players/p*.json, but player_*.json before *.json.
func byPreference(a, b string) int {
	rank := func(pattern string) int {
		if strings.HasPrefix(pattern, filefield.Wildcard) {
			return 1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

// patternsFor returns the patterns that put a wildcard for one element of a name, or for all but its first word.
func patternsFor(name string) []string {
	var patterns []string
	elements := strings.Split(name, "/")
	for i, stem := range elements {
		extension := ""
		if i == len(elements)-1 {
			extension = fileExtension.FindString(stem)
		}
		prefixes := []string{""}
		if word := firstWord.FindString(strings.TrimSuffix(stem, extension)); word != "" && word+extension != stem {
			prefixes = append(prefixes, word)
		}
		for _, prefix := range prefixes {
			patterns = append(patterns, path.Join(slices.Concat(elements[:i], []string{prefix + filefield.Wildcard + extension}, elements[i+1:])...))
		}
	}
	return patterns
}

var (
	firstWord     = regexp.MustCompile(`^\pL+[-_. ]?`)
	fileExtension = regexp.MustCompile(`\.\pL\w*(\.(gz|zlib|b64))?$`)
	indexFile     = regexp.MustCompile(`(?i)^_?(index|manifest|meta|metadata|list)\.`)
	// A folder with a plural name holds many of one thing, unless the name is one of these.
	mixedFolder = regexp.MustCompile(`(?i)^(settings|options|configs|prefs|preferences|stats|files|saves|assets|contents|extras)$|[^s]$|[siu]s$`)
)

// mapFiles returns the names of the matching files that are entries of one map, if it is one.
func mapFiles(pattern string, matching []part) map[string]bool {
	prefix, _, _ := strings.Cut(pattern, filefield.Wildcard)
	folder, word := path.Split(prefix)
	isCollection := folder != "" && word == "" && !mixedFolder.MatchString(path.Base(folder))
	if isCollection && !isMixed(matching, pattern) {
		return namesOf(matching)
	}
	const mostTried = 8
	var largest map[string]bool
	for _, model := range matching[:min(len(matching), mostTried)] {
		alike := slices.DeleteFunc(slices.Clone(matching), func(p part) bool {
			return !p.isLike(model) && (prefix == "" || p.shape != nil || model.shape != nil)
		})
		if names := namesOf(alike); len(names) > len(largest) && areSeveralInOneVersion(alike) {
			largest = names
		}
	}
	return largest
}

// isMixed reports whether a folder holds more than its entries: an index, or opaque files beside readable ones.
func isMixed(parts []part, pattern string) bool {
	return slices.ContainsFunc(parts, func(p part) bool {
		isIndex := strings.Contains(path.Base(pattern), filefield.Wildcard) && indexFile.MatchString(path.Base(p.name))
		return isIndex || (p.shape == nil) != (parts[0].shape == nil)
	})
}

func namesOf(parts []part) map[string]bool {
	names := map[string]bool{}
	for _, p := range parts {
		names[p.name] = true
	}
	return names
}

// areSeveralInOneVersion tells a map from one file that a later version renamed.
func areSeveralInOneVersion(parts []part) bool {
	for i := 1; i < len(parts); i++ {
		if parts[i].version == parts[i-1].version && parts[i].name != parts[i-1].name {
			return true
		}
	}
	return false
}

var nameWord = regexp.MustCompile(`[A-Za-z][A-Za-z0-9]*`)

// freeName makes a field's name of a file's: world, players, playersStats.
func freeName(fields []*schema.Field, file string) string {
	words := nameWord.FindAllString(strings.TrimSuffix(file, fileExtension.FindString(path.Base(file))), -1)
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	stem := cmp.Or(strings.Join(words, ""), "file")
	if strings.Contains(file, filefield.Wildcard) && !strings.HasSuffix(stem, "s") && len(words) < 2 {
		stem += "s"
	}
	name := stem
	for n := 2; slices.ContainsFunc(fields, func(f *schema.Field) bool { return f.Name == name }); n++ {
		name = stem + strconv.Itoa(n)
	}
	return name
}
