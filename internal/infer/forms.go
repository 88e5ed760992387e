package infer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

const (
	mostFields      = 200 // an object with more is seldom a struct
	mostLikeScalars = 48  // fields of one scalar type
	mostLikeStructs = 7   // fields of one struct type
)

var (
	// No programmer names a field 12, (3, 4), a/b or with a GUID.
	dataKey = regexp.MustCompile(`^[-+(\[]?\d|[/#:,|\\]|^[0-9a-fA-F-]{16,}$`)
	// Some do name fields slot1 or "Max Health".
	doubtfulKey = regexp.MustCompile(`[\d .]`)

	collectionWords = vocabularyOf("inventory bag stash storage stock backpack loot map dict dictionary table " +
		"equipped equipment registry history unlocked visited discovered completed collected seen owned")
	// Plurals that name a fixed group of fields.
	groupWords = vocabularyOf("stats statistics settings options preferences prefs attributes attrs properties props " +
		"params parameters bounds coords coordinates dimensions details vitals graphics physics controls limits metrics totals matrix")
)

// looksLikeMap reports whether the objects' keys are data and not field names.
func looksLikeMap(p *place, objects observations, keys []string) bool {
	switch {
	case slices.ContainsFunc(keys, isMetadataKey):
		return false
	case shareOf(keys, dataKey) > 0.5:
		return true
	case !areAlike(objects.contents()):
		return false
	}
	return shareOf(keys, dataKey) > 0 || (len(keys) > 3 && shareOf(keys, doubtfulKey) > 0.5 && !groupWords.has(lastWord(p.name))) ||
		areTooManyAlike(objects, len(keys)) || keysVary(objects) || isNamedAsCollection(p) ||
		keysEchoValues(objects) || keysTurnOver(p, objects)
}

// areWideRecords reports whether objects with very many keys are structs all the same, as a game's one object for all its state is:
// the keys are names and mostly there, and the values are of all kinds.
func areWideRecords(p *place, objects observations) bool {
	return !objects.hasMoreKeys(10*mostFields) && objects.contents().class().mixed() &&
		shareOf(objects.byMember().names, dataKey) < 0.5 && !keysVary(objects) && !isNamedAsCollection(p)
}

func isMetadataKey(key string) bool {
	return strings.HasPrefix(key, "$") || strings.HasPrefix(key, "__")
}

func shareOf(keys []string, pattern *regexp.Regexp) float64 {
	matching := 0
	for _, key := range keys {
		if pattern.MatchString(key) {
			matching++
		}
	}
	return float64(matching) / float64(max(1, len(keys)))
}

// areAlike reports whether the values are of one scalar, list or struct type.
// Maps look alike whatever they are for, so do not count.
func areAlike(values observations) bool {
	switch c := values.class(); {
	case c.mixed():
		return false
	case c == list:
		return areAlike(values.contents())
	case c != object:
		return true
	case values.hasMoreKeys(10 * mostFields):
		return false
	}
	objects := values.where(func(s observation) bool { return !holdsNothing(s.value) })
	for _, version := range objects.versions() {
		if own := objects.in(version); !shareMostKeys(own) || shareOf(own.byMember().names, dataKey) > 0.5 {
			return false
		}
	}
	return true
}

// shareMostKeys reports whether the keys that all objects have make up a good part of each.
func shareMostKeys(objects observations) bool {
	members := objects.byMember()
	common := commonKeys(members, len(objects))
	if len(common) == 2 && (slices.Contains(common, "__type") || slices.Contains(common, "ctor")) {
		// Such wrappers look alike whatever they hold.
		return len(members.byName["__type"].distinct())+len(members.byName["ctor"].distinct()) == 1
	}
	return 2*len(common)*len(objects) >= objects.length()
}

func commonKeys(members groups, objects int) []string {
	return slices.DeleteFunc(slices.Clone(members.names), func(key string) bool { return len(members.byName[key]) < objects })
}

func areTooManyAlike(objects observations, keys int) bool {
	values := objects.contents()
	return keys > mostLikeScalars || (keys > mostLikeStructs && values.class() == object && !values.some(holdsNothing))
}

// keysVary reports whether the objects of one version differ in most of their keys.
func keysVary(objects observations) bool {
	return slices.ContainsFunc(objects.versions(), func(version int) bool {
		own := objects.in(version)
		members := own.byMember()
		return 2*len(commonKeys(members, len(own))) < len(members.names)
	})
}

func isNamedAsCollection(p *place) bool {
	name := p.name
	switch {
	case p.role == contentRole || p.parent == nil:
		return false
	case p.parent.role == armRole && wrapperWords.has(plain(name)):
		name = p.parent.name
	}
	last := lastWord(name)
	return collectionWords.has(last) || slices.Contains(Words(name), "by") || (singular(last) != last && !groupWords.has(last))
}

// keysEchoValues finds maps such as {"bob": {"name": "bob"}}.
func keysEchoValues(objects observations) bool {
	return objects.every(func(v schema.Value) bool {
		return !slices.ContainsFunc(v.Members(), func(entry schema.Member) bool {
			return !slices.ContainsFunc(entry.Value.Members(), func(m schema.Member) bool {
				return m.Value.Text() == entry.Key && vocabularyOf("id name key").has(plain(m.Key))
			})
		})
	})
}

// keysTurnOver reports whether one version's objects are empty or share few
// keys with the next one's, as happens to a map when each version has one sample.
func keysTurnOver(p *place, objects observations) bool {
	const fewKeys = 3 // so few may all have been renamed
	if p.parent == nil || groupWords.has(lastWord(p.name)) {
		return false
	}
	versions := objects.versions()
	for i := 1; i < len(versions); i++ {
		before, after := plainKeys(objects.in(versions[i-1])), plainKeys(objects.in(versions[i]))
		if len(before) == 0 || len(after) == 0 {
			return true
		}
		flags := objects.contents().every(schema.Value.Bool)
		if shared := overlap(before, after); (flags && shared < 1) || (shared < 0.25 && max(len(before), len(after)) > fewKeys) {
			return true
		}
	}
	return false
}

func plainKeys(objects observations) []string {
	return sortedSet(mapped(objects.byMember().names, plain))
}

const mostArms = 200

var (
	// Serializers write a class's name under these keys.
	classKeys = []string{"$type", "__type", "_type", "@type", "$class", "@class", "_class", "__class", "__class__", "__className", "ctor"}
	// A key that ends in one of these words is a tag if the shape follows it.
	tagWords = vocabularyOf("type kind class tag variant op event action category discriminator t")
	// These keys hold a record's content, and say nothing about it.
	wrapperWords = vocabularyOf("value values data payload content contents")
)

// findTag returns the member that says which shape an object has, or "".
func findTag(p *place, objects observations, members groups) string {
	for _, key := range members.names {
		if slices.Contains(classKeys, key) && canBeTag(members.byName[key], len(objects)) {
			return key // any links are in the arm with no tag
		}
	}
	if links := members.byName[linkKey]; len(links) > 0 && len(links) < len(objects) && len(objects.where(holdsLink)) == len(links) {
		return linkKey
	}
	for _, key := range members.names {
		if !tagWords.ends(key) || !canBeTag(members.byName[key], len(objects)) {
			continue
		}
		if arms := objects.byTag(key); decidesShape(arms, objects.versions()) || repeatsOuterUnion(p, key, arms.names) {
			return key
		}
	}
	return ""
}

func canBeTag(values observations, objects int) bool {
	areNames := values.every(func(v schema.Value) bool { return v.Text() != "" })
	return (areNames || (areNumbered(values) && len(values) == objects)) && len(values.distinct()) <= mostArms
}

func areNumbered(tags observations) bool {
	return len(tags) > 0 && tags.every(func(v schema.Value) bool {
		n, fits := v.Int()
		return fits && v.String() == strconv.FormatInt(n, 10)
	})
}

// Some writers spell an object out where they first meet it, and write
// {"$ref": id} elsewhere. A place with both is an open union whose only known
// arm is the object: links are valid there, and are not generated.
const linkKey = "$ref"

func holdsLink(s observation) bool { return armOf(s.value, linkKey) != "" }

func armsOf(objects observations, tag string) groups {
	if tag == linkKey {
		objects = objects.where(func(s observation) bool { return !holdsLink(s) })
	}
	return objects.byTag(tag)
}

// repeatsOuterUnion finds the leaves of a tree, which may be too few to show a union alone.
func repeatsOuterUnion(p *place, tag string, arms []string) bool {
	for outer := p.parent; outer != nil; outer = outer.parent {
		if outer.tag == tag && slices.ContainsFunc(arms, func(arm string) bool { return arm != "" && outer.member(arm) != nil }) {
			return true
		}
	}
	return false
}

// decidesShape reports whether, inside one version, objects differ more between
// the arms than within them.
func decidesShape(arms groups, versions []int) bool {
	return slices.ContainsFunc(versions, func(version int) bool {
		var shapes []traitCount
		for _, name := range arms.names {
			if own := arms.byName[name].in(version); len(own) > 0 {
				shapes = append(shapes, countTraits(own))
			}
		}
		decided, undecided := weighTraits(shapes)
		return decided > undecided
	})
}

// A trait is a key with the class of its value, and for a wrapper the keys inside.
type trait struct {
	key, inner string
	class      class
}

type traitCount struct {
	objects int
	having  map[trait]int
}

func countTraits(objects observations) traitCount {
	count := traitCount{objects: len(objects), having: map[trait]int{}}
	members := objects.byMember()
	for key, values := range members.byName {
		count.having[trait{key: key}] = len(values)
		if c := values.class(); c != 0 && !c.mixed() && wrapperWords.has(plain(key)) {
			count.having[trait{key: key, class: c}] = len(values)
			for inner, seen := range values.byMember().byName {
				if len(seen) == len(objects) {
					count.having[trait{key: key, inner: inner}] = len(seen)
				}
			}
		}
	}
	return count
}

// weighTraits counts the traits that follow the arm, and those that vary inside an arm.
func weighTraits(arms []traitCount) (decided, undecided int) {
	always, sometimes := map[trait]int{}, map[trait]bool{}
	for _, arm := range arms {
		for t, n := range arm.having {
			if n == arm.objects {
				always[t]++
			} else {
				sometimes[t] = true
			}
		}
	}
	for t, n := range always {
		if n < len(arms) && !sometimes[t] {
			decided++
		}
	}
	return decided, len(sometimes)
}
