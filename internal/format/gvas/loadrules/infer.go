package loadrules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/schema"
)

// stamp looks among the properties, as the header's versions are the engine's and not the game's.
func stamp(versions [][]schema.Value) string {
	groups := make([][]schema.Value, len(versions))
	for i, saves := range versions {
		for _, save := range saves {
			groups[i] = append(groups[i], whole(save).Get("properties"))
		}
	}
	if pointer := infer.FindStamp(groups); pointer != "" {
		return propertiesPath + pointer
	}
	return ""
}

func inferSeries(versions []engine.Samples, stamp string) engine.Inference {
	var result engine.Inference
	var before *builder
	last := versions[0].Previous
	opens := last == nil || unreal.Opens(last.Root)
	for _, version := range versions {
		entry := schema.Version{Label: version.Label}
		if len(version.Saves) > 0 && !slices.ContainsFunc(version.Saves, cannotBeVaried) {
			b := newBuilder(surveyOf(version.Saves), opens)
			entry.Schema = b.schemaOf(version.Saves, stamp)
			if last != nil {
				followBytes(last.Root, entry.Schema.Root, map[*schema.Type]bool{})
			}
			if before != nil {
				s := step{label: version.Label, now: b, visited: map[*shape]bool{}, renames: &result.Renames}
				s.link(before.root, b.root, propertiesPath)
				eachShapePair(before.tail, b.tail, tailPath, s.link)
			}
			before, last = b, entry.Schema
		}
		result.History = append(result.History, entry)
	}
	return result
}

// cannotBeVaried reports whether a save has no properties, or starts with bytes that may be a checksum of them.
func cannotBeVaried(save schema.Value) bool {
	return !save.Get("properties").Exists() || save.At("/wrapper/lead").Exists()
}

var saveTimeName = regexp.MustCompile(`(?i)^(last)?_?save(d|game|slot)?_?(at|on|date|time|datetime|timestamp)$|^timestamp$|^(time|date)saved$|^lastsaved$`)

func (b *builder) schemaOf(saves []schema.Value, stamp string) *schema.Schema {
	properties := b.structOf(b.root)
	for _, f := range properties.Fields {
		f.Volatile = saveTimeName.MatchString(f.Name)
	}
	root := &schema.Type{Kind: schema.KindStruct, Name: b.unusedName("Save"), Fields: []*schema.Field{{Name: "properties", Type: properties}}}
	if b.opens {
		root.Wire = unreal.OpensWire
	}
	if b.opens && b.tail != nil {
		root.Fields = append(root.Fields, &schema.Field{Name: "tail", Type: b.typeOfContent("Tail", b.tail), Omittable: true})
	}
	if f := fieldAt(root, stamp); f != nil {
		// A game may set its stamp anew or keep the one that it loaded.
		f.Volatile = true
		first := saves[0].At(stamp)
		if first.Exists() && !slices.ContainsFunc(saves, func(save schema.Value) bool { return !save.At(stamp).Equal(first) }) && f.Type.Kind != schema.KindEnum {
			f.Type = &schema.Type{Kind: f.Type.Kind, Const: first}
		}
	}
	return &schema.Schema{Root: root, Inferred: true}
}

func fieldAt(t *schema.Type, pointer string) (f *schema.Field) {
	for _, name := range strings.Split(pointer, "/")[1:] {
		f = t.Field(name)
		if f == nil {
			return nil
		}
		t = f.Type
	}
	return f
}

// A step says in one version's schema what the engine does with the version before.
type step struct {
	label   string
	now     *builder
	visited map[*shape]bool
	renames *[]engine.Rename
}

func (s step) link(old, now *shape, path string) {
	t := s.now.structs[now]
	if old == nil || t == nil || s.visited[now] {
		return
	}
	s.visited[now] = true
	m := matchOf(old, now)
	for _, r := range m.renames {
		line := fmt.Sprintf("was: %q", r.old.key)
		t.Field(r.now.key).Note = fmt.Sprintf("Probably %q renamed. If the loader carries it over, add to this field:  %s", r.old.key, line)
		*s.renames = append(*s.renames, engine.Rename{Version: s.label, Path: path, What: "field", From: r.old.key, To: r.now.key, Line: line})
	}
	for _, pair := range m.kept {
		s.linkProperty(t, pair[0], pair[1], old, schema.Join(path, pair[1].key))
	}
}

func (s step) linkProperty(owner *schema.Type, old, now *property, oldOwner *shape, path string) {
	f := owner.Field(now.key)
	switch fate := fateOf(old, now); {
	case fate == lost:
		return
	case changesKind(old, now):
		f.Note = fmt.Sprintf("The engine converts this from %s. To have the result checked, replace `dropped` with `from`.", typeName(old.tag.Type))
		if !slices.Contains(owner.Dropped, old.key) {
			owner.Dropped = append(owner.Dropped, old.key)
		}
		return
	case old.key != now.key && owner.Field(old.key) == nil && !slices.ContainsFunc(oldOwner.byFold[now.fold], func(p *property) bool { return p.key == now.key }):
		f.Was, f.Note = old.key, "The engine ignores the case of a name."
	}
	for i, p := range old.parts {
		s.link(p.shape, now.parts[i].shape, partPath(now, i, path))
	}
	eachShapePair(old.content, now.content, path, s.link)
}

// changesKind reports whether a conversion gives a value of another kind, as from text to a translatable text.
func changesKind(old, now *property) bool {
	for i, was := range old.parts {
		from, to := was.kind(), now.parts[i].kind()
		if fateOfPart(was, now.parts[i]) == unchanged {
			continue
		}
		if _, isNumber := numberSpans[from]; isNumber != (isInteger(to) || isFloat(to)) || from == "Text" || to == "Text" {
			return true
		}
	}
	return false
}
