// Package loadrules judges Unreal Engine's GVAS saves by that engine's load rules.
//
// The engine builds a default object of the class that a save names, and lays the save's
// properties over it by name. It leaves out what is at its default, so samples prove that
// a property exists and what its type is, but seldom that one is gone.
package loadrules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/internal/format/unreal"
	"github.com/compatcheck/compatcheck/schema"
)

// A Codec is what the rules need of the reader and writer.
type Codec struct {
	// PlainSize returns the size of a save once nothing in it is compressed, or false if nothing is.
	PlainSize func(save schema.Value) (int, bool)
	// Open reads a byte array of a save that has this header.
	Open func(header schema.Value, data []byte) schema.Value
}

// Engine returns the hooks for GVAS.
func Engine(codec Codec) engine.Engine {
	return engine.Engine{
		Summary: codec.summary, Unpacked: codec.unpacked, Diff: diff, Scan: scan, History: history,
		GapRules: []finding.Rule{finding.SchemaClassUnseen},
		Stamp:    stamp, IgnoresStamp: true, Infer: inferSeries, NeedsRealSave: true,
		Align: codec.align, OmitsDefaults: true, Varies: varies,
	}
}

const (
	propertiesPath = "/properties"
	tailPath       = "/tail"
)

// framing is the members of a save that are not its properties.
var framing = []string{"header", "prefix", "sizeAfterPrefix", "control", "tail", "types", "wrapper", unreal.NestedKey, unreal.FileKey}

// textLayout is the members of a translatable text that decide which others it has.
var textLayout = []string{"flags", "kind", "type"}

// fixedKeys hold what is never varied. The raw bytes among an array's parts may have the size or checksum of the others.
var fixedKeys = []string{unreal.RawKey, unreal.RemovedKey, unreal.FormKey, unreal.PrefixKey, unreal.PartsKey}

func varies(path []string, part schema.Value) bool {
	if len(path) == 0 || slices.ContainsFunc(path, func(key string) bool { return slices.Contains(fixedKeys, key) }) {
		return false
	}
	isInOpenedTail := path[0] == "tail" && slices.Contains(path, unreal.PropertiesKey)
	last := path[len(path)-1]
	return (isInOpenedTail || !slices.Contains(framing, path[0])) && !slices.Contains(textLayout, last) &&
		!slices.Contains(openedKeys, last) && !unreal.IsOpened(part)
}

// whole returns a save in the shape that it has with no schema, even if it was read with one of its properties alone.
func whole(save schema.Value) schema.Value {
	if file := save.Get(unreal.FileKey); file.Exists() {
		return file.With("properties", save.With(unreal.FileKey, schema.Value{}))
	}
	return save
}

func classOf(save schema.Value) string { return save.At("/header/class").Text() }

// bareName returns a class or enum without its package.
func bareName(path string) string { return path[strings.LastIndexAny(path, "./")+1:] }

// sameClass ignores case, as the engine does, and the package where an old engine wrote none.
func sameClass(a, b string) bool {
	if bareName(a) == a || bareName(b) == b {
		a, b = bareName(a), bareName(b)
	}
	return strings.EqualFold(a, b)
}

func scan(save engine.Save, current engine.Side) (engine.Judgement, error) {
	v, today := whole(save.Value), wholeSaves(current)
	j := engine.Judgement{Status: finding.StatusUntested, Detail: fmt.Sprintf("a sound %s save from Unreal Engine %s; to judge it, give saves of today's build with --against", bareName(classOf(v)), engineRelease(v))}
	if at := stamp([][]schema.Value{{v}}); at != "" {
		j.Version = v.At(at).Key()
	}
	if len(today) == 0 {
		return j, nil
	}
	c := &comparison{version: j.Version, old: "this save", now: "today's saves"}
	c.compare([]schema.Value{v}, today)
	j.Changes = slices.DeleteFunc(c.changes, func(change schema.Change) bool { return change.Level == schema.Harmless })
	switch {
	case len(ofClass(today, classOf(v))) == 0 && !slices.ContainsFunc(today, func(other schema.Value) bool { return isSuccessor(v, other) }):
		j.Changes, j.Detail = nil, fmt.Sprintf("another kind of save: none of today's is like its class %s", bareName(classOf(v)))
	case len(j.Changes) > 0 && j.Changes[0].Rule == ruleClassChanged:
		j.Status, j.Detail = finding.StatusRefused, fmt.Sprintf("likely: today's saves are not of its class %s", classOf(v))
	case len(j.Changes) > 0 && j.Changes[0].Level == schema.Breaking:
		j.Status, j.Detail = finding.StatusLosesData, "by the engine's rules, at "+j.Changes[0].Path
	case !v.Get("properties").Exists():
		j.Detail = "its class writes no properties to compare"
	case len(j.Changes) > 0:
		j.Status, j.Detail = finding.StatusLoads, "but may lose data at "+j.Changes[0].Path
	case len(c.unseen) > 0:
		j.Status, j.Detail = finding.StatusLoads, fmt.Sprintf("likely: today's samples do not show %d of its properties, which may be at their defaults", len(c.unseen))
	default:
		j.Status, j.Detail = finding.StatusLoads, "today's samples show all its properties, with types that fit"
	}
	return j, nil
}

// isSuccessor reports whether a save of another class has the same name, or most of the same properties.
func isSuccessor(old, now schema.Value) bool {
	properties, shared := old.Get("properties").Members(), 0
	for _, m := range properties {
		if now.Get("properties").Get(m.Key).Exists() {
			shared++
		}
	}
	return 2*shared > len(properties) || sameClass(bareName(classOf(old)), classOf(now))
}

// history adds what only the stored saves' tags show, such as a Name that became a Str, unless the schema accounts for it.
func history(versions []engine.Side) ([]schema.Change, error) {
	var changes []schema.Change
	for i := 1; i < len(versions); i++ {
		old, now := versions[i-1], versions[i]
		c := &comparison{version: old.Label, old: "version " + old.Label, now: "version " + now.Label}
		c.compare(wholeSaves(old), wholeSaves(now))
		for _, change := range c.changes {
			isInBytes := isInsideBytes(old.Schema, change.Path) || isInsideBytes(now.Schema, change.Path)
			if change.Level != schema.Harmless && !isInBytes && !isAccountedFor(now.Schema, change.Path) {
				changes = append(changes, change)
			}
		}
		changes = append(changes, changesOfCase(old, now)...)
	}
	return changes, nil
}

// ownerOf returns the struct that has the last key of a path, or nil, and that key.
func ownerOf(s *schema.Schema, path string) (*schema.Type, string) {
	if s == nil {
		return nil, ""
	}
	if s.Root.Field("properties") == nil {
		path = strings.TrimPrefix(path, propertiesPath)
	}
	t, keys := s.Root, strings.Split(path, "/")
	for _, key := range keys[min(1, len(keys)-1) : len(keys)-1] {
		t = typeAt(t, key)
		if t.Kind == schema.KindOptional {
			t = t.Elem
		}
	}
	return t, keys[len(keys)-1]
}

// isAccountedFor reports whether a schema says what becomes of the old value at a path.
func isAccountedFor(s *schema.Schema, path string) bool {
	owner, key := ownerOf(s, path)
	if owner == nil {
		return false
	}
	// Several members that went are reported at their struct.
	inner, _ := ownerOf(s, path+"/")
	return slices.Contains(owner.Dropped, key) || len(inner.Dropped) > 0 || slices.ContainsFunc(owner.Fields, func(f *schema.Field) bool {
		return (f.Was == key && !strings.EqualFold(f.Name, key)) || strings.Contains(f.From, key) || (f.Name == key && (f.From != "" || len(f.Type.Replaced) > 0))
	})
}

// changesOfCase overrules the warning for a rename that the engine does not notice.
func changesOfCase(old, now engine.Side) (changes []schema.Change) {
	if old.Schema == nil || now.Schema == nil {
		return nil
	}
	all, _ := schema.History{{Label: old.Label, Schema: old.Schema}, {Label: now.Label, Schema: now.Schema}}.Changes() // a mistake is reported elsewhere
	for _, change := range all {
		owner, key := ownerOf(now.Schema, change.Path)
		if f := owner.Field(key); change.Rule == finding.SchemaRenamed && f != nil && strings.EqualFold(f.Was, key) {
			change.Level = schema.Harmless
			changes = append(changes, change)
		}
	}
	return changes
}

func (c Codec) summary(save engine.Save) []schema.Member {
	v := whole(save.Value)
	header := v.Get("header")
	var facts []schema.Member
	add := func(key string, fact schema.Value) {
		if fact.Exists() {
			facts = append(facts, schema.Member{Key: key, Value: fact})
		}
	}
	wrapper := cmp.Or(v.At("/wrapper/compression").Text(), "none")
	if v.At("/wrapper/lead").Exists() {
		wrapper += ", after bytes of the game's own that may hold a checksum"
	}
	add("wrapper", schema.String(wrapper))
	if size, isCompressed := c.PlainSize(v); isCompressed {
		add("decoded_bytes", number(size))
	}
	add("save_game_version", header.Get("saveVersion"))
	if header.Get("engine").Exists() {
		add("package_version_ue4", header.Get("ue4"))
		add("package_version_ue5", header.Get("ue5"))
		add("engine_version", schema.String(engineRelease(v)))
		const studiosOwnBuild = 1 << 31
		changelist, _ := header.At("/engine/changelist").Int()
		add("engine_changelist", schema.Int(changelist&^studiosOwnBuild))
	}
	add("custom_version_count", number(len(header.Get("customVersions").Members())))
	add("save_class", header.Get("class"))
	add("top_level_property_count", number(len(v.Get("properties").Members())))
	return facts
}

func (c Codec) unpacked(save engine.Save) (value schema.Value, size int) {
	v := whole(save.Value)
	if size, isCompressed := c.PlainSize(v); isCompressed {
		return v, size
	}
	return v, len(save.Data)
}

func number(n int) schema.Value { return schema.Int(int64(n)) }

func engineRelease(save schema.Value) string {
	release := save.At("/header/engine")
	if !release.Exists() {
		return "of unknown version"
	}
	return fmt.Sprintf("%s.%s.%s", release.Get("major"), release.Get("minor"), release.Get("patch"))
}
