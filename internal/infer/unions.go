package infer

import (
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/schema"
)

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
func findTag(p *place, objects observations) string {
	members := objects.byMember()
	if len(members.names) > mostFields {
		return ""
	}
	for _, key := range members.names {
		if slices.Contains(classKeys, key) && canBeTag(members.byName[key], len(objects)) {
			return key // any links are in the arm with no tag
		}
	}
	if links := members.byName[linkKey]; len(links) > 0 && len(links) < len(objects) && len(objects.where(holdsLink)) == len(links) {
		return linkKey
	}
	for _, key := range members.names {
		if !tagWords.has(lastWord(key)) || !canBeTag(members.byName[key], len(objects)) {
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
