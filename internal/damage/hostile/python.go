package hostile

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/known"
	"github.com/compatcheck/compatcheck/schema"
)

// pythonClass matches a module and a class. A .NET namespace starts with a capital, and so gets none of these mutations.
var pythonClass = regexp.MustCompile(`^([a-z_][\w.]*)\.(\w+)$`)

const (
	jsonpickleTag = "py/object"
	pyYAMLTag     = "!!python/object"
)

// pythonChanges name a class as jsonpickle and PyYAML do: in an unknown member, and wherever the save chooses a type.
func (s *site) pythonChanges(name string) []change {
	isRoot := s.parent == nil && s.value.Kind() == schema.ObjectValue
	isTagged := s.value.Get(jsonpickleTag).Exists() || strings.HasPrefix(s.value.Get(usualTag).Text(), pyYAMLTag)
	if !pythonClass.MatchString(name) || (!isRoot && !isTagged && !s.is(schema.KindAny, schema.KindUnion)) {
		return nil
	}
	object := func(key, text string) schema.Value { return schema.Object().With(key, schema.String(text)) }
	call := schema.List(object("py/type", name), schema.Object().With("py/tuple", schema.List()))
	changes := []change{
		{name: "py-object", words: "in " + jsonpickleTag, part: object(jsonpickleTag, name)},
		{name: "py-reduce", words: "in py/reduce", part: schema.Object().With("py/reduce", call)},
		// YAML writes a $type that starts with ! as a tag.
		{name: "yaml-object", words: "in a " + pyYAMLTag + " tag", part: object(usualTag, pyYAMLTag+":"+name)},
		{name: "yaml-new", words: "in a " + pyYAMLTag + "/new tag", part: object(usualTag, pyYAMLTag+"/new:"+name)},
		{name: "yaml-apply", words: "in a " + pyYAMLTag + "/apply tag", part: object(usualTag, pyYAMLTag+"/apply:"+name)},
	}
	if isRoot {
		for i, c := range changes {
			changes[i].words, changes[i].part = c.words+", in an unknown member", s.value.With(strangeKey, c.part)
		}
	}
	return changes
}

// pickleMutants put, in the place of a pickle at any level of the file, one that only calls the canary's class.
func (f *file) pickleMutants(canaries []string) []Mutant {
	if len(canaries) == 0 {
		return nil
	}
	class := pythonClass.FindStringSubmatch(canaries[0])
	for l := f.plain; l != nil && class != nil; l = l.outer {
		if known.IsPickle(l.data) {
			// The opcodes are PROTO 2, GLOBAL, EMPTY_TUPLE, REDUCE and STOP.
			pickle := func() []byte { return fmt.Appendf(nil, "\x80\x02c%s\n%s\n)R.", class[1], class[2]) }
			d := survived("canary-pickle", fmt.Sprintf("with a pickle that names the type %q", canaries[0]), pickle)
			d.Canary = true
			return f.mutants(l, []Damage{d})
		}
	}
	return nil
}
