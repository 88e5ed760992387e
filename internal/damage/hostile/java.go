package hostile

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/schema"
)

// javaClass matches the name of a class in a package, as in com.example.Game$Canary.
var javaClass = regexp.MustCompile(`^([a-z]\w*\.)+[A-Z][\w$]*$`)

// javaMembers are the members by which an object names its class to Java's serializers.
var javaMembers = []struct{ name, words, key, prefix string }{
	{"class", `under "class"`, "class", ""},          // libGDX
	{"at-class", `under "@class"`, "@class", ""},     // Jackson, and in XML the attribute of XStream
	{"java-tag", "in a tag of YAML", usualTag, "!!"}, // SnakeYAML
}

// javaChanges name the canary as Java's serializers do, if it has a Java class's name.
func (s *site) javaChanges(name string) []change {
	switch {
	case !javaClass.MatchString(name):
		return nil
	case s.is(schema.KindAny):
		return slices.Concat(withJavaClass(name, schema.Object()), []change{javaPair(name)}, s.innerJavaChanges(name))
	case s.value.Kind() == schema.ObjectValue:
		return withJavaClass(name, s.value)
	case namesJavaClass(s.value):
		return []change{javaPair(name)}
	}
	return nil
}

// withJavaClass puts the class first, where a reader that streams looks for it.
func withJavaClass(name string, object schema.Value) (changes []change) {
	for _, m := range javaMembers {
		class := []schema.Member{{Key: m.key, Value: schema.String(m.prefix + name)}}
		rest := object.With(m.key, schema.Value{}).Members()
		changes = append(changes, change{name: m.name, words: m.words, part: schema.Object(slices.Concat(class, rest)...)})
	}
	return changes
}

// javaPair is the form of Jackson's default typing.
func javaPair(name string) change {
	return change{name: "class-pair", words: "in a list of a class and a value", part: schema.List(schema.String(name), schema.Object())}
}

// innerJavaChanges replace the classes that a free-form value names further in.
// Jackson takes any class only for an Object, which is often inside a map or a list that names its own.
func (s *site) innerJavaChanges(name string) (changes []change) {
	const mostChanges = 64
	for _, inner := range sitesOf(nil, s.value) {
		if inner.parent == nil || !namesJavaClass(inner.value) {
			continue
		}
		for _, c := range inner.javaChanges(name) {
			c.name += "-inner-" + strconv.Itoa(len(changes)+1)
			c.words, c.part = c.words+", further in", s.value.WithAt(inner.pointer, c.part)
			changes = append(changes, c)
		}
	}
	return changes[:min(len(changes), mostChanges)]
}

func namesJavaClass(v schema.Value) bool {
	if items := v.Items(); len(items) == 2 {
		return javaClass.MatchString(items[0].Text())
	}
	return javaClass.MatchString(v.Get("@class").Text())
}
